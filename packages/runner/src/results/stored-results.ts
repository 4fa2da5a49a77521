/** A run's tests and covered lines lie beside its output, so they are exported and pruned with it. */

import { existsSync, readFileSync } from 'node:fs';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import type { FileCoverage } from '@repohub/core';
import writeFileAtomic from 'write-file-atomic';
import type { TestResult } from './test-result.ts';

/** One from an archive could unpack to any size. */
const MAX_UNPACKED_BYTES = 500 * 1024 * 1024;

export interface StoredResults {
  tests: TestResult;
  coverage: FileCoverage;
}

export const RESULT_KINDS: (keyof StoredResults)[] = ['tests', 'coverage'];

export function resultsFile(runFolder: string, kind: keyof StoredResults): string {
  return `${runFolder}/${kind}.json.gz`;
}

export function storeResults<Kind extends keyof StoredResults>(
  runFolder: string,
  kind: Kind,
  items: StoredResults[Kind][],
): void {
  const packed = gzipSync(JSON.stringify(items), { level: constants.Z_BEST_SPEED });
  writeFileAtomic.sync(resultsFile(runFolder, kind), packed, { mode: 0o600, fsync: false });
}

/** Undefined if the run had none, or they have been pruned or damaged. */
export function loadResults<Kind extends keyof StoredResults>(
  runFolder: string,
  kind: Kind,
): StoredResults[Kind][] | undefined {
  const file = resultsFile(runFolder, kind);
  if (!existsSync(file)) return undefined;
  try {
    const text = gunzipSync(readFileSync(file), { maxOutputLength: MAX_UNPACKED_BYTES }).toString();
    return JSON.parse(text).filter(Boolean);
  } catch {
    return undefined;
  }
}
