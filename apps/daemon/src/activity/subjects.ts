import { isRecord, preview } from '@repohub/core';

/** Fields of calls and replies that name a thing, and never hold its content. */
const NAMING_FIELDS = [
  'id',
  'planID',
  'taskID',
  'revision',
  'plan_id',
  'run_id',
  'capability_id',
  'grant_id',
  'mode',
  'action',
  'status',
  'name',
  'alias',
  'host',
  'archive_name',
];
const INNER_OBJECTS = ['record', 'plan'];
const MAX_VALUE_LENGTH = 80;

/** What a change was about, for the audit log, such as `planID=plan_1 taskID=T-002 revision=4`. */
export function subjectOf(input: unknown, result: unknown): string | undefined {
  const inner = isRecord(result) ? INNER_OBJECTS.map((key) => result[key]) : [];
  // A reply's status says only that it worked, where a call's may be the change.
  const { status: _status, ...ofResult } = isRecord(result) ? result : {};
  const fields = Object.assign({}, ...[input, ofResult, ...inner].filter(isRecord));
  const named = NAMING_FIELDS.filter((field) =>
    ['string', 'number'].includes(typeof fields[field]),
  );
  return (
    named
      .map((field) => `${field}=${preview(String(fields[field]), MAX_VALUE_LENGTH)}`)
      .join(' ') || undefined
  );
}
