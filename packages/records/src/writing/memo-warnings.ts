import type { Warning } from '@repohub/core';
import { type Anchor, describePlace } from '../anchors/anchor.ts';
import { objectIn, refTo, type StoredRecord, textIn } from '../record.ts';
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
export function newPlacesWarning(before: Anchor[], after: Anchor[]): Warning[] {
  const places = after.map(describePlace).join(', ');
  if (places === before.map(describePlace).join(', ')) return [];
  const message = `Saved. It now cites ${places}. If that is not the code, update anchors.`;
  return [{ code: 'anchors_relocated', message }];
}

export function topicExistsWarning(existing: StoredRecord): Warning {
  const message =
    `Nothing was saved: ${existing.id} already holds this topic. Update it with expected_revision ` +
    `${existing.revision}, or replace it with supersedes.`;
  return { code: 'memo_topic_exists', message, ref: refTo(existing) };
}

export function warningsOnCreate(store: RecordStore, memo: StoredRecord): Warning[] {
  const { payload } = memo;
  if (payload.host) return hostConflicts(store, memo);

  const isNewTopic = payload.topic_key !== undefined && memo.supersedes === null;
  const related = isNewTopic ? topicsBeside(store, memo, MAX_RELATED_TOPICS) : [];
  const warnings: Warning[] = related.map((other) => ({
    code: 'memo_topic_related',
    message: `The same scope also has the topic ${textIn(other.payload, 'topic_key')}.`,
    ref: refTo(other),
  }));
  // Anchors say whether a memo still holds, which is all that its time would be asked for.
  if (payload.temporal_kind || memo.anchors.length > 0) return warnings;
  const message = 'Saved. Its time is unknown; add temporal_kind and as_of only from evidence.';
  return [{ code: 'memo_time_unknown', message }, ...warnings];
}

export function hostConflicts(store: RecordStore, memo: StoredRecord): Warning[] {
  const factOf = ({ payload }: StoredRecord, field: string): string =>
    textIn(objectIn(payload, 'host'), field).toLowerCase();
  const alias = factOf(memo, 'alias');
  if (!alias) return [];
  return otherFactsOfHost(store, memo, alias, MAX_HOST_FACTS)
    .filter((other) => ['os', 'role'].some((field) => factOf(other, field) !== factOf(memo, field)))
    .slice(0, MAX_HOST_CONFLICTS)
    .map((other) => ({
      code: 'host_fact_conflict',
      message: `Saved, but ${other.id} gives this host another os or role. Supersede the wrong one.`,
      ref: refTo(other),
    }));
}
