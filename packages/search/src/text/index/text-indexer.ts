import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { messageOf } from '@repohub/core';
import { cutIntoBatches, inLanes, type Siblings } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import type { FileTree } from '../../files/file-tree.ts';
import { BackOff } from './back-off.ts';
import { borrowSegments } from './borrow-segments.ts';
import type { BuildJob, BuiltSegment } from './build-segment.ts';
import type { FileList } from './read-file.ts';
import { type LoadedSegment, MIN_LIVE_SHARE, Segment, totalWeightOf, weightOf } from './segment.ts';
import { decodeSegment, type FileFacts } from './segment-format.ts';
import type { TextIndex } from './text-index.ts';

const PASS_DELAY_MS = 150;
const MAX_PASS_DELAY_MS = 30_000;
/** With more files than this waiting, the index is said to be building. */
const BACKLOG = 200;
const SEGMENT_WEIGHT = 64 * 1024 * 1024;
/** All the files of a smaller segment are opened in a few milliseconds. */
const MIN_COPIED_WEIGHT = 8 * 1024 * 1024;
const ALWAYS_MERGED_WEIGHT = 256 * 1024;

export interface Builders {
  count: number;
  copiesText: boolean;
  /** `weight` is that of the job's files. */
  build(job: BuildJob, weight: number): Promise<BuiltSegment>;
  identify(files: FileList): Promise<FileFacts>;
}

/** Moves pending files into segments in the background, and keeps the segments compact. */
export class TextIndexer {
  /** Why the last pass failed. Searches stay right, and only read more. */
  buildProblem: string | undefined;
  saveProblem: string | undefined;
  private hasCaughtUp = false;
  private isStarted = false;
  private isClosed = false;
  private timer: NodeJS.Timeout | undefined;
  private currentPass: Promise<void> | undefined;
  private isPassWanted = false;
  /** Passes in a row that failed, or that read files and could keep none. Each doubles the delay. */
  private failedPasses = 0;
  private readonly backOff = new BackOff();

  constructor(
    private readonly index: TextIndex,
    private readonly tree: FileTree,
    private readonly folder: string,
    private readonly builders: Builders,
    private readonly siblings: () => Siblings<TextIndexer>,
  ) {}

  get isInFirstBuild(): boolean {
    return !this.hasCaughtUp && this.failedPasses === 0 && !this.isClosed;
  }

  get isBuilding(): boolean {
    return this.index.pending.size > (this.hasCaughtUp ? BACKLOG : 0);
  }

  /** Takes over what an earlier hub stored, for the files that have not changed since. */
  start(stored: LoadedSegment[]): void {
    const waiting = new Map<string, FileEntry>();
    if (stored.length > 0) for (const file of this.index.pending) waiting.set(file.path, file);
    for (const { segment, paths } of stored) {
      this.index.segments.add(segment);
      paths.forEach((filePath, slot) => {
        const file = waiting.get(filePath);
        if (file && segment.describes(slot, file)) this.index.place(file, segment, slot);
      });
    }
    this.isStarted = true;
    this.schedule(0);
  }

