import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, readSync } from 'node:fs';
import { isMissingPath, systemCode } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { openText, UTF8 } from '@repohub/core/text';
import { LineMatcher, type OnLine, searchAcrossLines } from './line-matcher.ts';
import type { MatchCollector } from './match-collector.ts';
import { BLOCK_FIELDS, mustStop, type ScanJob, UNKNOWN_FILE } from './scan-job.ts';
import { note, REPORTED_TRAITS, Trait } from './traits.ts';
import { MAX_LINE_BYTES, readThroughWindow, reserveText, TEXT_START, window } from './window.ts';

/** Neighbouring blocks are read with one call, up to what stays in the processor's cache. */
const MAX_READ_BYTES = 131_072;

/** Searches a job's files in this thread. */
export class NativeScan {
  /** Files that only ripgrep can search exactly. */
  readonly handedOn: string[] = [];
  timedOut = false;
  private readonly matcher: LineMatcher;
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
    for (const path of this.job.paths.split('\0')) {
      if (!this.mayGoOn()) return;
      this.path = path;
      const blockCount = reads[at] as number;
      this.searchFile(path, blockCount, at + 1);
      at += blockCount > 0 ? 3 + blockCount * BLOCK_FIELDS : 1;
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

  private searchFile(path: string, blockCount: number, at: number): void {
    let descriptor: number | undefined;
    this.matcher.sawInvalidLine = false;
    try {
      descriptor = openForReading(`${this.job.root}/${path}`);
      if (blockCount <= 0 || !this.searchBlocks(descriptor, blockCount, at)) {
        this.searchWhole(descriptor, path, blockCount === UNKNOWN_FILE);
      }
      if (this.matcher.sawInvalidLine) this.handOn(path, 'not UTF-8');
    } catch (error) {
      const code = systemCode(error);
      if (!code) throw error;
      if (!isMissingPath(error)) note(this.collector.notes, 'unreadable', `${path} (${code})`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  /** Returns false, with nothing kept, if the file is no longer the one that was indexed. */
  private searchBlocks(descriptor: number, blockCount: number, at: number): boolean {
    const { reads } = this.job;
    const end = at + 2 + blockCount * BLOCK_FIELDS;
    for (let block = at + 2; block < end; ) {
      const offset = reads[block] as number;
      const firstLine = reads[block + 2] as number;
      let length = 0;
      do {
        length += reads[block + 1] as number;
        block += BLOCK_FIELDS;
      } while (block < end && reads[block] === offset + length && length < MAX_READ_BYTES);

      reserveText(length);
      const textEnd = TEXT_START + readSync(descriptor, window.bytes, TEXT_START, length, offset);
      this.matcher.search(TEXT_START, textEnd, firstLine, false, this.onLine);
      if (block < end && !this.mayGoOn()) break;
    }

    const { size, ctimeMs } = fstatSync(descriptor);
    if (size === reads[at] && ctimeMs === reads[at + 1]) return true;
    this.collector.discard(this.path);
    return false;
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
    searchAcrossLines(this.matcher.regex, text, (line, start, end) => {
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
