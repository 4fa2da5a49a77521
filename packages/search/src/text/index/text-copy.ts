/**
 * A large segment has a copy of its small files' text beside it, block after block. Reading a block
 * there costs a fifth of opening its file. Each block has a checksum, so a damaged copy is only slow.
 */

import { closeSync, openSync, rmSync, statfsSync, writeSync } from 'node:fs';
import path from 'node:path';
import { systemCode } from '@repohub/core';
import { kernel, window } from '../scan/window.ts';
import { COPY_ENDING, NOT_COPIED } from './segment-format.ts';

/** Opening a larger file costs little beside reading it. */
export const MAX_COPIED_FILE_BYTES = 256 * 1024;
/** The disk also holds what cannot be built again. */
const MIN_FREE_BYTES = 2 * 1024 ** 3;
const WRITE_BYTES = 1024 * 1024;

export class CopyWriter {
  private readonly unwritten = Buffer.allocUnsafeSlow(WRITE_BYTES);
  private held = 0;
  private length = 0;
  private hasFailed = false;

  private constructor(
    private readonly file: string,
    private readonly descriptor: number,
  ) {}

  /** Undefined where the disk has no room to spare, or cannot be written. */
  static open(segmentFile: string): CopyWriter | undefined {
    const file = segmentFile + COPY_ENDING;
    try {
      const { bavail, bsize } = statfsSync(path.dirname(file));
      return bavail * bsize < MIN_FREE_BYTES
        ? undefined
        : new CopyWriter(file, openSync(file, 'wx', 0o600));
    } catch (error) {
      if (!systemCode(error)) throw error;
      return undefined;
    }
  }

  /** Copies a block of the window, and gives its fields. */
  add(start: number, end: number): [offset: number, checksum: number] {
    // Decoding can make a small file's one line this long.
    if (end - start > WRITE_BYTES) return [NOT_COPIED, 0];
    if (this.held + end - start > WRITE_BYTES) this.flush();
    this.held += window.bytes.copy(this.unwritten, this.held, start, end);
    this.length += end - start;
    return [this.length - (end - start), kernel.checksum(start, end) >>> 0];
  }

  /** Returns false, and leaves no file, if not all of it could be written. */
  close(): boolean {
    this.flush();
    closeSync(this.descriptor);
    if (this.hasFailed) rmSync(this.file, { force: true });
    return !this.hasFailed;
  }

  private flush(): void {
    try {
      this.hasFailed ||= writeSync(this.descriptor, this.unwritten, 0, this.held) < this.held;
    } catch {
      this.hasFailed = true;
    }
    this.held = 0;
  }
}
