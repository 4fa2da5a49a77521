import type { FileEntry } from '../../files/entries.ts';
import { rankOf, type Selection } from '../../files/selector.ts';
import { maxBytesOf } from '../languages/languages.ts';
import type { RankedSegment, SegmentView } from '../ranking/segment.ts';

/** A file counts for this much beside its bytes, so that empty files add up too. */
const FILE_WEIGHT = 512;

/** A segment that is less live than this is built again. */
export const MIN_LIVE_SHARE = 0.6;

export function weightOf(files: Iterable<FileEntry>): number {
  let weight = 0;
  for (const { stamp } of files) weight += FILE_WEIGHT + (stamp?.size ?? 0);
  return weight;
}

export interface CodeCounts {
  files: number;
  rankedFiles: number;
  embeddedFiles: number;
  unrankedFiles: number;
  chunks: number;
  bytes: number;
}

/** A segment, and which of its slots still describe their files. */
export class LiveSegment {
  readonly owners: (FileEntry | undefined)[];
  readonly isLive: Uint8Array;
  liveCount = 0;

  constructor(
    readonly segment: RankedSegment,
    /** Another worktree built it, and its bytes count there. */
    readonly isBorrowed = false,
  ) {
    this.owners = segment.paths.map(() => undefined);
    this.isLive = new Uint8Array(segment.paths.length);
  }

  setOwner(slot: number, file: FileEntry | undefined): void {
    this.owners[slot] = file;
    this.isLive[slot] = file ? 1 : 0;
    this.liveCount += file ? 1 : -1;
  }

  liveFiles(): FileEntry[] {
    return this.owners.filter((file) => file !== undefined);
  }

  liveShare(): number {
    return this.shareOf([...this.isLive.keys()].filter((slot) => this.isLive[slot]));
  }

  /** The share is of passages, since those are what dead slots waste. */
  shareOf(slots: number[]): number {
    const { data, passageCount, paths } = this.segment;
    const starts = data.passageStarts;
    const passages = slots.reduce(
      (sum, slot) => sum + (starts[slot + 1] as number) - (starts[slot] as number),
      0,
    );
    return (slots.length + passages) / (passageCount + paths.length);
  }
}

/** Which segment describes each file that a search with no filters covers. */
export class CodeIndex {
  readonly segments = new Set<LiveSegment>();
  /**
   * The files that must be read. One that was read within a clock tick of its last write stays here
   * although it is indexed, since its stamp proves nothing yet.
   */
  readonly pending = new Set<FileEntry>();
  /** The files that are too large or unreadable. */
  readonly unranked = new Set<FileEntry>();
  /** How many files the index should hold. */
  private fileCount = 0;
  /** By file id. */
  private readonly slots: ({ live: LiveSegment; slot: number } | undefined)[] = [];
  private readonly changed = new Set<FileEntry>();
  private selection: Selection | undefined;

  noteChange(file: FileEntry): void {
    this.forget(file);
    if (this.selection) this.changed.add(file);
  }

  forget(file: FileEntry): void {
    this.unplace(file);
    this.pending.delete(file);
    this.unranked.delete(file);
    this.changed.delete(file);
  }

  /** Brings `pending` up to date. A selection is the same object for as long as no entry comes or goes. */
  follow(selection: Selection): void {
    if (selection === this.selection) {
      for (const file of this.changed) if (rankOf(selection, file) >= 0) this.want(file);
    } else {
      const known = [...this.pending, ...this.unranked, ...this.indexedFiles()];
      for (const file of known) if (rankOf(selection, file) < 0) this.forget(file);
      for (const file of selection.files) if (!this.isIndexed(file)) this.want(file);
    }
    this.changed.clear();
    this.selection = selection;
    this.fileCount = selection.files.length;
  }

  isIndexed(file: FileEntry): boolean {
    return this.slots[file.id] !== undefined;
  }

  place(file: FileEntry, live: LiveSegment, slot: number): void {
    this.unplace(file);
    live.setOwner(slot, file);
    this.slots[file.id] = { live, slot };
    this.segments.add(live);
  }

  /** Makes the files of the oldest segments pending again, but for those that are needed now. */
  keepWithin(maxWeight: number, needed: Set<FileEntry>): void {
    let weight = weightOf(this.indexedFiles());
    for (const live of this.segments) {
      const files = live.liveFiles();
      if (weight <= maxWeight) return;
      if (files.some((file) => needed.has(file))) continue;
      weight -= weightOf(files);
      for (const file of files) {
        this.unplace(file);
        this.pending.add(file);
      }
    }
  }

  /** The views are copies, so they hold still while a question takes turns with other work. */
  views(origin: number, isWanted?: (file: FileEntry) => boolean): SegmentView[] {
    return Array.from(this.segments, ({ segment, isLive, owners }) => {
      const isVisible = isWanted
        ? isLive.map((each, slot) => Number(each === 1 && isWanted(owners[slot] as FileEntry)))
        : isLive.slice();
      return { segment, isVisible, origin };
    });
  }

  indexedFiles(): FileEntry[] {
    return [...this.segments].flatMap((live) => live.liveFiles());
  }

  counts(): CodeCounts {
    const counts = { rankedFiles: 0, embeddedFiles: 0, chunks: 0, bytes: 0 };
    for (const { segment, liveCount, isLive, isBorrowed } of this.segments) {
      const starts = segment.data.chunkStarts;
      counts.rankedFiles += liveCount;
      counts.embeddedFiles += segment.vectors ? liveCount : 0;
      counts.bytes += isBorrowed ? 0 : segment.byteLength;
      isLive.forEach((each, slot) => {
        counts.chunks += each * ((starts[slot + 1] as number) - (starts[slot] as number));
      });
    }
    const unrankedFiles = this.unranked.size;
    return { files: this.fileCount - unrankedFiles, unrankedFiles, ...counts };
  }

  private want(file: FileEntry): void {
    if (this.unranked.has(file)) return;
    const fits = file.stamp !== undefined && file.stamp.size <= maxBytesOf(file.name, 'ranked');
    (fits ? this.pending : this.unranked).add(file);
  }

  private unplace(file: FileEntry): void {
    const place = this.slots[file.id];
    if (!place) return;
    this.slots[file.id] = undefined;
    place.live.setOwner(place.slot, undefined);
    if (place.live.liveCount === 0) this.segments.delete(place.live);
  }
}
