/** What the tools that write a record share: some arguments, the reply and its text. */
import { renderWarnings, targetFields, type Warning } from '@repohub/core';
import * as z from 'zod';
import { recordId, revisionNumber } from '../input-rules.ts';
import { type RecordItem, renderRecord } from '../views/record-item.ts';

export const textList = z.array(z.string()).max(128).optional();
export const writeView = z
  .enum(['receipt', 'full'])
  .default('receipt')
  .describe('The id and revision alone, or the whole record.');

export const writeFields = {
  mode: z
    .enum(['create', 'update', 'supersede'])
    .describe(
      '`update` changes only the fields given. `supersede` retires, and writes no successor.',
    ),
  id: recordId.describe('The record to update or retire.'),
  expected_revision: revisionNumber.describe('The present revision of `id`, or of `supersedes`.'),
  supersedes: recordId.describe('With `create`: the record that this one replaces, in one step.'),
};
export const lastWriteFields = {
  evidence_refs: textList.describe('Such as `git:SHA` or `record:ID`.'),
  response_view: writeView,
  project: targetFields.project,
};

/** The arguments that say which record a write is about. */
export type WriteInput = z.output<z.ZodObject<typeof writeFields>>;

export interface WriteReply {
  /** `partial`: nothing was saved, and `record` is the one that stood in the way. */
  status: 'ok' | 'partial';
  record: RecordItem;
  duplicate: boolean;
  warnings: Warning[];
}

/** Every revision is kept, so no write destroys anything. */
export const WRITES = { readOnlyHint: false, destructiveHint: false };

export function renderWrite({ status, record, duplicate, warnings }: WriteReply): string {
  const receipt = `${status} id=${record.id} revision=${record.revision}`;
  return [
    duplicate ? `${receipt} duplicate=true` : receipt,
    ...(record.payload ? renderRecord(record) : []),
    ...renderWarnings(warnings),
  ].join('\n');
}
