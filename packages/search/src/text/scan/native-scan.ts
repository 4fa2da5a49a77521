import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, lstatSync, readSync, type Stats } from 'node:fs';
import { isMissingPath, systemCode } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { openText, UTF8 } from '@repohub/core/text';
import { reportLinesOf } from './across-lines.ts';
import { LineMatcher, type OnLine } from './line-matcher.ts';
import type { MatchCollector } from './match-collector.ts';
import { BLOCK_READ, FILE_READ, mustStop, type ScanJob, UNKNOWN_FILE } from './scan-job.ts';
import { note, REPORTED_TRAITS, Trait } from './traits.ts';
import {
  kernel,
  MAX_LINE_BYTES,
  readThroughWindow,
  reserveText,
  TEXT_START,
  window,
} from './window.ts';

/** Neighbouring blocks are read with one call, up to what stays in the processor's cache. */
const MAX_READ_BYTES = 131_072;

/** Searches a job's files in this thread. */
export class NativeScan {
  /** Files that only ripgrep can search exactly. */
  readonly handedOn: string[] = [];
  timedOut = false;
  private readonly matcher: LineMatcher;
  /** By their place in the job's `copies`, once they are open. One that cannot be opened is null. */
  private readonly copies: (number | null | undefined)[] = [];
  private path = '';

  constructor(
    private readonly job: ScanJob,
    private readonly collector: MatchCollector,
  ) {
    this.matcher = new LineMatcher(job.strategy);
  }

  run(): void {
    const { reads } = this.job;
    let at = 0;
    try {
      for (const path of this.job.paths.split('\0')) {
        if (!this.mayGoOn()) return;
        this.path = path;
        const blockCount = reads[at + FILE_READ.blockCount] as number;
        const end = at + FILE_READ.width + Math.max(0, blockCount) * BLOCK_READ.width;
        this.matcher.sawInvalidLine = false;
        if (blockCount <= 0 || !this.searchCopy(at, end)) this.searchFile(blockCount, at, end);
        if (this.matcher.sawInvalidLine) this.handOn(path, 'not UTF-8');
        at = end;
      }
    } finally {
      for (const descriptor of this.copies)
        if (typeof descriptor === 'number') closeSync(descriptor);
    }
  }

  private mayGoOn(): boolean {
    if (this.collector.count >= this.job.limit) return false;
    this.timedOut ||= mustStop(this.job);
    return !this.timedOut;
  }

  private readonly onLine: OnLine = (line, start, end) => {
    this.collector.add(this.path, line, window.bytes, start, end);
    return this.collector.count < this.job.limit;
  };

  /** Returns false, with nothing kept, if there is no sound copy, or the file no longer has its lines. */
  private searchCopy(at: number, end: number): boolean {
    const { reads, copies, root } = this.job;
    const place = reads[at + FILE_READ.copy] as number;
    if (place < 0 || this.copies[place] === null) return false;
    const { collector } = this;
    const countBefore = collector.count;
    const mustCheck = collector.itemCount < this.job.checkedItems;
    try {
      this.copies[place] ??= openForReading(copies?.[place] as string);
      if (this.searchBlocks(this.copies[place], 'copy', at, end)) {
        if (collector.count === countBefore) return true;
        if (!mustCheck) collector.leaveUnchecked(reads[at + FILE_READ.ctime] as number);
        if (!mustCheck || this.isAsIndexed(lstatSync(`${root}/${this.path}`), at)) return true;
      }
    } catch (error) {
      if (!systemCode(error)) throw error;
      this.copies[place] ??= null;
    }
    this.forgetFile();
    return false;
  }

