import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import {
  checkDeadline,
  HubError,
  isRefusal,
  nameSome,
  resolveInProject,
  resolveLinks,
  sha256Of,
} from '@repohub/core';
import { filesAt, readProjectFile } from '@repohub/core/contents';
import { DeclarationError } from '@repohub/core/declaration';
import {
  type FileStamp,
  isSettled,
  Pacer,
  sameStamp,
  stampOf,
  statIfPresent,
} from '@repohub/core/files';
import type { RunnerProject } from '../settings.ts';
import type { Entry } from './manifest.ts';
import { parseManifest } from './parse-manifest.ts';

const MAX_MANIFEST_BYTES = 1024 * 1024;
const MANIFEST_NAME = /\.(?:ya?ml|json|md)$/i;
const UNSUPPORTED_NAME = /\.(?:toml|jsonc|json5|xml|ini)$/i;
const README_NAME = /(?:^|\/)readme\.md$/i;

const MAX_FILES = 10_000;

export interface CatalogContents {
  /** By id, in order. */
  entries: Map<string, Entry>;
  issues: Issue[];
}

/** Undefined for a file that does not mean to be a manifest. */
type Outcome = Entry | Issue | undefined;

interface Source {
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

/** One worktree's manifests. Each read looks at the disk, and parses only what has changed. */
export class Catalog {
  private parsed = new Map<string, { stamp: FileStamp; outcome: Outcome }>();

  async read(
    project: Pick<RunnerProject, 'root' | 'catalogRoots'>,
    deadline: number,
  ): Promise<CatalogContents> {
    const { sources, issues } = sourcesUnder(project.root, project.catalogRoots, deadline);
    const byId = new Map<string, Entry[]>();
    const pacer = new Pacer();
    for (const source of sources) {
      const outcome = this.outcomeOf(source);
      if (outcome && 'code' in outcome) issues.push(outcome);
      else if (outcome) addTo(byId, outcome);
      if (!pacer.isDue()) continue;
      await pacer.rest();
      checkDeadline(deadline);
    }
    const present = new Set(sources.map(fileOf));
    this.parsed = new Map([...this.parsed].filter(([file]) => present.has(file)));

    const entries = new Map<string, Entry>();
    for (const id of [...byId.keys()].sort()) {
      const copies = byId.get(id) as Entry[];
      if (copies.length === 1) entries.set(id, copies[0] as Entry);
      else issues.push(...duplicateIssues(id, copies));
    }
    return { entries, issues };
  }

  private outcomeOf(source: Source): Outcome {
    if (UNSUPPORTED_NAME.test(source.path)) {
      const message = 'Manifests are YAML, JSON or Markdown with front matter.';
      return { code: 'unsupported_manifest', file: source.name, message };
    }
    if (!MANIFEST_NAME.test(source.path)) return undefined;

    const now = Date.now();
    const stats = statIfPresent(fileOf(source));
    const known = this.parsed.get(fileOf(source));
    if (stats && known && sameStamp(known.stamp, stats)) return known.outcome;
    const outcome = readEntry(source);
    if (stats && isSettled(stats, now)) {
      this.parsed.set(fileOf(source), { stamp: stampOf(stats), outcome });
    }
    return outcome;
  }
}

export function fileOf(source: Source): string {
  return `${source.boundary}/${source.path}`;
}

function addTo(byId: Map<string, Entry[]>, entry: Entry): void {
  const copies = byId.get(entry.manifest.id);
  if (copies) copies.push(entry);
  else byId.set(entry.manifest.id, [entry]);
}

function readEntry({ boundary, path, name: file }: Source): Outcome {
  try {
    const { bytes } = readProjectFile({ root: boundary }, path, 'The manifest', MAX_MANIFEST_BYTES);
    if (!isUtf8(bytes)) throw new DeclarationError('It is not UTF-8. Save it again as that.');
    const text = bytes.toString().replace(/\r\n?/g, '\n');
    if (README_NAME.test(path) && !text.startsWith('---')) return undefined;
    const manifest = parseManifest(text, /\.md$/i.test(path));
    const declaration = sha256Of(text);
    return { manifest, declaration, text, file };
  } catch (error) {
    if (error instanceof DeclarationError) {
      return { code: 'invalid_manifest', file, line: error.line, message: error.message };
    }
    if (!(error instanceof HubError)) throw error;
    const code = error.code === 'limit_exceeded' ? 'invalid_manifest' : 'source_unavailable';
    return { code, file, message: error.message };
  }
}

function duplicateIssues(id: string, copies: Entry[]): Issue[] {
  const files = nameSome(copies.map((copy) => copy.file));
  const message = `${id} is declared in ${files}, so no copy counts.`;
  return copies.map((copy) => issueAt(copy, 'duplicate_id', 'id', message));
}

/** An issue at the first line of a valid manifest that sets the key. */
export function issueAt(entry: Entry, code: Issue['code'], key: string, message: string): Issue {
  const setsKey = (line: string): boolean => line.includes(`${key}:`) || line.includes(`"${key}"`);
  const line = entry.text.split('\n').findIndex(setsKey) + 1 || 1;
  return { code, file: entry.file, line, message };
}

export function rootName(root: string): string {
  return path.isAbsolute(root) ? `private:${path.basename(root)}` : root;
}

/** The files under a project's catalog roots, or under its candidate roots. */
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
      for (const source of found) sources.set(fileOf(source), source);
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
