/** The steps that memos and checkpoints share: create, update, retire, and the reply. */

import { HubError, newId, type Warning } from '@repohub/core';
import { invalid } from '../input-rules.ts';
import type { Payload } from '../payloads.ts';
import {
  lineageAfter,
  type RecordHeader,
  type RecordKind,
  type Revision,
  type StoredRecord,
} from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { successorOf } from '../store/selections.ts';
import { viewRecord } from '../views/view-record.ts';
import type { WriteInput, WriteReply } from './write-inputs.ts';

/** Arguments that say which write is meant, rather than what the record holds. */
const CONTROL_ARGUMENTS: ReadonlySet<string> = new Set([
  'mode',
  'id',
  'expected_revision',
  'response_view',
  'project',
  'source',
]);

interface NewRecord<Kind extends RecordKind>
  extends Omit<RecordHeader, 'id' | 'createdAt'>,
    Pick<Revision, 'evidenceRefs' | 'anchors'> {
  kind: Kind;
  payload: Payload<Kind>;
  validity?: Revision['validity'];
}

export interface Written {
  record: StoredRecord;
  warnings: Warning[];
  status?: WriteReply['status'];
  duplicate?: boolean;
}

export function checkMode(input: WriteInput): void {
  const { mode, id, supersedes, expected_revision } = input;
  if (mode === 'create' && id) {
    throw invalid('id is for update and supersede. To replace a record, pass it as supersedes.');
  }
  if (mode !== 'create' && supersedes) throw invalid('supersedes needs mode create.');
  if (mode !== 'create' && !id) throw invalid(`id is required in mode ${mode}.`);
  if ((id || supersedes) && !expected_revision) {
    throw invalid('expected_revision is required: the revision of the record as you last read it.');
  }
}

/** The record that the call changes or replaces, if it is still as the caller saw it. */
export function targetOf<Kind extends RecordKind>(
  call: RecordCall,
  kind: Kind,
  input: WriteInput,
): StoredRecord<Kind> {
  const record = call.store.require(call.project, (input.id ?? input.supersedes) as string, kind);
  const isRetired = record.validity === 'superseded';
  const successor = isRetired ? successorOf(call.store, record) : undefined;
  const fate = successor ? `is superseded by ${successor.id}` : 'is superseded';
  if (record.revision !== input.expected_revision) {
    throw new HubError(
      'revision_conflict',
      `${record.id} ${isRetired ? `${fate}, and ` : ''}is at revision ${record.revision}, not ` +
        `${input.expected_revision}. Read it, and write again only if your change is still needed.`,
      { current_revision: record.revision },
    );
  }
  if (!isRetired) return record;
  const advice = successor ? 'Change that one.' : 'Create a new record.';
  throw new HubError('invalid_transition', `${record.id} ${fate}, for good. ${advice}`);
}

/** Call it in a transaction, so that the predecessor is retired only if the new record is saved. */
export function createRecord<Kind extends RecordKind>(
  { store, project }: RecordCall,
  content: NewRecord<Kind>,
  predecessor?: StoredRecord,
): StoredRecord<Kind> {
  if (predecessor) store.revise(predecessor, { validity: 'superseded' });
  const now = new Date().toISOString();
  return store.insert<Kind>(project, {
    validity: 'current',
    ...content,
    id: newId(content.kind),
    createdAt: now,
    updatedAt: now,
    revision: 1,
    lineage: lineageAfter(),
    supersedes: predecessor?.id ?? null,
  });
}

export async function retireRecord(
  call: RecordCall,
  kind: RecordKind,
  input: WriteInput,
): Promise<Written> {
  const record = await call.transaction(() =>
    call.store.revise(targetOf(call, kind, input), { validity: 'superseded' }),
  );
  const unused = contentFieldsOf(input);
  const message = `supersede only retires, so ${unused.join(', ')} went unsaved. Create a new record.`;
  return { record, warnings: unused.length > 0 ? [{ code: 'fields_not_saved', message }] : [] };
}

export function requireChange(input: WriteInput): void {
  if (contentFieldsOf(input).length > 0) return;
  throw invalid('The update gives no field to change. A required field cannot be cleared.');
}

function contentFieldsOf(input: WriteInput): string[] {
  return Object.keys(input).filter((field) => !CONTROL_ARGUMENTS.has(field));
}

/** Picks the fields that the caller gave, so that an update changes only those. */
export function givenFields<Input extends object, Field extends keyof Input>(
  input: Input,
  fields: readonly Field[],
): Partial<Pick<Input, Field>> {
  const given = fields.filter((field) => input[field] !== undefined);
  return Object.fromEntries(given.map((field) => [field, input[field]])) as Pick<Input, Field>;
}

export async function replyTo(
  call: RecordCall,
  view: 'receipt' | 'full',
  { record, warnings, status = 'ok', duplicate = false }: Written,
): Promise<WriteReply> {
  const { id, revision } = record;
  const item = view === 'full' ? await viewRecord(call, record, { view }) : { id, revision };
  return { status, record: item, duplicate, warnings };
}
