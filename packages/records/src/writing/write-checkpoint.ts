import { checkBudgets, invalid } from '../input-rules.ts';
import { fieldsOf, type Payload } from '../payloads.ts';
import type { RecordCall } from '../record-call.ts';
import {
  checkMode,
  createRecord,
  givenFields,
  requireChange,
  retireRecord,
  targetOf,
  type Written,
} from './transitions.ts';
import type { CheckpointInput } from './write-inputs.ts';

const HEADER = {
  kind: 'checkpoint',
  schemaVersion: 'checkpoint.v1',
  source: 'llm_proposed',
  writerClass: 'intention',
} as const;
const BLANK = {
  goal: '',
  baseline_commit: '',
  dirty: null,
  next_action: '',
  change_summary: '',
  remaining_checks: [],
  risks: [],
  background_refs: [],
  run_refs: [],
} satisfies Required<Payload<'checkpoint'>>;
const FIELDS = Object.keys(BLANK) as (keyof typeof BLANK)[];

export async function writeCheckpoint(call: RecordCall, input: CheckpointInput): Promise<Written> {
  checkMode(input);
  if (input.mode === 'supersede') return retireRecord(call, 'checkpoint', input);
  return input.mode === 'create' ? create(call, input) : update(call, input);
}

async function create(call: RecordCall, input: CheckpointInput): Promise<Written> {
  const [head, dirty] = await Promise.all([
    input.baseline_commit || call.checkout.head(),
    input.dirty ?? call.checkout.isDirty(),
  ]);
  const content = contentOf(input, BLANK, []);
  content.payload.baseline_commit = head ?? '';
  content.payload.dirty = dirty ?? null;

  const record = await call.transaction(() => {
    const predecessor = input.supersedes ? targetOf(call, 'checkpoint', input) : undefined;
    return createRecord(call, { ...HEADER, ...content, anchors: [] }, predecessor);
  });
  return { record, warnings: [] };
}

async function update(call: RecordCall, input: CheckpointInput): Promise<Written> {
  requireChange(input);
  const record = await call.transaction(() => {
    const previous = targetOf(call, 'checkpoint', input);
    return call.store.revise(previous, contentOf(input, previous.payload, previous.evidenceRefs));
  });
  return { record, warnings: [] };
}

function contentOf(
  input: CheckpointInput,
  earlier: object,
  earlierRefs: string[],
): { payload: Payload<'checkpoint'>; evidenceRefs: string[] } {
  const payload = { ...earlier, ...givenFields(input, FIELDS) };
  if (fieldsOf('checkpoint', payload).goal.trim() === '')
    throw invalid('goal is required, and cannot be blank.');
  const content = { payload, evidenceRefs: input.evidence_refs ?? earlierRefs };
  checkBudgets(content);
  return content;
}
