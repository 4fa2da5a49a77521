/** The ways in which a command's output reaches the launcher. */

import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Making FIFOs costs a process, so they are made in batches. */
const BATCH = 64;
/** More than any pipe holds. It bounds the wait for a writer that outlives its command. */
const MAX_DRAINED_BYTES = 2 * 1024 * 1024;

const chunk = Buffer.allocUnsafeSlow(64 * 1024);

/** It must copy what it keeps. */
type Consumer = (bytes: Buffer) => void;

interface Pipe {
  /** What `spawn` is given for the stream. */
  readonly stdio: number | 'pipe';
  /**
   * Starts reading, right after `spawn`. The result reads what is left and closes the pipe. It does
   * not wait for the end of the stream, which a daemon that was left behind could put off.
   */
  readInto(take: Consumer, childStream: Readable | null | undefined): () => void | Promise<void>;
}

export interface PipeSupply {
  take(): Pipe;
}

/**
 * Node's own pipes are sockets, which a script on Linux cannot open as /dev/stderr, so Linux gets
 * FIFOs. macOS wakes a FIFO's reader only once a write has returned, so a large write would hang.
 */
export function pipesFor(platform: NodeJS.Platform, scratchPrefix: string): PipeSupply {
  return platform === 'linux' ? new FifoSupply(scratchPrefix) : { take: () => ordinaryPipe };
}

const ordinaryPipe: Pipe = {
  stdio: 'pipe',
  readInto(take, stream) {
    let totalBytes = 0;
    stream?.on('error', () => undefined);
    stream?.on('data', (bytes: Buffer) => {
      totalBytes += bytes.length;
      take(bytes);
    });
    return async () => {
      const limit = totalBytes + MAX_DRAINED_BYTES;
      for (let seenBytes = -1; seenBytes < totalBytes && totalBytes < limit; ) {
        seenBytes = totalBytes;
        // The second turn has certainly polled the pipe after this point.
        await nextTurn();
        await nextTurn();
      }
      stream?.destroy();
    };
  },
};

class Fifo implements Pipe {
  private socket: Socket | undefined;

  constructor(
    private readonly readEnd: number,
    /** The write end. */
    readonly stdio: number,
  ) {}

  readInto(take: Consumer): () => void {
    closeSync(this.stdio);
    const onread = { buffer: chunk, callback: (count: number) => take(chunk.subarray(0, count)) };
    const options = { fd: this.readEnd, readable: true, writable: false, onread };
    this.socket = new Socket(options as SocketConstructorOpts).on('error', () => undefined);
    return () => this.finish(take);
  }

  private finish(take: Consumer): void {
    if (!this.socket || this.socket.destroyed) return;
    try {
      for (let total = 0, count = 1; count > 0 && total < MAX_DRAINED_BYTES; total += count) {
        count = readSync(this.readEnd, chunk);
        take(chunk.subarray(0, count));
      }
    } catch {
      // The pipe is empty.
    }
    this.socket.destroy();
  }
}

class FifoSupply implements PipeSupply {
  private readonly spare: Pipe[] = [];

  constructor(private readonly scratchPrefix: string) {}

  take(): Pipe {
    if (this.spare.length === 0) this.refill();
    return this.spare.pop() as Pipe;
  }

  private refill(): void {
    const folder = mkdtempSync(this.scratchPrefix);
    try {
      const files = Array.from({ length: BATCH }, (_, index) => path.join(folder, String(index)));
      const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` };
      execFileSync('mkfifo', files, { env, stdio: 'ignore' });
      for (const file of files) {
        const readEnd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
        this.spare.push(new Fifo(readEnd, openSync(file, constants.O_WRONLY)));
      }
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
