import path from 'node:path';
import { readTextIfPresent, stateFiles } from './state-directory.ts';

export const HOSTS = ['opencode', 'codex', 'claude'] as const;
export type HostName = (typeof HOSTS)[number];

/** It holds a JSON object of HTTP headers, which is what Codex and Claude Code ask a helper for. */
export function hostHeadersFile(stateDirectory: string, host: HostName): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.json`);
}

/** Only where the host's token is that of a hub on another machine. */
export function hostOriginFile(stateDirectory: string, host: HostName): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.origin`);
}

export function readHostOrigin(stateDirectory: string, host: HostName): string | undefined {
  return readTextIfPresent(hostOriginFile(stateDirectory, host))?.trim();
}

/** The token that `repohub connect` made for a host. */
export function readHostToken(stateDirectory: string, host: HostName): string | undefined {
  const headers = readTextIfPresent(hostHeadersFile(stateDirectory, host));
  return /"Bearer ([^"\s]+)"/.exec(headers ?? '')?.[1];
}
