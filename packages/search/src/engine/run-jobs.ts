import { hasCode } from '@repohub/core';
import { bytesOf, MAX_KEPT_BYTES, type MatchBatch, truncateBatch } from '../scan/match-batch.ts';
import { type JobFiles, mustStop, type ScanJob } from '../scan/scan-job.ts';
import { mergeNotes, type Notes } from '../scan/traits.ts';

/** Each ripgrep has threads of its own. A second one fills the time that the next takes to start. */
const RIPGREP_LANES = 2;

export interface Scanners {
  count: number;
  scan(job: ScanJob): Promise<MatchBatch>;
}

export interface ScanOutcome {
  /** In path order. */
  batches: MatchBatch[];
  stoppedBy: 'max_matches' | 'time_limit' | undefined;
}

/**
 * Runs jobs side by side and takes their results in order, so a search that stops at `limit`
 * always holds the same first matches.
 */
export async function runJobs(
  jobs: Iterator<JobFiles>,
  common: Omit<ScanJob, keyof JobFiles>,
  scanners: Scanners,
  notes: Notes,
): Promise<ScanOutcome> {
  const started: Promise<MatchBatch | undefined>[] = [];
  const failures: unknown[] = [];
  let found = 0;
  let keptBytes = 0;
  let hasUnstartedJobs = true;

  const startNext = (): void => {
    if (found > common.limit || mustStop(common)) return;
    const step = jobs.next();
    if (step.done) {
      hasUnstartedJobs = false;
      return;
    }
    const keepsLines = common.keepsLines && keptBytes < MAX_KEPT_BYTES;
    // One match past the limit is what tells a full result from a cut one.
    const job = { ...common, ...step.value, keepsLines, limit: common.limit + 1 };
    const result = scanners.scan(job).then(
      (batch) => {
        found += batch.matchCount;
        keptBytes += bytesOf(batch);
        startNext();
        return batch;
      },
      (error: unknown) => {
        if (!hasCode(error, 'deadline_exceeded')) failures.push(error);
        return undefined;
      },
    );
    started.push(result);
  };
  const lanes =
    common.engine === 'ripgrep' ? Math.min(scanners.count, RIPGREP_LANES) : scanners.count;
  for (let lane = 0; lane < lanes; lane++) startNext();

  try {
    const outcome = await takeInOrder(started, common.limit, notes);
    if (failures.length > 0) throw failures[0];
    if (hasUnstartedJobs && !outcome.stoppedBy && !jobs.next().done)
      outcome.stoppedBy = 'time_limit';
    return outcome;
  } finally {
    common.stopFlag[0] = 1;
  }
}

/** `started` grows while it is read: a job that ends starts the next before it resolves. */
async function takeInOrder(
  started: Promise<MatchBatch | undefined>[],
  limit: number,
  notes: Notes,
): Promise<ScanOutcome> {
  const outcome: ScanOutcome = { batches: [], stoppedBy: undefined };
  let room = limit;
  for (const result of started) {
    const batch = await result;
    if (!batch || batch.timedOut) outcome.stoppedBy = 'time_limit';
    if (!batch) continue;
    mergeNotes(notes, batch.notes);
    if (batch.matchCount > room) {
      if (room > 0) outcome.batches.push(truncateBatch(batch, room));
      outcome.stoppedBy ??= 'max_matches';
      break;
    }
    if (batch.matchCount > 0) outcome.batches.push(batch);
    room -= batch.matchCount;
  }
  return outcome;
}
