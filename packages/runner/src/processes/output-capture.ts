import { closeSync, openSync, writeFileSync } from 'node:fs';
import { systemCode } from '@repohub/core';
import { Masker } from './masker.ts';
import type { StreamState } from './messages.ts';

export const HEAD_BYTES = 8 * 1024 * 1024;
export const TAIL_BYTES = 1024 * 1024;

/** What stands in a stored stream for the part between its head and its tail. */
export function gapNote(omittedBytes: number): string {
  return `\n[${omittedBytes} bytes left out]\n`;
}

/** Stores one stream, masked: its head as it comes, and its tail when it ends. */
export class OutputCapture {
  private totalBytes = 0;
  private storedBytes = 0;
  private omittedBytes = 0;
  private failure: string | undefined;
  private readonly masker: Masker;
  private descriptor: number | undefined;
  private ring: Buffer | undefined;

  /** Without a file it keeps only the tail. `onMasked` sees each piece before it is stored. */
  constructor(
    private readonly file: string | undefined,
    secrets: string[],
    private readonly onMasked?: (bytes: Buffer) => void,
  ) {
    this.masker = new Masker(secrets, (bytes) => this.take(bytes));
  }

  write(chunk: Buffer): void {
    this.masker.write(chunk);
  }

  /** With the last `count` bytes, from no earlier than the position `from`. */
  state(count: number, from = 0): StreamState {
    const { totalBytes, storedBytes, omittedBytes, failure } = this;
    const latest = this.latest(Math.min(count, Math.max(0, totalBytes - from)));
    return { totalBytes, storedBytes, omittedBytes, failure, latest };
  }

  private latest(count: number): Buffer {
    const length = Math.min(count, this.totalBytes, TAIL_BYTES);
    if (!this.ring) return Buffer.alloc(0);
    const end = this.totalBytes % TAIL_BYTES;
    const wrapped = this.ring.subarray(TAIL_BYTES - Math.max(0, length - end));
    return Buffer.concat([wrapped, this.ring.subarray(Math.max(0, end - length), end)]);
  }

  close(count: number): StreamState {
    this.masker.end();
    if (this.totalBytes > HEAD_BYTES) {
      const tail = this.latest(this.totalBytes - HEAD_BYTES);
      this.omittedBytes = this.totalBytes - HEAD_BYTES - tail.length;
      if (this.omittedBytes > 0) this.store(Buffer.from(gapNote(this.omittedBytes)));
      this.store(tail);
    }
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    return this.state(count);
  }

  private take(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.onMasked?.(bytes);
    if (this.totalBytes < HEAD_BYTES) this.store(bytes.subarray(0, HEAD_BYTES - this.totalBytes));
    this.ring ??= Buffer.allocUnsafeSlow(TAIL_BYTES);
    for (let at = 0; at < bytes.length; ) {
      const copied = bytes.copy(this.ring, this.totalBytes % TAIL_BYTES, at);
      at += copied;
      this.totalBytes += copied;
    }
  }

  /** A full disk must not stop the command, or change its result. */
  private store(bytes: Buffer): void {
    if (this.failure || !this.file) return;
    try {
      this.descriptor ??= openSync(this.file, 'a', 0o600);
      writeFileSync(this.descriptor, bytes);
      this.storedBytes += bytes.length;
    } catch (error) {
      this.failure = systemCode(error) ?? 'unknown';
    }
  }
}
