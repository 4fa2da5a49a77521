/** Finds memos by a text that was not written as a query, such as a task or another memo. */
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { narrowRecords } from '../store/selections.ts';
import { type Term, termsOf } from '../text/query-terms.ts';
import { findMatches } from '../text/ranking.ts';

const MAX_WORDS = 10;
/** Ten such words are within the limit of a query. */
const MAX_WORD_BYTES = 50;
/** Words that say nothing of a text's subject. */
const STOP_WORDS = new Set(
  'the and for with that this from into when then than not are was has have its all any each every new add fix use make get set can should must will out our'.split(
    ' ',
  ),
);

/** Current memos, the best first. */
export function memosAbout(
  { store, project }: RecordCall,
  text: string,
  count: number,
): StoredRecord<'memo'>[] {
  const search = {
    terms: tellingTermsOf(text),
    owners: store.ownerKeys(project),
    needsEveryTerm: false,
    kind: 'memo' as const,
  };
  const matches = store.database.$client.transaction(findMatches)(store.words, search);
  const current = narrowRecords(store, matches.best(count), { validity: 'current' });
  return current.map(({ key }) => store.read(key) as StoredRecord<'memo'>);
}

export function tellingTermsOf(text: string): Term[] {
  const words = (text.slice(0, 2000).match(/[\p{L}\p{N}_]+/gu) ?? []).filter(isTelling);
  return termsOf([...new Set(words)].slice(0, MAX_WORDS).join(' '));
}

export function isTelling(word: string): boolean {
  const isLongEnough = word.length > 2 || (word.length === 2 && /\P{ASCII}/u.test(word));
  return (
    isLongEnough && Buffer.byteLength(word) <= MAX_WORD_BYTES && !STOP_WORDS.has(word.toLowerCase())
  );
}
