import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { HubError, isMissingPath, systemCode } from './errors.ts';
import { METADATA_FOLDERS, type Project } from './project.ts';

/** Whether `candidate` is `folder` or lies below it. Both must be absolute and normalised. */
export function isInside(folder: string, candidate: string): boolean {
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return candidate === folder || candidate.startsWith(prefix);
}

/** The folders that hold `start`, from `start` itself up to the file system's root. */
export function foldersUpFrom(start: string): string[] {
  const folders = [start];
  for (let folder = start; folder !== path.dirname(folder); ) {
    folder = path.dirname(folder);
    folders.push(folder);
  }
  return folders;
}

/** Resolves the links of the part of a path that can be reached, and keeps the rest as written. */
export function resolveLinks(given: string): string {
  const absolute = path.resolve(given);
  for (const ancestor of foldersUpFrom(absolute)) {
    try {
      return path.join(realpathSync.native(ancestor), path.relative(ancestor, absolute));
    } catch {
      // The caller meets the same failure, with its cause, when it uses the path.
    }
  }
  return absolute;
}

export function expandHome(given: string): string {
  return given.replace(/^~(?=\/|$)/, homedir);
}

/** What a caller may read: a folder, less those in it that are off limits. */
export type Boundary = Pick<Project, 'root' | 'offLimits'>;

/** `relative` starts at the project's top. */
export function isOffLimits({ offLimits }: Pick<Boundary, 'offLimits'>, relative: string): boolean {
  return offLimits?.some((folder) => isInside(`/${folder}`, `/${relative}`)) ?? false;
}

/**
 * An absolute path as one from the project's top, which is the empty string. It follows no link, and
 * the path need not exist. `subject` starts each refusal.
 */
export function relativeInProject(boundary: Boundary, absolute: string, subject: string): string {
  if (!isInside(boundary.root, absolute)) {
    throw new HubError(
      'workspace_escape',
      `${subject} leads out of the project. Use a path in it, or pass project.`,
    );
  }
  const relative = path.relative(boundary.root, absolute);
  if (relative.split('/').some((name) => METADATA_FOLDERS.has(name))) {
    throw new HubError('invalid_argument', `${subject} is repository metadata, which is not read.`);
  }
  if (isOffLimits(boundary, relative)) {
    const message = `${subject} is in another project, which this token cannot reach.`;
    throw new HubError('permission_denied', message);
  }
  return relative;
}

/**
 * Turns a caller's path into one relative to the project, with links resolved.
 * The project's own folder is the empty string.
 */
export function resolveInProject(boundary: Boundary, given: string, field: string): string {
  if (given === '.') return '';
  const resolved = resolveLinks(path.resolve(boundary.root, given));
  const subject = `${field} ${JSON.stringify(given)}`;
  const relative = relativeInProject(boundary, resolved, subject);
  try {
    realpathSync.native(resolved);
  } catch (error) {
    // What exists but cannot be read is for the reader to report.
    if (!isMissingPath(error) && systemCode(error) !== 'ENAMETOOLONG') return relative;
    const aside = given.includes('*') ? ', and are not globs' : '';
    throw new HubError(
      'source_not_found',
      `${subject} does not exist. Paths start at the project root${aside}.`,
    );
  }
  return relative;
}
