/** The tool `search`, which ranks code. `workspace_search` is the one that is like grep. */

import {
  defineTool,
  limitField,
  nameSome,
  namesFor,
  PATH_NAMES,
  pathField,
  plural,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
  translation,
  type Warning,
} from '@repohub/core';
import { GlobFilter } from '@repohub/core/files';
import * as z from 'zod';
import type { RankedHit, Ranking, RankScope } from '../../code/index/rank-code.ts';
import { extensionsOfLanguage } from '../../code/languages/languages.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import type { SearchService } from '../../service/search-service.ts';
import {
  type LiteralReply,
  type RankedReply,
  type RankedResult,
  remarksOf,
  renderResults,
} from '../common/code-replies.ts';
import { noteMemosOnce } from '../common/note-memos.ts';
import { rankingWarnings, resultOf } from '../common/ranked-results.ts';
import { locate, rootsOf, type SearchRoot } from '../common/roots.ts';
import { searchLiterally } from './literal-mode.ts';

const MAX_QUERY_LENGTH = 32_000;
const DEFAULT_LIMIT = 10;
/** The share of the question's words, weighed by rarity, that one of the first results must have. */
const CONFIDENT_SHARE = 0.4;
const CLOSE_RIVAL_SHARE = 0.72;
const RESULTS_THAT_DECIDE = 3;
const CONTENT_LENGTH = { ofAll: 48_000, ofOne: 6000 };

const input = z.strictObject({
  query: z
    .string()
    .max(MAX_QUERY_LENGTH)
    .refine((text) => text.trim() !== '' && !text.includes('\0'), 'must not be blank or hold a NUL')
    .describe('A question, words, or a whole issue or stack trace. A name will do too.'),
  mode: z
    .enum(['semantic', 'literal'])
    .default('semantic')
    .describe('Ranked chunks, or matching lines.'),
  limit: limitField(200, DEFAULT_LIMIT).describe('Results. In mode `literal` the default is 20.'),
  semantic_mode: z
    .enum(['auto', 'semantic', 'lexical', 'hybrid'])
    .default('auto')
    .describe('Vectors alone, words alone, or both. `auto` is `hybrid`.'),
  compact: z
    .boolean()
    .default(true)
    .describe("`false` adds the code. Each result then has its chunk's text."),
  filter_path: pathField.optional().describe('Folder or file to search.'),
  min_score: z
    .number()
    .min(0)
    .optional()
    .describe('Leaves out results below it; scores run from 0 to 1.'),
  regex: z.boolean().default(false).describe('In mode `literal`: the query is a Rust regex.'),
  phrase: z
    .boolean()
    .default(false)
    .describe('In mode `literal`: only this very text, with no fallback.'),
  file_glob: pathField.max(1024).optional().describe('A glob of the files to search.'),
  language: z.string().max(64).optional().describe('A language, or a file name ending.'),
  format: z
    .enum(['json', 'grep'])
    .optional()
    .describe('Without effect: the text is like grep, and the structured result is JSON.'),
  ...targetFields,
});

type CodeSearchInput = z.output<typeof input>;

export function rankedSearchTool(service: SearchService): Tool {
  return defineTool({
    name: 'search',
    description:
      'Ranked code search: the functions and types that best fit, with ids for get_chunk. Ask ' +
      'in words or by name, or paste an issue or stack trace. compact=false adds their text. ' +
      'mode=literal matches text or a regex.',
    whenToUse: 'find code by what it does. low_confidence means: use other words.',
    input,
    daily: ['query', 'filter_path', 'compact', 'limit'],
    aliases: {
      ...namesFor('filter_path', ...PATH_NAMES, 'root'),
      glob: 'file_glob',
      include: translation(
        z.array(z.string()).max(1).describe('`file_glob`, as a list of one'),
        ([file_glob]) => ({ file_glob }),
      ),
      ...namesFor('limit', 'head_limit', 'item_limit'),
      pattern: 'query',
      type: 'language',
    },
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderResults,

    async handler(given, call): Promise<RankedReply | LiteralReply> {
      // A broken glob is refused here, where the argument's own name is known.
      if (given.file_glob) new GlobFilter([given.file_glob], [], 'file_glob');
      const target = await call.target();
      const search = given.mode === 'literal' ? searchLiterally : searchRanked;
      return search(service, target, given, call);
    },
  });
}

interface Found {
  hit: RankedHit;
  result: RankedResult;
}

