import { CHUNK_KINDS, type Chunk, type ChunkKind } from '../symbols/outline.ts';
import { firstAbove } from '../symbols/source-text.ts';
import {
  CHUNK,
  CHUNK_WIDTH,
  type FileTerms,
  PASSAGE,
  PASSAGE_WIDTH,
  textsIn,
  VALUE_BITS,
} from './file-terms.ts';
import { definitionTerm, FIELD, FIELD_MASK } from './terms.ts';
import type { Vectors } from './vectors.ts';

const NO_POSTINGS = new Uint32Array();

const NAME_OR_TEST = /(?<=^|\/)(?:_*tests?_*\/)?[^/]+$/;

const RADIX_BITS = 11;
const RADIX_MASK = (1 << RADIX_BITS) - 1;

/** A batch of files as one inverted index. Every `…Starts` has a last, closing entry. */
export interface SegmentData {
  /** By the file's slot. */
  chunkStarts: Uint32Array;
  passageStarts: Uint32Array;
  /** By passage. */
  slots: Uint32Array;
  chunks: Uint32Array;
  passages: Uint32Array;
  /** Sorted. */
  terms: Uint32Array;
  postingStarts: Uint32Array;
  postings: Uint32Array;
  labels: Uint8Array;
  labelStarts: Uint32Array;
  /** Each chunk's name in lower case, and a line feed. */
  names: Uint8Array;
  nameStarts: Uint32Array;
}

export function packSegment(files: FileTerms[]): SegmentData {
  const chunkStarts = startsOf(files.map(({ labels }) => labels.length));
  const passageStarts = startsOf(files.map(({ passages }) => passages.length / PASSAGE_WIDTH));
  const termStarts = startsOf(files.map(({ terms }) => terms.length));
  const chunks = new Uint32Array(lastOf(chunkStarts) * CHUNK_WIDTH);
  const passages = new Uint32Array(lastOf(passageStarts) * PASSAGE_WIDTH);
  const slots = new Uint32Array(lastOf(passageStarts));
  const terms = new Uint32Array(lastOf(termStarts));
  const postings = new Uint32Array(terms.length);

  files.forEach((file, slot) => {
    const firstChunk = chunkStarts[slot] as number;
    const firstPassage = passageStarts[slot] as number;
    const chunkRows = shifted(file.chunks, CHUNK_WIDTH, CHUNK.passage, firstPassage);
    chunks.set(chunkRows, firstChunk * CHUNK_WIDTH);
    const passageRows = shifted(file.passages, PASSAGE_WIDTH, PASSAGE.chunk, firstChunk);
    passages.set(passageRows, firstPassage * PASSAGE_WIDTH);
    slots.fill(slot, firstPassage, passageStarts[slot + 1]);

    const firstUnits = [firstPassage, firstPassage, firstPassage, firstPassage];
    firstUnits[FIELD.defines] = firstChunk;
    firstUnits[FIELD.path] = slot;
    const start = termStarts[slot] as number;
    terms.set(file.terms, start);
    for (let at = 0; at < file.terms.length; at++) {
      const firstUnit = firstUnits[(file.terms[at] as number) & FIELD_MASK] as number;
      postings[start + at] = (file.postings[at] as number) + (firstUnit << VALUE_BITS);
    }
  });

  const labels = packTexts(files.flatMap((file) => file.labels));
  const names = packTexts(
    files.flatMap((file) => file.names.map((name) => `${name.toLowerCase()}\n`)),
  );
  return {
    chunkStarts,
    passageStarts,
    slots,
    chunks,
    passages,
    ...invert(terms, postings),
    labels: labels.bytes,
    labelStarts: labels.starts,
    names: names.bytes,
    nameStarts: names.starts,
  };
}

function startsOf(lengths: number[]): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  lengths.forEach((length, at) => {
    starts[at + 1] = (starts[at] as number) + length;
  });
  return starts;
}

function lastOf(starts: Uint32Array): number {
  return starts.at(-1) as number;
}

function shifted(rows: Uint32Array, width: number, column: number, amount: number): Uint32Array {
  return rows.map((value, at) => (at % width === column ? value + amount : value));
}

function packTexts(texts: string[]): { bytes: Uint8Array; starts: Uint32Array } {
  return {
    bytes: new TextEncoder().encode(texts.join('')),
    starts: startsOf(texts.map((text) => Buffer.byteLength(text))),
  };
}

/** A radix sort is stable, so each term's postings stay in the order of their files. */
function invert(
  givenTerms: Uint32Array,
  givenPostings: Uint32Array,
): Pick<SegmentData, 'terms' | 'postingStarts' | 'postings'> {
  let from = { terms: givenTerms, postings: givenPostings };
  let to: typeof from = { terms: givenTerms.slice(), postings: givenPostings.slice() };
  for (let shift = 0; shift < 32; shift += RADIX_BITS) {
    sortByDigit(from, to, shift);
    [from, to] = [to, from];
  }

  const { terms, postings } = from;
  const starts: number[] = [];
  for (let at = 0; at < terms.length; at++) {
    if (at === 0 || terms[at] !== terms[at - 1]) starts.push(at);
  }
  return {
    terms: new Uint32Array(starts).map((start) => terms[start] as number),
    postingStarts: new Uint32Array(starts.concat(terms.length)),
    postings,
  };
}

