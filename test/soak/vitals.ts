/** What a hub holds, read from Linux's /proc and from its state directory. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { residentMemory } from '../bench/measure.ts';
import type { HubProcess } from '../support/hub-process.ts';
import { kernelWatches } from '../support/processes.ts';

const CLOCK_TICKS_A_SECOND = 100;

export interface Vitals {
  residentMB: number;
  descriptors: number;
  watches: number;
  threads: number;
  indexMB: number;
  /** The database, run output, plan mirrors and the audit log, which keep what clients wrote. */
  durableMB: number;
}

export function vitalsOf({ pid, options: { stateDirectory } }: HubProcess): Vitals {
  const indexMB = megabytesIn(path.join(stateDirectory, 'index'));
  return {
    residentMB: residentMemory(pid).now,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    watches: kernelWatches(pid),
    threads: readdirSync(`/proc/${pid}/task`).length,
    indexMB,
    durableMB: megabytesIn(stateDirectory) - indexMB,
  };
}

export function processorSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  const [user, system] = fields.slice(11, 13).map(Number) as [number, number];
  return (user + system) / CLOCK_TICKS_A_SECOND;
}

function megabytesIn(folder: string): number {
  let bytes = 0;
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const stats = statSync(path.join(folder, name), { throwIfNoEntry: false });
    if (stats?.isFile()) bytes += stats.size;
  }
  return bytes / 1e6;
}
