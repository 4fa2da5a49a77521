import { Pacer } from '@repohub/core/files';
import { type Freshness, freshnessOf } from '../anchors/anchor.ts';
import type { RecordCall } from '../record-call.ts';
import {
  type Candidate,
  keysPassing,
  listRecords,
  narrowRecords,
  type RecordFilter,
} from '../store/selections.ts';
import type { Term } from '../text/query-terms.ts';
import { findMatches } from '../text/ranking.ts';

export const MAX_CANDIDATES = 1000;
/** With more matches than this, one pass over the table is quicker than a look-up for each. */
const MAX_KEYS_TO_LOOK_UP = 4000;

export interface RecordQuery extends RecordFilter {
  freshness?: Freshness;
  /** Without terms, records are listed rather than searched. */
  terms: Term[];
  needsEveryTerm: boolean;
}

export interface Found {
  candidates: Candidate[];
  stoppedBy?: 'candidate_limit' | 'time_limit';
}

/** The records that a query matches, in order, as far as a snapshot holds them. */
export async function findRecords(call: RecordCall, query: RecordQuery): Promise<Found> {
  const candidates: Candidate[] = [];
  const pacer = new Pacer();
  for (const candidate of query.terms.length > 0 ? searched(call, query) : listed(call, query)) {
    if (needsJudging(query, candidate)) {
      if (pacer.isDue()) await pacer.rest();
      const isWanted = await passesJudgement(call, query, candidate);
      // A judgement that the deadline cut short proves nothing.
      if (Date.now() > call.deadline) return { candidates, stoppedBy: 'time_limit' };
      if (!isWanted) continue;
    }
    if (candidates.length === MAX_CANDIDATES) return { candidates, stoppedBy: 'candidate_limit' };
    candidates.push(candidate);
  }
  return { candidates };
}

function listed({ store, project }: RecordCall, query: RecordQuery): Candidate[] {
  const dropsSomeLater = query.isAnchored || (query.validity && query.kind !== 'memo');
  return listRecords(store, project, query, dropsSomeLater ? -1 : MAX_CANDIDATES + 1);
}

function* searched({ store, project }: RecordCall, query: RecordQuery): Generator<Candidate> {
  const { terms, needsEveryTerm, kind } = query;
  const owners = store.ownerKeys(project);
  // The search is one transaction, so that a restore cannot end between two of its statements.
  const match = store.database.$client.transaction(findMatches);
  const matches = match(store.words, { terms, needsEveryTerm, kind, owners });

  const best = matches.best(MAX_CANDIDATES + 1);
  yield* narrowRecords(store, best, query);
  if (matches.count === best.length) return;

  // The caller reads on only if a filter has dropped some of the best.
  const rest =
    matches.count > MAX_KEYS_TO_LOOK_UP ? matches.among(keysPassing(store, query)) : matches;
  const seen = new Set(best);
  const keys = rest.best(rest.count).filter((key) => !seen.has(key));
  for (let at = 0; at < keys.length; at += MAX_CANDIDATES) {
    yield* narrowRecords(store, keys.slice(at, at + MAX_CANDIDATES), query);
  }
}

function needsJudging(query: RecordQuery, { kind }: Candidate): boolean {
  return kind === 'verification' ? query.validity !== undefined : query.isAnchored === true;
}

async function passesJudgement(
  call: RecordCall,
  query: RecordQuery,
  { key, revision, kind }: Candidate,
): Promise<boolean> {
  const record = call.store.read(key, revision);
  if (kind === 'memo') return freshnessOf(await call.judgeAnchors(record)) === query.freshness;
  return (await call.reports.judge(record, false)).validity === query.validity;
}
