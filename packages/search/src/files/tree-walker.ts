import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { isMissingPath, METADATA_FOLDERS } from '@repohub/core';
import {
  type FileStamp,
  isSettled,
  isWatchmanCookie,
  mayBeMisnamed,
  Pacer,
  sameStamp,
  stampOf,
} from '@repohub/core/files';
import {
  absolutePath,
  byName,
  createEntry,
  type FolderEntry,
  findChild,
  ignoredAround,
  kindOf,
  listingProblem,
  pathIn,
  type TreeEntry,
  UNTRACKED,
} from './entries.ts';
import { isSkippedByName } from './filters.ts';
import type { GitSources } from './git-sources.ts';
import { type IgnoreRules, type IgnoreState, RULE_SOURCES } from './ignore-rules.ts';
import type { Journal } from './journal.ts';
import type { TrackedFiles } from './tracked-files.ts';

/** Even where no rule ignores it, this folder is too large and too rarely searched to follow. */
const UNFOLLOWED_FOLDER = 'node_modules';

/** No build writes there, so such a folder is source before Git tracks anything in it. */
const BUILD_IN_SOURCE = /(?:^|\/)src\/(?:.+\/)?build$/;
/** These files are written to keep something out of searches, whether or not Git tracks it. */
const SEARCH_RULES = /\/\.(?:rg)?ignore$/;

interface FolderState {
  rules?: IgnoreRules;
  /** The rule files and the unopenable names of the last listing. */
  notableNames?: Set<string>;
  /** The folder's stamp at its last listing. It is kept only if any later change must alter it. */
  listedAt?: FileStamp;
  stopWatching?: () => void;
}

type WatchFolder = (folder: FolderEntry) => (() => void) | undefined;

/** Brings folders' entries in line with the disk. One refresh runs at a time. */
export class TreeWalker {
  /** Rises whenever the set of entries changes. */
  revision = 0;
  /** Folders without a watch, which every answer must check. */
  readonly unwatched = new Set<FolderEntry>();
  /** Folders whose rules come from files that no watch covers, such as `.git/info/exclude`. */
  readonly withOutsideRules = new Set<FolderEntry>();
  private readonly states = new Map<FolderEntry, FolderState>();
  private readonly pacer = new Pacer();

  constructor(
    readonly root: string,
    private readonly files: TrackedFiles,
    private readonly sources: GitSources,
    private readonly journal: Journal,
    private readonly watchFolder: WatchFolder,
  ) {}

  get folderCount(): number {
    return this.states.size;
  }

  /** It stays the same while every entry and every stamp does. */
  get mark(): string {
    return `${this.revision} ${this.journal.count}`;
  }

  folders(): FolderEntry[] {
    return [...this.states.keys()];
  }

  follow(folder: FolderEntry): void {
    folder.children = [];
    this.states.set(folder, {});
  }

  /** Looks at every entry of a folder, and with `deep` at every entry below it. */
  async refresh(folder: FolderEntry, deep: boolean, touched?: ReadonlySet<string>): Promise<void> {
    const state = this.states.get(folder);
    if (!state) return;
    const names = this.list(folder, state);
    const rules = this.readRules(folder, state);
    const haveRulesChanged = rules !== state.rules;
    state.rules = rules;

    if (names && folder.children?.length) this.dropUnlisted(folder, new Set(names));
    const toExamine = names ?? (folder.children ?? []).map((child) => child.name);
    await this.reconcile(folder, toExamine, deep || haveRulesChanged, touched);
  }

  /** Looks at the names that events reported. */
  async refreshNames(folder: FolderEntry, names: ReadonlySet<string>): Promise<void> {
    const state = this.states.get(folder);
    if (state) state.listedAt = undefined;
    this.journal.note(folder.path);
    for (const name of names) {
      if (RULE_SOURCES.has(name) || mayBeMisnamed(name)) return this.refresh(folder, false, names);
    }
    await this.reconcile(folder, names, false, names);
  }

