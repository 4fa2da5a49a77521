import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { HubError, messageOf } from '../errors.ts';
import { checkDepth } from '../limits.ts';
import { describeIssues } from '../schemas/index.ts';

export const FORMAT = 'repohub-memory';
export const VERSION = 1;
export const MANIFEST = 'manifest.json';
export const DEFAULT_ARCHIVE_BYTES = 2 ** 30;
export const MAX_ENTRIES = 100_002;
/** A JSON file at the archive's top is parsed whole, in memory. */
export const MAX_JSON_BYTES = 256 * 1024 * 1024;

/** The manifest is one of the entries. */
const MAX_FILES = MAX_ENTRIES - 1;
/** The part with the output and artifacts of runs, each in a folder that has its record's id. */
export const RUN_FILES_PART = 'runs';

const entrySchema = z.object({ name: z.string(), bytes: z.int(), sha256: z.string() });

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  created_at: z.string(),
  project: z.string(),
  counts: z.record(z.string(), z.int()),
  secrets_included: z.literal(false),
  entries: z.array(entrySchema),
});

export type Manifest = z.output<typeof manifestSchema>;
export type ArchiveEntry = z.output<typeof entrySchema>;

export function damaged(cause: string): HubError {
  const message = `The archive cannot be restored, and nothing was changed: ${cause.replace(/\.$/, '')}.`;
  return new HubError('backup_invalid', message);
}

/** `place` names where in the archive the value is. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  place: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw damaged(`in ${place}, ${describeIssues(parsed.error, schema, 'key')}`);
}

export function parseJson(text: string, place: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    checkDepth(value);
    return value;
  } catch (error) {
    throw damaged(`${place} is not usable JSON: ${messageOf(error)}`);
  }
}

export function readJson(folder: string, name: string): unknown {
  if (!existsSync(`${folder}/${name}`)) throw damaged(`it has no ${name}`);
  return parseJson(new TextDecoder().decode(readFileSync(`${folder}/${name}`)), name);
}

export async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

export function checkFileCount(count: number): void {
  if (count <= MAX_FILES) return;
  const message = `The archive would hold at least ${count} files; the limit is ${MAX_FILES}.`;
  throw new HubError('limit_exceeded', message);
}

export function checkSize(bytes: number, byteLimit: number): void {
  if (bytes <= byteLimit) return;
  const message = `The archive would have at least ${bytes} bytes, and byte_limit is ${byteLimit}. Raise it.`;
  throw new HubError('limit_exceeded', message);
}
