import type { Project } from '@repohub/core';
import type { Pattern } from '../pattern/plan.ts';
import type { Notes } from '../scan/traits.ts';
import type { Filters } from '../selection/filters.ts';
import type { SkipCounts } from '../selection/selector.ts';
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

export interface SearchResult extends ScanOutcome {
  /** `index`: signatures chose what to read. `scan`: the built-in scanner read every file. */
  engine: 'index' | 'scan' | 'ripgrep' | 'file_list';
  /** The files that the filters let through. */
  fileCount: number;
  skipped: SkipCounts;
  notes: Notes;
}
