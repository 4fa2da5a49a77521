import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Project, untilDeadline, type WrittenFiles } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { CodeIndexer, type CodeResources } from '../code-index/code-indexer.ts';
import { type CodeSite, siteOf } from '../code-index/code-site.ts';
import type { CodeStatus } from '../code-index/code-status.ts';
import { pathsWrittenSince } from '../files/entries.ts';
import { FileTree } from '../files/file-tree.ts';
import { DEFAULT_FILTERS, type Filters } from '../files/filters.ts';
import { type Selection, Selector } from '../files/selector.ts';
import { createWatcher, type WatcherBackend } from '../files/watchers.ts';
import type { SearchSettings } from '../settings.ts';
import { type Builders, Indexer } from '../text-index/indexer.ts';
import { loadSegments } from '../text-index/segment-store.ts';
import { TextIndex } from '../text-index/text-index.ts';
import { RemovalLog } from './removal-log.ts';

const REMEMBERED_FILTER_SETS = 12;
/** Parsing waits while the text index has more files than this to read. */
const TEXT_BACKLOG = 2000;

export interface IndexStatus {
  state: 'building' | 'ready' | 'error';
  files: number;
  indexedFiles: number;
  blocks: number;
  segments: number;
  bytes: number;
  watcher: WatcherBackend;
  folders: number;
  unwatchedFolders: number;
  buildProblem: string | undefined;
  saveProblem: string | undefined;
  code: CodeStatus;
}

/** One project's live file tree, text index and code index. */
export class ProjectIndex {
  readonly text: TextIndex;
  readonly code: CodeIndexer;
  readonly site: CodeSite;
  private readonly tree: FileTree;
  private readonly indexer: Indexer;
  private readonly removals = new RemovalLog();
  /** Tells this tree's revisions from those of an earlier one. */
  private readonly mark = randomUUID();
  private readonly selectors = new LRUCache<string, Selector>({ max: REMEMBERED_FILTER_SETS });
  /** False until the first listing is done, which takes a second or two on a very large tree. */
  isListed = false;
  readonly listing: Promise<void>;
  /** Whether an earlier run left segments, so that the index will answer once the listing is done. */
  readonly hasStoredIndex: boolean;

  constructor(
    readonly project: Omit<Project, 'offLimits'>,
    { indexDirectory, watcher }: SearchSettings,
    builders: Builders,
    codeResources: CodeResources,
  ) {
    const folder = path.join(indexDirectory, project.id, 'text');
    this.site = siteOf(project, indexDirectory);
    this.text = new TextIndex(project.encoding);
    this.tree = new FileTree(project.root, createWatcher(project.root, watcher), {
      changed: (file) => {
        this.text.markPending(file);
        this.code.noteChange(file);
        this.removals.noteChange(file);
        this.indexer.schedule();
      },
      removed: (file) => {
        this.text.remove(file);
        this.code.noteRemoval(file);
        this.removals.noteRemoval(file);
        this.indexer.schedule();
      },
    });
    this.indexer = new Indexer(this.text, this.tree, folder, builders);
    this.code = new CodeIndexer(
      {
        tree: this.tree,
        site: this.site,
        withAllFiles: (deadline, use) => this.withSelection(DEFAULT_FILTERS, deadline, use),
        hasTextBacklog: () => this.text.pending.size > TEXT_BACKLOG && !this.indexer.buildProblem,
      },
      codeResources,
    );

    this.hasStoredIndex = existsSync(folder);
    const stored = loadSegments(folder, project.encoding);
    this.listing = this.tree
      .read(async () => this.indexer.start(await stored))
      // Each search lists the tree again and reports the failure; the index starts from nothing.
      .catch(() => this.indexer.start([]))
      .finally(() => {
        this.isListed = true;
        this.removals.start();
        this.code.schedule(0);
      });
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

  async currentStatus(): Promise<IndexStatus> {
    return this.isListed ? this.tree.read(() => this.status()) : this.status();
  }

  status(): IndexStatus {
    const { text, tree, indexer } = this;
    const { files, folders, unwatchedFolders } = tree.counts;
    const progress = !this.isListed || indexer.isBuilding ? 'building' : 'ready';
    return {
      state: indexer.buildProblem ? 'error' : progress,
      files,
      indexedFiles: files - text.pending.size,
      blocks: [...text.segments].reduce((sum, { data }) => sum + data.blockSlots.length, 0),
      segments: text.segments.size,
      bytes: text.byteLength,
      watcher: tree.watcher.backend,
      folders,
      unwatchedFolders,
      buildProblem: indexer.buildProblem,
      saveProblem: indexer.saveProblem,
      code: this.code.status(),
    };
  }

  async close(): Promise<void> {
    this.code.close();
    await Promise.all([this.indexer.close(), this.tree.close()]);
  }
}
