import { VALUE_BITS } from './file-terms.ts';
import type { QueryTerm } from './query.ts';
import type { SegmentView } from './segment.ts';
import { FIELD, termOf } from './terms.ts';

/** These count the files in view, so a score never depends on how they are cut into segments. */
export interface Totals {
  passages: number;
  files: number;
  words: number;
}

export interface WeighedTerm extends QueryTerm {
  passageIdf: number;
  fileIdf: number;
}

export function totalsOf(views: SegmentView[]): Totals {
  const totals = { passages: 0, files: 0, words: 1 };
  for (const { segment, isVisible } of views) {
    const starts = segment.data.passageStarts;
    for (let slot = 0; slot < isVisible.length; slot++) {
      if (!isVisible[slot]) continue;
      totals.files++;
      totals.passages += (starts[slot + 1] as number) - (starts[slot] as number);
      totals.words += segment.fileLengths[slot] as number;
    }
  }
  return totals;
}

export function weigh(term: QueryTerm, views: SegmentView[], totals: Totals): WeighedTerm {
  let passages = 0;
  let files = 0;
  for (const { segment, isVisible } of views) {
    const postings = segment.postingsOf(termOf(term.word, FIELD.body));
    const { slots } = segment.data;
    for (let at = 0, lastSlot = -1; at < postings.length; at++) {
      const slot = slots[(postings[at] as number) >>> VALUE_BITS] as number;
      if (!isVisible[slot]) continue;
      passages++;
      if (slot !== lastSlot) files++;
      lastSlot = slot;
    }
  }
  return {
    ...term,
    passageIdf: idfOf(passages, totals.passages),
    fileIdf: idfOf(files, totals.files),
  };
}

export function countPaths(word: string, views: SegmentView[]): number {
  let count = 0;
  for (const { segment, isVisible } of views) {
    for (const posting of segment.postingsOf(termOf(word, FIELD.path))) {
      count += isVisible[posting >>> VALUE_BITS] as number;
    }
  }
  return count;
}

export function idfOf(having: number, total: number): number {
  return Math.log(1 + (total - having + 0.5) / (having + 0.5));
}
