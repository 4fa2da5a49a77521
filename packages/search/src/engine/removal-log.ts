import { LRUCache } from 'lru-cache';
import type { FileEntry } from '../files/entries.ts';

const MAX_REMOVALS = 10_000;

/** Which files have gone while a project was followed. */
export class RemovalLog {
  /** From when on it has every removal. */
  private completeSince = Number.POSITIVE_INFINITY;
  /** By file id, for files that came after the first listing. */
  private readonly arrivals = new Map<number, number>();
  private readonly removals = new LRUCache<string, { from: number; until: number }>({
    max: MAX_REMOVALS,
    dispose: ({ until }, _path, reason) => {
      if (reason === 'evict') this.completeSince = Math.max(this.completeSince, until);
    },
  });
  private readonly isPresent: boolean[] = [];

  start(): void {
    this.completeSince = Date.now();
  }

  noteChange({ id, path, stamp }: FileEntry): void {
    if (this.isPresent[id]) return;
    this.isPresent[id] = true;
    if (this.completeSince === Number.POSITIVE_INFINITY) return;
    this.arrivals.set(id, this.removals.get(path)?.from ?? stamp?.ctimeMs ?? 0);
    this.removals.delete(path);
  }

  noteRemoval({ id, path }: FileEntry): void {
    this.removals.set(path, { from: this.arrivals.get(id) ?? 0, until: Date.now() });
    this.arrivals.delete(id);
    this.isPresent[id] = false;
  }

  /** The files that were there at that time, and are no more. Undefined if it cannot tell. */
  goneSince(time: number): string[] | undefined {
    if (time < this.completeSince) return undefined;
    const gone = [...this.removals].filter(([, { from, until }]) => from <= time && until > time);
    return gone.map(([path]) => path).sort();
  }
}
