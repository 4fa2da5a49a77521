/** The short forms of a record, made from its payload alone. */
import { preview } from '@repohub/core';
import {
  listIn,
  objectIn,
  type Payload,
  type RecordData,
  type RecordKind,
  textIn,
} from '../record.ts';
import type { RecordItem } from '../replies.ts';

const TITLE_LENGTH = 96;
const SUMMARY_LENGTH = 140;
const PREVIEW_LENGTH = 320;
const PREVIEW_ENTRIES = 8;

const DISCOVERY_FIELDS: Record<RecordKind, string[]> = {
  memo: ['memo_kind', 'scope', 'configuration', 'topic_key', 'host'],
  checkpoint: ['goal', 'next_action', 'remaining_checks'],
  verification: ['check_id', 'status', 'outcome', 'configuration', 'truncated'],
  environment: ['capability_id', 'configuration', 'ready', 'observed_at'],
  run: ['capability_id', 'configuration', 'state', 'started_at', 'finished_at'],
  artifact: ['path', 'storage', 'size', 'content_hash'],
};

export function cardOf({ kind, payload }: RecordData): Partial<RecordItem> {
  const host = objectIn(payload, 'host');
  const firstOf = (...fields: string[]): string =>
    fields.map((field) => textIn(payload, field).trim()).find(Boolean) ?? '';
  const names = ['title', 'topic_key', 'goal', 'check_id', 'capability_id', 'path', 'scope'];
  const title = textIn(host, 'alias') || firstOf(...names, 'memo_kind') || kind;
  const hostSummary = ['role', 'os', 'tier'].map((field) => textIn(host, field)).join(' ');
  const summary =
    hostSummary.trim() || firstOf('summary', 'content', 'next_action', 'outcome', 'state');
  return {
    title: preview(title, TITLE_LENGTH),
    summary: preview(summary, SUMMARY_LENGTH),
    topic_key: firstOf('topic_key'),
    scope: preview(firstOf('scope'), TITLE_LENGTH),
    configuration: preview(firstOf('configuration'), TITLE_LENGTH),
    temporal_kind: kind === 'memo' ? firstOf('temporal_kind') || 'unknown' : '',
    as_of: firstOf('as_of') || textIn(host, 'confirmed_at'),
  };
}

/** One line that says what a memo is about. */
export function headlineOf(memo: RecordData): string {
  const { title, summary } = cardOf(memo);
  return (memo.payload.title ? title : summary) ?? '';
}

export function discoveryPayloadOf({ kind, payload }: RecordData): Payload {
  const chosen = shortened(pickFields(payload, DISCOVERY_FIELDS[kind])) as Payload;
  const content = textIn(payload, 'content');
  return content ? { ...chosen, preview: preview(content, PREVIEW_LENGTH) } : chosen;
}

/** What an agent needs to go on with a task. */
export function handoverOf({ payload, evidenceRefs }: RecordData): Partial<RecordItem> {
  const changeSummary = textIn(payload, 'change_summary');
  return {
    title: preview(textIn(payload, 'goal'), Number.MAX_SAFE_INTEGER),
    next_action: textIn(payload, 'next_action'),
    change_summary: changeSummary,
    change_state: changeSummary.trim() ? 'recorded' : 'unknown',
    baseline_commit: textIn(payload, 'baseline_commit'),
    dirty: typeof payload.dirty === 'boolean' ? payload.dirty : undefined,
    remaining_checks: listIn(payload, 'remaining_checks'),
    risks: listIn(payload, 'risks'),
    background_refs: listIn(payload, 'background_refs'),
    run_refs: listIn(payload, 'run_refs'),
    evidence_refs: evidenceRefs,
  };
}

export function pickFields(payload: Payload, fields: string[]): Payload {
  return Object.fromEntries(Object.entries(payload).filter(([field]) => fields.includes(field)));
}

/** The value with each text and each list cut short. */
export function shortened(
  value: unknown,
  length = PREVIEW_LENGTH,
  entries = PREVIEW_ENTRIES,
): unknown {
  const inner = (part: unknown): unknown => shortened(part, length, entries);
  if (typeof value === 'string') return preview(value, length);
  if (Array.isArray(value)) return value.slice(0, entries).map(inner);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([field, part]) => [field, inner(part)]));
}
