import type { Selection } from '../files/selector.ts';
import { mergeNotes, type Notes } from '../scan/traits.ts';
import type { ScanOutcome } from './run-jobs.ts';
import type { Coverage, SearchResult } from './search-request.ts';

/** A selection serves many searches, so each gets notes of its own to add to. */
export function coverageOf({ files, skipped, notes: listingNotes, timedOut }: Selection): Coverage {
  const notes: Notes = {};
  mergeNotes(notes, listingNotes);
  return { fileCount: files.length, skipped, notes, timedOut };
}

export function unknownCoverage(): Coverage {
  return { fileCount: undefined, skipped: {}, notes: {}, timedOut: false };
}

export function resultOf(
  engine: SearchResult['engine'],
  { timedOut, ...coverage }: Coverage,
  { batches, stoppedBy }: ScanOutcome,
): SearchResult {
  return { ...coverage, engine, batches, stoppedBy: timedOut ? 'time_limit' : stoppedBy };
}
