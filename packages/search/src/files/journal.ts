import { randomUUID } from 'node:crypto';

const MAX_PATHS = 10_000;

/** The paths that have changed, in order, so that a reader can ask for those since its last visit. */
export class Journal {
  /** How many changes there have been. */
  count = 0;
  private id = randomUUID();
  /** Nothing is noted until there is a reader. */
  private paths: string[] | undefined;

  note(path: string): void {
    this.count++;
    if (!this.paths || this.paths.push(path) <= MAX_PATHS) return;
    this.id = randomUUID();
    this.paths = undefined;
  }

  /** `paths` is undefined for a mark that the journal does not reach back to. */
  since(mark: string | undefined): { mark: string; paths: Set<string> | undefined } {
    const [id, count] = mark?.split(' ') ?? [];
    this.paths ??= [];
    const paths = id === this.id ? new Set(this.paths.slice(Number(count))) : undefined;
    return { mark: `${this.id} ${this.paths.length}`, paths };
  }
}
