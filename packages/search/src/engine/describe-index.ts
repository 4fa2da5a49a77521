import { plural } from '@repohub/core';
import type { IndexStatus } from './project-index.ts';

export function describeIndex(
  status: Pick<IndexStatus, 'state' | 'files' | 'indexedFiles' | 'buildProblem'>,
): string {
  const messages = {
    ready: `ready, ${plural(status.files, 'file')}`,
    building: `building, ${status.indexedFiles} of ${plural(status.files, 'file')}; search works meanwhile`,
    error: `error: ${status.buildProblem}`,
  };
  return messages[status.state];
}
