import path from 'node:path';
import { HubError, type Project, plural } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { type Anchor, formatPlace, hashOf, MAX_CITED_BYTES, type Place } from './anchor.ts';
import { FileLines } from './file-lines.ts';
import type { SourceFile, SourceFiles } from './source-file.ts';
import { surroundingsOf } from './surroundings.ts';

const LINE_SUFFIX = /(?<!:\d{1,9})(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$/;

/** Anchors, and the texts to keep for them. */
export interface Captured {
  anchors: Anchor[];
  texts: string[];
}

/** Reads `src/a.ts`, `src/a.ts:10` or `src/a.ts:10-20`. A file of that very name wins. */
export function parsePlace(root: string, given: string): Place {
  const text = given.replace(/^source:mutable:/, '');
  if (statIfPresent(path.resolve(root, text))) return { path: text };

  const suffix = LINE_SUFFIX.exec(text);
  if (suffix) {
    const lines = { start: Number(suffix[1]), end: Number(suffix[2] ?? suffix[1]) };
    return { path: text.slice(0, suffix.index), lines };
  }
  const mark = text.search(/[:#][^/]*$/);
  if (mark <= 0 || !statIfPresent(path.resolve(root, text.slice(0, mark)))) return { path: text };
  const subject = `anchors: ${JSON.stringify(given)}`;
  if (text[mark] === ':') {
    const message = `${subject} is in no known form. Write path, path:10 or path:10-20, one to an entry.`;
    throw new HubError('invalid_argument', message);
  }
  const message = `${subject} names a symbol, which cannot be cited. Give its lines, as in src/a.ts:10-20.`;
  throw new HubError('unsupported_operation', message);
}

/** Takes what the places hold now. */
export async function captureAnchors(
  places: Place[],
  project: Project,
  files: SourceFiles,
  checkout: Checkout,
): Promise<Captured> {
  const commit = places.length > 0 ? await checkout.head() : undefined;
  const anchors = new Map<string, Anchor>();
  const texts: string[] = [];
  for (const place of places) {
    const file = files.read(project.root, place.path, 'anchors:');
    const { text, lines } = citedPartOf(file, place);
    const named = path.relative(project.root, path.resolve(project.root, place.path));
    const anchor: Anchor = {
      path: file.path,
      lines,
      link: named === file.path || named.startsWith('..') ? undefined : named,
      fileHash: file.hash,
      textHash: text === undefined ? undefined : hashOf(text),
      origin: { worktree: project.id, commit, time: Date.now(), inode: file.inode },
    };
    anchors.set(formatPlace(anchor), anchor);
    if (text !== undefined) texts.push(text);
  }
  return { anchors: [...anchors.values()], texts };
}

function citedPartOf(file: SourceFile, place: Place): { text?: string; lines?: Anchor['lines'] } {
  const range = place.lines;
  if (!range) return file.isBinary || file.text.length > MAX_CITED_BYTES ? {} : { text: file.text };

  const subject = `anchors: ${JSON.stringify(formatPlace(place))}`;
  if (file.isBinary) {
    throw new HubError('invalid_argument', `${subject} is in a binary file. Cite the whole file.`);
  }
  const content = new FileLines(file.text);
  const { start, end } = range;
  if (start < 1 || end < start || end > content.lines.length) {
    const size = plural(content.lines.length, 'line');
    const message = `${subject} is no range of that file, which has ${size}, counted from 1.`;
    throw new HubError('invalid_argument', message);
  }
  const text = content.textOf(range);
  if (text.length > MAX_CITED_BYTES) {
    const message = `${subject} has ${text.length} bytes; the limit is ${MAX_CITED_BYTES}. Cite fewer lines, or the whole file.`;
    throw new HubError('limit_exceeded', message);
  }
  return { text, lines: { start, end, ...surroundingsOf(content, range) } };
}
