/** Gathers what the disk and Git say of one path, in a thread. */
import { closeSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import {
  foldersUpFrom,
  isInside,
  isOffLimits,
  METADATA_FOLDERS,
  type Project,
  resolveLinks,
  systemCode,
  type Warning,
} from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { linkStatIfPresent, statIfPresent } from '@repohub/core/files';
import { hashOpenFile } from '../data/open-source.ts';
import { gitFactsOf } from './git-facts.ts';
import type { PathFacts, PathKind } from './path-facts.ts';
import { textFactsOf } from './text-facts.ts';

const MAX_HASHED_BYTES = 256 * 1024 * 1024;

export interface PathJob {
  project: Project;
  /** Absolute, with no link before its last name. It is in the project, or has a grant. */
  file: string;
  encoding: string;
  ruleFiles: string[];
  deadline: number;
}

export type DiskFacts = Omit<PathFacts, 'basename_candidates' | 'search'>;

export async function readPathFacts(
  job: PathJob,
): Promise<{ facts: DiskFacts; warnings: Warning[] }> {
  const { project, file, deadline } = job;
  const { root } = project;
  const isInProject = isInside(root, file);
  const nameOf = (absolute: string): string =>
    isInProject ? path.relative(root, absolute) || '.' : absolute;
  const own = linkStatIfPresent(file);
  const target = own?.isSymbolicLink() ? readlinkSync(file) : undefined;
  // Resolving a dangling link gives the link itself, so its target is read and resolved instead.
  const resolved =
    target === undefined ? file : resolveLinks(path.resolve(path.dirname(file), target));
  const mayFollow =
    resolved === file ||
    (isReadable(root, resolved) && !isOffLimits(project, path.relative(root, resolved)));
  const stats = mayFollow ? linkStatIfPresent(resolved) : undefined;

  const warnings: Warning[] = [];
  const content = stats?.isFile()
    ? contentFactsOf(resolved, nameOf(resolved), stats, job, warnings)
    : {};

  const facts: DiskFacts = {
    workspace_id: project.id,
    path: nameOf(file),
    resolved_path: mayFollow ? nameOf(resolved) : undefined,
    exists: own !== undefined,
    kind: kindOf(own),
    resolved_kind: mayFollow ? kindOf(stats) : undefined,
    ...content,
    links: {
      symlink: target !== undefined,
      reparse_point: false,
      junction: false,
      hardlink_count: stats?.isFile() ? stats.nlink : undefined,
      target,
      leaves_project: mayFollow ? undefined : true,
    },
    git: isInProject ? await gitFactsOf(project, file, own !== undefined, deadline) : undefined,
    rules: isInProject
      ? rulesFor(root, own?.isDirectory() ? file : path.dirname(file), job.ruleFiles)
      : [],
  };
  return { facts, warnings };
}

function isReadable(root: string, file: string): boolean {
  return (
    isInside(root, file) &&
    !path
      .relative(root, file)
      .split('/')
      .some((name) => METADATA_FOLDERS.has(name))
  );
}

function kindOf(stats: Stats | undefined): PathKind {
  if (!stats) return 'missing';
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'other';
}

function contentFactsOf(
  file: string,
  name: string,
  { size }: Stats,
  job: PathJob,
  warnings: Warning[],
): Partial<PathFacts> {
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(file);
    const facts = { size, ...textFactsOf(descriptor, size, job.encoding) };
    if (size > MAX_HASHED_BYTES) return { ...facts, source_ref: `source:mutable:${name}` };
    const content_hash = `sha256:${hashOpenFile(descriptor, job.deadline)}`;
    return { ...facts, content_hash, source_ref: `source:${name}@${content_hash}` };
  } catch (error) {
    if (!systemCode(error)?.startsWith('E')) throw error;
    warnings.push({
      code: 'unreadable',
      message: `The file cannot be read (${systemCode(error)}).`,
    });
    return { size };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function rulesFor(root: string, folder: string, names: string[]): PathFacts['rules'] {
  const folders = foldersUpFrom(folder)
    .filter((each) => isInside(root, each))
    .reverse();
  return folders.flatMap((each) =>
    names
      .map((name) => path.join(each, name))
      .filter((file) => statIfPresent(file)?.isFile() && isReadable(root, resolveLinks(file)))
      .map((file) => {
        const relative = path.relative(root, file);
        return {
          path: relative,
          scope_root: path.relative(root, each) || '.',
          source_ref: `source:mutable:${relative}`,
        };
      }),
  );
}
