import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process that has died but was not reaped does not count. */
export function isAlive(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

export function launcherOf(hubPid: number): number {
  return Number(execFileSync('pgrep', ['-P', String(hubPid), '-f', 'launcher-process']));
}

/** Waits until a command has written a whole line to the file. */
export async function lineIn(file: string): Promise<string> {
  while (!existsSync(file) || !readFileSync(file, 'utf8').endsWith('\n')) await sleep(20);
  return readFileSync(file, 'utf8').trim();
}

/** A shell script that announces itself in `${gate}.reached`, then waits until `gate` exists. */
export function waitAt(gate: string): string {
  return `echo $$ > ${gate}.reached; while [ ! -e ${gate} ]; do sleep 0.05; done`;
}
