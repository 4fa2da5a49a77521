import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { stateFiles } from './state-directory.ts';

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
