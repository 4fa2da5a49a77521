const MASK = Buffer.from('[masked]');
const NOTHING = Buffer.alloc(0);

/**
 * Replaces secrets in a stream, wherever its chunks are cut. It holds back only an ending that could
 * be the start of a secret. Secrets that overlap become one mask.
 */
export class Masker {
  private readonly secrets: Buffer[];
  private held = NOTHING;
  /** How many of the held bytes belong to a secret whose mask has gone out. */
  private maskedAhead = 0;

  /** `emit` must copy what it keeps. */
  constructor(
    secrets: string[],
    private readonly emit: (bytes: Buffer) => void,
  ) {
    this.secrets = secrets.map((secret) => Buffer.from(secret));
  }

  write(chunk: Buffer): void {
    const data = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    this.pass(data, this.unfinishedFrom(data));
  }

  end(): void {
    this.pass(this.held, this.held.length);
  }

  private pass(data: Buffer, cut: number): void {
    let done = this.maskedAhead;
    for (const [start, end] of this.occurrences(data, cut)) {
      if (start >= done) {
        this.emit(data.subarray(done, start));
        this.emit(MASK);
      }
      done = Math.max(done, end);
    }
    if (done < cut) this.emit(data.subarray(done, cut));
    this.held = cut < data.length ? Buffer.from(data.subarray(cut)) : NOTHING;
    this.maskedAhead = Math.max(0, done - cut);
  }

  /** Those that start before `cut`, in order. */
  private occurrences(data: Buffer, cut: number): [start: number, end: number][] {
    const found: [number, number][] = [];
    for (const secret of this.secrets) {
      for (let at = data.indexOf(secret); at >= 0 && at < cut; at = data.indexOf(secret, at + 1)) {
        found.push([at, at + secret.length]);
      }
    }
    return found.sort((left, right) => left[0] - right[0]);
  }

  private unfinishedFrom(data: Buffer): number {
    let cut = data.length;
    for (const secret of this.secrets) {
      for (let at = Math.max(0, data.length - secret.length + 1); at < cut; at++) {
        if (
          data[at] === secret[0] &&
          secret.compare(data, at, data.length, 0, data.length - at) === 0
        )
          cut = at;
      }
    }
    return cut;
  }
}

export function maskText(text: string, secrets: string[]): string {
  const parts: Buffer[] = [];
  const masker = new Masker(secrets, (bytes) => parts.push(bytes));
  masker.write(Buffer.from(text));
  masker.end();
  return Buffer.concat(parts).toString();
}
