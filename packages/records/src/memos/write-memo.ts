import { HubError, refTo, type Warning } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { bylineOf } from '@repohub/core/sync';
import {
  type Anchor,
  describeLocation,
  freshnessOf,
  otherBranchOf,
  type SourceLocation,
} from '../anchors/anchor.ts';
import { captureAnchors, parseLocation } from '../anchors/capture.ts';
import { conflictsOf, isPrivate } from '../exchange/merge.ts';
import { checkBudgets, invalid } from '../input-rules.ts';
import { fieldsOf, type Payload } from '../payloads.ts';
import { authorsOf, type StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import type { RecordStore } from '../store/record-store.ts';
import { otherFactsOfHost, readRecords, topicsBeside } from '../store/selections.ts';
import { headlineOf } from '../views/view-record.ts';
import {
  checkMode,
  createRecord,
  requireChange,
  retireRecord,
  targetOf,
  type Written,
} from '../writing/transitions.ts';
import type { MemoInput } from '../writing/write-inputs.ts';
import { newMemoPayload, patchedMemoPayload, schemaVersionOf } from './memo-payload.ts';
import { type Draft, repeatedBy } from './repeats.ts';

const MAX_RELATED_TOPICS = 3;
const MAX_HOST_FACTS = 100;
const MAX_HOST_CONFLICTS = 8;

const ANCHORS_NOT_INHERITED: Warning = {
  code: 'anchors_not_inherited',
  message: 'Saved without the anchors of the memo that it replaces. Add them with an update.',
};

export async function writeMemo(call: RecordCall, input: MemoInput): Promise<Written> {
  checkMode(input);
  if (input.mode === 'supersede') return retireRecord(call, 'memo', input);
  return input.mode === 'create' ? create(call, input) : update(call, input);
}

async function create(call: RecordCall, input: MemoInput): Promise<Written> {
  if (input.reconfirm) throw invalid('reconfirm needs mode update.');
  const replaced = input.supersedes && call.store.find(call.project, input.supersedes);
  const payload = newMemoPayload({ private: replaced ? isPrivate(replaced) : undefined, ...input });
  const content = { payload, evidenceRefs: input.evidence_refs ?? [] };
  checkBudgets(content);
  const { anchors, texts } = await captureAnchors(call, locationsIn(call, input) ?? []);
  const supersedes = replaced ? replaced.id : null;
  const repeats = repeatWarning(call, { fields: fieldsOf('memo', payload), anchors, supersedes });

  return call.transaction<Written>(() => {
    const predecessor = input.supersedes ? targetOf(call, 'memo', input) : undefined;
    const holder = holderOfTopic(call, payload, predecessor);
    if (holder)
      return { status: 'partial', record: holder, warnings: [topicExistsWarning(holder)] };

    for (const text of texts) call.store.citedTexts.add(text);
    const header = {
      kind: 'memo',
      schemaVersion: schemaVersionOf(payload),
      source: input.source ?? 'llm_proposed',
      writerClass: 'intention',
    } as const;
    const record = createRecord(call, { ...header, ...content, anchors }, predecessor);
    const warnings = [...warningsOnCreate(call.store, record), ...repeats];
    if (predecessor?.anchors.length && !input.anchors) warnings.push(ANCHORS_NOT_INHERITED);
    return { record, warnings };
  });
}

async function update(call: RecordCall, input: MemoInput): Promise<Written> {
  requireChange(input);
  const seen = targetOf(call, 'memo', input);
  const payload = patchedMemoPayload(seen, input);
  const content = { payload, evidenceRefs: input.evidence_refs ?? seen.evidenceRefs };
  checkBudgets(content);

  // A model that fills in every field sends an empty list beside reconfirm, and means no new anchors.
  const keepsLocations = input.reconfirm && !input.anchors?.length;
  const locations = keepsLocations ? await presentLocations(call, seen) : locationsIn(call, input);
  const { anchors, texts } = locations
    ? await captureAnchors(call, locations)
    : { ...seen, texts: [] };
  const warnings = locations ? [] : await stillStaleWarning(call, seen);
  if (keepsLocations) warnings.push(...relocatedWarning(seen.anchors, anchors));
  warnings.push(...settledWarning(call.store, seen));

  return call.transaction<Written>(() => {
    for (const text of texts) call.store.citedTexts.add(text);
    const record = call.store.revise(targetOf(call, 'memo', input), { ...content, anchors });
    return { record, warnings: [...warnings, ...hostConflicts(call.store, record)] };
  });
}

function locationsIn({ project }: RecordCall, input: MemoInput): SourceLocation[] | undefined {
  return input.anchors?.map((anchor) => parseLocation(project.root, anchor));
}

async function presentLocations(call: RecordCall, memo: StoredRecord): Promise<SourceLocation[]> {
  const judged = await call.judgeAnchors(memo);
  const lost = memo.anchors.filter((_, index) => !judged[index]?.location);
  if (lost.length === 0) {
    return memo.anchors.map(({ link }, index) => {
      const location = {
        ...(judged[index]?.location as SourceLocation),
        symbol: judged[index]?.symbol,
      };
      return link && statIfPresent(`${call.project.root}/${link}`)
        ? { ...location, path: link }
        : location;
    });
  }
  const places = lost.map(describeLocation).join(', ');
  const branch = otherBranchOf(judged);
  const message = branch
    ? `The code of ${places} is on branch ${branch}, and not in this worktree. Leave the memo as it is.`
    : `Nothing is left of ${places} to reconfirm. Pass anchors with the present places, or supersede the memo.`;
  throw new HubError('source_not_found', message);
}

/** An update without `reconfirm` does not show that the writer has looked at the changed code. */
async function stillStaleWarning(call: RecordCall, memo: StoredRecord): Promise<Warning[]> {
  const judged = await call.judgeAnchors(memo);
  if (freshnessOf(judged) !== 'stale' || otherBranchOf(judged)) return [];
  const message =
    'Saved, but it stays stale. If it fits the present code, update with reconfirm=true.';
  return [{ code: 'memo_still_stale', message }];
}

function settledWarning(store: RecordStore, memo: StoredRecord): Warning[] {
  const conflicts = conflictsOf(store, memo);
  const message = `Saved. It settles the conflict with revision ${conflicts.join(', ')}, which can still be read.`;
  return conflicts.length > 0 ? [{ code: 'memo_conflict_settled', message }] : [];
}

function holderOfTopic(
  { store, project }: RecordCall,
  { topic_key: topicKey, scope, configuration }: Payload<'memo'>,
  predecessor: StoredRecord | undefined,
): StoredRecord | undefined {
  if (!topicKey) return undefined;
  const filter = { topicKey, scope, configuration, kind: 'memo', validity: 'current' } as const;
  return [...readRecords(store, project, filter, -1)].find(({ key }) => key !== predecessor?.key);
}

/** The hub chose these lines, so the writer should see which. */
function relocatedWarning(before: Anchor[], after: Anchor[]): Warning[] {
  const locations = after.map(describeLocation).join(', ');
  if (locations === before.map(describeLocation).join(', ')) return [];
  const message = `Saved. It now cites ${locations}. If that is not the code, update anchors.`;
  return [{ code: 'anchors_relocated', message }];
}

function topicExistsWarning(existing: StoredRecord): Warning {
  const message =
    `Nothing was saved: ${existing.id} already holds this topic. Update it with expected_revision ` +
    `${existing.revision}, or replace it with supersedes.`;
  return { code: 'memo_topic_exists', message, ref: refTo(existing.id) };
}

function repeatWarning(call: RecordCall, memo: Draft): Warning[] {
  const earlier = repeatedBy(call, memo);
  if (!earlier) return [];
  const byline = bylineOf(authorsOf(earlier));
  const message =
    `Saved, but ${earlier.id} (revision ${earlier.revision}${byline ? `, imported ${byline}` : ''}) says much the same: ` +
    `${JSON.stringify(headlineOf(earlier))}. If it is one fact, keep one and supersede the other.`;
  return [{ code: 'memo_repeats', message, ref: refTo(earlier.id) }];
}

function warningsOnCreate(store: RecordStore, memo: StoredRecord<'memo'>): Warning[] {
  const { fields } = memo;
  if (fields.host) return hostConflicts(store, memo);

  const isNewTopic = fields.topic_key !== '' && memo.supersedes === null;
  const related = isNewTopic ? topicsBeside(store, memo, MAX_RELATED_TOPICS) : [];
  const warnings: Warning[] = related.map((other) => ({
    code: 'memo_topic_related',
    message: `The same scope also has the topic ${other.fields.topic_key}.`,
    ref: refTo(other.id),
  }));
  // An anchored memo needs no time, since its anchors already say whether it still holds.
  if (fields.temporal_kind || memo.anchors.length > 0) return warnings;
  const message = 'Saved. Its time is unknown; add temporal_kind and as_of only from evidence.';
  return [{ code: 'memo_time_unknown', message }, ...warnings];
}

function hostConflicts(store: RecordStore, memo: StoredRecord<'memo'>): Warning[] {
  const factOf = ({ fields }: StoredRecord<'memo'>, name: 'alias' | 'os' | 'role'): string =>
    fields.host?.[name].toLowerCase() ?? '';
  const disagrees = (other: StoredRecord<'memo'>): boolean =>
    factOf(other, 'os') !== factOf(memo, 'os') || factOf(other, 'role') !== factOf(memo, 'role');
  const alias = factOf(memo, 'alias');
  if (!alias) return [];
  return otherFactsOfHost(store, memo, alias, MAX_HOST_FACTS)
    .filter(disagrees)
    .slice(0, MAX_HOST_CONFLICTS)
    .map((other) => ({
      code: 'host_fact_conflict',
      message: `Saved, but ${other.id} gives this host another os or role. Supersede the wrong one.`,
      ref: refTo(other.id),
    }));
}
