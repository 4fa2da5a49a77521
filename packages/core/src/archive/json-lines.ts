import { closeSync, createReadStream, existsSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { Transform } from 'node:stream';
import type * as z from 'zod';
import { LINE_FEED } from '../text.ts';
import { checked, damaged, parseJson } from './archive-format.ts';

const WRITE_LENGTH = 256 * 1024;
/** The longest line of an export lists the hashes of all the files that one report covers. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

export function writeJsonLines(file: string, values: Iterable<unknown>): void {
  const descriptor = openSync(file, 'wx', 0o600);
  try {
    let pending = '';
    for (const value of values) {
      pending += `${JSON.stringify(value)}\n`;
      if (pending.length < WRITE_LENGTH) continue;
      writeFileSync(descriptor, pending);
      pending = '';
    }
    writeFileSync(descriptor, pending);
  } finally {
    closeSync(descriptor);
  }
}

/** Each value, with the words that name its place. A file that is not there has none. */
export async function* readJsonLines<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): AsyncGenerator<[z.output<Schema>, string]> {
  if (!existsSync(file)) return;
  const name = path.basename(file);
  const source = createReadStream(file);
  const input = source.pipe(limitLineLength(name));
  source.on('error', (error) => input.destroy(error));
  try {
    let number = 0;
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      const place = `${name} line ${++number}`;
      yield [checked(schema, parseJson(line, place), place), place];
    }
  } finally {
    source.destroy();
  }
}

function limitLineLength(name: string): Transform {
  let length = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      length = chunk.includes(LINE_FEED) ? 0 : length + chunk.length;
      const isTooLong = length > MAX_LINE_BYTES;
      done(isTooLong ? damaged(`${name} has a line of over ${MAX_LINE_BYTES} bytes`) : null, chunk);
    },
  });
}
