/** A record as replies give it, and its text. */

import { preview, printable } from '@repohub/core';
import { type Authors, bylineOf } from '@repohub/core/sync';
import type { AnchorStatus, Freshness } from '../anchors/anchor.ts';
import type { RecordKind, Source, Validity } from '../record.ts';

export interface AnchorReport {
  /** The location as it was cited. */
  anchor: string;
  status: AnchorStatus;
  /** Where it is now, if that is elsewhere. */
  now?: string;
  diff?: string;
  note?: string;
}

/** A record in any view. Empty fields are left out. */
export interface RecordItem extends Authors {
  id: string;
  revision: number;
  kind?: RecordKind;
  schema_version?: string;
  source?: Source;
  /** The revisions that were written beside this one, and say something else. */
  conflicts_with?: number[];
  writer_class?: string;
  validity?: Validity;
  /** Why a verification is not current, or what could not be checked of one that is. */
  validity_reason?: string;
  freshness?: Freshness;
  /** It is stale only because the code that it cites is on this branch, and not here yet. */
  other_branch?: string;
  created_at?: string;
  updated_at?: string;
  title?: string;
  summary?: string;
  next_action?: string;
  change_summary?: string;
  change_state?: 'recorded' | 'unknown';
  baseline_commit?: string;
  dirty?: boolean;
  background_refs?: string[];
  remaining_checks?: string[];
  risks?: string[];
  run_refs?: string[];
  topic_key?: string;
  scope?: string;
  configuration?: string;
  temporal_kind?: string;
  as_of?: string;
  search_as_of?: string;
  payload?: Record<string, unknown>;
  payload_complete?: boolean;
  anchors?: AnchorReport[];
  evidence_refs?: string[];
  supersedes?: string;
  superseded_by?: string;
}

const LINE_BREAK = /\r\n|[\n\r\v\f\x85\u2028\u2029]/;

/** Shown on the first line. */
const TAGS = [
  'other_branch',
  'topic_key',
  'scope',
  'configuration',
  'temporal_kind',
  'as_of',
] as const;
/** Shown on lines of their own. */
const FIELDS = [
  'validity_reason',
  'next_action',
  'change_state',
  'change_summary',
  'remaining_checks',
  'risks',
  'background_refs',
  'run_refs',
  'baseline_commit',
  'dirty',
  'evidence_refs',
  'supersedes',
  'superseded_by',
] as const;

/** What a list says of each kind of record that the hub writes. */
const RECEIPT_FIELDS: Partial<Record<RecordKind, string[]>> = {
  run: ['capability_id', 'arguments', 'state', 'exit_code'],
  verification: ['check_id', 'status', 'outcome'],
  environment: ['capability_id', 'ready'],
  artifact: ['path', 'size'],
};
const MAX_RECEIPT_FIELD_LENGTH = 80;

/** In a list a receipt is one line, unless the caller chose its fields. */
export function renderListed(item: RecordItem): string[] {
  const { kind, payload = {}, payload_complete } = item;
  const names = kind && RECEIPT_FIELDS[kind];
  if (!names || !payload_complete) return renderRecord(item);
  const facts = names.flatMap((name) => {
    const value = payload[name] ?? '';
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (text === '' || text === '{}') return [];
    return `${name}=${preview(text, MAX_RECEIPT_FIELD_LENGTH)}`;
  });
  const reason = item.validity_reason ? [`(${preview(item.validity_reason, 200)})`] : [];
  return [[firstLineOf(item), ...facts, ...reason].join(' ')];
}

/** Only the hub's own words start a line, so that a record's text cannot pass for them. */
export function renderRecord(item: RecordItem): string[] {
  const heading = [item.title, item.summary].filter(Boolean).join(' — ');
  return [
    firstLineOf(item),
    ...(heading ? [`  ${heading}`] : []),
    ...Object.entries(item.payload ?? {}).flatMap(([name, value]) => renderField(name, value)),
    ...FIELDS.flatMap((name) => renderField(name, item[name])),
    ...(item.anchors ?? []).flatMap(renderAnchor),
  ];
}

function firstLineOf(item: RecordItem): string {
  const tags = TAGS.filter((name) => item[name]).map(
    (name) => `${name}=${printable(item[name] as string)}`,
  );
  return [
    item.id,
    `revision=${item.revision}`,
    item.validity,
    item.freshness && `freshness=${item.freshness}`,
    item.source,
    bylineOf(item),
    item.conflicts_with && `conflicts_with=${item.conflicts_with}`,
    `updated=${item.updated_at?.replace(/\.\d+/, '')}`,
    ...tags,
  ]
    .filter(Boolean)
    .join(' ');
}

function renderField(name: string, value: unknown): string[] {
  const isEmpty = value === undefined || value === null || value === '';
  if (isEmpty || (Array.isArray(value) && value.length === 0)) return [];
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const label = `  ${printable(name)}:`;
  return LINE_BREAK.test(text) ? [label, ...indented(text)] : [`${label} ${text}`];
}

function renderAnchor({ anchor, status, now, note, diff }: AnchorReport): string[] {
  const details = [status, now && `now ${printable(now)}`, note && printable(note)];
  const line = `  anchor ${printable(anchor)}: ${details.filter(Boolean).join(', ')}`;
  return [line, ...(diff ? indented(diff) : [])];
}

function indented(text: string): string[] {
  return text.split(LINE_BREAK).map((line) => `    ${line}`);
}
