import { createHash } from 'node:crypto';
import { printable } from '@repohub/core';

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const MAX_CITED_BYTES = 256 * 1024;

/** Line numbers start at 1, and both ends count. */
export interface LineRange {
  start: number;
  end: number;
}

/** What tells the cited lines from others with the same text. */
export interface Surroundings {
  /** Checksums of the nearest lines, outwards. Fewer than usual means that the file ended there. */
  above: number[];
  below: number[];
  /** How far the surroundings of any twin agreed with these. */
  twinAbove: number;
  twinBelow: number;
  /** How often the file had the very text. */
  copies: number;
  /** How many twins it had, with the cited place, and which of them that was. */
  twins: number;
  ordinal: number;
}

export type CitedLines = LineRange & Surroundings;

/** Where the anchor was taken, which helps to find a renamed file. */
interface AnchorOrigin {
  worktree: string;
  commit?: string;
  /** Epoch ms. */
  time: number;
  inode: string;
}

/** As it is stored. */
export interface Anchor {
  path: string;
  /** Absent if the whole file is cited. */
  lines?: CitedLines;
  /** The key of the symbol that had those lines, if one was cited. */
  symbol?: string;
  /** The path as it was given, if that led to the file through a link. */
  link?: string;
  fileHash: string;
  /** Names the cited text. Absent for a whole file that is binary, or too large to keep. */
  textHash?: string;
  origin: AnchorOrigin;
}

export interface Place {
  path: string;
  lines?: LineRange;
  symbol?: string;
}

export type AnchorStatus = 'unchanged' | 'moved' | 'changed' | 'missing';
export type Freshness = 'fresh' | 'stale' | 'unanchored';

/** How an anchor stands in one worktree now. */
export interface Verdict {
  status: AnchorStatus;
  /** Absent if nothing stands where the cited text was. */
  place?: Place;
  /** The file that it was compared with. */
  file?: string;
  /** The key of the cited symbol, if that is what stands at `place`. */
  symbol?: string;
  note?: string;
}

export function hashOf(text: string): string {
  return createHash('sha256').update(text, 'latin1').digest('hex').slice(0, 32);
}

/** In the form that `memo_write` takes. */
export function formatPlace({ path, lines, symbol }: Place): string {
  if (symbol) return `${path}#${symbol}`;
  if (!lines) return path;
  return lines.start === lines.end
    ? `${path}:${lines.start}`
    : `${path}:${lines.start}-${lines.end}`;
}

export function freshnessOf(verdicts: Verdict[]): Freshness {
  if (verdicts.length === 0) return 'unanchored';
  return verdicts.every(holds) ? 'fresh' : 'stale';
}

export function holds({ status }: Verdict): boolean {
  return status === 'unchanged' || status === 'moved';
}

export function describePlace(place: Place): string {
  return printable(formatPlace(place));
}
