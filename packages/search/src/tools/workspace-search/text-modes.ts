/** `workspace_search` in the modes `exact`, `regex` and `filename`. */

import {
  completenessOf,
  DEFAULT_ITEM_LIMIT,
  type HubError,
  hasCode,
  type ListSummary,
  type Project,
  plural,
  printable,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import type { SkipCounts } from '../../files/selector.ts';
import type { SearchService } from '../../service/search-service.ts';
import type { Pattern } from '../../text/pattern/strategy.ts';
import { FILE_FIELDS } from '../../text/scan/match-batch.ts';
import { mergeNotes, type Notes, type Tally } from '../../text/scan/traits.ts';
import type { SearchResult } from '../../text/search/search-text.ts';
import { unavailableWarnings } from '../common/roots.ts';
import { DEFAULT_MAX_MATCHES, echoScope, filtersOf, type SearchInput } from './input.ts';
import type { SearchMetadata } from './reply.ts';

export interface ProjectResult extends SearchResult {
  project: Project;
  encoding: string;
  startedAt: number;
}

const MAX_EXAMPLE_LENGTH = 160;

export const STOP_WARNINGS: Record<NonNullable<SearchResult['stoppedBy']>, Warning> = {
  max_matches: {
    code: 'max_matches_reached',
    message: 'The scan stopped at max_matches. Narrow the search, or raise it.',
  },
  time_limit: {
    code: 'time_limit_reached',
    message: 'Time ran out before every file was read. Narrow the search, or raise time_limit_ms.',
  },
};

const STILL_LISTING: Warning = {
  code: 'still_listing',
  message:
    'The project is still being listed, so ignored, hidden and binary files are skipped uncounted.',
};

export const CRLF_ADVICE = 'Write \\r?$ in place of $ to match line ends in files with CRLF';

const NOTE_WARNINGS: { subject: keyof Notes; code: string; meaning: string }[] = [
  { subject: 'unreadable', code: 'unreadable', meaning: 'Could not be searched' },
  { subject: 'binaryTail', code: 'binary_tail', meaning: 'Searched only up to binary data' },
  {
    subject: 'crlf',
    code: 'crlf_line_ends',
    meaning: CRLF_ADVICE,
  },
  {
    subject: 'notUtf8',
    code: 'not_utf8',
    meaning: 'Pass encoding to find non-ASCII text in files that are not UTF-8',
  },
];

/** Projects are searched in turn, each with what is left of `max_matches`. */
export async function searchProjects(
  service: SearchService,
  projects: Project[],
  input: SearchInput,
  call: ToolCall,
): Promise<ProjectResult[]> {
  const common = {
    subject: input.mode === 'filename' ? 'path' : 'text',
    pattern: patternOf(input),
    filters: filtersOf(input),
    keepsLines: input.output === 'lines',
    checkedItems: (input.offset ?? 0) + (input.item_limit || DEFAULT_ITEM_LIMIT),
    deadline: call.deadline,
  } as const;
  const results: ProjectResult[] = [];
  let maxMatches = input.max_matches || DEFAULT_MAX_MATCHES;
  let missingRoot: HubError | undefined;
  for (const project of projects) {
    const encoding = input.encoding ? parseEncoding(input.encoding) : project.encoding;
    const request = { ...common, project, encoding, maxMatches };
    const startedAt = Date.now();
    try {
      const result = await service.searchText(request, call.signal);
      results.push({ ...result, project, encoding, startedAt });
      if (result.stoppedBy) break;
      for (const batch of result.batches) maxMatches -= batch.matchCount;
    } catch (error) {
      // In a group, only some projects may have the folder that `root` names.
      if (!hasCode(error, 'source_not_found')) throw error;
      missingRoot = error;
    }
  }
  if (missingRoot && results.length === 0) throw missingRoot;
  return results;
}

export function patternOf(input: SearchInput): Pattern {
  const { pattern: text = '', case_sensitive: caseSensitive, multiline } = input;
  const isRegex = input.mode === 'regex';
  if (!input.whole_words) return { text, isRegex, caseSensitive, multiline };
  const source = isRegex ? text : text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
  // This is what ripgrep makes of -w, so a word may start or end with a sign.
  const words = `\\b{start-half}(?:${source})\\b{end-half}`;
  return { text: words, isRegex: true, caseSensitive, multiline };
}

/** Says how much was found, and what the search did not see. */
export function summarise(
  results: ProjectResult[],
  target: Target,
  input: SearchInput,
): ListSummary<SearchMetadata> {
  const notes: Notes = {};
  for (const result of results) {
    mergeNotes(notes, result.notes, target.group ? `${result.project.alias}/` : '');
  }
  const stoppedBy = results.find((result) => result.stoppedBy)?.stoppedBy;
  const isPartial = Boolean(stoppedBy || notes.unreadable || target.unavailable.length > 0);
  const isListed = results.every((result) => result.fileCount !== undefined);
  const warnings = warningsOf(notes, target);
  if (results.some(({ engine, fileCount }) => engine === 'ripgrep' && fileCount === undefined)) {
    warnings.unshift(STILL_LISTING);
  }
  if (!isPartial && results.every((result) => result.batches.length === 0)) {
    warnings.push(...hintsForNoMatch(results, input));
  }
  warnings.push(...unusedArguments(input));
  if (stoppedBy) warnings.unshift(STOP_WARNINGS[stoppedBy]);
  const batches = results.flatMap((result) => result.batches);

  const matched = batches.reduce((sum, batch) => sum + batch.matchCount, 0);
  const files = batches.reduce((sum, batch) => sum + batch.files.length / FILE_FIELDS, 0);
  return {
    ...completenessOf(!isPartial, { matched, files }),
    warnings,
    metadata: {
      engine: [...new Set(results.map((result) => result.engine))].join('+'),
      mode: input.mode,
      validity: 'current',
      scope: echoScope(target, input, results[0]?.encoding),
      files_in_scope: isListed
        ? results.reduce((sum, { fileCount = 0 }) => sum + fileCount, 0)
        : null,
      not_scanned: sumSkipped(results, notes),
    },
  };
}

function warningsOf(notes: Notes, target: Target): Warning[] {
  const warnings = unavailableWarnings(target);
  for (const { subject, code, meaning } of NOTE_WARNINGS) {
    const tally = notes[subject];
    if (tally) warnings.push({ code, message: `${meaning}: ${listExamples(tally)}.` });
  }
  return warnings;
}

/** Without a warning, the caller would think that these had narrowed the search. */
function unusedArguments(input: SearchInput): Warning[] {
  const names = (['revision', 'since', 'until', 'symbol_kind', 'language'] as const).filter(
    (name) => input[name],
  );
  const message = `Mode ${input.mode} searches the present files, and does not use ${names.join(' or ')}.`;
  return names.length > 0 ? [{ code: 'arguments_unused', message }] : [];
}

/** How callers most often mistake a glob. */
function hintsForNoMatch(
  results: ProjectResult[],
  { mode, pattern = '', include }: SearchInput,
): Warning[] {
  if (include?.length && results.every((result) => result.fileCount === 0)) {
    const message =
      'include matches no file. Globs start at the project root; for a folder write src/** or use root.';
    return [{ code: 'no_files_included', message }];
  }
  if (mode === 'filename' && /[\\|^]|\.[*+]\w|\$$/.test(pattern)) {
    const message = 'In mode filename, pattern is a glob or part of a path, and not a regex.';
    return [{ code: 'pattern_is_a_regex', message }];
  }
  return [];
}

function listExamples({ count, examples }: Tally): string {
  const names = examples.map((example) => printable(example.slice(-MAX_EXAMPLE_LENGTH))).join(', ');
  return count > examples.length
    ? `${names} and ${plural(count - examples.length, 'other')}`
    : names;
}

function sumSkipped(results: ProjectResult[], notes: Notes): SkipCounts {
  const total: SkipCounts = {};
  for (const { skipped } of results) {
    for (const [reason, count] of Object.entries(skipped) as [keyof SkipCounts, number][]) {
      total[reason] = (total[reason] ?? 0) + count;
    }
  }
  if (notes.binary) total.binary = notes.binary.count;
  return total;
}
