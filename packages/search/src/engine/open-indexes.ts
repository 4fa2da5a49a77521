import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Project } from '@repohub/core';
import { EmbeddingModel, type ModelHost } from '../embeddings/embedding-model.ts';
import type { SearchSettings } from '../settings.ts';
import { discard } from '../text-index/segment-store.ts';
import { ProjectIndex } from './project-index.ts';
import type { Workers } from './workers.ts';

/** The indexes in memory, each with a folder of its own under the index directory. */
export class OpenIndexes {
  private readonly indexes = new Map<string, ProjectIndex>();
  readonly model: EmbeddingModel;

  constructor(
    readonly settings: SearchSettings,
    readonly workers: Workers,
    notice: ModelHost['notice'],
  ) {
    this.model = new EmbeddingModel(settings.embeddings, {
      loadTable: (folder) => workers.code.background.run('loadTable', folder),
      notice,
      onReady: () => {
        for (const index of this.indexes.values()) index.code.schedule(0);
      },
    });
  }

  /** Opens the project on first use, and again if it has moved or changed its encoding. */
  get(project: Project): ProjectIndex {
    const known = this.indexes.get(project.id);
    if (known?.project.root === project.root && known.project.encoding === project.encoding) {
      return known;
    }
    void known?.close();
    const { settings, workers, model } = this;
    const codeResources = { workers: workers.code, model, eagerFiles: settings.eagerFiles };
    // An index serves every token, whichever one was first to ask.
    const { offLimits: _, ...whole } = project;
    const index = new ProjectIndex(whole, settings, workers.builders, codeResources);
    void index.listing.then(() => setImmediate(() => this.workers.startScanThreads()));
    this.indexes.set(project.id, index);
    return index;
  }

  /** Opens the projects that can be served, and deletes what is kept under any other id. */
  async follow(available: Project[], registeredIds: string[]): Promise<void> {
    const wanted = new Set(available.map((project) => this.get(project)));
    const unwanted = [...this.indexes.values()].filter((index) => !wanted.has(index));
    for (const index of unwanted) this.indexes.delete(index.project.id);
    await Promise.all(unwanted.map((index) => index.close()));

    const { indexDirectory } = this.settings;
    const names = await readdir(indexDirectory).catch(() => []);
    for (const name of names) {
      const isWanted = registeredIds.includes(name) || this.indexes.has(name);
      if (!isWanted) await discard(path.join(indexDirectory, name));
    }
  }
}
