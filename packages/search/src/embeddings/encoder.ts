import { RemoteEncoder, type Service } from './remote-encoder.ts';
import type { StaticTable } from './static-table.ts';
import type { Vectors } from './vectors.ts';

/** A model that is ready for use. It is plain data, so that it can go from thread to thread. */
export type Model = StaticTable | (Service & { id: string; dimensions: number });

export interface Encoder {
  /** How many texts one call should have at most. */
  readonly batchSize: number;
  /** Each vector has length 1, or 0 for a text that the model can make nothing of. */
  embed(texts: string[]): Vectors | Promise<Vectors>;
  /** For a question, which cannot wait for a second attempt. */
  embedOne(text: string, timeLimitMs: number): Vectors | Promise<Vectors>;
}

let last: { id: string; encoder: Promise<Encoder> } | undefined;

export function dimensionsOf(model: Model): number {
  return model.kind === 'static' ? model.rows.dimensions : model.dimensions;
}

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
