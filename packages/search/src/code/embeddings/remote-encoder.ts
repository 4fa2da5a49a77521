import { setTimeout as sleep } from 'node:timers/promises';
import { preview } from '@repohub/core';
import { isLoopback } from '@repohub/core/hub';
import {
  copyRows,
  emptyVectors,
  MAX_DIMENSIONS,
  storeDirection,
  type Vectors,
} from '../ranking/vectors.ts';
import { fetchOrExplain, type Response } from './fetching.ts';

export const TRIAL_TEXT = 'a trial';

const TIME_LIMIT_MS = 60_000;
/** Text Embeddings Inference takes this many texts by default. */
const BATCH_SIZE = 32;
/** A longer wait takes the model out of use until then, so that the thread is free to parse. */
const MAX_WAIT_MS = 20_000;
const LEAST_WAIT_MS = 1000;
/** The statuses that may mean "too many" or "too long". Ollama and llama.cpp say that with 500. */
const INPUT_REFUSALS = [400, 413, 422, 424, 500];

class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** From `Retry-After`. */
    readonly retryAt: number | undefined,
  ) {
    super(message);
  }
}

export function retryTimeOf(error: unknown): number | undefined {
  return error instanceof Refusal ? error.retryAt : undefined;
}

/** An OpenAI-compatible embeddings service. */
export interface RemoteModel {
  kind: 'remote';
  name: string;
  url: string;
  key: string | undefined;
}

/** `retryAt` is shared memory, so that one thread's `Retry-After` holds back all of them. */
export type Service = RemoteModel & { retryAt: Float64Array };

interface Answer {
  data?: { index?: number; embedding?: unknown }[];
}

/** Asks an OpenAI-compatible `/embeddings` route. */
export class RemoteEncoder {
  readonly batchSize = BATCH_SIZE;
  /** It shrinks to what the service turns out to take. */
  private requestSize = BATCH_SIZE;

  /** `dimensions` is undefined until the service has answered once. */
  constructor(
    private readonly model: Service,
    private readonly dimensions?: number,
  ) {}

  /** A text that the service refuses by itself keeps a vector of zeros. */
  async embed(texts: string[]): Promise<Vectors> {
    const vectors = emptyVectors(texts.length, this.dimensions ?? 0);
    /** Gives how many of the texts were refused. */
    const fill = async (first: number, end: number): Promise<number> => {
      const isTried = end - first <= this.requestSize;
      const made = isTried ? await this.unlessRefused(texts.slice(first, end)) : undefined;
      if (made) copyRows(made, 0, vectors, first, end - first);
      if (made || end - first === 1) return made ? 0 : 1;

      const half = Math.ceil((end - first) / 2);
      const refused = (await fill(first, first + half)) + (await fill(first + half, end));
      if (isTried && refused === 0) this.requestSize = Math.min(this.requestSize, half);
      return refused;
    };
    await fill(0, texts.length);
    return vectors;
  }

  embedOne(text: string, timeLimitMs = TIME_LIMIT_MS): Promise<Vectors> {
    return this.request([text], timeLimitMs);
  }

  private async unlessRefused(texts: string[]): Promise<Vectors | undefined> {
    try {
      return await this.requestPatiently(texts);
    } catch (error) {
      if (!(error instanceof Refusal && INPUT_REFUSALS.includes(error.status))) throw error;
      // A service that refuses everything is failing, and no text is to blame.
      if (texts.length === 1) await this.requestPatiently([TRIAL_TEXT]);
      return undefined;
    }
  }

  private async requestPatiently(texts: string[]): Promise<Vectors> {
    for (const giveUpAt = Date.now() + MAX_WAIT_MS; ; ) {
      try {
        return await this.request(texts, TIME_LIMIT_MS);
      } catch (error) {
        const retryAt = retryTimeOf(error);
        if (retryAt === undefined || retryAt > giveUpAt) throw error;
        await sleep(Math.max(0, retryAt - Date.now()) + 1);
      }
    }
  }

  private async request(texts: string[], timeLimitMs: number): Promise<Vectors> {
    const [retryAt = 0] = this.model.retryAt;
    if (Date.now() < retryAt) throw new Refusal('it has asked the hub to wait', 429, retryAt);
    const { data } = await this.ask(texts, timeLimitMs);
    const rows = new Map(
      (Array.isArray(data) ? data : []).map((row, at) => [row?.index ?? at, row]),
    );
    const first = rows.get(0)?.embedding;
    const dimensions = this.dimensions ?? (Array.isArray(first) ? first.length : 0);
    if (dimensions === 0 || dimensions > MAX_DIMENSIONS) {
      throw new Error(`its answer holds no vector of 1 to ${MAX_DIMENSIONS} numbers`);
    }

    const vectors = emptyVectors(texts.length, dimensions);
    texts.forEach((_, at) => {
      const embedding = rows.get(at)?.embedding;
      if (!Array.isArray(embedding) || embedding.length !== dimensions) {
        throw new Error(`its answer lacks a vector of ${dimensions} numbers for each text`);
      }
      storeDirection(vectors, at, Float32Array.from(embedding));
    });
    return vectors;
  }

  private async ask(input: string[], timeLimitMs: number): Promise<Answer> {
    const { url, name, key } = this.model;
    const response = await fetchOrExplain(
      url,
      {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(key && { authorization: `Bearer ${key}` }),
        },
        body: JSON.stringify({ model: name, input }),
        // Code goes only to the address that the person named.
        redirect: 'error',
        signal: AbortSignal.timeout(Math.ceil(timeLimitMs)),
      },
      isLoopback(new URL(url).hostname),
    );
    if (response.ok) return ((await response.json()) ?? {}) as Answer;
    const text = await response.text();
    const reason = preview(key ? text.replaceAll(key, '[key]') : text, 200);
    const message = `it answered ${response.status} ${reason}`.trim();
    const retryAt = retryTimeIn(response);
    if (retryAt) this.model.retryAt[0] = retryAt;
    throw new Refusal(message, response.status, retryAt);
  }
}

/** `Retry-After` holds seconds or a date. */
function retryTimeIn({ headers }: Response): number | undefined {
  const given = headers.get('retry-after');
  if (!given) return undefined;
  const time = /^[\d.]+$/.test(given) ? Date.now() + Number(given) * 1000 : Date.parse(given);
  return Number.isNaN(time) ? undefined : Math.max(time, Date.now() + LEAST_WAIT_MS);
}
