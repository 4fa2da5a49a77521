import { CHUNK_KINDS, type Chunk, type ChunkKind } from '../symbols/outline.ts';
import { firstAbove } from '../symbols/source-text.ts';
import { CHUNK, CHUNK_WIDTH, PASSAGE, PASSAGE_WIDTH, textsIn, VALUE_BITS } from './file-terms.ts';
import type { SegmentData } from './pack-segment.ts';
import { definitionTerm } from './terms.ts';
import type { Vectors } from './vectors.ts';

const NO_POSTINGS = new Uint32Array();

/** The chunks and words of a batch of files, as they were when read. */
export class RankedSegment {
  /** The number of words in each file. */
  readonly fileLengths: Uint32Array;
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
