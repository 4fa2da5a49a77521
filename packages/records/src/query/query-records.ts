import { HubError, type ListSummary, type Warning } from '@repohub/core';
import type { RecordCall } from '../record-call.ts';
import type { Candidate } from '../store/selections.ts';
import type { ViewOptions } from '../views/view-record.ts';
import { type Found, findRecords, MAX_CANDIDATES } from './find-records.ts';
import { type Mode, queryOf } from './query-arguments.ts';
import type { QueryInput, RecordsMetadata } from './query-tool.ts';
import { RecordSnapshot } from './record-snapshot.ts';

const STOP_MESSAGES = {
  candidate_limit: `More than ${MAX_CANDIDATES} records match; only the first can be paged. Narrow the call.`,
  time_limit:
    'Time ran out before every record was judged. Narrow the call or raise time_limit_ms.',
};

interface Answer extends Found {
  view: ViewOptions['view'];
  /** Says why there are several candidates where one record was asked for. */
  doubt?: Warning;
  hint?: Warning;
}

export async function queryRecords(
  call: RecordCall,
  input: QueryInput,
  mode: Mode,
  byteLimit: number,
): Promise<RecordSnapshot> {
  const searchedAt = mode === 'search' ? new Date().toISOString() : undefined;
  const answer = await ANSWERS[mode](call, input, mode);
  const { resources, project } = call;
  const summary = summaryOf(answer, { mode, project: project.alias });
  const options = { view: answer.view, fields: input.payload_fields, byteLimit, searchedAt };
  return new RecordSnapshot({ resources, project }, summary, answer.candidates, options);
}

const ANSWERS = { search: many, list: many, get: one, get_topic: topic, resume };

async function many(call: RecordCall, input: QueryInput, mode: Mode): Promise<Answer> {
  const isBrief = mode === 'search' && !input.payload_fields?.length;
  const view = input.response_view ?? (isBrief ? 'brief' : 'full');
  const mayMeanAnchors = input.validity === 'stale' && (input.kind ?? 'memo') === 'memo';
  const message =
    'A memo whose code changed keeps validity current. List those with freshness=stale.';
  const hint = mayMeanAnchors ? { code: 'stale_memos_not_listed', message } : undefined;
  return { ...(await findRecords(call, queryOf(input, mode))), view, hint };
}

async function one(call: RecordCall, input: QueryInput): Promise<Answer> {
  const record = call.store.require(call.project, input.id as string);
  const revision = input.revision || record.revision;
  if (revision > record.revision) {
    const message = `${record.id} has no revision ${revision}; its latest is ${record.revision}.`;
    throw new HubError('record_not_found', message);
  }
  const candidate: Candidate = { key: record.key, kind: record.kind, revision };
  return { candidates: [candidate], view: input.response_view ?? 'full' };
}

async function topic(call: RecordCall, input: QueryInput, mode: Mode): Promise<Answer> {
  const query = queryOf(input, mode);
  let found = await findRecords(call, query);
  if (found.candidates.length > 1 && input.configuration === '') {
    const unconfigured = await findRecords(call, { ...query, configuration: '' });
    if (unconfigured.candidates.length > 0) found = unconfigured;
  }

  if (found.candidates.length === 0) {
    const message = `No current memo has the topic ${query.topicKey} and these filters. Try a query.`;
    throw new HubError('record_not_found', message);
  }
  if (found.candidates.length === 1) return { ...found, view: input.response_view ?? 'full' };
  const message =
    'Several current memos have this topic. Add scope and configuration, or get one by id.';
  return { ...found, view: 'brief', doubt: { code: 'memo_topic_ambiguous', message } };
}

async function resume(call: RecordCall, input: QueryInput, mode: Mode): Promise<Answer> {
  const isWhole = input.response_view === 'full' || input.payload_fields?.length;
  const view = isWhole ? 'full' : 'handover';
  if (input.id)
    return { candidates: [call.store.require(call.project, input.id, 'checkpoint')], view };

  const query = queryOf(input, mode);
  const found = await findRecords(call, query);
  if (found.candidates.length === 1) return { ...found, view };
  if (found.candidates.length > 1) {
    const message = 'Several checkpoints match. Resume one by its id.';
    return { ...found, view: 'brief', doubt: { code: 'checkpoint_ambiguous', message } };
  }

  const partly = await findRecords(call, { ...query, needsEveryTerm: false });
  if (partly.candidates.length === 0) {
    const message = `No current checkpoint of ${call.project.alias} matches. Each worktree has its own.`;
    throw new HubError('record_not_found', message);
  }
  const message = 'No checkpoint has every word; these have some. Resume one by its id.';
  return { ...partly, view: 'brief', doubt: { code: 'checkpoint_no_full_match', message } };
}

function summaryOf(
  { candidates, stoppedBy, doubt, hint }: Answer,
  metadata: RecordsMetadata,
): ListSummary<RecordsMetadata> {
  const stop = stoppedBy && { code: stoppedBy, message: STOP_MESSAGES[stoppedBy] };
  return {
    status: stop || doubt ? 'partial' : 'ok',
    counts: { matched: candidates.length, relation: stop ? 'lower_bound' : 'exact' },
    scan: { state: stop ? 'partial' : 'complete' },
    warnings: [doubt, stop, hint].filter((warning) => warning !== undefined),
    metadata,
  };
}
