import { createHash, randomBytes, randomUUID } from 'node:crypto';

export function newId(kind: string): string {
  return `${kind}_${randomUUID().replaceAll('-', '')}`;
}

export function refTo(id: string): string {
  return `record:${id}`;
}

/** Replies give `record:ID` refs, so one is accepted wherever an id is. */
export function idIn(idOrRef: string): string {
  return idOrRef.trim().replace(/^record:/, '');
}

export function digestOf(...parts: unknown[]): string {
  return `sha256:${createHash('sha256').update(JSON.stringify(parts)).digest('hex')}`;
}

/** Short, since a person may have to type it. */
export function newRequestId(): string {
  return `request-${randomBytes(5).toString('hex')}`;
}
