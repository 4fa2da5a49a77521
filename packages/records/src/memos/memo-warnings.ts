import type { Warning } from '@repohub/core';
import { type Anchor, describeLocation } from '../anchors/anchor.ts';
import { refTo, type StoredRecord } from '../record.ts';
import type { RecordStore } from '../store/record-store.ts';
import { otherFactsOfHost, topicsBeside } from '../store/selections.ts';

const MAX_RELATED_TOPICS = 3;
const MAX_HOST_FACTS = 100;
const MAX_HOST_CONFLICTS = 8;

export const ANCHORS_NOT_INHERITED: Warning = {
  code: 'anchors_not_inherited',
  message: 'Saved without the anchors of the memo that it replaces. Add them with an update.',
};

/** The hub chose these lines, so the writer should see which. */
export function relocatedWarning(before: Anchor[], after: Anchor[]): Warning[] {
  const locations = after.map(describeLocation).join(', ');
  if (locations === before.map(describeLocation).join(', ')) return [];
  const message = `Saved. It now cites ${locations}. If that is not the code, update anchors.`;
  return [{ code: 'anchors_relocated', message }];
}

export function topicExistsWarning(existing: StoredRecord): Warning {
  const message =
    `Nothing was saved: ${existing.id} already holds this topic. Update it with expected_revision ` +
    `${existing.revision}, or replace it with supersedes.`;
  return { code: 'memo_topic_exists', message, ref: refTo(existing) };
}

export function warningsOnCreate(store: RecordStore, memo: StoredRecord<'memo'>): Warning[] {
  const { fields } = memo;
  if (fields.host) return hostConflicts(store, memo);

  const isNewTopic = fields.topic_key !== '' && memo.supersedes === null;
  const related = isNewTopic ? topicsBeside(store, memo, MAX_RELATED_TOPICS) : [];
  const warnings: Warning[] = related.map((other) => ({
    code: 'memo_topic_related',
    message: `The same scope also has the topic ${other.fields.topic_key}.`,
    ref: refTo(other),
  }));
  // An anchored memo needs no time, since its anchors already say whether it still holds.
  if (fields.temporal_kind || memo.anchors.length > 0) return warnings;
  const message = 'Saved. Its time is unknown; add temporal_kind and as_of only from evidence.';
  return [{ code: 'memo_time_unknown', message }, ...warnings];
}

export function hostConflicts(store: RecordStore, memo: StoredRecord<'memo'>): Warning[] {
  const factOf = ({ fields }: StoredRecord<'memo'>, name: 'alias' | 'os' | 'role'): string =>
    fields.host?.[name].toLowerCase() ?? '';
  const disagrees = (other: StoredRecord<'memo'>): boolean =>
    factOf(other, 'os') !== factOf(memo, 'os') || factOf(other, 'role') !== factOf(memo, 'role');
  const alias = factOf(memo, 'alias');
  if (!alias) return [];
  return otherFactsOfHost(store, memo, alias, MAX_HOST_FACTS)
    .filter(disagrees)
    .slice(0, MAX_HOST_CONFLICTS)
    .map((other) => ({
      code: 'host_fact_conflict',
      message: `Saved, but ${other.id} gives this host another os or role. Supersede the wrong one.`,
      ref: refTo(other),
    }));
}
