/** `workspace_search` in mode `symbol`. */
import {
  aboutProject,
  completenessOf,
  HubError,
  type ListSummary,
  type PagedResult,
  pagedResultOf,
  type Target,
  type Warning,
} from '@repohub/core';
import { extensionsOfLanguage } from '../../code/languages/languages.ts';
import { CHANNELS, type SymbolQuery } from '../../code/navigation/symbol-query.ts';
import type { TagHit } from '../../code/navigation/tag-files.ts';
import type { SearchService } from '../../service/search-service.ts';
import { gatherHits, likeliestFirst } from '../common/gathered-hits.ts';
import { chunkIdOf, locate, rootsOf, type SearchRoot } from '../common/roots.ts';
import { DEFAULT_MAX_MATCHES, echoScope, filtersOf, type SearchInput } from './input.ts';
import type { SearchItem, SearchMetadata, Validity } from './reply.ts';
import { STOP_WARNINGS } from './text-modes.ts';

/** The symbols are sorted on the HTTP thread, so their number is limited. */
const MAX_SYMBOLS = 10_000;
const BYTES_OF_AN_ITEM = 600;
const SHORTEST_COMMIT = 7;

export async function searchSymbols(
  service: SearchService,
  target: Target,
  input: SearchInput,
  deadline: number,
): Promise<PagedResult<SearchItem, SearchMetadata>> {
  const query = queryOf(input);
  const limit = Math.min(input.max_matches || DEFAULT_MAX_MATCHES, MAX_SYMBOLS);
  const roots = rootsOf(target, input.root, 'root');
  const filters = filtersOf(input);
  const jobFor = ({ project, root }: SearchRoot, enough: number) => ({
    project,
    filters: { ...filters, root },
    rootField: 'root',
    query,
    enough,
    deadline,
  });

  const { hits, warnings } = await gatherHits(target, roots, limit + 1, (root, enough) =>
    service.run('symbols', jobFor(root, enough)),
  );
  const items = likeliestFirst(hits).map(
    ({ project, path, chunk, channel }): SearchItem => ({
      ...locate(target, project, path),
      source_ref: `source:mutable:${path}`,
      basis: 'observed',
      line: chunk.line,
      text: chunk.signature,
      name: chunk.name,
      kind: chunk.kind,
      chunk_id: chunkIdOf(target, project, path, chunk),
      channel,
      validity: 'current',
    }),
  );

  const observed = new Set(items.map(identityOf));
  for (const root of roots) {
    const indexes = service.needs.symbolIndexesOf(root.project);
    if (indexes.length === 0) continue;
    const tags = await service.run('tags', { ...jobFor(root, limit + 1), indexes });
    const problems = tags.problems.map((message) => ({ code: 'symbol_index_unreadable', message }));
    warnings.push(...aboutProject(root.project, problems));
    const tagged = tags.hits.map((tag) => itemOfTag(target, root, tag, tags.cleanCommit));
    items.push(...tagged.filter((item) => !observed.has(identityOf(item))));
  }

  if (items.length > limit) warnings.unshift(STOP_WARNINGS.max_matches);
  const ranked = CHANNELS.flatMap((channel) =>
    items.filter((item) => item.channel === channel),
  ).slice(0, limit);
  return pagedResultOf(ranked, BYTES_OF_AN_ITEM, summaryOf(ranked, warnings, target, input));
}

function queryOf({
  pattern = '',
  case_sensitive,
  symbol_kind,
  language,
}: SearchInput): SymbolQuery {
  const text = pattern.trim();
  if (text === '' || text.includes('\n')) {
    throw new HubError(
      'invalid_argument',
      'In mode symbol, pattern is a name or a part of one, on one line.',
    );
  }
  const extensions = language ? extensionsOfLanguage(language) : undefined;
  return { text, allowsPart: true, caseSensitive: case_sensitive, kind: symbol_kind, extensions };
}

function identityOf({ path, line, name }: SearchItem): string {
  return [path, line, name].join('\0');
}

function itemOfTag(
  target: Target,
  { project }: SearchRoot,
  tag: TagHit,
  cleanCommit: string | undefined,
): SearchItem {
  const { path, line, name, kind, channel, revision } = tag;
  let validity: Validity = 'unknown';
  if (revision) {
    const isAtCommit =
      revision.length >= SHORTEST_COMMIT && cleanCommit?.startsWith(revision.toLowerCase());
    validity = isAtCommit ? 'current' : 'stale';
  }
  const origin = { source_ref: `source:mutable:${path}`, basis: 'generated_index' } as const;
  return {
    ...locate(target, project, path),
    ...origin,
    line,
    text: name,
    name,
    kind,
    channel,
    revision,
    validity,
  };
}

function summaryOf(
  items: SearchItem[],
  warnings: Warning[],
  target: Target,
  input: SearchInput,
): ListSummary<SearchMetadata> {
  const files = new Set(items.map((item) => item.path)).size;
  const has = (validity: Validity): boolean => items.some((item) => item.validity === validity);
  const usesTags = items.some(({ basis }) => basis === 'generated_index');
  return {
    ...completenessOf(warnings.length === 0, { matched: items.length, files }),
    warnings,
    metadata: {
      engine: usesTags ? 'tree_sitter+symbol_index' : 'tree_sitter',
      mode: 'symbol',
      validity: (['stale', 'unknown'] as const).find(has) ?? 'current',
      scope: {
        ...echoScope(target, input),
        symbol_kind: input.symbol_kind,
        language: input.language,
      },
      files_in_scope: null,
      not_scanned: {},
    },
  };
}