  /** While the folder has this stamp, it has the same names. */
  listedStampOf(folder: FolderEntry): FileStamp | undefined {
    return this.states.get(folder)?.listedAt;
  }

  hasStaleRules(folder: FolderEntry): boolean {
    const state = this.states.get(folder);
    if (!state || (state.notableNames?.size === 0 && state.rules === folder.inheritedRules))
      return false;
    return this.readRules(folder, state) !== state.rules;
  }

  forget(entry: TreeEntry): void {
    if (entry.kind === 'file' && entry.id !== UNTRACKED) this.files.remove(entry);
    if (entry.kind !== 'folder') return;
    this.journal.note(entry.path);
    this.states.get(entry)?.stopWatching?.();
    this.states.delete(entry);
    this.unwatched.delete(entry);
    this.withOutsideRules.delete(entry);
    for (const child of entry.children ?? []) this.forget(child);
  }

  /** Only the listing shows a rename: where case is ignored, the old name still opens. */
  private dropUnlisted(folder: FolderEntry, names: ReadonlySet<string>): void {
    const gone = folder.children?.filter((child) => !names.has(child.name));
    this.replaceChildren(folder, new Set(gone), []);
  }

  private replaceChildren(folder: FolderEntry, gone: Set<TreeEntry>, arrived: TreeEntry[]): void {
    if (gone.size === 0 && arrived.length === 0) return;
    for (const entry of gone) this.forget(entry);
    const remaining = (folder.children ?? []).filter((child) => !gone.has(child));
    folder.children = remaining.concat(arrived).sort(byName);
    this.revision++;
  }

  /**
   * Returns the folder's names, or undefined if they cannot have changed. The watch starts before
   * the listing, so that no new name can slip between the two.
   */
  private list(folder: FolderEntry, state: FolderState): string[] | undefined {
    const absolute = absolutePath(this.root, folder);
    let names: string[] = [];
    let problem: string | undefined;
    try {
      const now = Date.now();
      const stats = lstatSync(absolute);
      // A link that has taken the folder's place is not followed.
      if (stats.isDirectory()) {
        const isUnchanged = state.listedAt !== undefined && sameStamp(state.listedAt, stats);
        if (!isUnchanged || !state.stopWatching) this.renewWatch(folder, state);
        if (isUnchanged) return undefined;
        state.listedAt = undefined;
        names = readdirSync(absolute);
        // Two names that are not UTF-8 can read the same.
        if (names.some(mayBeMisnamed)) names = [...new Set(names)];
        if (isSettled(stats, now)) state.listedAt = stampOf(stats);
      }
    } catch (error) {
      state.listedAt = undefined;
      problem = listingProblem(error);
    }

    this.journal.note(folder.path);
    if (problem !== folder.problem) this.revision++;
    folder.problem = problem;
    state.notableNames = new Set(
      names.filter((name) => RULE_SOURCES.has(name) || mayBeMisnamed(name)),
    );
    return names;
  }

  /** Replacing a folder ends its watch, and may keep its inode, so the watch is made again. */
  private renewWatch(folder: FolderEntry, state: FolderState): void {
    const stopPrevious = state.stopWatching;
    state.stopWatching = this.watchFolder(folder);
    stopPrevious?.();
    if (state.stopWatching) this.unwatched.delete(folder);
    else this.unwatched.add(folder);
  }

  private readRules(folder: FolderEntry, state: FolderState): IgnoreRules {
    const mayHave = (name: string): boolean => state.notableNames?.has(name) ?? false;
    if (mayHave('.git')) this.withOutsideRules.add(folder);
    return folder.inheritedRules.descend(absolutePath(this.root, folder), mayHave, state.rules);
  }

