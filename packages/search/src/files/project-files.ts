import { randomUUID } from 'node:crypto';
import { untilDeadline, type WrittenFiles } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { type FileEntry, pathsWrittenSince } from './entries.ts';
import { FileTree } from './file-tree.ts';
import type { Filters } from './filters.ts';
import { type Selection, Selector } from './selector.ts';
import type { FileListener } from './tracked-files.ts';
import { createWatcher, type WatcherSettings } from './watchers.ts';

const MAX_REMOVALS = 10_000;
const REMEMBERED_FILTER_SETS = 12;

/** Answers questions about a project's file tree. Both indexes choose their files through it. */
export class ProjectFiles {
  readonly tree: FileTree;
  /** False until the first listing is done, which takes a second or two on a very large tree. */
  isListed = false;
  private readonly removals = new RemovalLog();
  /** Tells this tree's revisions from those of an earlier one. */
  private readonly mark = randomUUID();
  private readonly selectors = new LRUCache<string, Selector>({ max: REMEMBERED_FILTER_SETS });

  constructor(root: string, watcher: WatcherSettings, listener: FileListener) {
    this.tree = new FileTree(root, createWatcher(root, watcher), {
      changed: (file) => {
        this.removals.noteChange(file);
        listener.changed(file);
      },
      removed: (file) => {
        this.removals.noteRemoval(file);
        listener.removed(file);
      },
    });
  }

  markListed(): void {
    this.isListed = true;
    this.removals.start();
  }

  /**
   * Runs `use` on the files that the filters select now, while neither they nor the index move.
   * Gives undefined if the deadline passes while the project is still being listed.
   */
  withSelection<Result>(
    filters: Filters,
    deadline: number,
    use: (selection: Selection) => Result,
  ): Promise<Result | undefined> {
    const key = JSON.stringify(filters);
    const selector = this.selectors.get(key) ?? new Selector(this.tree, filters);
    this.selectors.set(key, selector);
    const reading = this.tree.read(async () => {
      if (Date.now() > deadline) return undefined;
      return use(await selector.select(deadline));
    });
    return untilDeadline(reading, deadline);
  }

  /** Undefined if the deadline passes while the project is still being listed. */
  writtenSince(time: number, deadline: number): Promise<WrittenFiles | undefined> {
    const { tree } = this;
    const reading = tree.read(() => ({
      paths: pathsWrittenSince(tree.top, time),
      removed: this.removals.goneSince(time),
      listingMark: `${this.mark} ${tree.revision}`,
    }));
    return untilDeadline(reading, deadline);
  }
}

/** Remembers which files were removed while a project was followed. */
class RemovalLog {
  /** The log has every removal since this time. */
  private completeSince = Number.POSITIVE_INFINITY;
  /** When each file appeared, by its id. Files of the first listing are not here. */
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

  /** The files that existed then and are gone now. Undefined if the log starts later. */
  goneSince(time: number): string[] | undefined {
    if (time < this.completeSince) return undefined;
    const gone = [...this.removals].filter(([, { from, until }]) => from <= time && until > time);
    return gone.map(([path]) => path).sort();
  }
}
