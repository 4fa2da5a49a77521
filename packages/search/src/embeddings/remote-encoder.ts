import { preview } from '@repohub/core';
import type { RemoteModel } from '../settings.ts';
import type { Encoder } from './encoder.ts';
import { fetchOrExplain } from './fetching.ts';
import { emptyVectors, MAX_DIMENSIONS, storeDirection, type Vectors } from './vectors.ts';

const TIME_LIMIT_MS = 60_000;

interface Answer {
  data?: { index?: number; embedding?: unknown }[];
}

/** Asks an OpenAI-compatible `/embeddings` route. */
export class RemoteEncoder implements Encoder {
  readonly batchSize = 64;

  /** `dimensions` is undefined until the service has answered once. */
  constructor(
    private readonly model: RemoteModel,
    private readonly dimensions?: number,
  ) {}

  async embed(texts: string[], timeLimitMs = TIME_LIMIT_MS): Promise<Vectors> {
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
    const response = await fetchOrExplain(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({ model: name, input }),
      // Code goes only to the address that the person named.
      redirect: 'error',
      signal: AbortSignal.timeout(timeLimitMs),
    });
    if (response.ok) return ((await response.json()) ?? {}) as Answer;
    const text = await response.text();
    const reason = preview(key ? text.replaceAll(key, '[key]') : text, 200);
    throw new Error(`it answered ${response.status} ${reason}`.trim());
  }
}
