/**
 * Finds cited lines in a later version of their file. The same text may stand elsewhere in the file,
 * so a copy counts only if its neighbours, or its rank among its twins, show that it is the cited one.
 */
import type { CitedLines, LineContext, LineRange } from './anchor.ts';
import { type FileLines, HAS_SUBSTANCE, linesOf, MAX_MATCHES } from './source-file.ts';

/** Fewer lines than this can turn up elsewhere by chance. */
const DISTINCTIVE_LINES = 3;
/** A line up to its value: `  replicas:` or `const limit =`. */
const LEAD = /^[^=:("']*[=:(]/;

/** How many lines an edit may add to the cited ones and still be taken for an edit of them. */
const MAX_GROWTH = 200;
/** How far from the old line numbers to look, which bounds the work in a huge file. */
const MAX_SHIFT = 10_000;

export interface LineMatch {
  isIntact: boolean;
  /** Absent if the lines were deleted, or nothing like them is left. */
  lines: LineRange | undefined;
  /** How many of the lines around it are as they were. */
  support: number;
  /** The file has the cited text, but nothing shows that to be the cited place. */
  hasStrayCopy?: boolean;
}

interface Copy extends Span {
  /** More of the recorded neighbours stand beside this copy than stood beside any twin. */
  hasCitedNeighbours: boolean;
}

/** The lines from `start` up to `end`, counted from 0. */
interface Span {
  start: number;
  end: number;
  /** How many of the lines around it are as they were. */
  support: number;
}

interface Edge {
  at: number;
  support: number;
}

/**
 * The places that could be taken for the cited one: its copies, and for a short text also the
 * lines that give the same name another value, since one edit turns such a line into a copy.
 */
function twinsOf(file: FileLines, cited: string): number[] {
  const lines = linesOf(cited);
  const lead = lines.length < DISTINCTIVE_LINES ? LEAD.exec(lines[0] ?? '')?.[0] : undefined;
  return file.startsOf(lead && HAS_SUBSTANCE.test(lead) ? lead : cited);
}

export function lineContextOf(file: FileLines, range: LineRange): LineContext {
  const cited = file.textOf(range);
  const start = range.start - 1;
  const length = range.end - start;
  const above = file.neighbours(start - 1, -1);
  const below = file.neighbours(range.end, 1);
  const twins = twinsOf(file, cited);
  const others = twins.filter((twin) => twin !== start);
  return {
    above,
    below,
    twinAbove: mostLines(others.map((twin) => file.agreement(above, twin - 1, -1))),
    twinBelow: mostLines(others.map((twin) => file.agreement(below, twin + length, 1))),
    copies: file.startsOf(cited).length,
    twins: twins.length,
    ordinal: twins.indexOf(start),
  };
}

function mostLines(agreements: number[]): number {
  return Math.floor(Math.max(0, ...agreements));
}

export function locate(file: FileLines, cited: string, was: CitedLines): LineMatch {
  const starts = file.startsOf(cited);
  // If a copy was deleted, the one before it may now stand above the same lines, so the lines
  // below a copy prove nothing.
  const hasLostACopy = starts.length < was.copies;
  const oldStart = file.textOf(was) === cited ? [was.start - 1] : [];
  const copies = [...oldStart, ...starts].map((start) => copyAt(file, was, start, hasLostACopy));
  const [byNeighbours] = copies
    .filter((copy) => copy.hasCitedNeighbours)
    .sort((left, right) => right.support - left.support);
  if (byNeighbours && hasAllNeighbours(file, was, byNeighbours)) return matchOf(byNeighbours, true);

  const citedLines = linesOf(cited);
  const gap = findGap(file, was);
  const twins = twinsOf(file, cited);
  const sameRank = twins.length === was.twins ? twins[was.ordinal] : undefined;
  const byPosition = hasLostACopy ? [] : copies;
  const copy =
    byNeighbours ??
    byPosition.find(({ start }) => start === sameRank) ??
    byPosition.find((other) => gap && isWithin(other, gap));
  if (copy && !(gap && wasEditedInPlace(file, gap, copy, citedLines))) return matchOf(copy, true);

  // If the cited lines had no twin, any twin that the file has now may be their edited form.
  const likelyTwins = was.twins === 1 ? twins : twins.filter((start) => start === sameRank);
  const edits = likelyTwins.map((start) => copyAt(file, was, start, true));
  const isNoCopy = (span: Span | undefined): boolean =>
    span !== undefined &&
    !(starts.includes(span.start) && span.end - span.start === citedLines.length);
  const places = [
    gapIfSimilar(file, gap, citedLines),
    ...edits,
    findSimilar(file, was, citedLines),
    gap,
  ];
  return { ...matchOf(places.find(isNoCopy), false), hasStrayCopy: starts.length > 0 };
}

/** The gap, unless unrelated lines fill it, as they may after the cited ones were moved and edited. */
function gapIfSimilar(file: FileLines, gap: Span | undefined, cited: string[]): Span | undefined {
  if (!gap || cited.length < DISTINCTIVE_LINES || gap.start === gap.end) return gap;
  return sharedLines(file, gap, cited) > 0 ? gap : undefined;
}

function copyAt(file: FileLines, was: CitedLines, start: number, hasLostACopy: boolean): Copy {
  const end = Math.min(start + was.end - was.start + 1, file.lines.length);
  const above = file.agreement(was.above, start - 1, -1);
  const below = file.agreement(was.below, end, 1);
  const hasCitedNeighbours =
    above >= was.twinAbove + 1 || (!hasLostACopy && below >= was.twinBelow + 1);
  return { start, end, support: above + below, hasCitedNeighbours };
}

function hasAllNeighbours(file: FileLines, was: CitedLines, { start, end }: Span): boolean {
  return (
    file.neighbours(start - 1, -1).join() === was.above.join() &&
    file.neighbours(end, 1).join() === was.below.join()
  );
}

/** Whether the cited place now holds something else, while the old text also stands elsewhere. */
function wasEditedInPlace(file: FileLines, gap: Span, copy: Span, cited: string[]): boolean {
  const overlaps = copy.start < gap.end && copy.end > gap.start;
  const isOfAnotherSize = gap.end - gap.start !== cited.length;
  const isInPlace = isWithin(copy, gap) || (overlaps && isOfAnotherSize);
  if (isInPlace || gap.start === gap.end || gap.support <= copy.support) return false;
  if (cited.length < DISTINCTIVE_LINES) return true;
  return (
    sharedLines(file, gap, cited) * 2 >= cited.filter((line) => HAS_SUBSTANCE.test(line)).length
  );
}

function sharedLines(file: FileLines, span: Span, cited: string[]): number {
  const present = new Set(file.lines.slice(span.start, span.end));
  return cited.filter((line) => HAS_SUBSTANCE.test(line) && present.has(line)).length;
}

function isWithin(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

function matchOf(span: Span | undefined, isIntact: boolean): LineMatch {
  const hasLines = span !== undefined && span.end > span.start;
  const lines = hasLines ? { start: span.start + 1, end: span.end } : undefined;
  return { isIntact, lines, support: span?.support ?? 0 };
}

/** The lines between what was above the cited ones and what was below, whatever their text. */
function findGap(file: FileLines, was: CitedLines): Span | undefined {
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
function findSimilar(file: FileLines, was: CitedLines, cited: string[]): Span | undefined {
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
