import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Project } from '@repohub/core';
import { StampChecker } from '@repohub/core/file-sets';
import { ThreadPool, type ThreadPoolOptions } from '@repohub/core/threads';
import type { CodeJobs } from '../code/code-thread.ts';
import {
  EmbeddingModel,
  type ModelOwner,
  type ModelSource,
} from '../code/embeddings/embedding-model.ts';
import {
  CodeIndexer,
  type CodeResources,
  type CodeStatus,
  PROMPT_THREADS,
} from '../code/index/code-indexer.ts';
import { discard, type Siblings } from '../files/batches.ts';
import { ProjectFiles } from '../files/project-files.ts';
import type { WatcherBackend } from '../files/tree-watcher.ts';
import type { WatcherSettings } from '../files/watchers.ts';
import type { RemoteSettings } from '../remotes/zoekt-client.ts';
import type { ServerSettings } from '../servers/known-servers.ts';
import { type PermissionSource, ServerPool, type ServerStatus } from '../servers/server-pool.ts';
import { loadSegments } from '../text/index/segment.ts';
import { TextIndex } from '../text/index/text-index.ts';
import { type Builders, TextIndexer } from '../text/index/text-indexer.ts';
import type { TextProject } from '../text/search/search-text.ts';
import { TextWorkers } from '../text/search/text-workers.ts';
import { Orientation } from './orientation.ts';

const MAX_BACKGROUND_THREADS = 4;
/** They yield to the text index's builders, which every search needs. */
const BACKGROUND_NICENESS = 19;

/** Parsing waits while the text index has more files than this to read. */
const TEXT_BACKLOG = 2000;

export interface SearchSettings {
  /** Holds only what can be built again. */
  indexDirectory: string;
  watcher: WatcherSettings;
  /** How many threads one search may use. */
  threads: number;
  /** A ripgrep to use in place of the packaged one. */
  ripgrepPath: string | undefined;
  /** Whether the index of a large project keeps a copy of its text. */
  copiesText: boolean;
  /** A project with more files than this is not ranked until a search asks for it. */
  eagerFiles: number;
  /** Undefined when embeddings are off. */
  embeddings: ModelSource | undefined;
  servers: ServerSettings;
  remotes: RemoteSettings[];
}

/** Every project's indexes, and the threads and the model that they share. */
export class OpenIndexes {
  readonly textWorkers: TextWorkers;
  /** The code threads for what a caller is waiting for. */
  readonly parsers: ThreadPool<CodeJobs>;
  readonly model: EmbeddingModel;
  readonly servers: ServerPool;
  private readonly resources: IndexResources;
  private readonly indexes = new Map<string, ProjectIndex>();

  constructor(
    settings: SearchSettings,
    notice: ModelOwner['notice'],
    permissionFor: PermissionSource,
  ) {
    const { indexDirectory, watcher, threads, eagerFiles } = settings;
    this.textWorkers = new TextWorkers(threads, settings.ripgrepPath, settings.copiesText);
    this.parsers = codeThreads(indexDirectory, {
      maxThreads: PROMPT_THREADS,
      idleTimeout: 300_000,
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    });
    const backgroundCount = Math.min(threads, MAX_BACKGROUND_THREADS);
    const background = codeThreads(indexDirectory, {
      maxThreads: backgroundCount,
      // A parser's memory is freed only when its thread ends.
      idleTimeout: 5000,
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
      // Except on Linux, this would lower the priority of the whole process.
      niceIncrement: process.platform === 'linux' ? BACKGROUND_NICENESS : 0,
    });
    this.model = new EmbeddingModel(settings.embeddings, {
      loadTable: (folder) => background.run('loadTable', folder),
      notice,
      onReady: () => {
        for (const index of this.indexes.values()) index.code.schedule(0);
      },
    });
    const code = {
      prompt: this.parsers,
      background,
      backgroundCount,
      model: this.model,
      eagerFiles,
    };
    const servers = new ServerPool(settings.servers, indexDirectory, permissionFor);
    this.servers = servers;
    this.resources = {
      indexDirectory,
      watcher,
      checker: new StampChecker(threads),
      builders: this.textWorkers.builders,
      code,
      servers,
    };
  }

  /** Opens the project on first use, and again if it has moved or changed its encoding. */
  get(project: Project): ProjectIndex {
    const known = this.indexes.get(project.id);
    if (known?.project.root === project.root && known.project.encoding === project.encoding) {
      return known;
    }
    void known?.close();

    // An index serves every token, whichever one was first to ask.
    const { offLimits: _, ...whole } = project;
    const index = new ProjectIndex(whole, this.resources, this.indexes);
    void index.listing.then(() => setImmediate(() => this.textWorkers.startScanThreads()));
    this.indexes.set(project.id, index);
    return index;
  }

  openAt(root: string): ProjectIndex | undefined {
    return [...this.indexes.values()].find(({ project }) => project.root === root);
  }

