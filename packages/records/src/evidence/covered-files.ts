import { posix } from 'node:path';
import { checkDeadline, HubError, isInside } from '@repohub/core';
import { type FileHashes, matchingFiles, PathPattern } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { listIn, type Payload, textIn } from '../record.ts';
import { sha256Of } from './documents.ts';

const MAX_COVERED_FILES = 200_000;

/** Which files a report speaks for. */
export interface Coverage {
  patterns: string[];
  /** The report is left out, though the patterns may cover it. */
  reportPath: string;
}

export interface Change {
  path: string;
  /** Epoch ms. */
  at: number;
}

export interface CoveredFiles {
  count: number;
  /** JSON: each file's hash, by its path. */
  hashes: string;
  digest: string;
  lastFileChange: Change | undefined;
  /** Only a folder's time can show that a file was removed. */
  lastFolderChange: Change | undefined;
}

export function coverageOf(payload: Payload): Coverage {
  return { patterns: listIn(payload, 'applies_to'), reportPath: textIn(payload, 'source_path') };
}

export function isReport({ reportPath }: Coverage, path: string): boolean {
  const isWithin = reportPath !== '' && isInside(`/${reportPath}`, `/${path}`);
  return path === reportPath || (isWithin && /\.(xml|txt)$/i.test(path));
}

export async function hashCoveredFiles(
  known: FileHashes,
  { root, coverage, deadline }: { root: string; coverage: Coverage; deadline: number },
): Promise<CoveredFiles> {
  const patterns = coverage.patterns.map((glob) => new PathPattern(glob));
  const paths = await matchingFiles(new Checkout(root, deadline), patterns, deadline);
  if (paths.length > MAX_COVERED_FILES) {
    const message = `applies_to covers ${paths.length} files; the limit is ${MAX_COVERED_FILES}.`;
    throw new HubError('limit_exceeded', message);
  }

  const entries: [string, string][] = [];
  let lastFileChange: Change | undefined;
  for (const path of paths.filter((file) => !isReport(coverage, file))) {
    checkDeadline(deadline);
    const file = known.of(root, path, deadline);
    if (!file) continue;
    entries.push([path, file.hash]);
    lastFileChange = later(lastFileChange, { path, at: file.stamp.ctimeMs });
  }

  let lastFolderChange: Change | undefined;
  for (const path of new Set(entries.map(([file]) => posix.dirname(file)))) {
    const at = statIfPresent(`${root}/${path}`)?.mtimeMs ?? 0;
    lastFolderChange = later(lastFolderChange, { path, at });
  }
  const hashes = JSON.stringify(Object.fromEntries(entries));
  return {
    count: entries.length,
    hashes,
    digest: sha256Of(hashes),
    lastFileChange,
    lastFolderChange,
  };
}

function later(known: Change | undefined, change: Change): Change {
  return known && known.at >= change.at ? known : change;
}
