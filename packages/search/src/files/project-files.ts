import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { isInside, untilDeadline, type WrittenFiles } from '@repohub/core';
import type { StampChecker, WatchedChanges } from '@repohub/core/file-sets';
import {
  type Exclusion,
  linkStatIfPresent,
  type PathAnswer,
  type PathQuestion,
} from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import {
  type FileEntry,
  findEntry,
  followedPaths,
  isFollowed,
  kindOf,
  pathsWrittenSince,
} from './entries.ts';
import { FileTree } from './file-tree.ts';
import {
  DEFAULT_FILTERS,
  EntryFilter,
  type Filters,
  filtersFor,
  type SkipReason,
  WIDENING_ARGUMENTS,
} from './filters.ts';
import { IgnoreRules } from './ignore-rules.ts';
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
  /** It rises whenever a file changes, comes or goes. */
  changeCount = 0;
  private readonly removals = new RemovalLog();
  /** Tells this tree's revisions from those of an earlier one. */
  private readonly mark = randomUUID();
  private readonly selectors = new LRUCache<string, Selector>({ max: REMEMBERED_FILTER_SETS });

  constructor(
    root: string,
    watcher: WatcherSettings,
    checker: StampChecker,
    listener: FileListener,
  ) {
    this.tree = new FileTree(root, createWatcher(root, watcher), checker, {
      changed: (file, isNew) => {
        this.changeCount++;
        this.removals.noteChange(file);
        listener.changed(file, isNew);
      },
      removed: (file) => {
        this.changeCount++;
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
    // The code tools follow names out of what they select, and so need the whole tree.
    const needs = filters.allSource ? { withGit: true } : { scope: selector };
    const reading = this.tree.read(async () => {
      if (Date.now() > deadline) return undefined;
      return use(await selector.select(deadline));
    }, needs);
    return untilDeadline(reading, deadline);
  }

  async lookUpPath({
    project,
    file,
    maxNamesakes,
    deadline,
  }: PathQuestion): Promise<Omit<PathAnswer, 'maxRankedBytes'>> {
    const exclusion = exclusionOf(project.root, file);
    const own = path.relative(project.root, file);
    if (own === '') return { exclusion, namesakes: [], hasAllNamesakes: true };
    const name = path.basename(file).toLowerCase();
    const filters = filtersFor(
      project,
      { ...DEFAULT_FILTERS, allSource: false, hidden: name.startsWith('.') },
      'path',
    );
    const answer = await this.withSelection(filters, deadline, ({ files: all, timedOut }) => {
      const found = all.filter((each) => each.name.toLowerCase() === name && each.path !== own);
      const namesakes = found.slice(0, maxNamesakes).map((each) => each.path);
      return { namesakes, hasAllNamesakes: !timedOut && found.length <= maxNamesakes };
    });
    return { exclusion, namesakes: [], hasAllNamesakes: false, ...answer };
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

  /**
   * The first of these files that was changed before `time`, and yet has another change time than
   * the index gave it then. Some writes send no event. Later searches read that file afresh.
   */
  findUnseenWrite(files: { path: string; ctimeMs: number }[], time: number): string | undefined {
    const { tree } = this;
    const written = files.filter(({ path: file, ctimeMs }) => {
      const onDisk = linkStatIfPresent(path.join(tree.root, file))?.ctimeMs ?? ctimeMs;
      return onDisk !== ctimeMs && onDisk < time;
    });
    for (const { path: file } of written) {
      const entry = findEntry(tree.top, file);
      if (entry?.kind === 'file') tree.distrust(entry);
    }
    return written[0]?.path;
  }

  /** Undefined where the answer would take a sweep, or the deadline passes. */
  async changesSince(
    since: string | undefined,
    deadline: number,
  ): Promise<WatchedChanges | undefined> {
    const { tree } = this;
    const { backend, problem } = tree.watcher;
    if (!this.isListed || problem || (backend !== 'native' && backend !== 'watchman'))
      return undefined;
    const reading = tree.read((): WatchedChanges => {
      const { mark, paths } = tree.journal.since(since);
      const changed = paths ? [] : followedPaths(tree.top);
      const dropped: string[] = [];
      for (const each of paths ?? [])
        (isFollowed(findEntry(tree.top, each)) ? changed : dropped).push(each);
      const pack = (list: string[]): string => list.map((each) => `${each}\0`).join('');
      return { mark, isWhole: !paths, changed: pack(changed), dropped: pack(dropped) };
    });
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
    // A file that was first listed, or is back at once, is the same file. A test's scratch file is a new one.
    const { from, until = 0 } = this.removals.get(path) ?? {};
    const isSame = from === 0 || (stamp?.ctimeMs ?? 0) - until < 20;
    this.arrivals.set(id, (isSame ? from : stamp?.ctimeMs) ?? 0);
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

/** Judges each folder on the way to a file, then the file. Both paths are absolute. */
function exclusionOf(root: string, file: string): Exclusion | undefined {
  if (!isInside(root, file)) return { reason: 'outside' };
  const relative = path.relative(root, file);
  const filter = new EntryFilter(DEFAULT_FILTERS);
  const names = relative === '' ? [] : relative.split('/');
  let rules = IgnoreRules.above(root);
  let folder = root;
  for (const [at, name] of names.entries()) {
    rules = rules.descend(folder, () => true);
    const absolute = path.join(folder, name);
    const stats = linkStatIfPresent(absolute);
    const presumed = at + 1 < names.length ? 'folder' : 'file';
    const kind = stats ? kindOf(stats) : presumed;
    const walked = path.relative(root, absolute);
    const outcome = filter.judge({
      kind,
      name,
      path: walked,
      ignoreState: rules.judge(absolute, name, kind === 'folder'),
    });
    if (outcome !== 'keep') {
      const ruling =
        outcome === 'ignored' ? rules.rulingOn(absolute, name, kind === 'folder') : undefined;
      const rule = ruling && { file: ruling.file, pattern: ruling.rule.text };
      const include_with = WIDENING_ARGUMENTS[outcome as SkipReason];
      return { reason: outcome, at: walked, rule, include_with };
    }
    if (kind === 'file' && at + 1 < names.length) return { reason: 'below_a_file', at: walked };
    folder = absolute;
  }
  return undefined;
}
