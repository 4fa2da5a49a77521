import { jsonBytes } from '@repohub/core';
import {
  type Anchor,
  type AnchorFreshness,
  formatLocation,
  freshnessOf,
} from '../anchors/anchor.ts';
import { refTo, type StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { successorOf } from '../store/selections.ts';
import { cardOf, discoveryPayloadOf, handoverOf, pickFields, shortened } from './cards.ts';
import type { AnchorReport, RecordItem } from './record-item.ts';

/** For all the anchors of one memo. */
const MAX_DIFF_BYTES = 8192;
/** What the rest of a page may need, beside a checkpoint that fills it. */
const ENVELOPE_BYTES = 2048;
/** The lengths of texts and of lists to try, in turn, for a checkpoint that is too large. */
const HANDOVER_CUTS = [
  [1000, 16],
  [320, 5],
  [100, 2],
] as const;

export interface ViewOptions {
  view: 'brief' | 'discovery' | 'full' | 'handover';
  /** For the full view: the only payload fields to give. */
  fields?: string[];
  /** For a handover: the page's limit. */
  byteLimit?: number;
  searchedAt?: string;
}

/** A record as a reply shows it, judged against the worktree as it is now. */
export async function viewRecord(
  call: RecordCall,
  record: StoredRecord,
  options: ViewOptions,
): Promise<RecordItem> {
  const { view } = options;
  const judged = await call.judgeAnchors(record);
  const { validity, reason } = await call.reports.judge(record, view === 'full');
  const successor = validity === 'superseded' ? successorOf(call.store, record) : undefined;
  const item: RecordItem = {
    id: record.id,
    kind: record.kind,
    revision: record.revision,
    source: record.source,
    validity,
    validity_reason: reason,
    freshness: record.kind === 'memo' ? freshnessOf(judged) : undefined,
    updated_at: record.updatedAt,
    superseded_by: successor && refTo(successor),
  };

  if (view === 'brief') Object.assign(item, cardOf(record), { search_as_of: options.searchedAt });
  else if (view === 'handover' && record.kind === 'checkpoint')
    Object.assign(item, handoverWithin(record, options.byteLimit));
  else Object.assign(item, detailsOf(record, options));
  if (view === 'full') item.anchors = reportsOn(call, record.anchors, judged);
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

function reportsOn(call: RecordCall, anchors: Anchor[], judged: AnchorFreshness[]): AnchorReport[] {
  let room = MAX_DIFF_BYTES;
  return anchors.map((anchor, index) => {
    const freshness = judged[index] as AnchorFreshness;
    const cited = formatLocation(anchor);
    const now = freshness.location ? formatLocation(freshness.location) : cited;
    const diff = room > 0 ? call.anchors.diff(anchor, freshness) : undefined;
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
