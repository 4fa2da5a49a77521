import type { Project, Target, ToolCall, Warning } from '@repohub/core';
import { noteMemos } from '@repohub/core';
import { extensionsOfLanguage } from '../code/languages/languages.ts';
import type { Ranking, RankScope } from '../engine/rank-code.ts';
import { DEFAULT_FILTERS } from '../files/filters.ts';
import type { Hit } from '../ranking/rank.ts';
import type { SearchService } from '../search-service.ts';
import { type RankedReply, type RankedResult, remarksOf } from './code-replies.ts';
import { type Place, placesOf } from './code-scope.ts';
import { nameFiles, rankingWarnings, resultOf } from './ranked-results.ts';
import type { CodeSearchInput } from './search.ts';

const DEFAULT_LIMIT = 10;
/** The share of the question's words, weighed by rarity, that one of the first results must have. */
const CONFIDENT_COVERAGE = 0.4;
const RESULTS_THAT_DECIDE = 3;
const CONTENT_LENGTH = { ofAll: 48_000, ofOne: 6000 };

interface Found {
  project: Project;
  hit: Hit;
  result: RankedResult;
}

export async function searchRanked(
  service: SearchService,
  target: Target,
  input: CodeSearchInput,
  { deadline }: ToolCall,
): Promise<RankedReply> {
  const scopes = placesOf(target, input.filter_path, 'filter_path').map((place) =>
    scopeOf(place, input),
  );
  const projects = scopes.map((scope) => scope.project);
  const mode = input.semantic_mode === 'auto' ? 'hybrid' : input.semantic_mode;
  const limit = input.limit || DEFAULT_LIMIT;
  const ranking = await service.run('rank', {
    scopes,
    text: input.query,
    isLikeness: false,
    mode,
    limit,
    deadline,
  });

  // The best of poor answers must not score like a good one.
  const coverage = Math.max(
    0,
    ...ranking.hits.slice(0, RESULTS_THAT_DECIDE).map((hit) => hit.coverage),
  );
  const found = ranking.hits
    .map((hit): Found => {
      const project = projects[hit.origin] as Project;
      const score = (hit.score * (1 + coverage)) / 2;
      return { project, hit, result: resultOf(target, project, { ...hit, score }) };
    })
    .filter(({ result }) => result.score >= (input.min_score ?? 0));

  const warnings = rankingWarnings(target, projects, ranking, mode);
  if (!input.compact) warnings.push(...(await addContents(service, found, deadline)));
  const cited = found.map(({ project, hit, result }) => ({
    project,
    path: hit.path,
    items: [result],
  }));
  await noteMemos(service.needs.memos, cited);

  const reply = { results: found.map(({ result }) => result), ranked_by: ranking.mode };
  const doubt = doubtAbout(ranking, found.length, coverage);
  if (!doubt) return { ...reply, ...remarksOf([], warnings) };
  const endings = found.length === 0 && scopes[0]?.extensions;
  const language = endings && `Only files that end in .${endings.join(', .')} were ranked.`;
  const remarks = remarksOf(
    [doubt, language, ...unrankedNotes(target, projects, ranking)],
    warnings,
  );
  return { ...reply, low_confidence: true, suggested_tool: 'workspace_search', ...remarks };
}

function scopeOf({ project, root }: Place, { file_glob, language }: CodeSearchInput): RankScope {
  if (root === '' && !file_glob && !language) return { project };
  const filters = { ...DEFAULT_FILTERS, root, include: file_glob ? [file_glob] : [] };
  return { project, filters, extensions: language ? extensionsOfLanguage(language) : undefined };
}

function doubtAbout(ranking: Ranking, count: number, coverage: number): string | undefined {
  if (count === 0)
    return ranking.hits.length > 0 ? 'Every result is below min_score.' : 'Nothing matches.';
  if (ranking.isUndefinedName) return 'Low confidence: nothing here defines that name.';
  if (coverage >= CONFIDENT_COVERAGE) return undefined;
  return "Low confidence: the best results lack the query's rarer words. Try the words that the code would use.";
}

function unrankedNotes(target: Target, projects: Project[], { gaps }: Ranking): string[] {
  return gaps.flatMap(({ unranked }, at) => {
    if (unranked.count === 0) return [];
    const files = nameFiles(target, projects[at] as Project, unranked);
    return `Only workspace_search covers ${files} (over 1 MiB, unreadable, or in a folder that is not ranked).`;
  });
}

async function addContents(
  service: SearchService,
  found: Found[],
  deadline: number,
): Promise<Warning[]> {
  const maxLength = Math.min(CONTENT_LENGTH.ofOne, Math.floor(CONTENT_LENGTH.ofAll / found.length));
  for (const project of new Set(found.map((each) => each.project))) {
    const own = found.filter((each) => each.project === project);
    const chunks = own.map(({ hit }) => hit);
    const contents = await service.run('readContents', { project, chunks, maxLength, deadline });
    own.forEach(({ result }, at) => {
      result.content = contents[at]?.text;
      result.content_cut_at_line = contents[at]?.cutAtLine;
    });
  }
  if (found.every(({ result }) => result.content !== undefined)) return [];
  return [
    {
      code: 'content_unavailable',
      message: 'Some results have no content: their files have just changed.',
    },
  ];
}
