import { hasCode, type ListSummary, type PagedResult, refTo, type Warning } from '@repohub/core';
import { freshnessOf } from '../anchors/anchor.ts';
import { conflictNotice } from '../exchange/merge.ts';
import type { StoredRecord } from '../record.ts';
import { RecordCall } from '../record-call.ts';
import type { Candidate } from '../store/selections.ts';
import type { RecordItem } from '../views/record-item.ts';
import { type ViewOptions, viewRecord } from '../views/view-record.ts';
import type { RecordsMetadata } from './query-input.ts';

/** A query that has used all its time still gets this long to judge the records of its page. */
const MIN_JUDGING_TIME_MS = 1000;
const OVERHEAD_BYTES = 1000;

const GIT_REF = /^git:([0-9a-f]{7,64})$/i;
const MAX_BACKGROUND_WARNINGS = 5;

/** The revisions that a query found. They are read, and judged, when a page needs them. */
export function pagedResultOf(
  { resources, project }: RecordCall,
  summary: ListSummary<RecordsMetadata>,
  candidates: Candidate[],
  options: ViewOptions,
): PagedResult<RecordItem, RecordsMetadata> {
  const keys = new Uint32Array(candidates.map((candidate) => candidate.key));
  const revisions = new Uint32Array(candidates.map((candidate) => candidate.revision));
  const warnings = new WeakMap<RecordItem, Warning[]>();
  return {
    summary,
    length: keys.length,
    bytes: keys.byteLength * 2 + OVERHEAD_BYTES,
    warningsFor: (items) => items.flatMap((item) => warnings.get(item) ?? []),
    async read(offset, count, deadline) {
      const until = Math.max(deadline, Date.now() + MIN_JUDGING_TIME_MS);
      const call = new RecordCall(resources, project, until);
      const items: RecordItem[] = [];
      let room = options.byteLimit ?? Number.POSITIVE_INFINITY;
      for (let at = offset; at < offset + count && room > 0; at++) {
        const record = call.store.read(keys[at] as number, revisions[at]);
        const item = await viewRecord(call, record, options);
        warnings.set(item, await warningsOn(call, record, item, options));
        items.push(item);
        room -= JSON.stringify(item).length;
        // The rest are left to the next page.
        if (Date.now() > until) break;
      }
      return items;
    },
  };
}

/** What a reader should know before relying on a record. */
async function warningsOn(
  call: RecordCall,
  record: StoredRecord,
  item: RecordItem,
  { view }: ViewOptions,
): Promise<Warning[]> {
  if (record.revision < record.latestRevision) {
    const message = `This is revision ${record.revision} of ${record.id}, which is now at ${record.latestRevision}.`;
    return [{ code: 'newer_revision', message, ref: refTo(record.id) }];
  }
  if (view === 'handover' && record.kind === 'checkpoint')
    return warningsOnResume(call, record, item);
  return view === 'full' ? warningsOnRead(call, record, item) : [];
}

async function warningsOnRead(
  call: RecordCall,
  record: StoredRecord,
  item: RecordItem,
): Promise<Warning[]> {
  const warnings: Warning[] = [];
  if (record.validity === 'superseded') {
    const ref = item.superseded_by;
    const fate = ref ? `replaced. Read ${ref} before using it` : 'retired, with no successor';
    warnings.push({
      code: `${record.kind}_superseded`,
      message: `${record.id} has been ${fate}.`,
      ref,
    });
  }
  if (item.conflicts_with) {
    const message = conflictNotice(record, item.conflicts_with);
    warnings.push({ code: `${record.kind}_conflict`, message, ref: refTo(record.id) });
  }
  if (item.other_branch && record.validity === 'current') {
    const message = `The code that ${record.id} cites is on branch ${item.other_branch}, and not in this worktree. Leave the memo as it is.`;
    warnings.push({ code: 'memo_other_branch', message, ref: refTo(record.id) });
  } else if (item.freshness === 'stale' && record.validity === 'current') {
    const message =
      `The code that ${record.id} cites has changed. Check it, then update the memo with ` +
      'reconfirm=true, or supersede it.';
    warnings.push({ code: 'memo_stale', message, ref: refTo(record.id) });
  }
  if (record.kind === 'memo') warnings.push(...(await basisWarnings(call, record)));
  return warnings;
}

async function warningsOnResume(
  call: RecordCall,
  checkpoint: StoredRecord<'checkpoint'>,
  item: RecordItem,
): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const ref of checkpoint.fields.background_refs) {
    const record = call.store.find(call.project, ref);
    const state = record && (await outdatedState(call, record));
    if (!state) continue;
    warnings.push({ code: 'background_outdated', message: `${record.id} is ${state}.`, ref });
    if (warnings.length === MAX_BACKGROUND_WARNINGS) break;
  }
  if (item.payload_complete === false) {
    const message = 'Long fields are cut to fit byte_limit. Mode get gives them whole.';
    warnings.push({ code: 'checkpoint_cut', message });
  }
  return [...(await warningsOnRead(call, checkpoint, item)), ...warnings];
}

async function outdatedState(call: RecordCall, record: StoredRecord): Promise<string | undefined> {
  const { validity } = await call.reports.judge(record, false);
  if (validity === 'superseded' || validity === 'stale') return validity;
  return freshnessOf(await call.judgeAnchors(record)) === 'stale' ? 'stale' : undefined;
}

/** This compares only the commit. Anchors say whether the code that matters has changed. */
export async function basisWarnings(
  { checkout }: RecordCall,
  memo: StoredRecord,
): Promise<Warning[]> {
  const refs = memo.evidenceRefs.filter((ref) => GIT_REF.test(ref));
  const [ref] = refs;
  if (!ref) return [];
  const warn = (code: string, finding: string): Warning[] => [
    { code, ref, message: `${memo.id} cites ${ref}, ${finding}. Check the present source.` },
  ];

  try {
    const head = await checkout.head();
    const isHead = (cited: string): boolean => `git:${head}`.startsWith(cited.toLowerCase());
    if (head && !refs.some(isHead)) return warn('memo_basis_older', 'which is not HEAD');
    const isDirty = head ? await checkout.isDirty() : undefined;
    if (isDirty) return warn('memo_basis_dirty', 'and the worktree has uncommitted changes');
    if (isDirty === false) return [];
  } catch (error) {
    if (!hasCode(error, 'deadline_exceeded')) throw error;
  }
  const cause = checkout.problem ? ` (${checkout.problem})` : '';
  return warn('memo_basis_unknown', `but Git could not say where the worktree stands${cause}`);
}
