/** A page of memos for a person, who sees several repositories at once and each diff whole. */

import { digestOf, idIn, type Warning } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { DIFF_FOR_PEOPLE } from '../anchors/short-diff.ts';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { termsOf } from '../text/query-terms.ts';
import type { RecordItem } from '../views/record-item.ts';
import { viewRecord } from '../views/view-record.ts';
import { type Found, findRecords } from './find-records.ts';
import { basisWarnings } from './record-snapshot.ts';

export interface MemoBrowsing {
  /** Words, or an id, which finds a retired memo too. */
  query: string;
  isOnlyStale: boolean;
  offset: number;
  count: number;
}

export interface BrowsedMemo extends RecordItem {
  project: string;
  warnings: Warning[];
  /** It changes whenever what is shown of the anchors does. */
  anchorsKey: string;
}

export interface MemoPage {
  memos: BrowsedMemo[];
  total: number;
  /** More may match than were counted. */
  isPartial: boolean;
}

/** `calls` has one worktree of each repository. */
export async function browseMemos(calls: RecordCall[], browsing: MemoBrowsing): Promise<MemoPage> {
  const { query, isOnlyStale, offset, count } = browsing;
  for (const call of calls) {
    const named = call.store.find(call.project, idIn(query));
    if (named?.kind === 'memo')
      return { memos: [await viewOf(call, named)], total: 1, isPartial: false };
  }

  const terms = termsOf(query);
  const freshness = isOnlyStale ? ({ freshness: 'stale', isAnchored: true } as const) : {};
  const found: (Found & { call: RecordCall })[] = [];
  for (const call of query.trim() && terms.length === 0 ? [] : calls) {
    const filter = { kind: 'memo', validity: 'current', ...freshness } as const;
    found.push({ call, ...(await findRecords(call, { ...filter, terms, needsEveryTerm: false })) });
  }
  const leading = found.flatMap(({ call, candidates }) =>
    candidates
      .slice(0, offset + count)
      .map(({ key }, rank) => ({ call, rank, record: call.store.read(key) })),
  );
  // Scores from different repositories do not compare, so their best matches take turns.
  leading.sort((left, right) =>
    terms.length > 0
      ? left.rank - right.rank
      : right.record.updatedAt.localeCompare(left.record.updatedAt),
  );

  const memos: BrowsedMemo[] = [];
  const pacer = new Pacer();
  for (const { call, record } of leading.slice(offset, offset + count)) {
    memos.push(await viewOf(call, record));
    if (pacer.isDue()) await pacer.rest();
  }
  return {
    memos,
    total: found.reduce((sum, { candidates }) => sum + candidates.length, 0),
    isPartial: found.some(({ stoppedBy }) => stoppedBy),
  };
}

async function viewOf(call: RecordCall, memo: StoredRecord): Promise<BrowsedMemo> {
  const item = await viewRecord(call, memo, { view: 'full', diffLimits: DIFF_FOR_PEOPLE });
  return {
    ...item,
    project: call.project.alias,
    warnings: await basisWarnings(call, memo),
    anchorsKey: digestOf(item.anchors),
  };
}
