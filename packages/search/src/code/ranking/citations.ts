/** Finds the files and functions that a question's stack frames and paths point to. */
import { posix } from 'node:path';
import type { Citation } from './long-text.ts';
import type { RankedSegment } from './segment.ts';
import { WEIGHTS } from './weights.ts';

/** A name that more files have says nothing. */
const MAX_NAMESAKES = 4;
const SOURCE_ROOT = /^(?:.*\/)?(?:src|lib)\/(?:main\/\w+\/)?/;
const FOLDER_ENTRY = /\/(?:index|mod|__init__)$/;

export interface CitedFile<File> extends Citation {
  found: File;
  weight: number;
}

/** `filesNamed` gives the files whose name without its ending is this one, or that stand for such a folder. */
export function resolveCitations<File extends { path: string }>(
  citations: Citation[],
  filesNamed: (stem: string) => File[],
): CitedFile<File>[] {
  const depths = new Map<number, number>();
  return citations.flatMap((citation) => {
    const { file, trace } = citation;
    if (!file) return [];
    const asPath = bestFits(file, filesNamed(stemOfPath(file)), ({ path }) => path);
    // Python and Java name a file by its module, and may go on with a name that it defines.
    const isModule = asPath.length === 0 && trace === undefined && !file.includes('/');
    const { files, name } = isModule
      ? asModule(file, filesNamed)
      : { files: asPath, name: citation.name };
    if (files.length === 0 || files.length > MAX_NAMESAKES) return [];
    // A frame of a library takes no weight from the project's own.
    const depth = trace === undefined ? 0 : (depths.get(trace) ?? 0);
    if (trace !== undefined) depths.set(trace, depth + 1);
    const weight = isModule ? WEIGHTS.citation.module : (1 + depth) ** -WEIGHTS.citation.outerFrame;
    return files.map((found) => ({ ...citation, name, found, weight: weight / files.length }));
  });
}

export function stemOfPath(path: string): string {
  return posix.basename(moduleOf(path));
}

function moduleOf(path: string): string {
  return path.replace(/\.\w+$/, '').replace(FOLDER_ENTRY, '');
}

function asModule<File extends { path: string }>(
  dotted: string,
  filesNamed: (stem: string) => File[],
): { files: File[]; name?: string } {
  const parts = dotted.split('.');
  for (let length = parts.length; length >= Math.max(2, parts.length - 2); length--) {
    const module = parts.slice(0, length).join('/');
    const files = filesNamed(parts[length - 1] as string).filter(({ path }) =>
      `/${moduleOf(path)}`.endsWith(`/${module}`),
    );
    if (files.length > 0) return { files, name: length < parts.length ? parts.at(-1) : undefined };
  }
  return { files: [] };
}

/** One path must end in the other, but for the source folder that an installed copy lacks. */
function bestFits<File>(given: string, files: File[], pathOf: (file: File) => string): File[] {
  const cited = `/${given.replace(/^(?:\.*\/)+/, '')}`;
  const fits = files.map((file) => {
    const own = `/${pathOf(file)}`;
    const shared = [own, `/${own.slice(1).replace(SOURCE_ROOT, '')}`].find(
      (end, at) => cited.endsWith(end) && (at === 0 || end.lastIndexOf('/') > 0),
    );
    return { file, length: own.endsWith(cited) ? cited.length : (shared?.length ?? 0) };
  });
  const best = Math.max(1, ...fits.map(({ length }) => length));
  return fits.filter(({ length }) => length === best).map(({ file }) => file);
}

const slotsByStem = new WeakMap<RankedSegment, Map<string, number[]>>();

export function slotsNamed(segment: RankedSegment, stem: string): number[] {
  const known = slotsByStem.get(segment) ?? new Map<string, number[]>();
  for (const [slot, path] of slotsByStem.has(segment) ? [] : segment.paths.entries())
    if (!known.get(stemOfPath(path))?.push(slot)) known.set(stemOfPath(path), [slot]);
  slotsByStem.set(segment, known);
  return known.get(stem) ?? [];
}
