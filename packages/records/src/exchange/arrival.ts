import type { Owners } from '@repohub/core';
import type { Arrival } from '@repohub/core/sync';
import type { StoredRecord } from '../record.ts';
import type { RecordStore } from '../store/record-store.ts';
import { readRecords } from '../store/selections.ts';
import { headlineOf } from '../views/view-record.ts';
import { conflictNotice, conflictsOf, isPrivate } from './merge.ts';

/** What a person is told of a record that a merge has just changed. */
export function arrivalOf(
  store: RecordStore,
  project: Owners,
  record: StoredRecord,
  author: string | undefined,
): Arrival {
  const conflicts = conflictsOf(store, record);
  const notes = conflicts.length > 0 ? [conflictNotice(record, conflicts)] : [];
  if (isPrivate(record)) notes.push('It is private, so no sync will send it.');
  if (record.validity === 'superseded') notes.push('It is retired.');
  else if (record.kind === 'memo' && record.fields.topic_key) {
    const { topic_key: topicKey, scope, configuration } = record.fields;
    const filter = { topicKey, scope, configuration, kind: 'memo', validity: 'current' } as const;
    const other = [...readRecords(store, project, filter, -1)].find(
      ({ id }) => id !== record.id && id !== record.supersedes,
    );
    if (other) notes.push(`${other.id} holds its topic too. Keep one, and supersede the other.`);
  }
  const change = record.revision === 1 ? 'new' : 'updated';
  const outcome = conflicts.length > 0 ? 'conflict' : change;
  return { id: record.id, title: headlineOf(record), author, outcome, notes };
}
