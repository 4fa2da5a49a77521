import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isMissingPath } from '../errors.ts';
import { stateFiles } from './state-directory.ts';

export const HOSTS = ['opencode', 'codex', 'claude'] as const;
export type HostName = (typeof HOSTS)[number];

/** It holds a JSON object of HTTP headers, which is what Codex and Claude Code ask a helper for. */
export function hostHeadersFile(stateDirectory: string, host: HostName): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.json`);
}

/** The token that `repohub connect` made for a host. */
export function readHostToken(stateDirectory: string, host: HostName): string | undefined {
  const headers = readIfPresent(hostHeadersFile(stateDirectory, host));
  return /"Bearer ([^"\s]+)"/.exec(headers ?? '')?.[1];
}

export function readIfPresent(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    throw error;
  }
}
