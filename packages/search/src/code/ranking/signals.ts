/** Measures each signal for every passage and file of one segment. */
import { keyEndsWith } from '../symbols/chunk-keys.ts';
import {
  MAX_VALUE,
  PASSAGE,
  PASSAGE_WIDTH,
  SURROUNDING,
  titleOf,
  VALUE_BITS,
} from './file-terms.ts';
import type { Citation } from './long-text.ts';
import type { Mention, QueryTerm } from './query-words.ts';
import type { RankedSegment, SegmentView } from './segment.ts';
import { FIELD, termOf, wordsOf } from './terms.ts';
import { DEFINITION_WEIGHTS, WEIGHTS } from './weights.ts';

/** A name that is defined more often than this says little, and would be slow to follow up. */
const MAX_DEFINITIONS_IN_SEGMENT = 200;
const MAX_LINES = 1_000_000;
/** A message's other words are the values that were put into it. */
export const LEAST_MESSAGE_SHARE = 0.6;
const OTHER_CASE = 0.6;
const OTHER_OWNER = 0.5;
const DECLARATION_ONLY = 0.6;
const ONLY_OCCURS = 0.3;
const IN_FILE_OF_ITS_NAME = 1.25;

/** A file that defines this much of what a question mentions gets all of that signal. */
const FULL_MENTIONS = 1.5;

const SHARE_BY_WORDS = Array.from(
  { length: MAX_VALUE + 1 },
  (_, words) => words ** -WEIGHTS.unmetWords,
);

/** The arrays are reused, since new ones for each question would pile up by tens of megabytes. */
const spareScratch = new WeakMap<RankedSegment, Float32Array>();

export class SegmentSignals {
  /** By passage. */
  readonly passage: Float32Array;
  readonly name: Float32Array;
  readonly covered: Int32Array;
  readonly passageVector: Float32Array;
  /** `chunk` is undefined where the name only occurs. */
  readonly definitions = new Map<number, { weight: number; chunk: number | undefined }>();
  /** What stack frames and messages add to a passage, each from 0 to 1. */
  readonly pointers = new Map<number, { citedSymbol: number; message: number }>();
  /** By slot. */
  readonly cited: Float32Array;
  readonly hasPointers: Uint8Array;
  readonly file: Float32Array;
  readonly path: Float32Array;
  readonly mentionedInFile: Float32Array;
  readonly neighbours: Float32Array;
  readonly coveredByPath: Int32Array;
  readonly fileVector: Float32Array;
  /** The best value among each file's passages, which lets ranking skip most files. */
  readonly bestPassage: Float32Array;
  readonly bestName: Float32Array;
  readonly bestDefinition: Float32Array;
  /** 1 for a file whose vectors were compared with the question's. */
  readonly isCompared: Uint8Array;
  private readonly scratch: Float32Array;

  constructor(readonly view: SegmentView) {
    const { segment } = view;
    const { passageCount: count, paths } = segment;
    this.scratch = spareScratch.get(segment)?.fill(0) ?? new Float32Array(count * 4);
    spareScratch.delete(segment);
    this.passage = this.scratch.subarray(0, count);
    this.name = this.scratch.subarray(count, count * 2);
    this.passageVector = this.scratch.subarray(count * 2, count * 3);
    this.covered = new Int32Array(this.scratch.buffer, count * 3 * Float32Array.BYTES_PER_ELEMENT);
    this.cited = new Float32Array(paths.length);
    this.hasPointers = new Uint8Array(paths.length);
    this.file = new Float32Array(paths.length);
    this.path = new Float32Array(paths.length);
    this.mentionedInFile = new Float32Array(paths.length);
    this.neighbours = new Float32Array(paths.length);
    this.coveredByPath = new Int32Array(paths.length);
    this.fileVector = new Float32Array(paths.length);
    this.bestPassage = new Float32Array(paths.length);
    this.bestName = new Float32Array(paths.length);
    this.bestDefinition = new Float32Array(paths.length);
    this.isCompared = new Uint8Array(paths.length);
  }

  /** Hands its largest arrays to the next question. */
  release(): void {
    spareScratch.set(this.view.segment, this.scratch);
  }

