import { HubError } from '@repohub/core';
import { Pacer, statIfPresent } from '@repohub/core/files';
import {
  type FileEntry,
  type FolderEntry,
  findChild,
  listOnce,
  type TreeEntry,
  UNTRACKED,
} from './entries.ts';
import type { FileTree } from './file-tree.ts';
import { EntryFilter, type Filters, type SkipReason } from './filters.ts';
import type { Scope } from './sweep.ts';

const MAX_FILES_TO_MEASURE = 600;
const TYPICAL_FILE_BYTES = 16_384;
const SPARE_IDS = 64;
/** The rank of a tracked file that is left out only because it is hidden, generated or vendored. */
export const PASSED_OVER = -2;
const REASONS_BY_NAME: ReadonlySet<string> = new Set(['hidden', 'generated', 'vendor']);

/** Entries left out, by reason. A folder counts once, whatever it holds. */
export type SkipCounts = Partial<Record<SkipReason | 'binary' | 'unindexed', number>>;

/** The files that one search covers. */
export interface Selection {
  projectRoot: string;
  /** In path order. A file's place here is its rank. */
  files: FileEntry[];
  /** One more than the rank, by file id. A file that is not selected has a rank below zero. */
  ranksById: Int32Array;
  /** The ranks of files that the tree does not track, and so the index does not hold. */
  untracked: number[];
  /** It holds source that ripgrep would pass over. */
  hasSkippedSource: boolean;
  /** Some file has the rank `PASSED_OVER`. */
  hasPassedOver: boolean;
  /** Kept by `roughBytesOf`. */
  bytes?: number;
  skipped: SkipCounts;
  /** Each names an entry that cannot be read, and says why. */
  unreadable: string[];
  /** Time ran out before every folder was listed. */
  timedOut: boolean;
}

/** Selected files that stand side by side in a folder. */
interface FileGroup {
  kind: 'group';
  files: FileEntry[];
  /** The ids are copied here, since reading them from the entries takes ten times as long. */
  ids: number[];
}

type Step = FileGroup | Exclude<TreeEntry, FileEntry>;

interface Judged {
  kept: TreeEntry[];
  steps: Step[];
  skipped: SkipReason[];
  passedOver: TreeEntry[];
  hasSkippedSource: boolean;
}

export function rankOf(selection: Selection, file: FileEntry): number {
  return (selection.ranksById[file.id] ?? 0) - 1;
}

/** Untracked files have no stamp. If they are few they are measured, as one may be huge. */
export function sizeOf({ projectRoot, untracked }: Selection, file: FileEntry): number {
  if (file.stamp) return file.stamp.size;
  if (untracked.length > MAX_FILES_TO_MEASURE) return TYPICAL_FILE_BYTES;
  return statIfPresent(`${projectRoot}/${file.path}`)?.size ?? 0;
}

/** The size of the tracked files when this was first asked; good only for estimates. */
export function roughBytesOf(selection: Selection): number {
  selection.bytes ??= selection.files.reduce((sum, file) => sum + (file.stamp?.size ?? 0), 0);
  return selection.bytes;
}

/** Applies one set of filters to a tree. After a change it judges only the folders that changed. */
export class Selector implements Scope {
  private readonly filter: EntryFilter;
  private readonly judgements = new WeakMap<readonly TreeEntry[], Judged>();
  private cached: { revision: number; selection: Selection } | undefined;
  private hasListedLive = false;
  // New arrays of a large tree's size for each added file would keep the garbage collector busy.
  private readonly files: FileEntry[] = [];
  private ranksById = new Int32Array();

  constructor(
    private readonly tree: FileTree,
    private readonly filters: Filters,
  ) {
    this.filter = new EntryFilter(filters);
  }

  /** Call it inside `tree.read`, and use the result only there: the next call takes over its arrays. */
  async select(deadline: number): Promise<Selection> {
    if (this.cached?.revision === this.tree.revision) return this.cached.selection;
    this.cached = undefined;
    const selection: Selection = {
      projectRoot: this.tree.root,
      files: this.files,
      ranksById: this.clearRanks(),
      untracked: [],
      hasSkippedSource: false,
      hasPassedOver: false,
      skipped: {},
      unreadable: [],
      timedOut: false,
    };

    this.hasListedLive = false;
    const pacer = new Pacer();
    const groups: FileGroup[] = [];
    const ahead = stepsOf([this.findRoot()]);
    for (let step = ahead.pop(); step && !selection.timedOut; step = ahead.pop()) {
      if (step.kind === 'group') {
        groups.push(step);
      } else if (step.kind === 'folder') {
        const steps = this.enter(step, selection);
        for (let at = steps.length - 1; at >= 0; at--) ahead.push(steps[at] as Step);
      } else {
        selection.unreadable.push(`${step.path} (its name is not UTF-8)`);
      }
      if (!pacer.isDue()) continue;
      await pacer.rest();
      selection.timedOut = Date.now() > deadline;
    }
    rankFiles(groups, selection);

    const isReusable = !this.hasListedLive && !selection.timedOut;
    if (isReusable) this.cached = { revision: this.tree.revision, selection };
    return selection;
  }

