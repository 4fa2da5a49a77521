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

export function refTo(id: string): string {
  return `record:${id}`;
}

/** Replies give `record:ID` refs, so one is accepted wherever an id is. */
export function idIn(idOrRef: string): string {
  return idOrRef.trim().replace(/^record:/, '');
}

export function digestOf(...parts: unknown[]): string {
  return sha256Of(JSON.stringify(parts));
}

/** A hash without its `sha256:`, as a file's name. */
export function hexOf(hash: string): string {
  return hash.slice('sha256:'.length);
}

/** This hash is what is stored and shown, so that mirrors and archives hold no session's name. */
export function hashOfSession(session: string): string {
  return sha256Hex(session).slice(0, 32);
}
