/** What a memo may hold, and what an update may change. */
import { HubError } from '@repohub/core';
import { checkCharacters, invalid, normalTime, parseTopicKey } from '../input-rules.ts';
import { fieldsOf, type Payload } from '../payloads.ts';
import type { StoredRecord } from '../record.ts';
import { givenFields } from '../writing/transitions.ts';
import type { MemoInput } from '../writing/write-inputs.ts';

const MAX_TITLE_LENGTH = 160;
const MAX_SUMMARY_LENGTH = 240;

const ALIAS = /^[a-z0-9][a-z0-9._-]{0,127}$/;
const MAX_NAME_LENGTH = 128;
const MAX_ENTRY_LENGTH = 1024;

const BLANK = { scope: '', configuration: '', content: '', invalidation_condition: '' };
/** A payload has these only when they are filled. A host fact has none of them. */
const OPTIONAL_FIELDS = ['topic_key', 'title', 'summary', 'temporal_kind', 'as_of'] as const;
const TEXT_FIELDS = [...(Object.keys(BLANK) as (keyof typeof BLANK)[]), ...OPTIONAL_FIELDS];
const TOPIC_IDENTITY = ['topic_key', 'scope', 'configuration'] as const;

export function schemaVersionOf(payload: Payload<'memo'>): string {
  if (payload.memo_kind === 'host_fact') return 'memo.v2';
  return payload.topic_key ? 'memo.v3' : 'memo.v1';
}

export function newMemoPayload(input: MemoInput): Payload<'memo'> {
  const memo_kind = input.memo_kind ?? (input.host ? 'host_fact' : 'decision');
  return checkedMemoPayload({ memo_kind, ...BLANK, ...changesIn(input) });
}

export function patchedMemoPayload(
  previous: StoredRecord<'memo'>,
  input: MemoInput,
): Payload<'memo'> {
  const { fields } = previous;
  const changes = changesIn(input);
  // For a field that cannot be cleared, "" means that it was not given.
  const fixed = fields.topic_key ? TOPIC_IDENTITY : (['topic_key'] as const);
  for (const field of fixed) if (changes[field] === '') delete changes[field];
  if (fields.host && changes.invalidation_condition === '') delete changes.invalidation_condition;
  if (changes.as_of === '' && !changes.temporal_kind) changes.temporal_kind = '';

  for (const field of fixed) refuseChange(field, fields[field], changes[field]);
  refuseChange('memo_kind', fields.memo_kind, input.memo_kind);
  refuseChange('source', previous.source, input.source);
  return checkedMemoPayload({ ...previous.payload, ...changes });
}

function changesIn(input: MemoInput): Payload<'memo'> {
  const changes: Payload<'memo'> = givenFields(input, [...TEXT_FIELDS, 'private']);
  if (input.topic_key) changes.topic_key = parseTopicKey(input.topic_key);
  if (input.as_of) changes.as_of = normalTime('as_of', input.as_of);
  if (input.host) changes.host = hostPayloadOf(input.host);
  return changes;
}

function refuseChange(field: string, present: unknown, wanted: unknown): void {
  if (wanted === undefined || wanted === present) return;
  throw new HubError(
    'invalid_transition',
    `An update cannot change ${field}. Leave it out, or create a successor with supersedes.`,
  );
}

export function checkedMemoPayload(payload: Payload<'memo'>): Payload<'memo'> {
  const fields = fieldsOf('memo', payload);
  const isBlank = (field: (typeof TEXT_FIELDS)[number]): boolean => fields[field].trim() === '';
  for (const field of OPTIONAL_FIELDS) if (isBlank(field)) delete payload[field];
  if (!payload.private) delete payload.private;

  if (payload.memo_kind === 'host_fact') {
    const misplaced = OPTIONAL_FIELDS.find((field) => field in payload);
    if (misplaced) throw invalid(`A host fact cannot have ${misplaced}.`);
    if (!payload.host) throw invalid('host is required for a host fact.');
    if (isBlank('invalidation_condition')) {
      throw invalid('invalidation_condition is required for a host fact.');
    }
    return payload;
  }

  if (payload.host) throw invalid('host is only for memo_kind host_fact.');
  if (isBlank('content')) throw invalid('content is required, and cannot be blank.');
  if (payload.topic_key && isBlank('scope')) throw invalid('scope is required with topic_key.');
  if (isBlank('temporal_kind') !== isBlank('as_of')) {
    throw invalid(
      'temporal_kind and as_of go together. Give both, or neither if the time is unknown.',
    );
  }
  checkCharacters('title', payload.title ?? '', MAX_TITLE_LENGTH);
  checkCharacters('summary', payload.summary ?? '', MAX_SUMMARY_LENGTH);
  return payload;
}

function hostPayloadOf(host: NonNullable<MemoInput['host']>): Payload<'memo'>['host'] {
  const alias = host.alias.trim().toLowerCase();
  if (!ALIAS.test(alias)) {
    throw invalid(
      'host.alias must start with a letter or digit, and have up to 128 of those, ".", "_" and "-".',
    );
  }
  return {
    alias,
    role: filled('host.role', host.role, MAX_NAME_LENGTH),
    os: filled('host.os', host.os, MAX_NAME_LENGTH),
    tier: host.tier,
    services: distinct('host.services', host.services),
    paths: distinct('host.paths', host.paths),
    confirmed_at: normalTime('host.confirmed_at', host.confirmed_at),
  };
}

function filled(field: string, given: string, limit: number): string {
  const text = given.trim();
  if (text === '') throw invalid(`${field} must not be blank.`);
  checkCharacters(field, text, limit);
  return text;
}

/** Null says that the list is unknown, where an empty one says that there is nothing. */
function distinct(field: string, given: string[] | undefined): string[] | null {
  if (!given) return null;
  const entries = given.map((entry, index) =>
    filled(`${field}[${index}]`, entry, MAX_ENTRY_LENGTH),
  );
  const repeat = entries.findIndex((entry, index) => entries.indexOf(entry) < index);
  if (repeat >= 0) throw invalid(`${field}[${repeat}] repeats an earlier entry.`);
  return entries;
}
