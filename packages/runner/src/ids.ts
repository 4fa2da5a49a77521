import { randomBytes } from 'node:crypto';
import { sha256Of } from '@repohub/core';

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

/** Short, since a person may have to type it. */
export function newRequestId(): string {
  return `request-${randomBytes(5).toString('hex')}`;
}
