import path from 'node:path';
import { HubError, nameSome, plural } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { invalid } from '../input-rules.ts';
import type { RecordCall } from '../record-call.ts';
import {
  type Anchor,
  formatLocation,
  hashOf,
  MAX_CITED_BYTES,
  type SourceLocation,
} from './anchor.ts';
import { lineContextOf } from './locate.ts';
import { FileLines, type SourceFile } from './source-file.ts';
import type { FoundSymbol } from './symbols.ts';

const LINE_SUFFIX = /(?<!:\d{1,9})(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$/;

/** Anchors, and the texts to keep for them. */
interface Captured {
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
  throw invalid(message);
}

/** Makes an anchor of what each location holds now. */
export async function captureAnchors(
  call: RecordCall,
  locations: SourceLocation[],
): Promise<Captured> {
  const { project, checkout, deadline } = call;
  const { files, symbols } = call.resources.anchorMemory;
  const [commit, branch] =
    locations.length > 0 ? await Promise.all([checkout.head(), checkout.branch()]) : [];
  const anchors = new Map<string, Anchor>();
  const texts: string[] = [];
  for (const location of locations) {
    const file = files.read(project, location.path, 'anchors:');
    const symbol = location.symbol
      ? onlySymbol(await symbols.find(file, location.symbol, project.encoding, deadline), location)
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
      origin: { worktree: project.id, commit, branch, time: Date.now(), inode: file.inode },
    };
    anchors.set(formatLocation(anchor), anchor);
    if (text !== undefined) texts.push(text);
  }
  return { anchors: [...anchors.values()], texts };
}

/** The one symbol that a writer means. */
function onlySymbol(found: FoundSymbol[] | undefined, location: SourceLocation): FoundSymbol {
  if (found?.length === 1) return found[0] as FoundSymbol;
  const subject = `anchors: ${JSON.stringify(formatLocation(location))}`;
  if (!found) {
    const message = `${subject} is in a file that cannot be parsed. Give its lines, as in src/a.ts:10-20.`;
    throw new HubError('unsupported_operation', message);
  }
  if (found.length === 0) {
    throw new HubError(
      'source_not_found',
      `${subject} names no symbol of that file. explore lists them.`,
    );
  }
  const choices = nameSome(found.map(({ key }) => `${location.path}#${key}`));
  throw invalid(`${subject} can mean several symbols: ${choices}.`);
}

function citedPartOf(
  file: SourceFile,
  location: SourceLocation,
): { text?: string; lines?: Anchor['lines'] } {
  const range = location.lines;
  if (!range) return file.isBinary || file.text.length > MAX_CITED_BYTES ? {} : { text: file.text };

  const subject = `anchors: ${JSON.stringify(formatLocation(location))}`;
  if (file.isBinary) {
    throw invalid(`${subject} is in a binary file. Cite the whole file.`);
  }
  const content = new FileLines(file.text);
  const { start, end } = range;
  if (start < 1 || end < start || end > content.lines.length) {
    const size = plural(content.lines.length, 'line');
    const message = `${subject} is no range of that file, which has ${size}, counted from 1.`;
    throw invalid(message);
  }
  const text = content.textOf(range);
  if (text.length > MAX_CITED_BYTES) {
    const message = `${subject} has ${text.length} bytes; the limit is ${MAX_CITED_BYTES}. Cite fewer lines, or the whole file.`;
    throw new HubError('limit_exceeded', message);
  }
  return { text, lines: { start, end, ...lineContextOf(content, range) } };
}