type Postings = Pick<SegmentData, 'terms' | 'postings'>;

function sortByDigit({ terms, postings }: Postings, to: Postings, shift: number): void {
  const counts: number[] = new Array(RADIX_MASK + 1).fill(0);
  for (let at = 0; at < terms.length; at++)
    (counts[((terms[at] as number) >>> shift) & RADIX_MASK] as number)++;
  const places = startsOf(counts);
  for (let at = 0; at < terms.length; at++) {
    const term = terms[at] as number;
    const place = (places[(term >>> shift) & RADIX_MASK] as number)++;
    to.terms[place] = term;
    to.postings[place] = postings[at] as number;
  }
}

/** The chunks and words of a batch of files, as they were when read. */
export class RankedSegment {
  /** The number of words in each file. */
  readonly fileLengths: Uint32Array;
  /** Each file's folder. A folder of tests counts as the one around it. */
  readonly folders: string[];
  private readonly labels: Buffer;
  private readonly names: Buffer;

  constructor(
    readonly paths: string[],
    readonly data: SegmentData,
    /** There is one vector for each passage. */
    readonly vectors: Vectors | undefined,
  ) {
    this.labels = Buffer.from(data.labels.buffer, data.labels.byteOffset, data.labels.length);
    this.names = Buffer.from(data.names.buffer, data.names.byteOffset, data.names.length);
    this.folders = paths.map((path) => path.replace(NAME_OR_TEST, ''));
    this.fileLengths = new Uint32Array(paths.length);
    data.slots.forEach((slot, passage) => {
      const length = data.passages[passage * PASSAGE_WIDTH + PASSAGE.length] as number;
      (this.fileLengths[slot] as number) += length;
    });
  }

  get passageCount(): number {
    return this.data.slots.length;
  }

  get byteLength(): number {
    const arrays = [...Object.values(this.data), ...(this.vectors ? [this.vectors.codes] : [])];
    return arrays.reduce((sum, array) => sum + array.byteLength, 0);
  }

  postingsOf(term: number): Uint32Array {
    const { terms, postingStarts, postings } = this.data;
    const at = firstAbove(terms, term) - 1;
    if (terms[at] !== term) return NO_POSTINGS;
    return postings.subarray(postingStarts[at], postingStarts[at + 1]);
  }

  /** Ignores letter case. Hashes can collide, so callers must compare the names. */
  chunksDefining(name: string): number[] {
    return Array.from(this.postingsOf(definitionTerm(name)), (posting) => posting >>> VALUE_BITS);
  }

  /** `part` is in lower case, and has no line feed. */
  *chunksWithNamePart(part: string): Generator<number> {
    const { nameStarts } = this.data;
    const needle = Buffer.from(part);
    for (let at = this.names.indexOf(needle); at >= 0 && at < this.names.length; ) {
      const next = firstAbove(nameStarts, at);
      yield next - 1;
      at = this.names.indexOf(needle, nameStarts[next]);
    }
  }

  slotOfChunk(chunk: number): number {
    return firstAbove(this.data.chunkStarts, chunk) - 1;
  }

  chunkOfPassage(passage: number): number {
    return this.data.passages[passage * PASSAGE_WIDTH + PASSAGE.chunk] as number;
  }

  isInFunction(passage: number): boolean {
    const kind =
      CHUNK_KINDS[
        this.data.chunks[this.chunkOfPassage(passage) * CHUNK_WIDTH + CHUNK.kind] as number
      ];
    return kind === 'Function' || kind === 'Method';
  }

  passageOfChunk(chunk: number): number {
    return this.data.chunks[chunk * CHUNK_WIDTH + CHUNK.passage] as number;
  }

  chunkAt(index: number): Chunk {
    const { chunks, labelStarts } = this.data;
    const label = this.labels.toString('utf8', labelStarts[index], labelStarts[index + 1]);
    const column = (offset: number): number => chunks[index * CHUNK_WIDTH + offset] as number;
    return {
      ...textsIn(label),
      kind: CHUNK_KINDS[column(CHUNK.kind)] as ChunkKind,
      line: column(CHUNK.line),
      startLine: column(CHUNK.startLine),
      endLine: column(CHUNK.endLine),
      isDeclaration: column(CHUNK.isDeclaration) === 1,
    };
  }
}

/** The files of a segment that one question may see. */
export interface SegmentView {
  segment: RankedSegment;
  /** By slot: 1 for a file that is current and selected. */
  isVisible: Uint8Array;
  /** The project's place in the question's list. */
  origin: number;
}
