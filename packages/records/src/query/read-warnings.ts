/** What a reader should know before relying on a record that was read in detail. */
import { hasCode, type Warning } from '@repohub/core';
import { freshnessOf } from '../anchors/anchor.ts';
import { refTo, type StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import type { RecordItem } from '../views/record-item.ts';

const GIT_REF = /^git:([0-9a-f]{7,64})$/i;
const MAX_BACKGROUND_WARNINGS = 5;

export async function warningsOnRead(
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
  if (item.freshness === 'stale' && record.validity === 'current') {
    const message =
      `The code that ${record.id} cites has changed. Check it, then update the memo with ` +
      'reconfirm=true, or supersede it.';
    warnings.push({ code: 'memo_stale', message, ref: refTo(record) });
  }
  if (record.kind === 'memo') warnings.push(...(await basisWarnings(call, record)));
  return warnings;
}

export async function warningsOnResume(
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
async function basisWarnings({ checkout }: RecordCall, memo: StoredRecord): Promise<Warning[]> {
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
