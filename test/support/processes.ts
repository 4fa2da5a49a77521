import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process that has died but was not reaped does not count. */
export function isAlive(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** Ends a process that is no child of this one, if it still runs. */
export async function killAndWait(pid: number, signal: NodeJS.Signals): Promise<void> {
  if (isAlive(pid)) process.kill(pid, signal);
  while (isAlive(pid)) await sleep(20);
}

/** The process that starts the hub's commands and Git. It throws if that is not running. */
export function helperOf(hubPid: number): number {
  return Number(execFileSync('pgrep', ['-P', String(hubPid), '-f', 'helper-process']));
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

/** How many inotify watches a process has, on Linux. */
export function kernelWatches(pid: number): number {
  let watches = 0;
  for (const name of readdirSync(`/proc/${pid}/fdinfo`)) {
    try {
      watches +=
        readFileSync(`/proc/${pid}/fdinfo/${name}`, 'utf8').split('inotify wd:').length - 1;
    } catch {
      // The descriptor was closed meanwhile.
    }
  }
  return watches;
}

/** Root reads everything, unless its command gives that up. */
export function asOwner(command: string[]): string[] {
  if (process.getuid?.() !== 0) return command;
  return ['setpriv', '--bounding-set=-dac_override,-dac_read_search', ...command];
}
