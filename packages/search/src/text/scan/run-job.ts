import { compilePattern } from '@repohub/core/regex';
import { foldText, type Requirement } from '../pattern/requirement.ts';
import type { Strategy } from '../pattern/strategy.ts';
import type { MatchBatch } from './match-batch.ts';
import { MatchCollector } from './match-collector.ts';
import { NativeScan } from './native-scan.ts';
import { scanWithRipgrep } from './ripgrep-scan.ts';
import type { ScanJob } from './scan-job.ts';

/** Once ripgrep is this far past the limit, it is cheaper to start again in path order. */
const UNORDERED_SURPLUS = 50_000;

export function runJob(job: ScanJob): Promise<MatchBatch> {
  return job.engine === 'ripgrep' ? runWithRipgrep(job) : runNatively(job);
}

/** Runs a job without waiting for anything. Gives undefined if it turns out to need ripgrep. */
export function runAtOnce(job: ScanJob): MatchBatch | undefined {
  const collector = collectorFor(job);
  const scan = new NativeScan(job, collector);
  scan.run();
  return scan.handedOn.length === 0 ? collector.finish(scan.timedOut) : undefined;
}

async function runNatively(job: ScanJob): Promise<MatchBatch> {
  const collector = collectorFor(job);
  const scan = new NativeScan(job, collector);
  scan.run();
  if (scan.handedOn.length === 0 || scan.timedOut) return collector.finish(scan.timedOut);

  const rest = { paths: scan.handedOn, inOrder: true, limit: job.limit };
  const end = await scanWithRipgrep(job, rest, collector);
  collector.sort();
  return collector.finish(end === 'timed_out');
}

/** A search that stops at its limit must keep the first matches, whichever threads found them. */
async function runWithRipgrep(job: ScanJob): Promise<MatchBatch> {
  const paths = job.paths.split('\0');
  let collector = collectorFor(job);
  let end = await scanWithRipgrep(
    job,
    { paths, inOrder: false, limit: job.limit + UNORDERED_SURPLUS },
    collector,
  );
  if (end === 'limit_reached') {
    collector = collectorFor(job);
    end = await scanWithRipgrep(job, { paths, inOrder: true, limit: job.limit }, collector);
  }
  collector.sort();
  return collector.finish(end === 'timed_out');
}

function collectorFor({ keepsLines, strategy }: ScanJob): MatchCollector {
  return new MatchCollector(keepsLines, (line) => locateMatch(strategy, line));
}

function locateMatch(strategy: Strategy, line: Buffer): number {
  if (strategy.needsRipgrep) return 0;
  const text = line.toString();
  const match = compilePattern(strategy.pattern).find(text);
  // A match that spans lines has only a part in this one.
  if (!match) return firstLiteralIn(foldText(line.toString('latin1')), strategy.requirement);
  if (!text.includes('\uFFFD')) return match.start;
  // Decoding widens invalid bytes, so the position is found again in the bytes themselves.
  return Math.max(0, line.indexOf(match.value.split('\uFFFD')[0] ?? ''));
}

function firstLiteralIn(bytes: string, requirement: Requirement): number {
  if (requirement.kind === 'literal') {
    return Math.max(0, bytes.indexOf(Buffer.from(requirement.text).toString('latin1')));
  }
  return requirement.parts.map((part) => firstLiteralIn(bytes, part)).find(Boolean) ?? 0;
}