  /** BM25, of each passage and of each file as a whole. */
  addBody(term: WeighedTerm, totals: Totals): void {
    const { segment, isVisible } = this.view;
    const { slots, passages } = segment.data;
    const postings = segment.postingsOf(termOf(term.word, FIELD.body));
    const perPassage = totals.passages / totals.words;
    const perFile = totals.files / totals.words;
    let inFile = 0;
    for (let at = 0; at < postings.length; at++) {
      const passage = (postings[at] as number) >>> VALUE_BITS;
      const slot = slots[passage] as number;
      if (!isVisible[slot]) continue;
      const count = (postings[at] as number) & MAX_VALUE;
      const length = (passages[passage * PASSAGE_WIDTH + PASSAGE.length] as number) * perPassage;
      const gain = term.passageIdf * saturate(count, length, WEIGHTS.passageBm25);
      (this.passage[passage] as number) += term.weight * gain;
      raise(this.bestPassage, slot, this.passage[passage] as number);
      (this.covered[passage] as number) |= term.covers;

      inFile += count;
      const isLast = at + 1 === postings.length;
      if (!isLast && slots[(postings[at + 1] as number) >>> VALUE_BITS] === slot) continue;
      const fileLength = (segment.fileLengths[slot] as number) * perFile;
      const fileGain = term.fileIdf * saturate(inFile, fileLength, WEIGHTS.fileBm25);
      (this.file[slot] as number) += term.weight * fileGain;
      inFile = 0;
    }
  }

  addNames({ word, weight, passageIdf, covers }: WeighedTerm): void {
    const { segment, isVisible } = this.view;
    for (const posting of segment.postingsOf(termOf(word, FIELD.name))) {
      const passage = posting >>> VALUE_BITS;
      const slot = segment.data.slots[passage] as number;
      if (!isVisible[slot]) continue;
      (this.name[passage] as number) += weight * passageIdf * shareOfName(posting, 'symbol');
      raise(this.bestName, slot, this.name[passage] as number);
      (this.covered[passage] as number) |= covers;
    }
  }

  addPaths({ word, weight, covers }: WeighedTerm, idf: number): void {
    const { segment, isVisible } = this.view;
    for (const posting of segment.postingsOf(termOf(word, FIELD.path))) {
      const slot = posting >>> VALUE_BITS;
      if (!isVisible[slot]) continue;
      (this.path[slot] as number) += weight * idf * shareOfName(posting, 'folder');
      (this.coveredByPath[slot] as number) |= covers;
    }
  }

  /** `worth` is lower for a name that says less. */
  addDefinitions({ parts, weight: certainty }: Mention, worth = 1): void {
    const { segment, isVisible } = this.view;
    const name = parts.at(-1) ?? '';
    const chunks = segment.chunksDefining(name).filter((at) => isVisible[segment.slotOfChunk(at)]);
    const bestBySlot = new Map<number, number>();
    for (const index of chunks.slice(0, MAX_DEFINITIONS_IN_SEGMENT)) {
      const chunk = segment.chunkAt(index);
      const slot = segment.slotOfChunk(index);
      const passage = segment.passageOfChunk(index);
      if (segment.data.slots[passage] !== slot) continue;

      const isOtherCase = chunk.kind !== 'Block' && chunk.name !== name;
      if (isOtherCase && certainty < 1) continue;
      let weight = worth * certainty * DEFINITION_WEIGHTS[chunk.kind];
      if (isOtherCase) weight *= OTHER_CASE;
      if (parts.length > 1 && !keyEndsWith(chunk.key, parts)) weight *= OTHER_OWNER;
      if (chunk.isDeclaration) weight *= DECLARATION_ONLY;
      const { title } = titleOf(segment.paths[slot] as string);
      if (squeeze(title) === squeeze(name)) weight *= IN_FILE_OF_ITS_NAME;
      bestBySlot.set(slot, Math.max(bestBySlot.get(slot) ?? 0, weight));
      if (weight > (this.definitions.get(passage)?.weight ?? 0)) {
        this.definitions.set(passage, { weight, chunk: index });
        raise(this.bestDefinition, slot, weight);
      }
    }
    const { mentionedInFile } = this;
    for (const [slot, weight] of bestBySlot)
      mentionedInFile[slot] = Math.min(
        1,
        (mentionedInFile[slot] as number) + weight / FULL_MENTIONS,
      );
  }

