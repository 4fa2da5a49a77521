import type { Project } from '@repohub/core';
import type { Filters } from '../../files/filters.ts';
import type { Selection, SkipCounts } from '../../files/selector.ts';
import type { Pattern } from '../pattern/strategy.ts';
import { type Notes, note } from '../scan/traits.ts';
import type { ScanOutcome } from './run-jobs.ts';

export interface SearchRequest {
  project: Project;
  filters: Filters;
  /** What the pattern is matched against. */
  subject: 'text' | 'path';
  pattern: Pattern;
  encoding: string;
  keepsLines: boolean;
  maxMatches: number;
  deadline: number;
  /** Shared memory; anything but zero ends the search. */
  stopFlag: Int32Array;
}

/** What the filters let through and left out. */
export interface SelectionSummary {
  /** Undefined if the search ended before the project was listed. */
  fileCount: number | undefined;
  skipped: SkipCounts;
  notes: Notes;
  /** Time ran out before every folder was listed. */
  timedOut: boolean;
}

export interface SearchResult extends ScanOutcome, Omit<SelectionSummary, 'timedOut'> {
  /** `index`: signatures chose what to read. `scan`: the built-in scanner read every file. */
  engine: 'index' | 'scan' | 'ripgrep' | 'file_list' | 'none';
}

/** A selection is shared by many searches, so each search gets notes of its own to add to. */
export function summariseSelection({
  files,
  skipped,
  unreadable,
  timedOut,
}: Selection): SelectionSummary {
  const notes: Notes = {};
  for (const entry of unreadable) note(notes, 'unreadable', entry);
  return { fileCount: files.length, skipped, notes, timedOut };
}

export function unknownSelection(): SelectionSummary {
  return { fileCount: undefined, skipped: {}, notes: {}, timedOut: false };
}

export function resultOf(
  engine: SearchResult['engine'],
  { timedOut, ...summary }: SelectionSummary,
  { batches, stoppedBy }: ScanOutcome,
): SearchResult {
  return { ...summary, engine, batches, stoppedBy: timedOut ? 'time_limit' : stoppedBy };
}
