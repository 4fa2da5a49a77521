import { posix } from 'node:path';
import { checkDeadline, HubError, isInside, sha256Of } from '@repohub/core';
import { type FileHashes, matchingFiles, PathPattern } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import type { Fields } from '../payloads.ts';

const MAX_COVERED_FILES = 200_000;

/** Which files a report speaks for. */
export interface Coverage {
  patterns: string[];
  /** The report is left out, though the patterns may cover it. */
  reportPath: string;
}

interface Change {
  path: string;
  /** Epoch ms. */
  at: number;
}

export interface CoveredFiles {
  count: number;
  /** JSON: each file's hash, by its path. */
  hashes: string;
  digest: string;
  /** Those that cover no file, as a mistyped one does. */
  idlePatterns: string[];
  lastFileChange: Change | undefined;
  /** Among ignored files and those of submodules, of which a commit says nothing. */
  lastChangeUnseenByGit: Change | undefined;
  /** Only a folder's time can show that a file was removed. */
  lastFolderChange: Change | undefined;
}

export function coverageOf(fields: Fields<'verification'>): Coverage {
  return { patterns: fields.applies_to, reportPath: fields.source_path };
}

export function isReport(coverage: Coverage, given: string): boolean {
  // On macOS, Git composes the accents of a name that the disk keeps apart.
  const [reportPath, path] = [coverage.reportPath.normalize(), given.normalize()];
  const isWithin = reportPath !== '' && isInside(`/${reportPath}`, `/${path}`);
  return path === reportPath || (isWithin && /\.(xml|txt)$/i.test(path));
}

export async function hashCoveredFiles(
  known: FileHashes,
  { root, coverage, deadline }: { root: string; coverage: Coverage; deadline: number },
): Promise<CoveredFiles> {
  const patterns = coverage.patterns.map((glob) => new PathPattern(glob));
  const checkout = new Checkout(root, deadline);
  const paths = await matchingFiles(checkout, patterns, deadline);
  if (paths.length > MAX_COVERED_FILES) {
    const message = `applies_to covers ${paths.length} files; the limit is ${MAX_COVERED_FILES}.`;
    throw new HubError('limit_exceeded', message);
  }

  const seenByGit = new Set(await checkout.entries());
  const hashByPath = new Map<string, string>();
  let lastFileChange: Change | undefined;
  let lastChangeUnseenByGit: Change | undefined;
  for (const path of paths.filter((file) => !isReport(coverage, file))) {
    checkDeadline(deadline);
    const file = await known.of(root, path, deadline);
    if (!file) continue;
    hashByPath.set(path, file.hash);
    const change = { path, at: file.stamp.ctimeMs };
    lastFileChange = later(lastFileChange, change);
    if (!seenByGit.has(path)) lastChangeUnseenByGit = later(lastChangeUnseenByGit, change);
  }

  const hashes = JSON.stringify(Object.fromEntries(hashByPath));
  const idle = patterns.filter((pattern) => !paths.some((path) => pattern.covers(path)));
  return {
    count: hashByPath.size,
    hashes,
    digest: sha256Of(hashes),
    idlePatterns: idle.map((pattern) => pattern.source),
    lastFileChange,
    lastChangeUnseenByGit,
    lastFolderChange: lastFolderChange(root, patterns, paths),
  };
}

/** Among the folders from which a covered file could have gone. */
function lastFolderChange(
  root: string,
  patterns: PathPattern[],
  paths: string[],
): Change | undefined {
  const mayHoldMatches = (folder: string): boolean =>
    patterns.some(({ base }) => isInside(`/${base}`, posix.join('/', folder)));
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) {
      folders.add(folder);
    }
  }

  let last: Change | undefined;
  for (const path of [...folders].filter(mayHoldMatches)) {
    last = later(last, { path, at: statIfPresent(`${root}/${path}`)?.mtimeMs ?? 0 });
  }
  return last;
}

function later(known: Change | undefined, change: Change): Change {
  return known && known.at >= change.at ? known : change;
}
