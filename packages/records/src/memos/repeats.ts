/** Finds the current memo that a new one says again. */
import { pairsOf, piecesOf, stemOf } from '@repohub/core/words';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { isTelling, memosAbout } from './related-memos.ts';

const MAX_CANDIDATES = 8;
const MAX_COMPARED_LENGTH = 4000;
/** Fewer words than this can be shared by chance. */
const MIN_SHARED_WORDS = 3;
/** The share of both memos' words that they must have in common. Citing the same code says part of it. */
const MIN_LIKENESS = { apart: 0.7, onSameCode: 0.5 };

export type Draft = Pick<StoredRecord<'memo'>, 'fields' | 'anchors' | 'supersedes'>;

export function repeatedBy(call: RecordCall, memo: Draft): StoredRecord | undefined {
  const words = wordsOf(memo);
  if (words.size < MIN_SHARED_WORDS) return undefined;

  const alike = memosAbout(call, textOf(memo), MAX_CANDIDATES).flatMap((other) => {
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
