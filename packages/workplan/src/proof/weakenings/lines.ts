/** Compares texts that have no parser, line by line and whatever their white space. */
import { diffArrays } from 'diff';
import { became, quoted } from './wording.ts';

/** A diff costs the square of this. */
const MAX_EDITS = 400;
const HASH_COMMENT = /^\s*#(?![![]|\s*(?:if|else|endif|define|include)\b)/;
const SLASH_COMMENT = /^\s*(?:\/\/|\/\*.*\*\/\s*$)/;

export interface Line {
  text: string;
  /** Its words and signs, without a comma at the end, which an added item of a list brings. */
  key: string;
  number: number;
}

/** Neighbouring lines that went, and those that came in their place. */
export interface Hunk {
  lost: Line[];
  gained: Line[];
}

export function tokensOf(text: string): string {
  return text.match(/[\p{L}\p{N}_]+|\S/gu)?.join(' ') ?? '';
}

/** Blank lines are left out, and in code so are the lines that are comments. */
export function linesOf(text: string | undefined, isCode: boolean): Line[] {
  return (text ?? '').split('\n').flatMap((line, index) => {
    if (isCode && (HASH_COMMENT.test(line) || SLASH_COMMENT.test(line))) return [];
    const key = tokensOf(line).replace(/ ,$/, '');
    return key === '' ? [] : [{ text: line, key, number: index + 1 }];
  });
}

export function keyOf(lines: Line[]): string {
  return lines.map(({ text }) => tokensOf(text)).join(' ');
}

/** Lines that were only wrapped differently make no hunk. */
export function hunksBetween(before: Line[], after: Line[]): Hunk[] {
  const parts = diffArrays(
    before.map(({ key }) => key),
    after.map(({ key }) => key),
    { maxEditLength: MAX_EDITS },
  );
  if (!parts) return keyOf(before) === keyOf(after) ? [] : [roughHunk(before, after)];
  const hunks: Hunk[] = [{ lost: [], gained: [] }];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of parts) {
    const hunk = hunks.at(-1) as Hunk;
    if (removed) hunk.lost = before.slice(old, old + count);
    else if (added) hunk.gained = after.slice(now, now + count);
    else hunks.push({ lost: [], gained: [] });
    if (!added) old += count;
    if (!removed) now += count;
  }
  return hunks.filter(({ lost, gained }) => keyOf(lost) !== keyOf(gained));
}

export function describeHunk({ lost, gained }: Hunk): string {
  const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join(' ');
  if (gained.length === 0) return `lost: ${quoted(textOf(lost))}`;
  if (lost.length === 0) return `gained: ${quoted(textOf(gained))}`;
  return became(textOf(lost), textOf(gained));
}

/** For texts too far apart for a diff: the lines that only one side has, or else all that moved. */
function roughHunk(before: Line[], after: Line[]): Hunk {
  const onlyIn = (lines: Line[], others: Line[]): Line[] => {
    const keys = new Set(others.map(({ key }) => key));
    return lines.filter(({ key }) => !keys.has(key));
  };
  let kept = 0;
  for (const { key } of after) if (key === before[kept]?.key) kept++;
  const gained = onlyIn(after, before);
  if (kept === before.length) return { lost: [], gained: gained.length > 0 ? gained : after };
  const lost = onlyIn(before, after);
  return lost.length > 0
    ? { lost, gained }
    : { lost: before.slice(kept), gained: after.slice(kept) };
}