  private searchFile(blockCount: number, at: number, end: number): void {
    const { path } = this;
    let descriptor: number | undefined;
    try {
      descriptor = openForReading(`${this.job.root}/${path}`);
      if (blockCount > 0) {
        this.searchBlocks(descriptor, 'file', at, end);
        if (this.isAsIndexed(fstatSync(descriptor), at)) return;
        this.forgetFile();
      }
      this.searchWhole(descriptor, path, blockCount === UNKNOWN_FILE);
    } catch (error) {
      const code = systemCode(error);
      if (!code) throw error;
      if (!isMissingPath(error)) note(this.collector.notes, 'unreadable', `${path} (${code})`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  /** Returns false at a block of a copy that fails its checksum. */
  private searchBlocks(
    descriptor: number,
    from: 'copy' | 'file',
    at: number,
    end: number,
  ): boolean {
    const { reads } = this.job;
    const offsetField = from === 'copy' ? BLOCK_READ.copyOffset : BLOCK_READ.offset;
    for (let block = at + FILE_READ.width; block < end; ) {
      const first = block;
      const offset = reads[block + offsetField] as number;
      let length = 0;
      do {
        length += reads[block + BLOCK_READ.length] as number;
        block += BLOCK_READ.width;
      } while (
        block < end &&
        reads[block + offsetField] === offset + length &&
        length < MAX_READ_BYTES
      );

      reserveText(length);
      const read = readSync(descriptor, window.bytes, TEXT_START, length, offset);
      if (from === 'copy' && (read < length || !this.haveChecksums(first, block))) return false;
      const firstLine = reads[first + BLOCK_READ.firstLine] as number;
      this.matcher.search(TEXT_START, TEXT_START + read, firstLine, false, this.onLine);
      if (block < end && !this.mayGoOn()) break;
    }
    return true;
  }

  private haveChecksums(firstBlock: number, endBlock: number): boolean {
    const { reads } = this.job;
    for (let block = firstBlock, start = TEXT_START; block < endBlock; block += BLOCK_READ.width) {
      const end = start + (reads[block + BLOCK_READ.length] as number);
      if (kernel.checksum(start, end) >>> 0 !== reads[block + BLOCK_READ.checksum]) return false;
      start = end;
    }
    return true;
  }

  private isAsIndexed({ size, ctimeMs }: Stats, at: number): boolean {
    const { reads } = this.job;
    return size === reads[at + FILE_READ.size] && ctimeMs === reads[at + FILE_READ.ctime];
  }

  private forgetFile(): void {
    this.collector.discard(this.path);
    this.matcher.sawInvalidLine = false;
  }

  private searchWhole(descriptor: number, path: string, reportsTraits: boolean): void {
    const source = openText(descriptor, this.job.encoding);
    const { multiline } = this.job.strategy.pattern;
    const parts: Buffer[] = [];
    let isTooLarge = false;
    const traits = readThroughWindow(source, ({ end, offset, firstLine, hasCaseTwins }) => {
      if (multiline) {
        parts.push(Buffer.from(window.bytes.subarray(TEXT_START, end)));
        isTooLarge = offset > MAX_LINE_BYTES;
      } else {
        this.matcher.search(TEXT_START, end, firstLine, hasCaseTwins, this.onLine);
      }
      return !isTooLarge && this.mayGoOn();
    });

    if (isTooLarge || traits & Trait.unindexed) {
      this.matcher.sawInvalidLine = false;
      this.handOn(path, 'too long to hold at once');
      return;
    }
    if (multiline) this.searchJoined(Buffer.concat(parts));
    for (const trait of reportsTraits ? REPORTED_TRAITS : []) {
      if (traits & Trait[trait]) note(this.collector.notes, trait, path);
    }
  }

  private searchJoined(text: Buffer): void {
    this.matcher.sawInvalidLine = !isUtf8(text);
    if (this.matcher.sawInvalidLine) return;
    reportLinesOf(this.matcher.regex.findAll(text.toString()), text, (line, start, end) => {
      this.collector.add(this.path, line, text, start, end);
      return this.collector.count < this.job.limit;
    });
  }

  /** Leaves the file to ripgrep. Without ripgrep, its matches stay and the reply warns of it. */
  private handOn(path: string, reason: string): void {
    if (this.job.ripgrep && this.job.encoding === UTF8) {
      this.collector.discard(this.path);
      this.handedOn.push(this.path);
    } else {
      note(this.collector.notes, 'unreadable', `${path} (${reason})`);
    }
  }
}
