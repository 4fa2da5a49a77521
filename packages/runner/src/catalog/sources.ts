/** The files under a project's catalog roots and candidate roots. */
import path from 'node:path';
import { HubError, isRefusal, resolveInProject, resolveLinks } from '@repohub/core';
import { filesAt } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';

const MAX_FILES = 10_000;

export interface Source {
  /** The folder that no link may leave: the project, or a private root. */
  boundary: string;
  /** From the boundary. */
  path: string;
  /** What replies call it. They never show where a private root is. */
  name: string;
}

export type IssueCode =
  | 'invalid_manifest'
  | 'unsupported_manifest'
  | 'duplicate_id'
  | 'source_unavailable'
  | 'missing_source'
  | 'needs_review'
  | 'unregistered_candidate';

export interface Issue {
  code: IssueCode;
  file: string;
  line?: number;
  message: string;
}

export function rootName(root: string): string {
  return path.isAbsolute(root) ? `private:${path.basename(root)}` : root;
}

export function sourcesUnder(
  projectRoot: string,
  roots: string[],
  deadline: number,
): { sources: Source[]; issues: Issue[] } {
  const sources = new Map<string, Source>();
  const issues: Issue[] = [];
  for (const root of roots) {
    try {
      const found = path.isAbsolute(root)
        ? privateSources(root, deadline)
        : projectSources(projectRoot, root, deadline);
      if (found.length > MAX_FILES) {
        throw new HubError('limit_exceeded', `It has over ${MAX_FILES} files, so none was read.`);
      }
      // Roots may overlap.
      for (const source of found) sources.set(`${source.boundary}/${source.path}`, source);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      issues.push({ code: 'source_unavailable', file: rootName(root), message: error.message });
    }
  }
  return { sources: [...sources.values()], issues };
}

function privateSources(root: string, deadline: number): Source[] {
  const boundary = resolveLinks(root);
  if (!statIfPresent(boundary)?.isDirectory()) {
    throw new HubError('source_not_found', 'This private root is not a folder.');
  }
  const paths = filesAt(boundary, '', deadline);
  return paths.map((file) => ({ boundary, path: file, name: `${rootName(root)}/${file}` }));
}

function projectSources(boundary: string, root: string, deadline: number): Source[] {
  if (!statIfPresent(path.join(boundary, root))) return [];
  const paths = filesAt(boundary, resolveInProject({ root: boundary }, root, 'The root'), deadline);
  return paths.map((file) => ({ boundary, path: file, name: file }));
}
