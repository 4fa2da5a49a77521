import { jsonBytes, type MemoNote, preview, refTo } from '@repohub/core';
import {
  type Anchor,
  type AnchorFreshness,
  formatLocation,
  freshnessOf,
  otherBranchOf,
} from '../anchors/anchor.ts';
import { DIFF_FOR_AGENTS, type DiffLimits } from '../anchors/short-diff.ts';
import { conflictsOf } from '../exchange/merge.ts';
import { type Fields, labelsOf } from '../payloads.ts';
import {
  authorsOf,
  type RecordData,
  type RecordKind,
  type StoredRecord,
  sourceOf,
} from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { successorOf } from '../store/selections.ts';
import type { AnchorReport, RecordItem } from './record-item.ts';

/** What the rest of a page may need, beside a checkpoint that fills it. */
const ENVELOPE_BYTES = 2048;
/** The lengths of texts and of lists to try, in turn, for a checkpoint that is too large. */
const HANDOVER_CUTS = [
  [1000, 16],
  [320, 5],
  [100, 2],
] as const;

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

export interface ViewOptions {
  view: 'brief' | 'discovery' | 'full' | 'handover';
  /** For the full view: the only payload fields to give. */
  fields?: string[];
  /** For a handover: the page's limit. */
  byteLimit?: number;
  searchedAt?: string;
  diffLimits?: DiffLimits;
}

/** A record as a reply shows it, judged against the worktree as it is now. */
export async function viewRecord(
  call: RecordCall,
  record: StoredRecord,
  options: ViewOptions,
): Promise<RecordItem> {
  const { view, diffLimits = DIFF_FOR_AGENTS } = options;
  const judged = await call.judgeAnchors(record);
  const { validity, reason } = await call.reports.judge(record, view === 'full');
  const successor = validity === 'superseded' ? successorOf(call.store, record) : undefined;
  const item: RecordItem = {
    id: record.id,
    kind: record.kind,
    revision: record.revision,
    source: sourceOf(record),
    ...authorsOf(record),
    conflicts_with: conflictsOf(call.store, record),
    validity,
    validity_reason: reason,
    freshness: record.kind === 'memo' ? freshnessOf(judged) : undefined,
    other_branch: otherBranchOf(judged),
    updated_at: record.updatedAt,
    superseded_by: successor && refTo(successor.id),
  };

  if (view === 'brief') Object.assign(item, cardOf(record), { search_as_of: options.searchedAt });
  else if (view === 'handover' && record.kind === 'checkpoint')
    Object.assign(item, handoverWithin(record, options.byteLimit));
  else Object.assign(item, detailsOf(record, options));
  if (view === 'full') item.anchors = reportsOn(call, record.anchors, judged, diffLimits);
  return withoutEmptyFields(item);
}

function detailsOf(record: StoredRecord, { view, fields = [] }: ViewOptions): Partial<RecordItem> {
  const chosen = fields.length > 0 ? pickFields(record.payload, fields) : { ...record.payload };
  return {
    schema_version: record.schemaVersion,
    writer_class: record.writerClass,
    created_at: record.createdAt,
    payload: view === 'discovery' ? discoveryPayloadOf(record) : chosen,
    payload_complete: view === 'full' && fields.length === 0,
    evidence_refs: view === 'full' ? record.evidenceRefs : shortened(record.evidenceRefs),
    supersedes: record.supersedes ?? undefined,
  };
}

function handoverWithin(record: StoredRecord<'checkpoint'>, byteLimit = 0): Partial<RecordItem> {
  const whole = handoverOf(record);
  let handover = whole;
  for (const [length, entries] of HANDOVER_CUTS) {
    if (jsonBytes(handover) <= byteLimit - ENVELOPE_BYTES) break;
    handover = shortened(whole, length, entries);
  }
  const isCut = JSON.stringify(handover) !== JSON.stringify(whole);
  return isCut ? { ...handover, payload_complete: false } : whole;
}

function reportsOn(
  call: RecordCall,
  anchors: Anchor[],
  judged: AnchorFreshness[],
  limits: DiffLimits,
): AnchorReport[] {
  let room = limits.bytes;
  return anchors.map((anchor, index) => {
    const freshness = judged[index] as AnchorFreshness;
    const cited = formatLocation(anchor);
    const now = freshness.location ? formatLocation(freshness.location) : cited;
    const diff = room > 0 ? call.anchors.diff(anchor, freshness, limits) : undefined;
    const isCut = room <= 0 && freshness.status === 'changed';
    room -= Buffer.byteLength(diff ?? '');
    return withoutEmptyFields({
      anchor: cited,
      status: freshness.status,
      now: now === cited ? undefined : now,
      diff,
      note: freshness.note ?? (isCut ? 'no room for more diffs' : undefined),
    });
  });
}

function withoutEmptyFields<Value extends object>(value: Value): Value {
  const isFilled = (field: unknown): boolean =>
    field !== undefined && field !== '' && !(Array.isArray(field) && field.length === 0);
  return Object.fromEntries(Object.entries(value).filter(([, field]) => isFilled(field))) as Value;
}

/** The short form of a record, made from its payload alone. */
function cardOf({ kind, payload }: RecordData): Partial<RecordItem> {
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

/** A memo as other tools' replies name it. */
export function noteOn(
  { store }: RecordCall,
  memo: StoredRecord,
  judged: AnchorFreshness[],
): MemoNote {
  return withoutEmptyFields({
    id: memo.id,
    title: headlineOf(memo),
    freshness: freshnessOf(judged),
    other_branch: otherBranchOf(judged),
    ...authorsOf(memo),
    in_conflict: conflictsOf(store, memo).length > 0 || undefined,
  });
}

/** One line that says what a memo is about. */
export function headlineOf(memo: RecordData): string {
  const { title, summary } = cardOf(memo);
  return ('title' in memo.payload && memo.payload.title ? title : summary) ?? '';
}

function discoveryPayloadOf({ kind, payload }: RecordData): Record<string, unknown> {
  const chosen = shortened(pickFields(payload, DISCOVERY_FIELDS[kind]));
  const { content } = labelsOf(payload);
  return content ? { ...chosen, preview: preview(content, PREVIEW_LENGTH) } : chosen;
}

/** What an agent needs to go on with a task. */
function handoverOf({ fields, evidenceRefs }: StoredRecord<'checkpoint'>): Partial<RecordItem> {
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

function pickFields(payload: object, names: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(payload).filter(([name]) => names.includes(name)));
}

/** The value with each text and each list cut short. */
function shortened<Value>(value: Value, length = PREVIEW_LENGTH, entries = PREVIEW_ENTRIES): Value {
  const cut = (part: unknown): unknown => {
    if (typeof part === 'string') return preview(part, length);
    if (Array.isArray(part)) return part.slice(0, entries).map(cut);
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, cut(inner)]));
  };
  return cut(value) as Value;
}
