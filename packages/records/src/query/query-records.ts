/** Reads the arguments of `project_records`, and answers each of its modes. */
import {
  DEFAULT_BYTE_LIMIT,
  DEFAULT_ITEM_LIMIT,
  HubError,
  type ListSummary,
  type PagedResult,
  type Warning,
} from '@repohub/core';
import { invalid, parseTime, parseTopicKey } from '../input-rules.ts';
import type { RecordKind } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import type { Candidate } from '../store/selections.ts';
import { termsOf } from '../text/query-terms.ts';
import type { RecordItem } from '../views/record-item.ts';
import type { ViewOptions } from '../views/view-record.ts';
import { type Found, findRecords, MAX_CANDIDATES, type RecordQuery } from './find-records.ts';
import type { QueryInput, RecordsMetadata } from './query-input.ts';
import { pagedResultOf } from './record-snapshot.ts';

const STOP_MESSAGES = {
  candidate_limit: `More than ${MAX_CANDIDATES} records match; only the first can be paged. Narrow the call.`,
  time_limit:
    'Time ran out before every record was judged. Narrow the call or raise time_limit_ms.',
};

type Mode = NonNullable<QueryInput['mode']>;

const FEW_CARDS = { item_limit: 8, byte_limit: 8192 };
const ONE_RECORD = { item_limit: 8, byte_limit: 1_048_576 };
const DEFAULT_LIMITS: Record<Mode, typeof FEW_CARDS> = {
  search: FEW_CARDS,
  resume: FEW_CARDS,
  list: { item_limit: DEFAULT_ITEM_LIMIT, byte_limit: DEFAULT_BYTE_LIMIT },
  get: ONE_RECORD,
  get_topic: ONE_RECORD,
};
const NEEDED: Partial<Record<Mode, keyof QueryInput>> = {
  search: 'query',
  get: 'id',
  get_topic: 'topic_key',
};
const MODES_OF: Partial<Record<keyof QueryInput, Mode[]>> = {
  query: ['search', 'resume'],
  id: ['get', 'resume'],
  revision: ['get'],
};
const KIND_OF: Partial<Record<Mode, RecordKind>> = { get_topic: 'memo', resume: 'checkpoint' };

interface Answer extends Found {
  view: ViewOptions['view'];
  /** Says why there are several candidates where one record was asked for. */
  doubt?: Warning;
  hint?: Warning;
}

export function modeOf(given: QueryInput): Mode {
  const input = { ...given, query: given.query?.trim() };
  const mode = input.mode ?? inferMode(input);
  const needed = NEEDED[mode];
  if (needed && !input[needed]) throw invalid(`${needed} is required in mode ${mode}.`);
  for (const [field, modes] of Object.entries(MODES_OF)) {
    if (input[field as keyof QueryInput] && !modes.includes(mode)) {
      throw invalid(`${field} is only for mode ${modes.join(' or ')}.`);
    }
  }
  if (input.payload_fields?.length && (input.response_view ?? 'full') !== 'full') {
    throw invalid('payload_fields needs response_view full.');
  }
  return mode;
}

function inferMode({ query, topic_key, id }: QueryInput): Mode {
  if (query) return 'search';
  if (topic_key) return 'get_topic';
  return id ? 'get' : 'list';
}

export function limitsOf(input: QueryInput, mode: Mode): typeof FEW_CARDS {
  const defaults = DEFAULT_LIMITS[mode];
  // Eight cards fit the small budget; whole records that the caller asks for may not.
  const isDetailed = input.response_view === 'full' || Boolean(input.payload_fields?.length);
  const byteLimit = Math.max(defaults.byte_limit, isDetailed ? DEFAULT_BYTE_LIMIT * 2 : 0);
  return {
    item_limit: input.item_limit || defaults.item_limit,
    byte_limit: input.byte_limit || (mode === 'list' ? defaults.byte_limit : byteLimit),
  };
}

function queryOf(input: QueryInput, mode: Mode): RecordQuery {
  const { freshness } = input;
  const impliedKind = KIND_OF[mode] ?? (freshness ? 'memo' : undefined);
  if (impliedKind && input.kind && input.kind !== impliedKind) {
    throw invalid(
      `kind must be ${impliedKind} with ${KIND_OF[mode] ? `mode ${mode}` : 'freshness'}.`,
    );
  }
  if (freshness && mode === 'resume') throw invalid('freshness is only for memos.');

  const timeIn = (field: 'updated_after' | 'updated_before'): string | undefined =>
    input[field] && parseTime(field, input[field]).toISOString();
  const updatedAfter = timeIn('updated_after');
  const updatedBefore = timeIn('updated_before');
  if (updatedAfter && updatedBefore && updatedAfter >= updatedBefore) {
    throw invalid('updated_after must be earlier than updated_before.');
  }

  const terms = termsOf(input.query ?? '');
  if (input.query?.trim() && terms.length === 0) throw invalid('query has nothing to search for.');
  return {
    terms,
    needsEveryTerm: (input.match_mode ?? (mode === 'resume' ? 'all' : 'any')) === 'all',
    kind: impliedKind ?? input.kind,
    validity: input.validity ?? (impliedKind ? 'current' : undefined),
    freshness,
    isAnchored: freshness && freshness !== 'unanchored',
    source: input.source,
    topicKey: input.topic_key && parseTopicKey(input.topic_key),
    scope: input.scope,
    configuration: input.configuration || undefined,
    updatedAfter,
    updatedBefore,
  };
}

export async function queryRecords(
  call: RecordCall,
  input: QueryInput,
  mode: Mode,
  byteLimit: number,
): Promise<PagedResult<RecordItem, RecordsMetadata>> {
  const searchedAt = mode === 'search' ? new Date().toISOString() : undefined;
  const answer = await ANSWERS[mode](call, input, mode);
  const full_view = (mode === 'list' && input.response_view === 'full') || undefined;
  const summary = summaryOf(answer, { mode, project: call.project.alias, full_view });
  const options = { view: answer.view, fields: input.payload_fields, byteLimit, searchedAt };
  return pagedResultOf(call, summary, answer.candidates, options);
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
