/**
 * A project's files, as ripgrep would list them, kept true while they change.
 * Watcher events only say where to look; every entry comes from the disk.
 */

import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StampChecker } from '@repohub/core/file-sets';
import { Pacer, statIfPresent } from '@repohub/core/files';
import { absolutePath, type FileEntry, type FolderEntry, findChild, findEntry } from './entries.ts';
import { isSkippedByName } from './filters.ts';
import { GitSources } from './git-sources.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { Journal } from './journal.ts';
import { type Scope, Sweeper, WHOLE_TREE } from './sweep.ts';
import { type FileListener, TrackedFiles } from './tracked-files.ts';
import { TreeWalker } from './tree-walker.ts';
import type { TreeWatcher } from './tree-watcher.ts';

const BACKGROUND_DELAY_MS = 100;
const AUDIT_INTERVAL_MS = 60_000;
/** An audit slows the searches beside it, so it waits for a pause in them, but not for ever. */
const AUDIT_PATIENCE = { pauseMs: 500, mostMs: 20_000 };

interface Reading {
  /** `isSource` is current only with this. */
  withGit?: boolean;
  /** All that the reader looks at. The rest of the tree may then lag behind the disk. */
  scope?: Scope;
}

/** A project's live listing. `read` sees every change that was made before it was called. */
export class FileTree {
  readonly top: FolderEntry;
  /** It has each followed file or folder that changed, came or went. */
  readonly journal = new Journal();
  /** The watcher could not vouch for the last answer. */
  isSweeping = false;
  private readonly files: TrackedFiles;
  private readonly sources: GitSources;
  private readonly walker: TreeWalker;
  private readonly sweeper: Sweeper;
  private reported = new Map<FolderEntry, Set<string>>();
  private queue: Promise<unknown> = Promise.resolve();
  private rootIdentity: string | undefined;
  /** Folders that may have changed without a report of what in them did. */
  private doubted = new Set<FolderEntry>();
  /** No entry can be relied on, so every folder must be walked. */
  private needsWalk = true;
  /** Events may have been missed since the last sweep of the whole tree. */
  private hasGaps = false;
  /** How many times the tree has begun to catch up with the disk. */
  private catchUps = 0;
  /** The number of the last catch-up that covered each scope. */
  private readonly caughtUp = new WeakMap<Scope, number>();
  private auditedAt = Date.now();
  private readAt = 0;
  private backgroundTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    readonly root: string,
    readonly watcher: TreeWatcher,
    checker: StampChecker,
    listener: FileListener,
  ) {
    this.files = new TrackedFiles(listener, this.journal);
    this.sources = new GitSources(root);
    this.walker = new TreeWalker(root, this.files, this.sources, this.journal, (folder) => {
      if (this.isClosed) return undefined;
      return watcher.watch(absolutePath(root, folder), (name) => this.report(folder, name));
    });
    this.sweeper = new Sweeper(this.walker, checker);
    this.top = {
      kind: 'folder',
      name: '',
      path: '',
      ignoreState: undefined,
      children: undefined,
      inheritedRules: IgnoreRules.above(root),
      problem: undefined,
    };
    this.walker.follow(this.top);
  }

  /** Rises whenever an entry comes or goes. */
  get revision(): number {
    return this.walker.revision;
  }

  get fileIdLimit(): number {
    return this.files.idLimit;
  }

  get counts(): { files: number; folders: number; unwatchedFolders: number } {
    const { folderCount, unwatched } = this.walker;
    return { files: this.files.count, folders: folderCount, unwatchedFolders: unwatched.size };
  }

  /** Catches up with the disk, then runs `use` while nothing changes the entries. */
  read<Result>(
    use: () => Result | Promise<Result>,
    { withGit = false, scope = WHOLE_TREE }: Reading = {},
  ): Promise<Result> {
    const catchUpsWhenAsked = this.catchUps;
    const isCurrent = (each: Scope): boolean => (this.caughtUp.get(each) ?? 0) > catchUpsWhenAsked;
    return this.exclusively(async () => {
      // Callers that queued together share a catch-up that began after they all asked.
      if (this.needsWalk || ![scope, WHOLE_TREE].some(isCurrent)) await this.catchUp(scope);
      if (withGit) await this.followGit();
      this.readAt = Date.now();
      this.auditIfDue();
      return use();
    });
  }

  /** Asks for another look at a file that turned out to differ from its stamp. */
  distrust(file: FileEntry): void {
    const folder = findEntry(this.top, file.path.slice(0, -file.name.length));
    if (folder?.kind === 'folder') this.report(folder, file.name);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.backgroundTimer);
    await this.watcher.close();
    await this.exclusively(async () => this.walker.forget(this.top));
  }

  private exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private report(folder: FolderEntry, name: string | undefined): void {
    if (name === undefined) return void this.doubted.add(folder);
    const names = this.reported.get(folder) ?? new Set<string>();
    this.reported.set(folder, names.add(name));
    // An event about the watched folder itself carries that folder's name.
    if (folder === this.top && name === path.basename(this.root)) {
      this.needsWalk ||= findChild(folder.children ?? [], name)?.kind !== 'file';
    }
    if (this.backgroundTimer || this.isClosed) return;
    this.backgroundTimer = setTimeout(() => {
      this.backgroundTimer = undefined;
      this.inBackground(() => this.applyReports());
    }, BACKGROUND_DELAY_MS);
  }

  private inBackground(work: () => Promise<void>): Promise<void> {
    return this.exclusively(work).catch(() => {
      // The next reader walks the tree, and gets the error if it lasts.
      this.needsWalk = true;
    });
  }

  private async catchUp(wanted: Scope): Promise<void> {
    const number = ++this.catchUps;
    const hasEveryEvent = await this.watcher.settle();
    const mustWalk = this.checkRoot() || this.needsWalk;
    // A watcher that vouches again does so only from now on, so the whole tree is swept once.
    const scope = hasEveryEvent || mustWalk ? WHOLE_TREE : wanted;
    const { doubted, files, walker } = this;
    this.doubted = new Set();
    this.needsWalk = false;
    this.isSweeping = !hasEveryEvent;
    this.hasGaps ||= !hasEveryEvent;
    try {
      await this.applyReports();
      if (!this.hasGaps && !mustWalk) await this.checkUnwatched(doubted);
      // Only a sweep finds the other name of a new hard link.
      this.hasGaps ||= files.hasNewHardLink;
      if (mustWalk) await walker.refresh(this.top, true);
      else if (this.hasGaps) await this.sweeper.sweep(this.top, scope);
    } catch (error) {
      this.needsWalk = true;
      throw error;
    }
    if (hasEveryEvent) this.sweeper.rest();
    this.caughtUp.set(scope, number);
    if (scope !== WHOLE_TREE || !(this.hasGaps || mustWalk)) return;
    this.hasGaps = false;
    files.hasNewHardLink = false;
    this.auditedAt = Date.now();
  }

  /** Looks again at each entry that may have become source, or ceased to be. */
  private async followGit(): Promise<void> {
    const stale = new Map<FolderEntry, Set<string>>();
    for (const changed of await this.sources.update()) {
      let folder = this.top;
      for (const name of changed.split('/')) {
        const entry = findChild(folder.children ?? [], name);
        const isSkipped =
          entry?.ignoreState === 'ignored' ||
          entry?.ignoredAbove ||
          isSkippedByName(name, entry?.kind === 'folder');
        if (isSkipped) stale.set(folder, (stale.get(folder) ?? new Set<string>()).add(name));
        if (entry?.kind !== 'folder') break;
        folder = entry;
      }
    }
    for (const [folder, names] of stale)
      await this.walker.reconcile(folder, names, false, undefined);
  }

  /** No watch covers the folders above the project, or the user's own ignore file. */
  private checkRoot(): boolean {
    const stats = statIfPresent(this.root);
    const identity = stats && `${stats.dev}:${stats.ino}:${stats.birthtimeMs}`;
    const rules = IgnoreRules.above(this.root, this.top.inheritedRules);
    const hasChanged = identity !== this.rootIdentity || rules !== this.top.inheritedRules;
    this.rootIdentity = identity;
    this.top.inheritedRules = rules;
    return hasChanged;
  }

  private async applyReports(): Promise<void> {
    if (this.reported.size === 0) return;
    // Outer folders go first, so that a replaced folder is dropped before anything is read in it.
    const reports = [...this.reported].sort(([a], [b]) => a.path.length - b.path.length);
    this.reported = new Map();
    for (const [folder, names] of reports) await this.walker.refreshNames(folder, names);
  }

  private async checkUnwatched(doubted: Set<FolderEntry>): Promise<void> {
    const { walker, files } = this;
    for (const folder of [...walker.withOutsideRules]) {
      if (walker.hasStaleRules(folder)) await walker.refresh(folder, false);
    }
    for (const folder of walker.unwatched) doubted.add(folder);
    if (doubted.size > 0) await this.sweeper.sweepFolders(doubted);
    for (const file of [...files.hardLinked]) {
      const stats = statIfPresent(absolutePath(this.root, file));
      if (stats) files.update(file, stats, false);
    }
  }

  /**
   * Some writes send no event at all: those through a memory map, or through a hard link made
   * outside the project. A tree in use is therefore swept now and then, between answers.
   */
  private auditIfDue(): void {
    // While there are gaps, each answer has its own sweep.
    if (this.hasGaps || Date.now() - this.auditedAt < AUDIT_INTERVAL_MS) return;
    this.auditedAt = Date.now();
    void this.audit();
  }

  private async audit(): Promise<void> {
    const pacer = new Pacer();
    const waitsUntil = Date.now() + AUDIT_PATIENCE.mostMs;
    for (const folder of this.walker.folders()) {
      while (Date.now() < Math.min(this.readAt + AUDIT_PATIENCE.pauseMs, waitsUntil))
        await sleep(AUDIT_PATIENCE.pauseMs, undefined, { ref: false });
      if (this.isClosed) return;
      await this.inBackground(() => this.walker.refresh(folder, false));
      if (pacer.isDue()) await pacer.rest();
    }
  }
}
