import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isMissingPath } from '../errors.ts';

/** The names inside a state directory. */
export const stateFiles = {
  url: 'serve_url',
  /** This exists only if programs on the hub's machine cannot use the main URL, as with TLS. */
  localUrl: 'local_url',
  /** Unlike the URLs it outlasts the hub, so that doctor knows where a stopped one listened. */
  lastPort: 'last_port',
  audit: 'audit',
  agentToken: 'token',
  adminToken: 'admin-token',
  database: 'hub.db',
  lock: 'hub.lock',
  /** Variables that the person sets for the hub. */
  environment: 'environment',
  /** Holds the room that a start needs, in case the disk fills up. */
  reserve: 'reserve',
  /** A folder, with the token of each host that `repohub connect` has set up. */
  hosts: 'hosts',
  /** The output of a hub that the bridge, the OpenCode plugin or launchd started. */
  log: 'hub.log',
} as const;

export function defaultStateDirectory(): string {
  const home = homedir();
  if (process.platform === 'darwin') return path.join(home, 'Library/Application Support/repohub');
  return path.join(process.env.XDG_STATE_HOME || path.join(home, '.local/state'), 'repohub');
}

/** The MCP URL for a program on the hub's own machine. Undefined while no hub runs. */
export function readLocalUrl(stateDirectory: string): string | undefined {
  const read = (name: string): string | undefined =>
    readTextIfPresent(path.join(stateDirectory, name))?.trim();
  return read(stateFiles.localUrl) || read(stateFiles.url) || undefined;
}

/** Gives undefined for a missing file, and throws any other failure. */
export function readTextIfPresent(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    throw error;
  }
}
