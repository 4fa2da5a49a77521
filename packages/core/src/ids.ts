import { createHash, randomUUID } from 'node:crypto';

/** A random id that says what it names, such as `memo_5f0c…`. */
export function newId(kind: string): string {
  return `${kind}_${randomUUID().replaceAll('-', '')}`;
}

export function sha256Hex(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A digest as replies and records spell it. */
export function sha256Of(data: Uint8Array | string): string {
  return `sha256:${sha256Hex(data)}`;
}
