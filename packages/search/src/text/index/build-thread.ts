/** The threads that make the segments of the text index. */

import { closeSync, fstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf, systemCode } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { type FileStamp, isSettled, linkStatIfPresent } from '@repohub/core/files';
import { LINE_FEED, openText } from '@repohub/core/text';
import { handOver, serveJobs } from '@repohub/core/threads';
import writeFileAtomic from 'write-file-atomic';
import { KELVIN_SIGN, LONG_S } from '../pattern/requirement.ts';
import { Trait } from '../scan/traits.ts';
import {
  GRAM_TABLE,
  HASH_LIST,
  kernel,
  readThroughWindow,
  TEXT_START,
  type WindowText,
  window,
} from '../scan/window.ts';
import { BLOCK_FIELDS, encodeSegment, STAMP_FIELDS } from './segment-format.ts';
import { SignatureWriter } from './signature-writer.ts';
import { CopyWriter, MAX_COPIED_FILE_BYTES, NOT_COPIED } from './text-copy.ts';

/** Smaller blocks mean fewer bytes to read for a search, and a larger index. */
const BLOCK_BYTES = 16_384;

const LONG_S_BYTES = Buffer.from(LONG_S).toString('latin1');
const KELVIN_BYTES = Buffer.from(KELVIN_SIGN).toString('latin1');

export interface BuildJob {
  root: string;
  encoding: string;
  /** Joined by NUL. */
  paths: string;
  /** Where to keep the segment. */
  file: string;
  copiesText: boolean;
}

export interface BuiltSegment {
  bytes: Uint8Array;
  /** Why it could not be saved. It still serves from memory. */
  saveProblem: string | undefined;
}

function buildSegment(job: BuildJob): BuiltSegment {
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

  /** A file that changed around the time it was read gets a stamp that matches nothing. */
  build(): Buffer {
    const { root, encoding, paths } = this.job;
    const files = paths.split('\0');
    const stamps = new Float64Array(files.length * STAMP_FIELDS).fill(Number.NaN);
    const traits = new Uint8Array(files.length);
    files.forEach((file, slot) => {
      const read = this.addFile(`${root}/${file}`, slot);
      traits[slot] = read.traits;
      if (!read.stamp) return;
      const { size, mtimeMs, ctimeMs, ino } = read.stamp;
      stamps.set([size, mtimeMs, ctimeMs, ino], slot * STAMP_FIELDS);
    });

    return encodeSegment({
      ...this.signatures.finish(),
      encoding,
      paths,
      stamps,
      traits,
      blockSlots: new Uint32Array(this.blockSlots),
      blockRanges: new Float64Array(this.blockRanges),
      blockCopies: new Uint32Array(this.copy?.close() ? this.blockCopies : []),
    });
  }

  private addFile(file: string, slot: number): { traits: number; stamp: FileStamp | undefined } {
    let descriptor: number | undefined;
    try {
      descriptor = openForReading(file);
      const startedAt = Date.now();
      const isSmall = fstatSync(descriptor).size <= MAX_COPIED_FILE_BYTES;
      const traits = readThroughWindow(openText(descriptor, this.job.encoding), (text) => {
        this.addBlocks(text, slot, isSmall ? this.copy : undefined);
        return true;
      });
      // The stamp is taken after the read. If it is older than the read, nothing was written
      // meanwhile.
      const stamp = fstatSync(descriptor);
      const wasStill = isSettled(stamp, startedAt) && !happenedSince(stamp.ctimeMs, startedAt);
      return { traits, stamp: wasStill ? stamp : undefined };
    } catch (error) {
      if (!systemCode(error)) throw error;
      return { traits: Trait.unindexed, stamp: linkStatIfPresent(file) };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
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

function happenedSince(time: number, startedAt: number): boolean {
  return time >= startedAt && time <= Date.now() + 1;
}

const jobs = { build: buildSegment };

export type BuildJobs = typeof jobs;
export default serveJobs(jobs);
