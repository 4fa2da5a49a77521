import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { rgPath } from '@vscode/ripgrep';
import { type Query, ripgrepArguments } from '../support/ripgrep-oracle.ts';

const WARM_UP_RUNS = 5;

export interface BenchQuery extends Query {
  kind: string;
  /** False for a pattern with no literal of three bytes. */
  indexable?: boolean;
}

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((left, right) => left - right);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(runs: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await timed(work));
  return median(times);
}

/** They take turns, so that all meet the machine in the same state. */
export async function inTurns(
  count: number,
  ...works: (() => Promise<unknown>)[]
): Promise<number[][]> {
  const times = works.map((): number[] => []);
  for (let turn = -WARM_UP_RUNS; turn < count; turn++) {
    for (const [index, work] of works.entries()) {
      const time = await timed(work);
      if (turn >= 0) times[index]?.push(time);
    }
  }
  return times;
}

export function describeMachine(): string {
  return `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
}

/** A shell times it, so that the cost of forking this large process is not put down to ripgrep. */
export function timeRipgrep(corpus: string, query: Query, outputFile: string): number {
  const script = 'out=$1; shift; TIMEFORMAT=%3R; { time "$@" > "$out" 2> /dev/null; } 2>&1; true';
  const args = ['-c', script, 'bash', outputFile, rgPath, ...ripgrepArguments(query)];
  const env = { ...process.env, LC_ALL: 'C' };
  return Number(execFileSync('bash', args, { cwd: corpus, encoding: 'utf8', env })) * 1000;
}

/** Resident megabytes now, and at their highest where the system records that. */
export function residentMemory(pid: number): { now: number; peak: number } {
  const megabytes = (kibibytes: string | undefined): number => (Number(kibibytes) * 1024) / 1e6;
  const statusFile = `/proc/${pid}/status`;
  const status = existsSync(statusFile) ? readFileSync(statusFile, 'utf8') : '';
  const now = execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' });
  return { now: megabytes(now), peak: megabytes(/VmHWM:\s+(\d+)/.exec(status)?.[1]) };
}

export function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? rounded(cell) : cell.replaceAll('|', '\\|'))),
  );
  cells.splice(
    1,
    0,
    (cells[0] ?? []).map(() => '---'),
  );
  console.log(`${cells.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n`);
}

export function rounded(value: number): string {
  if (Number.isNaN(value)) return '-';
  const digits = value < 2 ? 2 : Number(value < 100);
  return value.toLocaleString('en-US', { maximumFractionDigits: digits });
}
