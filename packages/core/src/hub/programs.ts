/** How repohub's own programs are named and started from outside the hub. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { stateFiles } from './state-directory.ts';

/** Package managers keep each version in a folder of its own, and a link to the present one. */
const VERSIONED_FOLDERS: [versioned: RegExp, link: string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/([^/]+)\/[^/]+\//, '/snap/$1/current/'],
];

/** A path to that file which outlasts an upgrade by Homebrew or Snap. */
export function lastingPath(file: string): string {
  const links = VERSIONED_FOLDERS.map(([versioned, link]) => file.replace(versioned, link));
  return links.find((link) => link !== file && existsSync(link)) ?? file;
}

/** The Node to name in a service or a hook, and to start helpers with in a hub that runs for weeks. */
export const NODE_PROGRAM = lastingPath(process.execPath);

/**
 * Runs a command that starts a hub, with its output in the state directory's log. The hub outlives
 * this process, since other clients use it too.
 */
export async function spawnHub(
  [program = '', ...args]: string[],
  stateDirectory: string,
): Promise<ChildProcess> {
  mkdirSync(stateDirectory, { recursive: true, mode: 0o700 });
  const log = openSync(path.join(stateDirectory, stateFiles.log), 'a', 0o600);
  const env = { ...process.env, REPOHUB_STATE_DIR: stateDirectory };
  const hub = spawn(program, args, { cwd: '/', env, detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  hub.unref();
  await once(hub, 'spawn');
  return hub;
}
