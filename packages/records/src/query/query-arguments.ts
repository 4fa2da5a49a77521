/** Reads the arguments of `project_records`. */
import { DEFAULT_BYTE_LIMIT, DEFAULT_ITEM_LIMIT } from '@repohub/core';
import { invalid, parseTime, parseTopicKey } from '../input-rules.ts';
import type { RecordKind } from '../record.ts';
import { termsOf } from '../text/query-terms.ts';
import type { RecordQuery } from './find-records.ts';
import type { QueryInput } from './query-tool.ts';

export type Mode = NonNullable<QueryInput['mode']>;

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

function inferMode({ query, topic_key, id, freshness }: QueryInput): Mode {
  if (query) return 'search';
  if (topic_key) return 'get_topic';
  if (id) return 'get';
  if (freshness) return 'list';
  throw invalid('mode required: search, list, get, get_topic or resume. A query alone searches.');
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

export function queryOf(input: QueryInput, mode: Mode): RecordQuery {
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
