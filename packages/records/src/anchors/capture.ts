import path from 'node:path';
import { HubError, plural } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import {
  type Anchor,
  formatLocation,
  hashOf,
  MAX_CITED_BYTES,
  type SourceLocation,
} from './anchor.ts';
import { FileLines } from './file-lines.ts';
import type { JudgeContext } from './judge.ts';
import { lineContextOf } from './locate.ts';
import type { SourceFile } from './source-file.ts';
import { onlySymbol } from './symbols.ts';

const LINE_SUFFIX = /(?<!:\d{1,9})(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$/;

/** Anchors, and the texts to keep for them. */
export interface Captured {
  anchors: Anchor[];
  texts: string[];
}

/** Reads `src/a.ts`, `src/a.ts:10`, `src/a.ts:10-20` or `src/a.ts#Name`. A file with exactly that name wins. */
export function parseLocation(root: string, given: string): SourceLocation {
  const text = given.replace(/^source:mutable:/, '');
  if (statIfPresent(path.resolve(root, text))) return { path: text };

  const suffix = LINE_SUFFIX.exec(text);
  if (suffix) {
    const lines = { start: Number(suffix[1]), end: Number(suffix[2] ?? suffix[1]) };
    return { path: text.slice(0, suffix.index), lines };
  }
  const exists = (end: number): boolean =>
    end > 0 && statIfPresent(path.resolve(root, text.slice(0, end))) !== undefined;
  // A name may hold `#` too, as a private member's or a heading's does.
  const hash = [text.indexOf('#'), text.search(/#[^/]*$/), text.lastIndexOf('#')].find(exists);
  if (hash !== undefined && hash + 1 < text.length)
    return { path: text.slice(0, hash), symbol: text.slice(hash + 1) };
  if (!exists(text.search(/[:#][^/]*$/))) return { path: text };
  const message = `anchors: ${JSON.stringify(given)} is in no known form. Write path, path:10-20 or path#Name, one to an entry.`;
  throw new HubError('invalid_argument', message);
}

/** Makes an anchor of what each location holds now. */
export async function captureAnchors(
  locations: SourceLocation[],
  {
    project,
    checkout,
    deadline,
    memory,
  }: Pick<JudgeContext, 'project' | 'checkout' | 'deadline' | 'memory'>,
): Promise<Captured> {
  const commit = locations.length > 0 ? await checkout.head() : undefined;
  const anchors = new Map<string, Anchor>();
  const texts: string[] = [];
  for (const location of locations) {
    const file = memory.files.read(project, location.path, 'anchors:');
    const name = location.symbol;
    const symbol = name
      ? onlySymbol(
          await memory.symbols.find(file, name, project.encoding, deadline),
          location.path,
          name,
        )
      : undefined;
    const { text, lines } = citedPartOf(file, { ...location, lines: symbol ?? location.lines });
    const named = path.relative(project.root, path.resolve(project.root, location.path));
    const anchor: Anchor = {
      path: file.path,
      lines,
      symbol: symbol?.key,
      link: named === file.path || named.startsWith('..') ? undefined : named,
      fileHash: file.hash,
      textHash: text === undefined ? undefined : hashOf(text),
      origin: { worktree: project.id, commit, time: Date.now(), inode: file.inode },
    };
    anchors.set(formatLocation(anchor), anchor);
    if (text !== undefined) texts.push(text);
  }
  return { anchors: [...anchors.values()], texts };
}

function citedPartOf(
  file: SourceFile,
  location: SourceLocation,
): { text?: string; lines?: Anchor['lines'] } {
  const range = location.lines;
  if (!range) return file.isBinary || file.text.length > MAX_CITED_BYTES ? {} : { text: file.text };

  const subject = `anchors: ${JSON.stringify(formatLocation(location))}`;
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
  return { text, lines: { start, end, ...lineContextOf(content, range) } };
}
