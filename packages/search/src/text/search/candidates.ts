import { extendsAscii } from '@repohub/core/text';
import type { FileEntry } from '../../files/entries.ts';
import { PASSED_OVER, rankOf, type Selection, sizeOf } from '../../files/selector.ts';
import { type GramQuery, gramQuery } from '../index/grams.ts';
import type { Segment } from '../index/segment.ts';
import { BLOCK_FIELDS } from '../index/segment-format.ts';
import { findBlocks } from '../index/signatures.ts';
import type { TextIndex } from '../index/text-index.ts';
import { UNKNOWN_FILE, WHOLE_FILE } from '../scan/scan-job.ts';
import { type Notes, note, type ReportedTrait, Trait } from '../scan/traits.ts';

/** A file that may hold a match, and how much of it to read. */
export interface Candidate {
  rank: number;
  path: string;
  bytes: number;
  /** `WHOLE_FILE`, `UNKNOWN_FILE`, or the number of blocks to read. */
  blockCount: number;
  /** Where the blocks are: `blocks[first]` and on, in `segment`. */
  source: { segment: Segment; blocks: Uint32Array; first: number } | undefined;
}

/** Asks the index about the files that one search covers. Its lists are in path order. */
export class CandidateFinder {
  /** Traits that make what the index holds of a file useless to this search. */
  private readonly voidingTraits: number;
  /** Another encoding can use the index for ASCII files, if both encodings extend ASCII. */
  readonly trustsIndex: boolean;
  /** A file that the selection passed over would have been a candidate. */
  hasMetPassedOver = false;

  constructor(
    private readonly index: TextIndex,
    private readonly selection: Selection,
    encoding: string,
  ) {
    const isIndexedEncoding = encoding === index.encoding;
    this.voidingTraits = Trait.unindexed | (isIndexedEncoding ? 0 : Trait.nonAscii);
    this.trustsIndex =
      isIndexedEncoding || (extendsAscii(encoding) && extendsAscii(index.encoding));
  }

  /** Adds what the index knows of the selected files that a search in this encoding does not read. */
  noteKnownTraits(notes: Notes, traits: ReportedTrait[]): void {
    for (const trait of traits) {
      for (const file of this.index.filesWith(trait)) {
        if (rankOf(this.selection, file) >= 0 && this.isKnown(file)) note(notes, trait, file.path);
      }
    }
  }

  private isKnown(file: FileEntry): boolean {
    const traits = this.index.traitsOf(file);
    return this.trustsIndex && traits !== undefined && (traits & this.voidingTraits) === 0;
  }

  /** Without a query, all the text that is not known to be binary. */
  narrowedBy(query: GramQuery | undefined, multiline: boolean): Candidate[] {
    const list = this.unknownFiles();
    for (const segment of this.trustsIndex ? this.index.segments : []) {
      if (multiline) this.addFiles(segment, query, list);
      else this.addBlocks(segment, blocksFor(segment, query), list);
    }
    return list.sort((left, right) => left.rank - right.rank);
  }

  private unknownFiles(): Candidate[] {
    const { index, selection } = this;
    const ranks: number[] = [];
    if (this.voidingTraits === Trait.unindexed) {
      for (const rank of selection.untracked) ranks.push(rank);
      for (const file of index.pending) ranks.push(rankOf(selection, file));
      for (const file of index.filesWith('unindexed')) ranks.push(rankOf(selection, file));
    } else {
      selection.files.forEach((file, rank) => {
        if (!this.isKnown(file)) ranks.push(rank);
      });
    }
    this.hasMetPassedOver ||= ranks.includes(PASSED_OVER);
    return ranks.filter((rank) => rank >= 0).map((rank) => this.wholeFile(rank, UNKNOWN_FILE));
  }

  private addBlocks(segment: Segment, blocks: Uint32Array, list: Candidate[]): void {
    const { blockSlots, blockRanges, traits } = segment.data;
    for (let first = 0, end = 0; first < blocks.length; first = end) {
      const slot = blockSlots[blocks[first] as number] as number;
      let bytes = 0;
      for (; end < blocks.length && blockSlots[blocks[end] as number] === slot; end++) {
        bytes += blockRanges[(blocks[end] as number) * BLOCK_FIELDS + 1] as number;
      }

      const rank = this.rankAt(segment, slot);
      if (rank < 0) continue;
      const file = segment.owners[slot] as FileEntry;
      if ((traits[slot] as number) & Trait.readWhole) {
        list.push(this.wholeFile(rank, WHOLE_FILE));
      } else {
        const source = { segment, blocks, first };
        list.push({ rank, path: file.path, bytes, blockCount: end - first, source });
      }
    }
  }

  private addFiles(segment: Segment, query: GramQuery | undefined, list: Candidate[]): void {
    for (const slot of slotsSatisfying(segment, query)) {
      const rank = this.rankAt(segment, slot);
      if (rank >= 0) list.push(this.wholeFile(rank, WHOLE_FILE));
    }
  }

  private wholeFile(rank: number, blockCount: number): Candidate {
    const file = this.selection.files[rank] as FileEntry;
    const bytes = sizeOf(this.selection, file);
    return { rank, path: file.path, bytes, blockCount, source: undefined };
  }

  /** Below zero if the slot is dead, not selected, or already listed as unknown. */
  private rankAt(segment: Segment, slot: number): number {
    const file = segment.owners[slot];
    if (!file || (segment.data.traits[slot] as number) & this.voidingTraits) return -1;
    const rank = rankOf(this.selection, file);
    this.hasMetPassedOver ||= rank === PASSED_OVER;
    return rank;
  }
}

/** Those that the fewest blocks may hold come first. */
export function rarestFirst({ segments }: TextIndex, texts: string[]): string[] {
  if (texts.length < 2) return texts;
  const counted = texts.map((text) => {
    const query = gramQuery({ kind: 'literal', text });
    const counts = Array.from(segments, (segment) => blocksFor(segment, query).length);
    return { text, count: counts.reduce((sum, count) => sum + count, 0) };
  });
  return counted.sort((left, right) => left.count - right.count).map(({ text }) => text);
}

function blocksFor({ data }: Segment, query: GramQuery | undefined): Uint32Array {
  return query ? findBlocks(data, query) : data.blockSlots.map((_, block) => block);
}

/** A match that spans lines may find each of its literals in a different block of the file. */
function slotsSatisfying(segment: Segment, query: GramQuery | undefined): Set<number> {
  if (!query || query.kind === 'hashes') {
    const { blockSlots } = segment.data;
    return new Set(blocksFor(segment, query).map((block) => blockSlots[block] as number));
  }
  const sets = query.parts.map((part) => slotsSatisfying(segment, part));
  if (query.kind === 'any') return new Set(sets.flatMap((set) => [...set]));
  return new Set([...(sets[0] ?? [])].filter((slot) => sets.every((set) => set.has(slot))));
}
