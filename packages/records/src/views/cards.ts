/** The short forms of a record, made from its payload alone. */
import { preview } from '@repohub/core';
import { type Fields, labelsOf } from '../payloads.ts';
import type { RecordData, RecordKind, StoredRecord } from '../record.ts';
import type { RecordItem } from './record-item.ts';

const TITLE_LENGTH = 96;
const SUMMARY_LENGTH = 140;
const PREVIEW_LENGTH = 320;
const PREVIEW_ENTRIES = 8;

const DISCOVERY_FIELDS: { [Kind in RecordKind]: (keyof Fields<Kind>)[] } = {
  memo: ['memo_kind', 'scope', 'configuration', 'topic_key', 'host'],
  checkpoint: ['goal', 'next_action', 'remaining_checks'],
  verification: ['check_id', 'status', 'outcome', 'configuration', 'truncated'],
  environment: ['capability_id', 'configuration', 'ready', 'observed_at'],
  run: ['capability_id', 'configuration', 'state', 'started_at', 'finished_at'],
  artifact: ['path', 'storage', 'size', 'content_hash'],
};

export function cardOf({ kind, payload }: RecordData): Partial<RecordItem> {
  const { host, ...labels } = labelsOf(payload);
  const firstOf = (...names: (keyof typeof labels)[]): string =>
    names.map((name) => labels[name].trim()).find(Boolean) ?? '';
  const title =
    host?.alias ||
    firstOf(
      'title',
      'topic_key',
      'goal',
      'check_id',
      'capability_id',
      'path',
      'scope',
      'memo_kind',
    );
  const hostSummary = [host?.role, host?.os, host?.tier].join(' ').trim();
  const summary = hostSummary || firstOf('summary', 'content', 'next_action', 'outcome', 'state');
  return {
    title: preview(title || kind, TITLE_LENGTH),
    summary: preview(summary, SUMMARY_LENGTH),
    topic_key: firstOf('topic_key'),
    scope: preview(firstOf('scope'), TITLE_LENGTH),
    configuration: preview(firstOf('configuration'), TITLE_LENGTH),
    temporal_kind: kind === 'memo' ? firstOf('temporal_kind') || 'unknown' : '',
    as_of: firstOf('as_of') || host?.confirmed_at,
  };
}

/** One line that says what a memo is about. */
export function headlineOf(memo: RecordData): string {
  const { title, summary } = cardOf(memo);
  return ('title' in memo.payload && memo.payload.title ? title : summary) ?? '';
}

export function discoveryPayloadOf({ kind, payload }: RecordData): Record<string, unknown> {
  const chosen = shortened(pickFields(payload, DISCOVERY_FIELDS[kind]));
  const { content } = labelsOf(payload);
  return content ? { ...chosen, preview: preview(content, PREVIEW_LENGTH) } : chosen;
}

/** What an agent needs to go on with a task. */
export function handoverOf({
  fields,
  evidenceRefs,
}: StoredRecord<'checkpoint'>): Partial<RecordItem> {
  return {
    title: preview(fields.goal, Number.MAX_SAFE_INTEGER),
    next_action: fields.next_action,
    change_summary: fields.change_summary,
    change_state: fields.change_summary.trim() ? 'recorded' : 'unknown',
    baseline_commit: fields.baseline_commit,
    dirty: fields.dirty ?? undefined,
    remaining_checks: fields.remaining_checks,
    risks: fields.risks,
    background_refs: fields.background_refs,
    run_refs: fields.run_refs,
    evidence_refs: evidenceRefs,
  };
}

export function pickFields(payload: object, names: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(payload).filter(([name]) => names.includes(name)));
}

/** The value with each text and each list cut short. */
export function shortened<Value>(
  value: Value,
  length = PREVIEW_LENGTH,
  entries = PREVIEW_ENTRIES,
): Value {
  const cut = (part: unknown): unknown => {
    if (typeof part === 'string') return preview(part, length);
    if (Array.isArray(part)) return part.slice(0, entries).map(cut);
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, cut(inner)]));
  };
  return cut(value) as Value;
}