  async reconcile(
    folder: FolderEntry,
    names: Iterable<string>,
    deep: boolean,
    touched: ReadonlySet<string> | undefined,
  ): Promise<void> {
    const state = this.states.get(folder);
    const rules = state?.rules;
    if (!state || !rules) return;
    const children = folder.children ?? [];
    const gone = new Set<TreeEntry>();
    const arrived: TreeEntry[] = [];
    const toVisit: FolderEntry[] = [];

    for (const name of names) {
      if (METADATA_FOLDERS.has(name) || isWatchmanCookie(name)) continue;
      const known = findChild(children, name);
      const hadEvent = touched?.has(name) ?? false;
      const entry = this.examine(folder, state, rules, name, known, hadEvent);
      if (entry !== known) {
        if (known) gone.add(known);
        if (entry) arrived.push(entry);
      }
      if (entry?.kind === 'folder') {
        entry.inheritedRules = rules;
        if (deep || hadEvent || entry !== known) toVisit.push(entry);
      }
      if (this.pacer.isDue()) await this.pacer.rest();
    }

    this.replaceChildren(folder, gone, arrived);
    for (const subfolder of toVisit) await this.refresh(subfolder, true);
  }

  /** Returns the known entry if it still describes the name, else a new one or none. */
  private examine(
    folder: FolderEntry,
    state: FolderState,
    rules: IgnoreRules,
    name: string,
    known: TreeEntry | undefined,
    hadEvent: boolean,
  ): TreeEntry | undefined {
    const absolute = `${absolutePath(this.root, folder)}/${name}`;
    let stats: Stats | undefined;
    try {
      stats = lstatSync(absolute, { throwIfNoEntry: false });
    } catch (error) {
      if (!isMissingPath(error)) this.noteProblem(folder, state, error);
    }
    if (!stats && !(mayBeMisnamed(name) && state.notableNames?.has(name))) return undefined;

    const kind = stats ? kindOf(stats) : 'misnamed';
    if (RULE_SOURCES.has(name) && (kind === 'link' || (stats?.nlink ?? 0) > 1)) {
      this.withOutsideRules.add(folder);
    }
    const ignoreState = rules.judge(absolute, name, kind === 'folder');
    const isSource = this.isSource(folder, name, kind, ignoreState, rules);
    if (known?.kind === kind && known.ignoreState === ignoreState && known.isSource === isSource) {
      const isTracked = known.kind === 'file' && known.id !== UNTRACKED;
      if (isTracked && stats) this.files.update(known, stats, hadEvent);
      return known;
    }

    const entry = createEntry(kind, folder, name, ignoreState, rules, isSource);
    const isIgnored = ignoreState === 'ignored' || entry.ignoredAbove !== undefined;
    if ((isIgnored && !isSource) || !stats) return entry;
    if (entry.kind === 'file') return this.files.add(entry, stats);
    if (entry.kind === 'folder' && name !== UNFOLLOWED_FOLDER) this.follow(entry);
    return entry;
  }

  private isSource(
    folder: FolderEntry,
    name: string,
    kind: TreeEntry['kind'],
    ignoreState: IgnoreState,
    rules: IgnoreRules,
  ): boolean {
    const isFolder = kind === 'folder';
    const isIgnored = ignoreState === 'ignored' || ignoredAround(folder) !== undefined;
    if ((!isFolder && kind !== 'file') || !(isIgnored || isSkippedByName(name, isFolder)))
      return false;
    const path = pathIn(folder, name);
    if (!isIgnored && BUILD_IN_SOURCE.test(path)) return true;
    const ruleFile = rules.rulingOn(`${this.root}/${path}`, name, isFolder)?.file ?? '';
    return this.sources.has(path) && !(ignoreState === 'ignored' && SEARCH_RULES.test(ruleFile));
  }

  private noteProblem(folder: FolderEntry, state: FolderState, error: unknown): void {
    folder.problem = listingProblem(error);
    state.listedAt = undefined;
    this.journal.note(folder.path);
    this.revision++;
  }
}