async function searchRanked(
  service: SearchService,
  target: Target,
  input: CodeSearchInput,
  { deadline, session }: ToolCall,
): Promise<RankedReply> {
  const scopes = rootsOf(target, input.filter_path, 'filter_path').map((root) =>
    scopeOf(root, input),
  );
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

  // Scores are relative to the best result, so they are lowered if even that is doubtful.
  const wordShare = Math.max(
    0,
    ...ranking.hits.slice(0, RESULTS_THAT_DECIDE).map((hit) => hit.wordShare),
  );
  const certainty = ranking.rivalShare === undefined ? wordShare : 1 - ranking.rivalShare ** 2;
  const found = ranking.hits
    .map((hit): Found => {
      const score = (hit.score * (1 + certainty)) / 2;
      return { hit, result: resultOf(target, { ...hit, score }) };
    })
    .filter(({ result }) => result.score >= (input.min_score ?? 0));

  const warnings = rankingWarnings(target, ranking, input.semantic_mode);
  if (!input.compact) warnings.push(...(await addContents(service, found, deadline)));
  const cited = found.map(({ hit: { project, path }, result }) => ({
    project,
    path,
    items: [result],
  }));
  await noteMemosOnce(service, cited, session);

  const reply = { results: found.map(({ result }) => result), ranked_by: ranking.mode };
  const doubt = doubtAbout(ranking, found.length, wordShare);
  if (!doubt) return { ...reply, ...remarksOf([], warnings) };
  const endings = found.length === 0 && scopes[0]?.extensions;
  const language = endings && `Only files that end in .${endings.join(', .')} were ranked.`;
  // Unless the caller pointed at them, such files are mostly locks and tables.
  const isWorthTelling =
    found.length === 0 || ranking.isUndefinedName || scopes.some(({ filters }) => filters);
  const unranked = isWorthTelling && unrankedNote(target, ranking);
  const remarks = remarksOf([doubt, language, unranked], warnings);
  return { ...reply, low_confidence: true, suggested_tool: 'workspace_search', ...remarks };
}

function scopeOf(
  { project, root }: SearchRoot,
  { file_glob, language }: CodeSearchInput,
): RankScope {
  if (root === '' && !file_glob && !language) return { project };
  const filters = { ...DEFAULT_FILTERS, root, include: file_glob ? [file_glob] : [] };
  return { project, filters, extensions: language ? extensionsOfLanguage(language) : undefined };
}

function doubtAbout(ranking: Ranking, count: number, wordShare: number): string | undefined {
  if (count === 0 && ranking.hits.length > 0) return 'Every result is below min_score.';
  if (ranking.gaps.some(({ isCutShort }) => isCutShort))
    return `${count > 0 ? 'Low confidence' : 'No result yet'}: time ran out before the likeliest files were parsed. That goes on, so ask again.`;
  if (count === 0) {
    if (ranking.gaps.every(({ isListed, lagging }) => isListed && lagging.count === 0))
      return 'Nothing matches.';
    return ranking.fileCount === 0
      ? 'No file has been ranked yet.'
      : `No result so far, from ${plural(ranking.fileCount, 'ranked file')}.`;
  }
  if (ranking.isUndefinedName) return 'Low confidence: nothing here defines that name.';
  // No passage has most of a long text's words, so what tells is whether a few files stand out.
  if (ranking.rivalShare !== undefined) {
    return ranking.rivalShare < CLOSE_RIVAL_SHARE
      ? undefined
      : 'Low confidence: many files fit about equally. Compare the first few, or add a name or a path.';
  }
  if (wordShare >= CONFIDENT_SHARE) return undefined;
  return "Low confidence: the best results lack the query's rarer words. Try the words that the code would use.";
}

function unrankedNote(target: Target, { gaps }: Ranking): string | undefined {
  const count = gaps.reduce((sum, { unranked }) => sum + unranked.count, 0);
  if (count === 0) return undefined;
  const paths = gaps.flatMap(({ project, unranked }) =>
    unranked.examples.map((path) => locate(target, project, path).path),
  );
  return `Only workspace_search covers ${nameSome(paths, count)} (over 1 MiB, unreadable, or in a folder that is not ranked).`;
}

async function addContents(
  service: SearchService,
  found: Found[],
  deadline: number,
): Promise<Warning[]> {
  const maxLength = Math.min(CONTENT_LENGTH.ofOne, Math.floor(CONTENT_LENGTH.ofAll / found.length));
  for (const project of new Set(found.map(({ hit }) => hit.project))) {
    const own = found.filter(({ hit }) => hit.project === project);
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
