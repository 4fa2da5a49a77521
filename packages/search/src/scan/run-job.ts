import { compilePattern } from '../pattern/compile.ts';
import type { Plan } from '../pattern/plan.ts';
import type { MatchBatch } from './match-batch.ts';
import { MatchCollector } from './match-collector.ts';
import { NativeScan } from './native-scan.ts';
import { scanWithRipgrep } from './ripgrep-scan.ts';
import type { ScanJob } from './scan-job.ts';

export async function runJob(job: ScanJob): Promise<MatchBatch> {
  const paths = job.paths.split('\0');
  const collector = new MatchCollector(job.keepsLines, (line) => locateMatch(job.plan, line));
  if (job.engine === 'ripgrep') {
    return collector.finish(paths, await scanWithRipgrep(job, paths, [...paths.keys()], collector));
  }

  const scan = new NativeScan(job, paths, collector);
  scan.run();
  let { timedOut } = scan;
  if (scan.handedOn.length > 0 && !timedOut) {
    timedOut = await scanWithRipgrep(job, paths, scan.handedOn, collector);
  }
  return collector.finish(paths, timedOut);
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
