import { existsSync } from 'node:fs';
import { messageOf } from '@repohub/core';
import { discard } from '../../files/batches.ts';
import type { Vectors } from '../ranking/vectors.ts';
import {
  type DownloadProgress,
  damagedFileIn,
  downloadModel,
  type NamedModel,
} from './download.ts';
import {
  RemoteEncoder,
  type RemoteModel,
  retryTimeOf,
  type Service,
  TRIAL_TEXT,
} from './remote-encoder.ts';
import type { StaticTable } from './static-table.ts';

const FIRST_RETRY_MS = { remote: 2000, folder: 60_000, hub: 10 * 60_000 };
const LONGEST_RETRY_MS = 60 * 60_000;

export type ModelSource =
  { kind: 'folder'; name: string; folder: string } | NamedModel | RemoteModel;

/** A model that is ready for use. It is plain data, so that it can go from thread to thread. */
export type Model = StaticTable | (Service & { id: string; dimensions: number });

interface Encoder {
  /** How many texts one call should have at most. */
  readonly batchSize: number;
  /** Each vector has length 1, or 0 for a text that the model can make nothing of. */
  embed(texts: string[]): Vectors | Promise<Vectors>;
  /** Embeds a question. It is not retried, since the caller is waiting. */
  embedOne(text: string, timeLimitMs: number): Vectors | Promise<Vectors>;
}

export interface ModelStatus {
  state: 'off' | 'loading' | 'ready' | 'error';
  name?: string;
  dimensions?: number;
  download?: DownloadProgress;
  problem?: string;
}

export interface ModelOwner {
  /** Reads the table in another thread, so that no search waits for it. */
  loadTable(folder: string): Promise<StaticTable>;
  notice(level: 'info' | 'warn', message: string): void;
  onReady(): void;
}

/** The hub's one embedding model. It is loaded on first need, and tried again after a failure. */
export class EmbeddingModel {
  /** The model, while it can be used. */
  ready: Model | undefined;
  /** Resolves when the first load ends, or as soon as that turns out to need a download. */
  private localLoading: Promise<void> | undefined;
  private stopWaiting: (() => void) | undefined;
  private download: DownloadProgress | undefined;
  private problem: string | undefined;
  private failures = 0;

  constructor(
    private readonly source: ModelSource | undefined,
    private readonly owner: ModelOwner,
  ) {}

  /** A model on this machine is fast enough to wait for. One that needs the network is not. */
  async whenLocallyLoaded(): Promise<void> {
    this.localLoading ??= new Promise((resolve) => {
      this.stopWaiting = resolve;
      void this.load().then(resolve);
    });
    if (this.source?.kind !== 'remote') await this.localLoading;
  }

  status(): ModelStatus {
    const { source, ready, problem, download } = this;
    if (!source) return { state: 'off' };
    const { name } = source;
    if (ready) return { state: 'ready', name, dimensions: ready.dimensions };
    return problem && !download
      ? { state: 'error', name, problem }
      : { state: 'loading', name, download };
  }

  async embed(text: string, timeLimitMs: number): Promise<Vectors | undefined> {
    return this.ready && (await encoderFor(this.ready)).embedOne(text, timeLimitMs);
  }

  /** Takes the model out of use until it has been loaded again. */
  fail(cause: string, notBefore = 0): void {
    const { source } = this;
    if (!source) return;
    const problem = `The embedding model ${source.name} cannot be used: ${cause}`;
    if (problem !== this.problem)
      this.owner.notice('warn', `${problem}. Ranking goes by words alone.`);
    this.problem = problem;
    this.ready = undefined;
    const backOff = FIRST_RETRY_MS[source.kind] * 2 ** this.failures++;
    const delay = Math.min(Math.max(backOff, notBefore - Date.now()), LONGEST_RETRY_MS);
    setTimeout(() => void this.load(), delay).unref();
  }

  /** Only real work resets the back-off, since a failing service may still answer a trial. */
  noteSuccess(): void {
    this.failures = 0;
  }

  private async load(): Promise<void> {
    const { source } = this;
    if (!source) return;
    try {
      this.ready = await (source.kind === 'remote' ? tryService(source) : this.readTable(source));
      this.problem = undefined;
      this.owner.onReady();
    } catch (error) {
      this.fail(messageOf(error), retryTimeOf(error));
    }
  }

  private async readTable(source: Exclude<ModelSource, RemoteModel>): Promise<StaticTable> {
    if (source.kind === 'folder') return this.owner.loadTable(source.folder);
    let wasThere = existsSync(source.folder);
    const damaged = wasThere && (await damagedFileIn(source.folder));
    if (source.isOffline && (damaged || !wasThere)) {
      const state = damaged ? `its ${damaged} is damaged` : 'it has not been fetched';
      throw new Error(`${state}, and HF_HUB_OFFLINE is set`);
    }
    if (damaged) await discard(source.folder);
    wasThere &&= !damaged;
    if (!wasThere) await this.fetchTable(source);
    try {
      return await this.owner.loadTable(source.folder);
    } catch (error) {
      // A copy from an earlier start may be damaged, so it is discarded, once. A fresh copy would
      // only fail again.
      if (wasThere && this.failures === 0 && !source.isOffline) await discard(source.folder);
      throw error;
    }
  }

  private async fetchTable(source: NamedModel): Promise<void> {
    const { host } = new URL(source.endpoint);
    this.download = { bytes: 0, totalBytes: 0 };
    this.stopWaiting?.();
    this.owner.notice(
      'info',
      `Fetching the embedding model ${source.name} from ${host}, once. No code is sent. ` +
        '--embeddings off does without it.',
    );
    try {
      await downloadModel(source, this.download);
      this.owner.notice(
        'info',
        `Fetched ${source.name}: ${(this.download.bytes / 1e6).toFixed(1)} MB.`,
      );
    } finally {
      this.download = undefined;
    }
  }
}

async function tryService(source: RemoteModel): Promise<Model> {
  const retryAt = new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
  const service = { ...source, retryAt };
  const { dimensions } = await new RemoteEncoder(service).embedOne(TRIAL_TEXT);
  return { ...service, dimensions, id: [source.url, source.name, dimensions].join(' ') };
}

let last: { id: string; encoder: Promise<Encoder> } | undefined;

export function encoderFor(model: Model): Promise<Encoder> {
  if (last?.id !== model.id) last = { id: model.id, encoder: createEncoder(model) };
  return last.encoder;
}

async function createEncoder(model: Model): Promise<Encoder> {
  if (model.kind === 'remote') return new RemoteEncoder(model, model.dimensions);
  const { StaticEncoder } = await import('./static-encoder.ts');
  try {
    return new StaticEncoder(model);
  } catch {
    throw new Error('its tokenizer.json describes no tokenizer that can be used');
  }
}
