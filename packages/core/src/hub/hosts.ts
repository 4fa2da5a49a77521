import path from 'node:path';
import { readTextIfPresent, stateFiles } from './state-directory.ts';

export const HOSTS = ['opencode', 'codex', 'claude'] as const;
export type Host = (typeof HOSTS)[number];

/** The unlisted MCP tool that answers Codex's hooks. */
export const HOOK_TOOL = 'host_hook';

/** It holds a JSON object of HTTP headers, which is what Codex and Claude Code ask a helper for. */
export function hostHeadersFile(stateDirectory: string, host: Host): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.json`);
}

/** This file exists only if the host's token belongs to a hub on another machine. */
export function hostOriginFile(stateDirectory: string, host: Host): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.origin`);
}

export function readHostOrigin(stateDirectory: string, host: Host): string | undefined {
  return readTextIfPresent(hostOriginFile(stateDirectory, host))?.trim();
}

/** The token that `repohub connect` made for a host. */
export function readHostToken(stateDirectory: string, host: Host): string | undefined {
  const headers = readTextIfPresent(hostHeadersFile(stateDirectory, host));
  return /"Bearer ([^"\s]+)"/.exec(headers ?? '')?.[1];
}

/** The answer of `POST /host/context`, which a plugin asks for before each model step. */
export interface HostContext {
  /** Absent if the folder is in no project that the token may reach. */
  project?: HostProject;
  /** Why there is no project. */
  refusal?: string;
  plan?: HostPlan;
  /** The tool surface of a client whose URL chooses none. */
  toolSurface?: string;
}

export interface HostProject {
  alias: string;
  root: string;
  groups: string[];
  /** The aliases of the other projects. */
  siblings: string[];
  hasSearch: boolean;
  /** Absent if search is off, or too busy to say. */
  index?: HostIndex;
}

export interface HostIndex {
  files: number;
  chunks: number;
  model?: string;
  /** The state of each layer, as the `status` tool names it. */
  layers: Record<'text' | 'symbols' | 'ranking' | 'vectors', string>;
}

export interface HostPlan {
  /** Absent while the session has no plan, when the text offers those that it could resume. */
  planID?: string;
  revision?: number;
  isActive: boolean;
  isShared?: true;
  /** When this is set, `text` says why. */
  isUnreadable?: true;
  text: string;
}
