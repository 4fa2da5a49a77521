import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf, systemCode } from '@repohub/core';
import { LINE_FEED } from '@repohub/core/text';
import { handOver } from '@repohub/core/threads';
import writeFileAtomic from 'write-file-atomic';
import { KELVIN_SIGN, LONG_S } from '../pattern/requirement.ts';
import {
  GRAM_TABLE,
  HASH_LIST,
  kernel,
  TEXT_START,
  type WindowText,
  window,
} from '../scan/window.ts';
import { type FileList, readFiles } from './read-file.ts';
import { BLOCK_FIELDS, encodeSegment, NOT_COPIED } from './segment-format.ts';
import { SignatureWriter } from './signature-writer.ts';
import { CopyWriter, MAX_COPIED_FILE_BYTES } from './text-copy.ts';

/** Smaller blocks mean fewer bytes to read for a search, and a larger index. */
const BLOCK_BYTES = 16_384;

const LONG_S_BYTES = Buffer.from(LONG_S).toString('latin1');
const KELVIN_BYTES = Buffer.from(KELVIN_SIGN).toString('latin1');

export interface BuildJob extends FileList {
  /** Where to keep the segment. */
  file: string;
  copiesText: boolean;
}

export interface BuiltSegment {
  bytes: Uint8Array;
  /** Why it could not be saved. It still serves from memory. */
  saveProblem: string | undefined;
}

export function buildSegment(job: BuildJob): BuiltSegment {
  const folderProblem = problemWith(() =>
    mkdirSync(path.dirname(job.file), { recursive: true, mode: 0o700 }),
  );
  const bytes = new SegmentBuilder(job).build();
  // The checksum catches a torn write, and a lost segment is only built again.
  const saveProblem =
    folderProblem ??
    problemWith(() => writeFileAtomic.sync(job.file, bytes, { mode: 0o600, fsync: false }));
  return handOver({ bytes, saveProblem }, [bytes]);
}

function problemWith(work: () => unknown): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return systemCode(error) ?? messageOf(error);
  }
}

class SegmentBuilder {
  private readonly signatures = new SignatureWriter();
  private readonly blockSlots: number[] = [];
  private readonly blockRanges: number[] = [];
  private readonly blockCopies: number[] = [];
  private readonly copy: CopyWriter | undefined;

  constructor(private readonly job: BuildJob) {
    this.copy = job.copiesText ? CopyWriter.open(job.file) : undefined;
  }

  build(): Buffer {
    const { encoding, paths } = this.job;
    const facts = readFiles(this.job, (text, slot, size) =>
      this.addBlocks(text, slot, size <= MAX_COPIED_FILE_BYTES ? this.copy : undefined),
    );
    return encodeSegment({
      ...this.signatures.finish(),
      ...facts,
      encoding,
      paths,
      blockSlots: new Uint32Array(this.blockSlots),
      blockRanges: new Float64Array(this.blockRanges),
      blockCopies: new Uint32Array(this.copy?.close() ? this.blockCopies : []),
    });
  }

  private addBlocks(
    { end, offset, firstLine, hasCaseTwins }: WindowText,
    slot: number,
    copy: CopyWriter | undefined,
  ): void {
    const length = end - TEXT_START;
    const evenLength = Math.ceil(length / Math.ceil(length / BLOCK_BYTES));
    let line = firstLine;
    for (let start = TEXT_START; start < end; ) {
      const lastLineEnd = kernel.indexOf(Math.min(start + evenLength, end), end, LINE_FEED);
      const blockEnd = Math.min(lastLineEnd + 1, end);
      const block = this.blockRanges.length / BLOCK_FIELDS;
      this.signatures.add(block, hashesOfBlock(start, blockEnd, hasCaseTwins));
      this.blockSlots.push(slot);
      this.blockRanges.push(offset + start - TEXT_START, blockEnd - start, line);
      this.blockCopies.push(...(copy?.add(start, blockEnd) ?? [NOT_COPIED, 0]));
      line += kernel.countLines(start, blockEnd);
      start = blockEnd;
    }
  }
}

function hashesOfBlock(start: number, end: number, hasCaseTwins: boolean): Uint16Array {
  kernel.markGrams(start, end, GRAM_TABLE);
  if (hasCaseTwins) {
    // Folding shortens the text, so it fits where the original was, which is then put back.
    const original = Buffer.from(window.bytes.subarray(start, end));
    const folded = original
      .toString('latin1')
      .replaceAll(LONG_S_BYTES, 's')
      .replaceAll(KELVIN_BYTES, 'k');
    kernel.markGrams(start, start + window.bytes.write(folded, start, 'latin1'), GRAM_TABLE);
    original.copy(window.bytes, start);
  }
  return new Uint16Array(window.bytes.buffer, HASH_LIST, kernel.takeHashes(GRAM_TABLE, HASH_LIST));
}
