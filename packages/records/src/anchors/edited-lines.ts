/** Finds what now stands where cited lines stood, whatever its text. */
import type { CitedLines } from './anchor.ts';
import { type FileLines, HAS_SUBSTANCE, MAX_MATCHES } from './file-lines.ts';

/** How many lines an edit may add to the cited ones and still be taken for an edit of them. */
const MAX_GROWTH = 200;
/** How far from the old line numbers to look, which bounds the work in a huge file. */
const MAX_SHIFT = 10_000;

/** The lines from `start` up to `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
  /** How many of the lines around it are as they were. */
  support: number;
}

interface Edge {
  at: number;
  support: number;
}

/** The lines between what was above the cited ones and what was below. */
export function findGap(file: FileLines, was: CitedLines): Span | undefined {
  const starts = edges(file, was, (at) => file.agreement(was.above, at - 1, -1));
  const slot = starts[0] && slotAt(file, was, starts[0]);
  if (slot) return slot;

  const ends = edges(file, was, (at) => file.agreement(was.below, at, 1));
  const length = was.end - was.start + 1;
  let best: { gap: Span; score: number } | undefined;
  for (const start of starts) {
    for (const end of ends) {
      if (end.at < start.at || end.at > start.at + length + MAX_GROWTH) continue;
      const gap = { start: start.at, end: end.at, support: start.support + end.support };
      // A gap of another size needs more support.
      const score = gap.support - Math.log2(1 + Math.abs(end.at - start.at - length)) / 2;
      if (!best || score > best.score) best = { gap, score };
    }
  }
  return best?.gap;
}

/** The stretch of the cited length that holds most of the cited lines, if that is half or more. */
export function findSimilar(file: FileLines, was: CitedLines, cited: string[]): Span | undefined {
  const wanted = new Set(cited.filter((line) => HAS_SUBSTANCE.test(line)));
  const [first, last] = searchRange(file, was);
  const isWanted = (at: number): number =>
    Number(at >= first && wanted.has(file.lines[at] as string));
  let best = { end: 0, shared: 0 };
  for (let at = first, shared = 0; at < last; at++) {
    shared += isWanted(at) - isWanted(at - cited.length);
    if (shared > best.shared) best = { end: at + 1, shared };
  }
  if (best.shared === 0 || best.shared * 2 < wanted.size) return undefined;

  const lastShared = cited.lastIndexOf(file.lines[best.end - 1] as string);
  const start = Math.max(0, best.end - 1 - lastShared);
  return { start, end: Math.min(start + cited.length, file.lines.length), support: 0 };
}

/** The lines at which a gap could start or end: the best supported first, then the nearest. */
function edges(file: FileLines, was: CitedLines, supportAt: (at: number) => number): Edge[] {
  const found: Edge[] = [];
  const [first, last] = searchRange(file, was);
  for (let at = first; at <= last; at++) {
    const support = supportAt(at);
    if (support > 0) found.push({ at, support });
  }
  const distance = ({ at }: Edge): number => Math.abs(at + 1 - was.start);
  found.sort((left, right) => right.support - left.support || distance(left) - distance(right));
  return found.slice(0, MAX_MATCHES);
}

/** A gap of the cited length. If no twin shares its start, two matching lines, even blank, mark its end. */
function slotAt(file: FileLines, was: CitedLines, start: Edge): Span | undefined {
  const end = start.at + was.end - was.start + 1;
  const next = was.below.slice(0, 2);
  const fits =
    next.length > 0 && file.neighbours(end, 1).slice(0, next.length).join() === next.join();
  if (!fits || start.support < was.twinAbove + 1) return undefined;
  return { start: start.at, end, support: start.support + file.agreement(was.below, end, 1) };
}

function searchRange({ lines }: FileLines, was: CitedLines): [number, number] {
  return [Math.max(0, was.start - MAX_SHIFT), Math.min(lines.length, was.end + MAX_SHIFT)];
}
