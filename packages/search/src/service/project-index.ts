import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '@repohub/core';
import { CodeIndexer, type CodeResources } from '../code/index/code-indexer.ts';
import type { CodeStatus } from '../code/index/code-status.ts';
import { ProjectFiles } from '../files/project-files.ts';
import type { WatcherBackend, WatcherSettings } from '../files/watchers.ts';
import { loadSegments } from '../text/index/segment.ts';
import { TextIndex } from '../text/index/text-index.ts';
import { type Builders, TextIndexer } from '../text/index/text-indexer.ts';
import type { TextProject } from '../text/search/router.ts';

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

export interface IndexResources {
  indexDirectory: string;
  watcher: WatcherSettings;
  builders: Builders;
  code: CodeResources;
}

/** One project's live file tree, text index and code index. */
export class ProjectIndex implements TextProject {
  readonly files: ProjectFiles;
  readonly text: TextIndex;
  readonly code: CodeIndexer;
  readonly listing: Promise<void>;
  readonly hasStoredIndex: boolean;
  private readonly indexer: TextIndexer;

  constructor(
    readonly project: Omit<Project, 'offLimits'>,
    resources: IndexResources,
  ) {
    const folder = path.join(resources.indexDirectory, project.id, 'text');
    this.text = new TextIndex(project.encoding);
    this.files = new ProjectFiles(project.root, resources.watcher, {
      changed: (file) => {
        this.text.markPending(file);
        this.code.noteChange(file);
        this.indexer.schedule();
      },
      removed: (file) => {
        this.text.remove(file);
        this.code.noteRemoval(file);
        this.indexer.schedule();
      },
    });
    this.indexer = new TextIndexer(this.text, this.files.tree, folder, resources.builders);
    const hasTextBacklog = (): boolean =>
      this.text.pending.size > TEXT_BACKLOG && !this.indexer.buildProblem;
    this.code = new CodeIndexer(project, this.files, resources.code, hasTextBacklog);

    this.hasStoredIndex = existsSync(folder);
    const stored = loadSegments(folder, project.encoding);
    this.listing = this.files.tree
      .read(async () => this.indexer.start(await stored))
      // If the listing fails, the index starts empty. Each search lists again and reports the failure.
      .catch(() => this.indexer.start([]))
      .finally(() => {
        this.files.markListed();
        this.code.schedule(0);
      });
  }

  async currentStatus(): Promise<IndexStatus> {
    return this.files.isListed ? this.files.tree.read(() => this.status()) : this.status();
  }

  status(): IndexStatus {
    const { text, indexer } = this;
    const { tree, isListed } = this.files;
    const { files, folders, unwatchedFolders } = tree.counts;
    const progress = !isListed || indexer.isBuilding ? 'building' : 'ready';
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
    await Promise.all([this.indexer.close(), this.files.tree.close()]);
  }
}
