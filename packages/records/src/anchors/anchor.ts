import { createHash } from 'node:crypto';
import { printable } from '@repohub/core';

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const MAX_CITED_BYTES = 256 * 1024;
/** The worktree of an anchor that was taken on another machine. */
export const IMPORTED = 'imported';

/** Line numbers start at 1, and both ends count. */
export interface LineRange {
  start: number;
  end: number;
}

/**
 * What tells cited lines from their twins: the other lines of the file that have the same text, or
 * that one edit could give it.
 */
export interface LineContext {
  /** Checksums of the nearest lines, outwards. Fewer than usual means that the file ended there. */
  above: number[];
  below: number[];
  /** For the twin whose neighbours were most like these, how many lines above and below were the same. */
  twinAbove: number;
  twinBelow: number;
  /** How often the file had exactly the cited text. */
  copies: number;
  /** How many twins there were, counting the cited lines, and which of them was cited. */
  twins: number;
  ordinal: number;
}

export type CitedLines = LineRange & LineContext;

/** Where the anchor was taken, which helps to find a renamed file. */
interface AnchorOrigin {
  worktree: string;
  commit?: string;
  branch?: string;
  /** Epoch ms. */
  time: number;
  inode: string;
}

/** The file, lines or symbol that a memo cites, in the form that is stored. */
export interface Anchor {
  path: string;
  /** Absent if the whole file is cited. */
  lines?: CitedLines;
  /** The key of the symbol that had those lines, if one was cited. */
  symbol?: string;
  /** The path as it was given, if that led to the file through a link. */
  link?: string;
  fileHash: string;
  /** The key of the cited text in the store. It is absent for a whole file that is binary, or too large to keep. */
  textHash?: string;
  origin: AnchorOrigin;
}

export interface SourceLocation {
  path: string;
  lines?: LineRange;
  symbol?: string;
}

export type AnchorStatus = 'unchanged' | 'moved' | 'changed' | 'missing';
export type Freshness = 'fresh' | 'stale' | 'unanchored';

/** Whether what an anchor cites is still there in one worktree, and where. */
export interface AnchorFreshness {
  status: AnchorStatus;
  /** Absent if nothing stands where the cited text was. */
  location?: SourceLocation;
  /** The file that it was compared with. */
  file?: string;
  /** The key of the cited symbol, if that is what stands at `location`. */
  symbol?: string;
  note?: string;
  /** The branch that has the cited text, which this worktree never had. */
  branch?: string;
}

export function hashOf(text: string): string {
  return createHash('sha256').update(text, 'latin1').digest('hex').slice(0, 32);
}

/** Writes a location in the form that `memo_write` takes. */
export function formatLocation({ path, lines, symbol }: SourceLocation): string {
  if (symbol) return `${path}#${symbol}`;
  if (!lines) return path;
  return lines.start === lines.end
    ? `${path}:${lines.start}`
    : `${path}:${lines.start}-${lines.end}`;
}

export function freshnessOf(judged: AnchorFreshness[]): Freshness {
  if (judged.length === 0) return 'unanchored';
  return judged.every(holds) ? 'fresh' : 'stale';
}

/** For a memo that is stale only because its code has not reached this worktree. */
export function otherBranchOf(judged: AnchorFreshness[]): string | undefined {
  const lacking = judged.filter((each) => !holds(each));
  return lacking.every(({ branch }) => branch) ? lacking[0]?.branch : undefined;
}

export function holds({ status }: AnchorFreshness): boolean {
  return status === 'unchanged' || status === 'moved';
}

export function describeLocation(location: SourceLocation): string {
  return printable(formatLocation(location));
}
