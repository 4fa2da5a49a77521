import { hasCode } from '@repohub/core';
import type { Segment } from '../index/segment.ts';
import { BLOCK_FIELDS, COPY_FIELDS, NOT_COPIED, STAMP_FIELDS } from '../index/segment-format.ts';
import { bytesOf, MAX_KEPT_BYTES, type MatchBatch, truncateBatch } from '../scan/match-batch.ts';
import { BLOCK_READ, FILE_READ, type JobFiles, mustStop, type ScanJob } from '../scan/scan-job.ts';
import { mergeNotes, type Notes } from '../scan/traits.ts';
import type { Candidate } from './candidates.ts';
import type { TextWorkers } from './text-workers.ts';

/** ripgrep has threads of its own, so two at a time are enough: one works while the next starts. */
const RIPGREP_LANES = 2;

const KIB = 1024;
const MIB = 1024 * KIB;
/** Opening a file takes as long as reading and scanning this many bytes. */
const OPEN_COST = 24 * KIB;

/** A native job is large enough to repay its messages, and small enough to share the threads. */
const MIN_JOB_COST = 4 * MIB;
const MAX_JOB_COST = 48 * MIB;
const SMALL_SEARCH_COST = 2 * MIB;
/** Well under the smallest limit on a command line, which is macOS's 1 MiB. */
const MAX_PATH_BYTES = 700 * KIB;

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
  workers: TextWorkers,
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
    const result = workers.scan(job).then(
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
    common.engine === 'ripgrep' ? Math.min(common.threads, RIPGREP_LANES) : common.threads;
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

/** Cuts the candidates into jobs, each made only when a thread is ready for it. */
export function* jobsOf(
  candidates: Candidate[],
  engine: ScanJob['engine'],
  threads: number,
): Generator<JobFiles> {
  const costOf = (candidate: Candidate): number => candidate.bytes + OPEN_COST;
  const total = candidates.reduce((sum, candidate) => sum + costOf(candidate), 0);
  const share = Math.min(Math.max(total / threads, MIN_JOB_COST), MAX_JOB_COST);
  // ripgrep shares out its own work, so it gets as much as a command line holds.
  const jobCost = engine === 'native' ? share : Number.POSITIVE_INFINITY;

  for (let next = 0; next < candidates.length; ) {
    const first = next;
    for (
      let cost = 0, pathBytes = 0;
      next < candidates.length && cost < jobCost && pathBytes < MAX_PATH_BYTES;
    ) {
      const candidate = candidates[next++] as Candidate;
      if (engine === 'ripgrep') pathBytes += Buffer.byteLength(candidate.path) + 12;
      cost += costOf(candidate);
    }
    const own = candidates.slice(first, next);
    const paths = own.map(({ path }) => path).join('\0');
    yield {
      paths,
      ...readsOf(engine === 'native' ? own : []),
      isSmall: total <= SMALL_SEARCH_COST,
    };
  }
}

function readsOf(candidates: Candidate[]): Pick<JobFiles, 'reads' | 'copies'> {
  const blockCount = candidates.reduce((sum, each) => sum + Math.max(0, each.blockCount), 0);
  const reads = new Float64Array(
    candidates.length * FILE_READ.width + blockCount * BLOCK_READ.width,
  );
  const copied: Segment[] = [];
  let at = 0;
  for (const { blockCount, source } of candidates) {
    const file = at;
    at += FILE_READ.width;
    reads[file + FILE_READ.blockCount] = blockCount;
    if (!source) continue;
    const { segment, blocks, first } = source;
    const { blockSlots, blockRanges, blockCopies, stamps } = segment.data;
    let isCopied = blockCopies.length > 0;
    for (let index = first; index < first + blockCount; index++, at += BLOCK_READ.width) {
      const block = blocks[index] as number;
      reads[at + BLOCK_READ.offset] = blockRanges[block * BLOCK_FIELDS] as number;
      reads[at + BLOCK_READ.length] = blockRanges[block * BLOCK_FIELDS + 1] as number;
      reads[at + BLOCK_READ.firstLine] = blockRanges[block * BLOCK_FIELDS + 2] as number;
      isCopied &&= blockCopies[block * COPY_FIELDS] !== NOT_COPIED;
      if (!isCopied) continue;
      reads[at + BLOCK_READ.copyOffset] = blockCopies[block * COPY_FIELDS] as number;
      reads[at + BLOCK_READ.checksum] = blockCopies[block * COPY_FIELDS + 1] as number;
    }
    const stampAt = (blockSlots[blocks[first] as number] as number) * STAMP_FIELDS;
    reads[file + FILE_READ.size] = stamps[stampAt] as number;
    reads[file + FILE_READ.ctime] = stamps[stampAt + 2] as number;
    if (isCopied && !copied.includes(segment)) copied.push(segment);
    reads[file + FILE_READ.copy] = isCopied ? copied.lastIndexOf(segment) : -1;
  }
  return { reads, copies: copied.map(({ copyFile }) => copyFile) };
}
