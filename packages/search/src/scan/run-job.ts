import { compilePattern } from '../pattern/compile.ts';
import type { Plan } from '../pattern/plan.ts';
import type { MatchBatch } from './match-batch.ts';
import { MatchCollector } from './match-collector.ts';
import { NativeScan } from './native-scan.ts';
import { scanWithRipgrep } from './ripgrep-scan.ts';
import type { ScanJob } from './scan-job.ts';

/** How far past its limit ripgrep may go in any order, before starting over in order is cheaper. */
const UNORDERED_SURPLUS = 50_000;

export function runJob(job: ScanJob): Promise<MatchBatch> {
  const paths = job.paths.split('\0');
  return job.engine === 'ripgrep' ? runWithRipgrep(job, paths) : runNatively(job, paths);
}

async function runNatively(job: ScanJob, paths: string[]): Promise<MatchBatch> {
  const collector = collectorFor(job);
  const scan = new NativeScan(job, paths, collector);
  scan.run();
  if (scan.handedOn.length === 0 || scan.timedOut) return collector.finish(paths, scan.timedOut);

  const rest = { positions: scan.handedOn, threads: 1, limit: job.limit };
  const end = await scanWithRipgrep(job, paths, rest, collector);
  return collector.finish(paths, end === 'timed_out');
}

/** A search that stops at its limit must keep the first matches, whichever threads found them. */
async function runWithRipgrep(job: ScanJob, paths: string[]): Promise<MatchBatch> {
  const positions = [...paths.keys()];
  const unordered = collectorFor(job);
  const parallel = { positions, threads: job.threads, limit: job.limit + UNORDERED_SURPLUS };
  const end = await scanWithRipgrep(job, paths, parallel, unordered);
  if (end !== 'limit_reached') return unordered.finish(paths, end === 'timed_out');

  const ordered = collectorFor(job);
  const serial = { positions, threads: 1, limit: job.limit };
  const orderedEnd = await scanWithRipgrep(job, paths, serial, ordered);
  return ordered.finish(paths, orderedEnd === 'timed_out');
}

function collectorFor({ keepsLines, plan }: ScanJob): MatchCollector {
  return new MatchCollector(keepsLines, (line) => locateMatch(plan, line));
}

function locateMatch(plan: Plan, line: Buffer): number {
  if (plan.needsRipgrep) return 0;
  const text = line.toString();
  const match = compilePattern(plan.pattern).find(text);
  if (!match) return 0;
  if (!text.includes('\uFFFD')) return match.start;
  // Decoding widens invalid bytes, so the position is found again in the bytes themselves.
  return Math.max(0, line.indexOf(match.value.split('\uFFFD')[0] ?? ''));
}
