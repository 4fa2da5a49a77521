import type { FileEntry } from '../../files/entries.ts';
import { REPORTED_TRAITS, Trait } from '../scan/traits.ts';
import { digestIn, type Segment } from './segment.ts';

const LISTED_TRAITS = [...REPORTED_TRAITS, 'unindexed'] as const;
export type ListedTrait = (typeof LISTED_TRAITS)[number];

/**
 * Which segment describes each file. Every tracked file is either in exactly one segment, as it is
 * on disk, or in `pending`, where every search reads it whole.
 */
export class TextIndex {
  readonly segments = new Set<Segment>();
  readonly pending = new Set<FileEntry>();
  private readonly segmentById: (Segment | undefined)[] = [];
  private readonly slotById: number[] = [];
  private readonly filesByTrait = new Map<ListedTrait, Set<FileEntry>>();

  constructor(readonly encoding: string) {
    for (const trait of LISTED_TRAITS) this.filesByTrait.set(trait, new Set());
  }

  filesWith(trait: ListedTrait): Set<FileEntry> {
    return this.filesByTrait.get(trait) as Set<FileEntry>;
  }

  /** Undefined for a file that the index does not hold. */
  traitsOf(file: FileEntry): number | undefined {
    return this.segmentById[file.id]?.data.traits[this.slotById[file.id] as number];
  }

  /** Undefined for a file that the index does not hold. */
  digestOf(file: FileEntry): Float64Array | undefined {
    const segment = this.segmentById[file.id];
    return segment && digestIn(segment.data, this.slotById[file.id] as number);
  }

  markPending(file: FileEntry): void {
    this.unplace(file);
    this.pending.add(file);
  }

  remove(file: FileEntry): void {
    this.unplace(file);
    this.pending.delete(file);
  }

  place(file: FileEntry, segment: Segment, slot: number): void {
    this.remove(file);
    segment.claim(slot, file);
    // Growing one step at a time keeps the arrays dense, and so fast.
    while (this.segmentById.length <= file.id) {
      this.segmentById.push(undefined);
      this.slotById.push(0);
    }
    this.segmentById[file.id] = segment;
    this.slotById[file.id] = slot;

    const traits = segment.data.traits[slot] as number;
    if (traits === 0) return;
    for (const trait of LISTED_TRAITS) {
      if (traits & Trait[trait]) this.filesWith(trait).add(file);
    }
  }

  private unplace(file: FileEntry): void {
    const segment = this.segmentById[file.id];
    if (!segment) return;
    segment.release(this.slotById[file.id] as number);
    this.segmentById[file.id] = undefined;
    for (const files of this.filesByTrait.values()) files.delete(file);
  }
}
