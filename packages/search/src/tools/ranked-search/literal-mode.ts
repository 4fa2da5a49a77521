/** `search` in mode `literal`. */

import { type CitedFile, hasCode, type Target, type ToolCall } from '@repohub/core';
import { escapeRegex } from '@repohub/core/regex';
import { extensionOf, extensionsOfLanguage } from '../../code/languages/languages.ts';
import type { SearchService } from '../../service/search-service.ts';
import { filesIn, lineAt } from '../../text/scan/match-batch.ts';
import { type LiteralReply, type LiteralResult, remarksOf } from '../common/code-replies.ts';
import { noteMemosOnce } from '../common/note-memos.ts';
import { locate, rootsOf } from '../common/roots.ts';
import { searchInput } from '../workspace-search/input.ts';
import { type ProjectResult, searchProjects, summarise } from '../workspace-search/text-modes.ts';

const DEFAULT_LIMIT = 20;
const REGEX_SIGNS = /\\[bdsw.(]|\.[*+]|\w\|\w|^\^|\$$|\[[^\]]+\][*+?]/i;
const MAX_WORDS_IN_ANY_ORDER = 3;

/** The arguments of `search` that this mode reads. */
interface LiteralInput {
  query: string;
  regex: boolean;
  phrase: boolean;
  limit?: number;
  filter_path?: string;
  file_glob?: string;
  language?: string;
}

interface Attempt {
  pattern: string;
  mode: 'exact' | 'regex';
  flag?: 'auto_promoted_to_regex' | 'relaxed_fallback';
}

const FALLBACK_NOTES = {
  auto_promoted_to_regex: 'No line has that very text; these match it as a regex.',
  relaxed_fallback: 'No line has that very text; these have all of its words.',
};

/** Asks the text engine for the very text, and only if there is none for something looser. */
export async function searchLiterally(
  service: SearchService,
  target: Target,
  input: LiteralInput,
  call: ToolCall,
): Promise<LiteralReply> {
  const [first, ...fallbacks] = attemptsFor(input);
  const reply = await tryPattern(service, target, input, first as Attempt, call);
  if (reply.results.length > 0 || reply.warnings) return reply;
  for (const attempt of fallbacks) {
    try {
      const looser = await tryPattern(service, target, input, attempt, call);
      if (looser.results.length > 0) return looser;
    } catch (error) {
      // The query only looked like a regex.
      if (!hasCode(error, 'invalid_argument')) throw error;
    }
  }
  return reply;
}

function attemptsFor({ query, regex, phrase }: LiteralInput): Attempt[] {
  const attempts: Attempt[] = [{ pattern: query, mode: regex ? 'regex' : 'exact' }];
  if (regex || phrase) return attempts;
  if (REGEX_SIGNS.test(query))
    attempts.push({ pattern: query, mode: 'regex', flag: 'auto_promoted_to_regex' });
  const words = query
    .trim()
    .split(/\s+/)
    .map((word) => escapeRegex(word));
  if (words.length < 2) return attempts;
  const orders = words.length > MAX_WORDS_IN_ANY_ORDER ? [words] : ordersOf(words);
  const pattern = orders.map((order) => order.join('.*')).join('|');
  return [...attempts, { pattern, mode: 'regex', flag: 'relaxed_fallback' }];
}

function ordersOf(words: string[]): string[][] {
  if (words.length === 1) return [words];
  return words.flatMap((word, at) => {
    const others = words.filter((_, other) => other !== at);
    return ordersOf(others).map((order) => [word, ...order]);
  });
}

async function tryPattern(
  service: SearchService,
  target: Target,
  { limit: givenLimit, filter_path, file_glob, language }: LiteralInput,
  { pattern, mode, flag }: Attempt,
  call: ToolCall,
): Promise<LiteralReply> {
  const limit = givenLimit || DEFAULT_LIMIT;
  const extensions = language ? extensionsOfLanguage(language) : undefined;
  const include = file_glob ? [file_glob] : extensions?.map((extension) => `*.${extension}`);
  // A file may match any one glob, so with both a glob and a language, the language is checked
  // afterwards.
  const sieve = file_glob ? extensions : undefined;
  const input = {
    ...searchInput.parse({}),
    pattern,
    mode,
    include,
    max_matches: sieve ? undefined : limit + 1,
  };

  const searched: ProjectResult[] = [];
  const files: (CitedFile & { items: LiteralResult[] })[] = [];
  let room = limit + 1;
  for (const { project, root } of rootsOf(target, filter_path, 'filter_path')) {
    if (room === 0) break;
    const results = await searchProjects(service, [project], { ...input, root: root || '.' }, call);
    searched.push(...results);
    for (const batch of results.flatMap((result) => result.batches)) {
      for (const { path, first, count } of filesIn(batch)) {
        if (room === 0 || (sieve && !sieve.includes(extensionOf(path)))) continue;
        const items = Array.from({ length: Math.min(count, room) }, (_, at): LiteralResult => {
          const { line, text } = lineAt(batch, first + at);
          return {
            ...locate(target, project, path),
            start_line: line,
            end_line: line,
            snippet: text,
            score: 1,
          };
        });
        files.push({ project, path, items });
        room -= items.length;
      }
    }
  }

  await noteMemosOnce(service, files, call.session);
  const results = files.flatMap((file) => file.items).slice(0, limit);
  const hasMore = room === 0;
  const warnings = summarise(searched, target, input).warnings.filter(
    ({ code }) => !(hasMore && code === 'max_matches_reached'),
  );
  const notes = [
    flag && FALLBACK_NOTES[flag],
    hasMore && 'There are more: workspace_search counts and pages them.',
    results.length === 0 && 'No line matches, outside ignored, hidden, generated and vendor files.',
  ];
  return {
    results,
    has_more: hasMore || undefined,
    ...(flag && { [flag]: true }),
    ...remarksOf(notes, warnings),
  };
}
