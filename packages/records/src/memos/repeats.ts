/** Finds the current memo that a new one says again. */
import { pairsOf, piecesOf, stemOf } from '@repohub/core/words';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { isTelling, tellingTermsOf } from './related-memos.ts';

const MAX_CANDIDATES = 8;
const MAX_MEMOS_OF_A_WORD = 100;
const MAX_COMPARED_LENGTH = 4000;
/** Fewer words than this can be shared by chance. */
const MIN_SHARED_WORDS = 3;
/** The share of both memos' words that they must have in common. Citing the same code says part of it. */
const MIN_LIKENESS = { apart: 0.7, onSameCode: 0.5 };

export type Draft = Pick<StoredRecord<'memo'>, 'fields' | 'anchors' | 'supersedes'>;

export function repeatedBy(call: RecordCall, memo: Draft): StoredRecord | undefined {
  const words = wordsOf(memo);
  if (words.size < MIN_SHARED_WORDS) return undefined;

  const alike = candidatesFor(call, memo).flatMap((other) => {
    const { scope, configuration } = other.fields;
    const isOtherVariant =
      configuration !== memo.fields.configuration ||
      (scope !== '' && memo.fields.scope !== '' && scope !== memo.fields.scope);
    if (other.id === memo.supersedes || isOtherVariant) return [];
    const others = wordsOf(other);
    const shared = [...words].filter((word) => others.has(word)).length;
    const likeness = (2 * shared) / (words.size + others.size);
    const needed = MIN_LIKENESS[citeSameCode(memo, other) ? 'onSameCode' : 'apart'];
    return shared >= MIN_SHARED_WORDS && likeness >= needed ? [{ other, likeness }] : [];
  });
  return alike.sort((left, right) => right.likeness - left.likeness)[0]?.other;
}

/** A ranked search would slow every write as the store grows. A repeat shares the rare words too, and they find it. */
function candidatesFor({ store, project }: RecordCall, memo: Draft): StoredRecord<'memo'>[] {
  const owners = store.ownerKeys(project);
  const weights = new Map<number, number>();
  for (const { whole } of owners.length > 0 ? tellingTermsOf(textOf(memo)) : []) {
    const keys = store.words.newestMemos(whole, owners, MAX_MEMOS_OF_A_WORD);
    const rarity = Math.log(1 + MAX_MEMOS_OF_A_WORD / keys.length);
    for (const key of keys) weights.set(key, (weights.get(key) ?? 0) + rarity);
  }
  return [...weights]
    .sort(([, left], [, right]) => right - left)
    .slice(0, MAX_CANDIDATES)
    .map(([key]) => store.read(key) as StoredRecord<'memo'>);
}

function textOf({ fields }: Draft): string {
  return [fields.title, fields.summary, fields.content].join('\n').slice(0, MAX_COMPARED_LENGTH);
}

function wordsOf(memo: Draft): Set<string> {
  const { identifiers, unspaced } = piecesOf(textOf(memo));
  const words = identifiers.flat().filter((word) => isTelling(word) || /\d/.test(word));
  return new Set([...words.map(stemOf), ...unspaced.flatMap(pairsOf)]);
}

function citeSameCode(left: Draft, right: Draft): boolean {
  return left.anchors.some(({ path, lines }) =>
    right.anchors.some(
      (other) =>
        other.path === path &&
        (lines && other.lines
          ? lines.start <= other.lines.end && other.lines.start <= lines.end
          : lines === other.lines),
    ),
  );
}
