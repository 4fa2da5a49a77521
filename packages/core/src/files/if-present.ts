import { lstatSync, readFileSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';
import { HubError, isMissingPath, systemCode } from '../errors.ts';
import { printable } from '../reply.ts';
import { foldersUpFrom, isInside } from '../safe-paths.ts';

/** Follows links. What cannot be reached counts as absent. */
export function statIfPresent(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same, of a link itself. */
export function linkStatIfPresent(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The text of a regular file. Opening anything else, such as a pipe, could block. */
export function readIfPresent(file: string): string | undefined {
  if (!statIfPresent(file)?.isFile()) return undefined;
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

/** Unlike the others here, it does not take what cannot be read for absent. */
export function unlessMissing<Value>(path: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    const message = `${printable(path || '.')} cannot be read (${systemCode(error)}).`;
    throw new HubError('source_not_found', message);
  }
}

/** Node reads a name that is not UTF-8 with replacement characters, and cannot open it again. */
export function mayBeMisnamed(name: string): boolean {
  return name.includes('\uFFFD');
}

/** Whether a path stays in the project and meets no link on the way, even one that leads nowhere. */
export function isPlainPath(root: string, given: string): boolean {
  const file = path.resolve(root, given);
  const steps = foldersUpFrom(file).filter((step) => step !== root && isInside(root, step));
  return isInside(root, file) && !steps.some((step) => linkStatIfPresent(step)?.isSymbolicLink());
}

/** Watchman makes such a file for a moment with each question, at the top of a project that has no `.git` folder. */
export function isWatchmanCookie(name: string): boolean {
  return name.startsWith('.watchman-cookie-');
}
