/**
 * Finds cited lines in a later version of their file. The same text elsewhere in the file must not
 * pass for them, so a copy counts only if its neighbours, or its place among its twins, vouch for it.
 */
import type { CitedLines, LineRange } from './anchor.ts';
import { type FileLines, HAS_SUBSTANCE } from './file-lines.ts';
import { findGap, findLikeness, type Span } from './old-place.ts';
import { linesOf } from './source-file.ts';
import { DISTINCTIVE_LINES, twinsOf } from './surroundings.ts';

export interface Location {
  isIntact: boolean;
  /** Absent if the lines were deleted, or nothing like them is left. */
  lines: LineRange | undefined;
  /** How many of the lines around it are as they were. */
  support: number;
  /** The file has the cited text, but nothing shows that to be the cited place. */
  hasStrayCopy?: boolean;
}

interface Copy extends Span {
  /** Its neighbours are more like the cited ones than any twin's were. */
  isVouchedFor: boolean;
}

export function locate(file: FileLines, cited: string, was: CitedLines): Location {
  const starts = file.placesOf(cited);
  // Then the cited one may be the one that went, leaving the copy before it above the same lines.
  const hasLostACopy = starts.length < was.copies;
  const oldStart = file.textOf(was) === cited ? [was.start - 1] : [];
  const copies = [...oldStart, ...starts].map((start) => copyAt(file, was, start, hasLostACopy));
  const [vouched] = copies
    .filter((copy) => copy.isVouchedFor)
    .sort((left, right) => right.support - left.support);
  if (vouched && hasAllNeighbours(file, was, vouched)) return locationOf(vouched, true);

  const citedLines = linesOf(cited);
  const gap = findGap(file, was);
  const twins = twinsOf(file, cited);
  const sameRank = twins.length === was.twins ? twins[was.ordinal] : undefined;
  const unvouched = hasLostACopy ? [] : copies;
  const copy =
    vouched ??
    unvouched.find(({ start }) => start === sameRank) ??
    unvouched.find((other) => gap && isWithin(other, gap));
  if (copy && !(gap && wasEditedInPlace(file, gap, copy, citedLines)))
    return locationOf(copy, true);

  // With only one place like it before, any that is like it now may be its edit.
  const likelyTwins = was.twins === 1 ? twins : twins.filter((start) => start === sameRank);
  const edits = likelyTwins.map((start) => copyAt(file, was, start, true));
  const isNoCopy = (span: Span | undefined): boolean =>
    span !== undefined &&
    !(starts.includes(span.start) && span.end - span.start === citedLines.length);
  const places = [alike(file, gap, citedLines), ...edits, findLikeness(file, was, citedLines), gap];
  return { ...locationOf(places.find(isNoCopy), false), hasStrayCopy: starts.length > 0 };
}

/** Lines that were both moved and edited leave a gap that something else may fill. */
function alike(file: FileLines, gap: Span | undefined, cited: string[]): Span | undefined {
  if (!gap || cited.length < DISTINCTIVE_LINES || gap.start === gap.end) return gap;
  return sharedLines(file, gap, cited) > 0 ? gap : undefined;
}

function copyAt(file: FileLines, was: CitedLines, start: number, hasLostACopy: boolean): Copy {
  const end = Math.min(start + was.end - was.start + 1, file.lines.length);
  const above = file.agreement(was.above, start - 1, -1);
  const below = file.agreement(was.below, end, 1);
  const isVouchedFor = above >= was.twinAbove + 1 || (!hasLostACopy && below >= was.twinBelow + 1);
  return { start, end, support: above + below, isVouchedFor };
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

function locationOf(span: Span | undefined, isIntact: boolean): Location {
  const hasLines = span !== undefined && span.end > span.start;
  const lines = hasLines ? { start: span.start + 1, end: span.end } : undefined;
  return { isIntact, lines, support: span?.support ?? 0 };
}
