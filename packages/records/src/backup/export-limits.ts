import { HubError } from '@repohub/core';
import { MAX_ENTRIES } from './archive-format.ts';

/** The manifest is one of the entries. */
const MAX_FILES = MAX_ENTRIES - 1;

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
