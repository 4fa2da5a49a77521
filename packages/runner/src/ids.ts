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

/** A hash without its `sha256:`, as a file's name. */
export function hexOf(hash: string): string {
  return hash.slice('sha256:'.length);
}