  /** Opens the projects that can be served, and deletes what is kept under any other id. */
  async follow(available: Project[], registeredIds: string[]): Promise<void> {
    const wanted = new Set(available.map((project) => this.get(project)));
    const unwanted = [...this.indexes.values()].filter((index) => !wanted.has(index));
    for (const index of unwanted) this.indexes.delete(index.project.id);
    await Promise.all(unwanted.map((index) => index.close()));

    const { indexDirectory } = this.resources;
    const names = await readdir(indexDirectory).catch(() => []);
    for (const name of names) {
      const isWanted = registeredIds.includes(name) || this.indexes.has(name);
      if (!isWanted) await discard(path.join(indexDirectory, name));
    }
  }
}

function codeThreads(indexDirectory: string, options: ThreadPoolOptions): ThreadPool<CodeJobs> {
  return new ThreadPool(new URL('./code-thread.js', import.meta.url), {
    minThreads: 0,
    // A job may wait for an embeddings service, and `fetch` needs an event loop that turns.
    atomics: 'disabled',
    workerData: { indexDirectory },
    ...options,
  });
}

export interface IndexStatus {
  state: 'building' | 'ready' | 'error';
  files: number;
  indexedFiles: number;
  blocks: number;
  segments: number;
  bytes: number;
  watcher: WatcherBackend;
  isSweeping: boolean;
  watcherProblem: string | undefined;
  folders: number;
  unwatchedFolders: number;
  buildProblem: string | undefined;
  saveProblem: string | undefined;
  code: CodeStatus;
  servers: ServerStatus[];
}

interface IndexResources {
  indexDirectory: string;
  watcher: WatcherSettings;
  checker: StampChecker;
  builders: Builders;
  code: CodeResources;
  servers: ServerPool;
}

/** One project's live file tree, text index and code index. */
class ProjectIndex implements TextProject {
  readonly files: ProjectFiles;
  readonly text: TextIndex;
  readonly code: CodeIndexer;
  readonly orientation: Orientation;
  readonly listing: Promise<void>;
  readonly hasStoredIndex: boolean;
  private readonly indexer: TextIndexer;
  private readonly servers: ServerPool;

  constructor(
    readonly project: Omit<Project, 'offLimits'>,
    resources: IndexResources,
    /** Every open index, in the order of their opening. */
    private readonly open: Map<string, ProjectIndex>,
  ) {
    const folder = path.join(resources.indexDirectory, project.id, 'text');
    this.servers = resources.servers;
    this.text = new TextIndex(project.encoding);
    this.files = new ProjectFiles(project.root, resources.watcher, resources.checker, {
      changed: (file, isNew) => {
        this.servers.noteChange(project.id, file.path, isNew ? 'created' : 'changed');
        this.text.markPending(file);
        this.code.noteChange(file);
        this.indexer.schedule();
      },
      removed: (file) => {
        this.servers.noteChange(project.id, file.path, 'removed');
        this.text.remove(file);
        this.code.noteRemoval(file);
        this.indexer.schedule();
      },
    });
    this.indexer = new TextIndexer(this.text, this.files.tree, folder, resources.builders, () =>
      this.siblings(({ indexer }) => indexer),
    );
    // Borrowing from another worktree needs the text index's digests.
    const hasTextBacklog = (): boolean =>
      !this.indexer.buildProblem &&
      (this.text.pending.size > TEXT_BACKLOG ||
        (this.indexer.isInFirstBuild && this.siblings(Boolean).all.length > 0));
    this.code = new CodeIndexer(
      project,
      this.files,
      resources.code,
      hasTextBacklog,
      this.text,
      () => this.siblings(({ code }) => code),
    );
    this.orientation = new Orientation(this.files, this.code.map);
    // A session's first briefing does not wait for a map, so one is made beforehand.
    void this.code.firstBuild.then(() => this.orientation.prepare(project));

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

  private siblings<Part>(partOf: (index: ProjectIndex) => Part): Siblings<Part> {
    const { repositoryId, encoding } = this.project;
    const alike = [...this.open.values()].filter(
      ({ project }) => project.repositoryId === repositoryId && project.encoding === encoding,
    );
    return {
      all: alike.filter((each) => each !== this).map(partOf),
      earlier: alike.slice(0, Math.max(0, alike.indexOf(this))).map(partOf),
    };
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
      bytes: [...text.segments].reduce((sum, { byteLength }) => sum + byteLength, 0),
      watcher: tree.watcher.backend,
      isSweeping: tree.isSweeping,
      watcherProblem: tree.watcher.problem,
      folders,
      unwatchedFolders,
      buildProblem: indexer.buildProblem,
      saveProblem: indexer.saveProblem,
      code: this.code.status(),
      servers: this.servers.statusOf(this.project.id),
    };
  }

  async close(): Promise<void> {
    this.servers.closeProject(this.project.id);
    this.code.close();
    await Promise.all([this.indexer.close(), this.files.tree.close()]);
  }
}
