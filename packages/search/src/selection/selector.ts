import { HubError } from '@repohub/core';
import {
  type Entry,
  type FileEntry,
  type FileTree,
  type FolderEntry,
  findChild,
  listOnce,
  Pacer,
  statIfPresent,
  UNTRACKED,
} from '@repohub/core/files';
import { type Notes, note } from '../scan/traits.ts';
import { EntryFilter, type Filters, type SkipReason } from './filters.ts';

const MAX_FILES_TO_MEASURE = 600;
const TYPICAL_FILE_BYTES = 16_384;

/** Entries left out, by reason. A folder counts once, whatever it holds. */
export type SkipCounts = Partial<Record<SkipReason | 'binary', number>>;

/** The files that one search covers. */
export interface Selection {
  projectRoot: string;
  /** In path order. A file's place here is its rank. */
  files: FileEntry[];
  /** One more than the rank, by file id; zero for a file that is not selected. */
  ranksById: Int32Array;
  /** The ranks of files that the tree does not track, and so the index does not hold. */
  untracked: number[];
  /** Kept by `roughBytesOf`. */
  bytes?: number;
  skipped: SkipCounts;
  notes: Notes;
  /** Time ran out before every folder was listed. */
  timedOut: boolean;
}

interface Judged {
  kept: readonly Entry[];
  skipped: SkipReason[];
}

export function rankOf(selection: Selection, file: FileEntry): number {
  return (selection.ranksById[file.id] ?? 0) - 1;
}

/** Untracked files have no stamp. A few are looked at, since one may be a huge log; many are not. */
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

/** Applies one set of filters to a tree, and does again only the work that a change undid. */
export class Selector {
  private readonly filter: EntryFilter;
  private readonly judged = new WeakMap<readonly Entry[], Judged>();
  private cached: { revision: number; selection: Selection } | undefined;
  private hasListedLive = false;

  constructor(
    private readonly tree: FileTree,
    private readonly filters: Filters,
  ) {
    this.filter = new EntryFilter(filters);
  }

  /** Call it inside `tree.read`. */
  async select(deadline: number): Promise<Selection> {
    if (this.cached?.revision === this.tree.revision) return this.cached.selection;
    const selection: Selection = {
      projectRoot: this.tree.root,
      files: [],
      ranksById: new Int32Array(this.tree.fileIdLimit),
      untracked: [],
      skipped: {},
      notes: {},
      timedOut: false,
    };

    this.hasListedLive = false;
    const pacer = new Pacer();
    const open: Iterator<Entry>[] = [[this.findRoot()].values()];
    while (open.length > 0 && !selection.timedOut) {
      const folder = addFiles(open.at(-1) as Iterator<Entry>, selection);
      if (folder) open.push(this.enter(folder, selection).values());
      else open.pop();
      if (!pacer.isDue()) continue;
      await pacer.rest();
      selection.timedOut = Date.now() > deadline;
    }

    const isReusable = !this.hasListedLive && !selection.timedOut;
    this.cached = isReusable ? { revision: this.tree.revision, selection } : undefined;
    return selection;
  }

  /** As in ripgrep, a root that the caller names is searched even if it is ignored or hidden. */
  private findRoot(): Entry {
    const { root } = this.filters;
    let entry: Entry | undefined = this.tree.top;
    for (const name of root === '' ? [] : root.split('/')) {
      const folder: FolderEntry | undefined =
        entry?.kind === 'folder' ? this.listed(entry) : undefined;
      // It stands in for the root, so that the search is partial and names the cause.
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

  private enter(folder: FolderEntry, selection: Selection): readonly Entry[] {
    const { children = [], problem } = this.listed(folder);
    if (problem) note(selection.notes, 'unreadable', `${folder.path || '.'}/ (${problem})`);
    const { kept, skipped } = this.judged.get(children) ?? this.judge(children);
    for (const reason of skipped) selection.skipped[reason] = (selection.skipped[reason] ?? 0) + 1;
    return kept;
  }

  private judge(children: readonly Entry[]): Judged {
    const kept: Entry[] = [];
    const skipped: SkipReason[] = [];
    for (const child of children) {
      const outcome = this.filter.judge(child);
      if (outcome === 'keep') kept.push(child);
      else if (outcome !== 'filtered') skipped.push(outcome);
    }
    const judged = { kept: kept.length === children.length ? children : kept, skipped };
    this.judged.set(children, judged);
    return judged;
  }
}

/** Adds files up to the next folder, which it returns. */
function addFiles(entries: Iterator<Entry>, selection: Selection): FolderEntry | undefined {
  for (let step = entries.next(); !step.done; step = entries.next()) {
    const entry = step.value;
    if (entry.kind === 'folder') return entry;
    if (entry.kind !== 'file') {
      note(selection.notes, 'unreadable', `${entry.path} (its name is not UTF-8)`);
      continue;
    }
    const rank = selection.files.push(entry) - 1;
    if (entry.id === UNTRACKED) selection.untracked.push(rank);
    else selection.ranksById[entry.id] = rank + 1;
  }
  return undefined;
}
