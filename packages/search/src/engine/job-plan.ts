import { rankOf, roughBytesOf, type Selection } from '../files/selector.ts';
import { shortestLength } from '../pattern/needles.ts';
import type { Plan } from '../pattern/plan.ts';
import { BLOCK_FIELDS, type JobFiles, type ScanJob, UNKNOWN_FILE } from '../scan/scan-job.ts';
import { gramQuery } from '../text-index/grams.ts';
import { STAMP_FIELDS } from '../text-index/segment-format.ts';
import type { TextIndex } from '../text-index/text-index.ts';
import type { Candidate } from './candidates.ts';

export type Engine = ScanJob['engine'];

const KIB = 1024;
const MIB = 1024 * KIB;

/** Opening a file takes as long as reading and scanning this many bytes. */
const OPEN_COST = 24 * KIB;

/** A native job is large enough to repay its messages, and small enough to share the threads. */
const MIN_JOB_COST = 4 * MIB;
const MAX_JOB_COST = 24 * MIB;
const SMALL_SEARCH_COST = 2 * MIB;
/** Well under the smallest limit on a command line, which is macOS's 1 MiB. */
const MAX_PATH_BYTES = 700 * KIB;

/**
 * ripgrep takes what the index cannot narrow. Below these sizes, starting it costs more than the
 * built-in scanner loses.
 */
const MAX_NATIVE_BYTES_WITHOUT_NEEDLES = 256 * KIB;
const MAX_NATIVE_UNINDEXED_BYTES = 8 * MIB;

/** Naming a file to ripgrep costs more than letting it find the file, once there are many. */
const MIN_FILES_TO_WALK = 1500;
const MAX_NATIVE_REGEX_SHARE = 0.4;

/** Whether the index rules out so little that ripgrep is better left to walk the folders itself. */
export function isWalkFaster(index: TextIndex, selection: Selection, plan: Plan): boolean {
  const { files, untracked } = selection;
  if (files.length < MIN_FILES_TO_WALK) return false;
  if (!gramQuery(plan.requirement)) return true;

  let unindexed = untracked.length;
  for (const file of index.pending) if (rankOf(selection, file) >= 0) unindexed++;
  return unindexed * 2 > files.length;
}

/**
 * A regex whose literals are nearly everywhere would be confirmed on millions of lines, one at a
 * time, where ripgrep runs it over whole buffers.
 */
export function isBarelyNarrowed(
  plan: Plan,
  candidates: Candidate[],
  selection: Selection,
): boolean {
  if (plan.needleDecides || candidates.length < MIN_FILES_TO_WALK) return false;
  const bytes = candidates.reduce((sum, candidate) => sum + candidate.bytes, 0);
  return bytes > roughBytesOf(selection) * MAX_NATIVE_REGEX_SHARE;
}

export function chooseEngine(plan: Plan, candidates: Candidate[], mayUseRipgrep: boolean): Engine {
  if (!mayUseRipgrep) return 'native';
  if (plan.needsRipgrep || plan.pattern.multiline) return 'ripgrep';

  let bytes = 0;
  let unindexedBytes = 0;
  for (const candidate of candidates) {
    bytes += candidate.bytes;
    if (candidate.blockCount === UNKNOWN_FILE) unindexedBytes += candidate.bytes;
  }
  if (shortestLength(plan.needles) < 3)
    return bytes > MAX_NATIVE_BYTES_WITHOUT_NEEDLES ? 'ripgrep' : 'native';
  return unindexedBytes > MAX_NATIVE_UNINDEXED_BYTES ? 'ripgrep' : 'native';
}

/** Cuts the candidates into jobs, each made only when a thread is ready for it. */
export function* jobsOf(
  candidates: Candidate[],
  engine: Engine,
  threads: number,
): Generator<JobFiles> {
  const costOf = (candidate: Candidate): number => candidate.bytes + OPEN_COST;
  const total = candidates.reduce((sum, candidate) => sum + costOf(candidate), 0);
  const share = Math.min(Math.max(total / threads, MIN_JOB_COST), MAX_JOB_COST);
  // ripgrep shares out its own work, so it gets as much as a command line holds.
  const jobCost = engine === 'native' ? share : Number.POSITIVE_INFINITY;

  for (let next = 0; next < candidates.length; ) {
    const paths: string[] = [];
    const reads: number[] = [];
    let cost = 0;
    let pathBytes = 0;
    while (next < candidates.length && cost < jobCost && pathBytes < MAX_PATH_BYTES) {
      const candidate = candidates[next++] as Candidate;
      paths.push(candidate.path);
      if (engine === 'native') appendReads(candidate, reads);
      else pathBytes += Buffer.byteLength(candidate.path) + 12;
      cost += costOf(candidate);
    }
    const isSmall = total <= SMALL_SEARCH_COST;
    yield { paths: paths.join('\0'), reads: new Float64Array(reads), isSmall };
  }
}

function appendReads({ blockCount, source }: Candidate, reads: number[]): void {
  reads.push(blockCount);
  if (!source) return;
  const { blocks, first } = source;
  const { blockSlots, blockRanges, stamps } = source.segment.data;
  const stampAt = (blockSlots[blocks[first] as number] as number) * STAMP_FIELDS;
  reads.push(stamps[stampAt] as number, stamps[stampAt + 2] as number);
  for (let index = first; index < first + blockCount; index++) {
    const at = (blocks[index] as number) * BLOCK_FIELDS;
    reads.push(
      blockRanges[at] as number,
      blockRanges[at + 1] as number,
      blockRanges[at + 2] as number,
    );
  }
}
