/**
 * Real pipes for a command's output. Node's own are sockets, which a script cannot open as
 * /dev/stdout or /dev/stderr, and it reads each chunk from them into a new buffer.
 */
import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import path from 'node:path';

/** Making pipes costs a process, so they are made in batches. */
const BATCH = 64;
/** More than any pipe holds. It bounds the wait for a writer that outlives its command. */
const MAX_DRAINED_BYTES = 2 * 1024 * 1024;

const chunk = Buffer.allocUnsafeSlow(64 * 1024);

export class Pipe {
  private socket: Socket | undefined;

  constructor(
    private readonly readEnd: number,
    readonly writeEnd: number,
  ) {}

  /** For once the child has its copy of the write end. `take` must copy what it keeps. */
  readInto(take: (bytes: Buffer) => void): () => void {
    closeSync(this.writeEnd);
    const onread = { buffer: chunk, callback: (count: number) => take(chunk.subarray(0, count)) };
    const options = { fd: this.readEnd, readable: true, writable: false, onread };
    this.socket = new Socket(options as SocketConstructorOpts).on('error', () => undefined);
    return () => this.finish(take);
  }

  /** It does not wait for the end of the stream, which a daemon that was left could put off. */
  private finish(take: (bytes: Buffer) => void): void {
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

export class PipeSupply {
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
        this.spare.push(new Pipe(readEnd, openSync(file, constants.O_WRONLY)));
      }
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
