import type { Project } from '@repohub/core';
import type { Filters } from '../files/filters.ts';
import type { SkipCounts } from '../files/selector.ts';
import type { Pattern } from '../pattern/plan.ts';
import type { Notes } from '../scan/traits.ts';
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
export interface Coverage {
  /** Undefined if the search ended before the project was listed. */
  fileCount: number | undefined;
  skipped: SkipCounts;
  notes: Notes;
  /** Time ran out before every folder was listed. */
  timedOut: boolean;
}

export interface SearchResult extends ScanOutcome, Omit<Coverage, 'timedOut'> {
  /** `index`: signatures chose what to read. `scan`: the built-in scanner read every file. */
  engine: 'index' | 'scan' | 'ripgrep' | 'file_list' | 'none';
}
