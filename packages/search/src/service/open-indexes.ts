import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Project } from '@repohub/core';
import { ThreadPool, type ThreadPoolOptions } from '@repohub/core/threads';
import type { CodeJobs } from '../code/code-thread.ts';
import {
  EmbeddingModel,
  type ModelOwner,
  type ModelSource,
} from '../code/embeddings/embedding-model.ts';
import { PROMPT_THREADS } from '../code/index/code-indexer.ts';
import { discard } from '../files/batches.ts';
import type { WatcherSettings } from '../files/watchers.ts';
import { TextWorkers } from '../text/search/text-workers.ts';
import { type IndexResources, ProjectIndex } from './project-index.ts';

const MAX_BACKGROUND_THREADS = 4;
/** They yield to the text index's builders, which every search needs. */
const BACKGROUND_NICENESS = 19;

export interface SearchSettings {
  /** Holds only what can be built again. */
  indexDirectory: string;
  watcher: WatcherSettings;
  /** How many threads one search may use. */
  threads: number;
  /** A ripgrep to use in place of the packaged one. */
  ripgrepPath: string | undefined;
  /** A project with more files than this is not ranked until a search asks for it. */
  eagerFiles: number;
  /** Undefined when embeddings are off. */
  embeddings: ModelSource | undefined;
}

/** Every project's indexes, and the threads and the model that they share. */
export class OpenIndexes {
  readonly textWorkers: TextWorkers;
  /** The code threads for what a caller is waiting for. */
  readonly parsers: ThreadPool<CodeJobs>;
  readonly model: EmbeddingModel;
  private readonly resources: IndexResources;
  private readonly indexes = new Map<string, ProjectIndex>();

  constructor(settings: SearchSettings, notice: ModelOwner['notice']) {
    const { indexDirectory, watcher, threads, eagerFiles } = settings;
    this.textWorkers = new TextWorkers(threads, settings.ripgrepPath);
    this.parsers = codeThreads(indexDirectory, {
      maxThreads: PROMPT_THREADS,
      idleTimeout: 300_000,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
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
    this.resources = { indexDirectory, watcher, builders: this.textWorkers.builders, code };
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
    const index = new ProjectIndex(whole, this.resources);
    void index.listing.then(() => setImmediate(() => this.textWorkers.startScanThreads()));
    this.indexes.set(project.id, index);
    return index;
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
