import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_DIMENSIONS, storeRow, strideOf, type Vectors } from '../ranking/vectors.ts';
import { readTensor } from './safetensors.ts';

export const MODEL_FILES = { weights: 'model.safetensors', tokenizer: 'tokenizer.json' };

/** A Model2Vec model in shared memory, so that all threads use one copy. */
export interface StaticTable {
  kind: 'static';
  /** Changes with the model's files. */
  id: string;
  dimensions: number;
  /** A row for each token. */
  rows: Vectors;
  tokenizerJson: Uint8Array;
}

export function loadStaticTable(folder: string): StaticTable {
  const file = readFileSync(path.join(folder, MODEL_FILES.weights));
  const tokenizer = readFileSync(path.join(folder, MODEL_FILES.tokenizer));
  const embeddings = readTensor(file, 'embeddings');
  const [rowCount = 0, dimensions = 0] = embeddings?.shape ?? [];
  if (!embeddings || dimensions === 0 || dimensions > MAX_DIMENSIONS) {
    throw new Error('it is not a Model2Vec model: it has no table named embeddings');
  }
  // In a model with a clustered vocabulary, tokens share rows and each has a weight of its own.
  const mapping = readTensor(file, 'mapping');
  const weights = readTensor(file, 'weights');
  const tokenCount = mapping?.shape[0] ?? rowCount;

  const rows: Vectors = {
    dimensions,
    codes: new Int8Array(new SharedArrayBuffer(tokenCount * strideOf(dimensions))),
    scales: new Float32Array(new SharedArrayBuffer(tokenCount * Float32Array.BYTES_PER_ELEMENT)),
  };
  const values = new Float32Array(dimensions);
  for (let token = 0; token < tokenCount; token++) {
    const start = (mapping?.at(token) ?? token) * dimensions;
    const weight = weights?.at(token) ?? 1;
    for (let at = 0; at < dimensions; at++) values[at] = embeddings.at(start + at) * weight;
    storeRow(rows, token, values);
  }

  const tokenizerJson = new Uint8Array(new SharedArrayBuffer(tokenizer.length));
  tokenizerJson.set(tokenizer);
  // It names the way of feeding too, so that vectors made from split identifiers are not reused.
  const id = createHash('sha1').update('as written').update(file).update(tokenizer).digest('hex');
  return { kind: 'static', id, dimensions, rows, tokenizerJson };
}
