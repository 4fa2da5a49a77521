/** Finds and ends the processes of one run, and no others. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/** Every process of a run inherits it, so on Linux one that left the group can still be found. */
export const RUN_VARIABLE = 'REPOHUB_RUN_ID';
const HAS_PROC = process.platform === 'linux';
const POLL_MS = 20;
const KILL_WAIT_MS = 3000;
const START_TOLERANCE_MS = 3000;

export interface Family {
  /** The id of the process group. */
  group?: number;
  /** With it, processes that carry this run id count wherever they are. */
  runId?: string;
}

/** What tells a group from a later one with the same number. */
export interface GroupMark {
  group: number;
  startedAt: number;
  /** On Linux: the boot and the container, and the leader's start in clock ticks. */
  system?: string;
  leaderStart?: string;
}

/** Asks them to stop, and kills those that are left after the grace period. */
export async function endFamily(family: Family, graceMs: number): Promise<void> {
  if (graceMs > 0 && !signalAll(family, 'SIGTERM')) return;
  const graceEnd = Date.now() + graceMs;
  while (Date.now() < graceEnd && targetsOf(family).length > 0) await sleep(POLL_MS);
  const giveUpAt = Date.now() + KILL_WAIT_MS;
  while (signalAll(family, 'SIGKILL') && Date.now() < giveUpAt) await sleep(POLL_MS);
}

export function markOf(group: number): GroupMark {
  const mark = { group, startedAt: Date.now() };
  return HAS_PROC ? { ...mark, system: systemMark(), leaderStart: statOf(group)?.start } : mark;
}

/** A number is not reused while its group has a member, so only a leader needs comparing. */
export function isSameGroup({ group, startedAt, system, leaderStart }: GroupMark): boolean {
  if (HAS_PROC) {
    const leader = statOf(group);
    return system === systemMark() && (!leader || leader.start === leaderStart);
  }
  if (Date.now() - uptime() * 1000 > startedAt) return false;
  if (!send(group, 0)) return true;
  return Math.abs(startTimeByPs(group) - startedAt) < START_TOLERANCE_MS;
}

/** `ps` prints no time zone, so it is told which to use. */
export function startTimeByPs(pid: number): number {
  const options = { env: { LC_ALL: 'C', TZ: 'UTC0' }, encoding: 'utf8' } as const;
  const start = execFileSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], options);
  return Date.parse(`${start.trim()} UTC`);
}

function signalAll(family: Family, signal: NodeJS.Signals): boolean {
  const targets = targetsOf(family);
  for (const target of targets) send(target, signal);
  return targets.length > 0;
}

/** What to signal: the group, as a negative number, and each process outside it. */
function targetsOf({ group, runId }: Family): number[] {
  const hasGroup = group !== undefined && send(-group, 0);
  if (!HAS_PROC || (!hasGroup && !runId)) return hasGroup ? [-group] : [];

  const targets = new Set<number>();
  for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
    const stat = statOf(pid);
    // Where nothing reaps orphans, a dead member stays in its group for good.
    if (!stat || stat.state === 'Z' || pid === process.pid) continue;
    if (hasGroup && stat.group === group) targets.add(-group);
    else if (stat.session === group || (runId && carriesId(pid, runId))) targets.add(pid);
  }
  return [...targets];
}

function send(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

function carriesId(pid: number, runId: string): boolean {
  return readProc(`${pid}/environ`).split('\0').includes(`${RUN_VARIABLE}=${runId}`);
}

function statOf(
  pid: number,
): { state?: string; group: number; session: number; start?: string } | undefined {
  const text = readProc(`${pid}/stat`);
  if (text === '') return undefined;
  // The name before these fields may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const [state, , group, session] = fields;
  return { state, group: Number(group), session: Number(session), start: fields[19] };
}

function systemMark(): string {
  return `${readProc('sys/kernel/random/boot_id').trim()} ${statOf(1)?.start}`;
}

function readProc(name: string): string {
  try {
    return readFileSync(`/proc/${name}`, 'latin1');
  } catch {
    return '';
  }
}