  schedule(delay = PASS_DELAY_MS): void {
    this.isPassWanted = true;
    if (!this.isStarted || this.isClosed || this.timer || this.currentPass) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      // Worktrees take turns at their first build, so that the later can borrow from the earlier.
      const mustWait =
        this.isInFirstBuild && this.siblings().earlier.some((each) => each.isInFirstBuild);
      if (mustWait) this.schedule();
      else this.currentPass = this.runPass();
    }, delay);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.currentPass;
  }

  private async runPass(): Promise<void> {
    this.isPassWanted = false;
    try {
      if (this.isBuilding) await this.borrow();
      const keptNone = await this.indexWaitingFiles();
      this.failedPasses = keptNone ? this.failedPasses + 1 : 0;
      this.buildProblem = undefined;
    } catch (error) {
      this.failedPasses++;
      this.buildProblem = messageOf(error);
    }
    this.currentPass = undefined;
    if (!this.isPassWanted && !this.buildProblem && this.index.pending.size === 0) return;
    this.schedule(Math.min(PASS_DELAY_MS * 2 ** this.failedPasses, MAX_PASS_DELAY_MS));
  }

  private borrow(): Promise<void> {
    const { index, builders, tree } = this;
    const offered = this.siblings().all.flatMap((each) => [...each.index.segments]);
    return borrowSegments(index, offered, builders.count, async (paths) =>
      this.isClosed
        ? undefined
        : builders.identify({ root: tree.root, encoding: index.encoding, paths }),
    );
  }

  /** Resolves to true if there were files to index, and all are still waiting. */
  private async indexWaitingFiles(): Promise<boolean> {
    const now = Date.now();
    const due = [...this.index.pending].filter((file) => this.backOff.isDue(file, now));
    for (const file of due) this.backOff.noteIndexing(file, now);
    const outdated = segmentsToRebuild(this.index.segments, totalWeightOf(due));
    const files = due.concat(outdated.flatMap((segment) => segment.liveFiles()));

    const { count } = this.builders;
    try {
      await inLanes(intoBatches(files, count), count, (batch) => this.build(batch));
    } finally {
      await this.dropDeadSegments();
    }
    if (this.isClosed) return false;
    this.hasCaughtUp ||= due.length > 0 || this.index.pending.size === 0;
    return due.length > 0 && due.every((file) => this.index.pending.has(file));
  }

  private async build(files: FileEntry[]): Promise<void> {
    if (this.isClosed) return;
    const stampsBefore = files.map((file) => file.stamp);
    const file = path.join(this.folder, `${randomUUID()}.segment`);
    const weight = totalWeightOf(files);
    const job: BuildJob = {
      root: this.tree.root,
      encoding: this.index.encoding,
      paths: files.map((entry) => entry.path).join('\0'),
      file,
      copiesText: this.builders.copiesText && weight >= MIN_COPIED_WEIGHT,
    };
    const { bytes, saveProblem } = await this.builders.build(job, weight);
    if (this.isClosed) return;

    this.saveProblem = saveProblem;
    const { paths: _paths, ...data } = decodeSegment(bytes);
    const segment = new Segment(file, data, bytes.byteLength);
    this.index.segments.add(segment);
    files.forEach((entry, slot) => {
      if (!entry.stamp || entry.stamp !== stampsBefore[slot]) return;
      if (segment.describes(slot, entry)) this.index.place(entry, segment, slot);
      else this.tree.distrust(entry);
    });
  }

  private async dropDeadSegments(): Promise<void> {
    for (const segment of this.index.segments) {
      if (segment.liveWeight > 0 || this.isClosed) continue;
      this.index.segments.delete(segment);
      await segment.discard();
    }
  }
}

/**
 * The segments whose files should be indexed again along with `incomingWeight` of new ones: those
 * that are largely dead, and those small beside what is being built. Merging only near-equal sizes
 * keeps the number of segments, and the times a file is read again, logarithmic.
 */
function segmentsToRebuild(segments: Iterable<Segment>, incomingWeight: number): Segment[] {
  const smallestFirst = [...segments].sort((left, right) => left.liveWeight - right.liveWeight);
  const chosen: Segment[] = [];
  let weight = incomingWeight;
  for (const segment of smallestFirst) {
    const isSparse = segment.liveWeight < segment.totalWeight * MIN_LIVE_SHARE;
    const isSmall =
      weight > 0 &&
      segment.liveWeight <= weight * 2 + ALWAYS_MERGED_WEIGHT &&
      segment.liveWeight + weight <= SEGMENT_WEIGHT / 4;
    if (!isSparse && !isSmall) continue;
    chosen.push(segment);
    weight += segment.liveWeight;
  }
  return chosen;
}

/** Cuts files into batches of even weight, one for each new segment, so that threads end together. */
function intoBatches(files: FileEntry[], threads: number): FileEntry[][] {
  const total = totalWeightOf(files);
  const rounds = Math.ceil(total / (SEGMENT_WEIGHT * threads));
  const batchWeight = Math.max(total / (rounds * threads), SEGMENT_WEIGHT / 4);
  return cutIntoBatches(files, batchWeight, (file) => weightOf(file.stamp));
}
