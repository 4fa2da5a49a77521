/** `workspace_search` in mode `git_history`. */
import {
  aboutProject,
  completenessOf,
  HubError,
  type PagedResult,
  pagedResultOf,
  type Target,
} from '@repohub/core';
import type { HistoryChannel, HistoryResult } from '@repohub/core/git';
import type { SearchService } from '../../service/search-service.ts';
import { locate, unavailableWarnings } from '../common/roots.ts';
import { DEFAULT_MAX_MATCHES, echoScope, type SearchInput } from './input.ts';
import type { SearchItem, SearchMetadata } from './reply.ts';

const MAX_HITS = 50_000;
const BYTES_OF_AN_ITEM = 900;
const UNSUPPORTED = {
  status: 'unsupported',
  counts: { matched: null, relation: 'unknown' },
  scan: { state: 'not_applicable' },
} as const;

export async function searchHistories(
  service: SearchService,
  target: Target,
  input: SearchInput,
  deadline: number,
): Promise<PagedResult<SearchItem, SearchMetadata>> {
  const { pattern = '', pattern_syntax = 'exact', revision = 'HEAD', since, until } = input;
  if (pattern.includes('\n'))
    throw new HubError(
      'invalid_argument',
      'In mode git_history, pattern is matched within a line.',
    );
  // With nothing to look for, each commit is listed once.
  const match_kind = input.match_kind ?? (pattern ? 'all' : 'commit');
  const channels: HistoryChannel[] =
    match_kind === 'all' ? ['commit', 'path', 'diff'] : [match_kind];
  const limit = Math.min(input.max_matches || DEFAULT_MAX_MATCHES, MAX_HITS);

  let items: SearchItem[] = [];
  const results: HistoryResult[] = [];
  for (const [at, project] of target.projects.entries()) {
    const job = {
      project,
      root: input.root,
      include: input.include ?? [],
      exclude: input.exclude ?? [],
      channels,
      pattern,
      isRegex: pattern_syntax === 'regex',
      caseSensitive: input.case_sensitive,
      revision,
      since,
      until,
      limit: limit - items.length,
      // One long history must leave time for the others.
      deadline: Date.now() + (deadline - Date.now()) / (target.projects.length - at),
    };
    const result = await service.needs.searchHistory(job, deadline);
    results.push({ ...result, warnings: aboutProject(project, result.warnings) });
    items = items.concat(
      result.hits.map(
        ({ path = '', ...hit }): SearchItem => ({
          ...hit,
          ...locate(target, project, path),
          basis: 'git_revision',
          validity: 'current',
        }),
      ),
    );
  }

  const isWhole = target.unavailable.length === 0 && results.every(({ status }) => status === 'ok');
  const isUnsupported = !isWhole && results.every(({ status }) => status === 'unsupported');
  return pagedResultOf(items, BYTES_OF_AN_ITEM, {
    ...(isUnsupported ? UNSUPPORTED : completenessOf(isWhole, { matched: items.length })),
    warnings: [...unavailableWarnings(target), ...results.flatMap(({ warnings }) => warnings)],
    metadata: {
      engine: 'git',
      mode: 'git_history',
      validity: 'current',
      scope: { ...echoScope(target, input), match_kind, pattern_syntax, revision, since, until },
      files_in_scope: null,
      not_scanned: {},
      commits: {
        read: results.reduce((sum, { commitsRead }) => sum + commitsRead, 0),
        matched: new Set(items.map((item) => `${item.project} ${item.revision}`)).size,
      },
    },
  });
}