  entriesIn(folder: FolderEntry): readonly TreeEntry[] {
    const { root } = this.filters;
    const { children = [], path } = folder;
    if (path.length >= root.length) return this.judged(children).kept;
    const [name = ''] = root.slice(path === '' ? 0 : path.length + 1).split('/');
    const towardRoot = findChild(children, name);
    return towardRoot ? [towardRoot] : [];
  }

  private clearRanks(): Int32Array {
    const { fileIdLimit } = this.tree;
    if (this.ranksById.length < fileIdLimit)
      this.ranksById = new Int32Array(fileIdLimit + SPARE_IDS);
    return this.ranksById.fill(0);
  }

  /** As in ripgrep, a root that the caller names is searched even if it is ignored or hidden. */
  private findRoot(): TreeEntry {
    const { root } = this.filters;
    let entry: TreeEntry | undefined = this.tree.top;
    for (const name of root === '' ? [] : root.split('/')) {
      const folder: FolderEntry | undefined =
        entry?.kind === 'folder' ? this.listed(entry) : undefined;
      // The unreadable folder stands in for the root, so that the search is partial and names the
      // cause.
      if (folder?.problem) return { ...folder, children: [] };
      entry = findChild(folder?.children ?? [], name);
    }
    if (entry?.kind === 'file' || entry?.kind === 'folder') return entry;
    throw new HubError('source_not_found', `root ${JSON.stringify(root)} is no file or folder.`);
  }

  private listed(folder: FolderEntry): FolderEntry {
    if (folder.children) return folder;
    this.hasListedLive = true;
    return listOnce(this.tree.root, folder);
  }

  private enter(folder: FolderEntry, selection: Selection): readonly Step[] {
    const { children = [], problem } = this.listed(folder);
    if (problem) selection.unreadable.push(`${folder.path || '.'}/ (${problem})`);
    const { steps, skipped, passedOver, hasSkippedSource } = this.judged(children);
    passOver(passedOver, selection);
    selection.hasSkippedSource ||= hasSkippedSource;
    for (const reason of skipped) selection.skipped[reason] = (selection.skipped[reason] ?? 0) + 1;
    return steps;
  }

  private judged(children: readonly TreeEntry[]): Judged {
    const known = this.judgements.get(children);
    if (known) return known;
    const kept: TreeEntry[] = [];
    const skipped: SkipReason[] = [];
    const passedOver: TreeEntry[] = [];
    for (const child of children) {
      const outcome = this.filter.judge(child);
      if (outcome === 'keep') kept.push(child);
      else if (outcome !== 'filtered') skipped.push(outcome);
      if (REASONS_BY_NAME.has(outcome)) passedOver.push(child);
    }
    const hasSkippedSource = !!this.filters.allSource && kept.some(({ isSource }) => isSource);
    const judged = { kept, steps: stepsOf(kept), skipped, passedOver, hasSkippedSource };
    this.judgements.set(children, judged);
    return judged;
  }
}

function passOver(entries: readonly TreeEntry[], selection: Selection): void {
  for (const entry of entries) {
    if (entry.kind === 'folder') passOver(entry.children ?? [], selection);
    if (entry.kind !== 'file' || entry.id === UNTRACKED) continue;
    selection.ranksById[entry.id] = PASSED_OVER + 1;
    selection.hasPassedOver = true;
  }
}

function stepsOf(entries: TreeEntry[]): Step[] {
  const steps: Step[] = [];
  for (let start = 0, end = 0; start < entries.length; start = end) {
    while (entries[end]?.kind === 'file') end++;
    if (end === start) {
      steps.push(entries[end++] as Step);
    } else {
      const files = entries.slice(start, end) as FileEntry[];
      steps.push({ kind: 'group', files, ids: files.map((file) => file.id) });
    }
  }
  return steps;
}

function rankFiles(groups: FileGroup[], selection: Selection): void {
  let rank = 0;
  for (const { files, ids } of groups) {
    for (let at = 0; at < ids.length; at++, rank++) {
      const id = ids[at] as number;
      selection.files[rank] = files[at] as FileEntry;
      if (id === UNTRACKED) selection.untracked.push(rank);
      else selection.ranksById[id] = rank + 1;
    }
  }
  selection.files.length = rank;
}