  /** The function is found by its name where there is one, since lines move from version to version. */
  addCitation(slot: number, { name, line }: Citation, weight: number): void {
    const { segment } = this.view;
    raise(this.cited, slot, weight);
    const [first = 0, end = 0] = segment.data.chunkStarts.subarray(slot, slot + 2);
    const named = name ? segment.chunksDefining(name).filter((at) => first <= at && at < end) : [];
    const candidates =
      named.length > 0 || !line
        ? named
        : Array.from({ length: end - first }, (_, at) => first + at);
    const distanceOf = (at: number): number => {
      const { startLine, endLine } = segment.chunkAt(at);
      return line
        ? Math.max(0, startLine - line, line - endLine) + (endLine - startLine) / MAX_LINES
        : 0;
    };
    const [nearest] = candidates
      .map((at) => ({ at, distance: distanceOf(at) }))
      .sort((left, right) => left.distance - right.distance);
    if (!nearest) return;
    const [start = 0, stop = 0] = segment.data.passageStarts.subarray(slot, slot + 2);
    for (let passage = start; passage < stop; passage++)
      if (segment.chunkOfPassage(passage) === nearest.at)
        this.point(passage, 'citedSymbol', weight);
  }

  /** The share of a message's words, weighed by rarity, that each passage has. */
  sharesOf(words: WeighedTerm[]): Map<number, number> {
    const { segment, isVisible } = this.view;
    const total = words.reduce((sum, { passageIdf }) => sum + passageIdf, 0);
    const shares = new Map<number, number>();
    let left = 1;
    for (const { word, passageIdf } of words.toSorted(
      (one, other) => other.passageIdf - one.passageIdf,
    )) {
      for (const posting of segment.postingsOf(termOf(word, FIELD.body))) {
        const passage = posting >>> VALUE_BITS;
        const share = shares.get(passage);
        const mayReach = share !== undefined || left >= LEAST_MESSAGE_SHARE;
        if (mayReach && isVisible[segment.data.slots[passage] as number])
          shares.set(passage, (share ?? 0) + passageIdf / total);
      }
      left -= passageIdf / total;
    }
    return shares;
  }

  point(passage: number, signal: 'citedSymbol' | 'message', value: number): void {
    const values = this.pointers.get(passage) ?? { citedSymbol: 0, message: 0 };
    values[signal] = Math.max(values[signal], value);
    this.pointers.set(passage, values);
    this.hasPointers[this.view.segment.data.slots[passage] as number] = 1;
  }

  /** A name may have no definition in view. Passages that hold it whole then rank higher. */
  addOccurrences({ parts }: Mention): void {
    const { whole } = wordsOf(parts.at(-1) ?? '');
    if (!whole) return;
    const { segment, isVisible } = this.view;
    for (const posting of segment.postingsOf(termOf(whole, FIELD.body))) {
      const passage = posting >>> VALUE_BITS;
      const slot = segment.data.slots[passage] as number;
      if (!isVisible[slot] || this.definitions.has(passage)) continue;
      this.definitions.set(passage, { weight: ONLY_OCCURS, chunk: undefined });
      raise(this.bestDefinition, slot, ONLY_OCCURS);
    }
  }
}

function raise(best: Float32Array, slot: number, value: number): void {
  if (value > (best[slot] as number)) best[slot] = value;
}

export function saturate(
  count: number,
  relativeLength: number,
  { k1, b }: { k1: number; b: number },
): number {
  return count / (count + k1 * (1 - b + b * relativeLength));
}

function shareOfName(posting: number, around: 'symbol' | 'folder'): number {
  const words = posting & MAX_VALUE;
  return words === SURROUNDING ? WEIGHTS.surrounding[around] : (SHARE_BY_WORDS[words] as number);
}

function squeeze(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

/** These count the files in view, so a score never depends on how they are cut into segments. */
export interface Totals {
  passages: number;
  files: number;
  words: number;
}

export interface WeighedTerm extends QueryTerm {
  passageIdf: number;
  fileIdf: number;
  /** Some passage has it. */
  isKnown: boolean;
}
