import { existsSync } from 'node:fs';
import { messageOf } from '@repohub/core';
import type { ModelSource, NamedModel, RemoteModel } from '../settings.ts';
import { discard } from '../text-index/segment-store.ts';
import { type DownloadProgress, damagedFileIn, downloadModel } from './download.ts';
import { dimensionsOf, encoderFor, type Model } from './encoder.ts';
import { RemoteEncoder, retryTimeOf, TRIAL_TEXT } from './remote-encoder.ts';
import type { StaticTable } from './static-table.ts';
import type { Vectors } from './vectors.ts';

const FIRST_RETRY_MS = { remote: 2000, folder: 60_000, hub: 10 * 60_000 };
const LONGEST_RETRY_MS = 60 * 60_000;

export interface ModelStatus {
  state: 'off' | 'loading' | 'ready' | 'error';
  name?: string;
  dimensions?: number;
  download?: DownloadProgress;
  problem?: string;
}

export interface ModelHost {
  /** Reads a table somewhere that it holds up no search. */
  loadTable(folder: string): Promise<StaticTable>;
  notice(level: 'info' | 'warn', message: string): void;
  onReady(): void;
}

/** The hub's one embedding model. It is loaded on first need, and tried again after a failure. */
export class EmbeddingModel {
  /** Defined while it can be used. */
  ready: Model | undefined;
  /** Ends with the first load, or once that turns out to need a download. */
  private localLoading: Promise<void> | undefined;
  private stopWaiting: (() => void) | undefined;
  private download: DownloadProgress | undefined;
  private problem: string | undefined;
  private failures = 0;

  constructor(
    private readonly source: ModelSource | undefined,
    private readonly host: ModelHost,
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
    if (ready) return { state: 'ready', name, dimensions: dimensionsOf(ready) };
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
      this.host.notice('warn', `${problem}. Ranking goes by words alone.`);
    this.problem = problem;
    this.ready = undefined;
    const backOff = FIRST_RETRY_MS[source.kind] * 2 ** this.failures++;
    const delay = Math.min(Math.max(backOff, notBefore - Date.now()), LONGEST_RETRY_MS);
    setTimeout(() => void this.load(), delay).unref();
  }

  /** A service may answer a trial and still refuse real work, so only that ends the waiting. */
  noteSuccess(): void {
    this.failures = 0;
  }

  private async load(): Promise<void> {
    const { source } = this;
    if (!source) return;
    try {
      this.ready = await (source.kind === 'remote' ? tryService(source) : this.readTable(source));
      this.problem = undefined;
      this.host.onReady();
    } catch (error) {
      this.fail(messageOf(error), retryTimeOf(error));
    }
  }

  private async readTable(source: Exclude<ModelSource, RemoteModel>): Promise<StaticTable> {
    if (source.kind === 'folder') return this.host.loadTable(source.folder);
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
      return await this.host.loadTable(source.folder);
    } catch (error) {
      // An earlier copy may have been damaged. A new one would be no better the next time.
      if (wasThere && this.failures === 0 && !source.isOffline) await discard(source.folder);
      throw error;
    }
  }

  private async fetchTable(source: NamedModel): Promise<void> {
    const { host } = new URL(source.endpoint);
    this.download = { bytes: 0, totalBytes: 0 };
    this.stopWaiting?.();
    this.host.notice(
      'info',
      `Fetching the embedding model ${source.name} from ${host}, once. No code is sent. ` +
        '--embeddings off does without it.',
    );
    try {
      await downloadModel(source, this.download);
      this.host.notice(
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
