import {
  type Alias,
  limitField,
  MAX_ITEM_LIMIT,
  namesFor,
  PATH_NAMES,
  pagingFields,
  pathField,
  type Target,
  targetFields,
  translation,
} from '@repohub/core';
import * as z from 'zod';
import { extensionsOfLanguage } from '../../code/languages/languages.ts';
import type { Filters } from '../../files/filters.ts';

export const DEFAULT_MAX_MATCHES = 10_000;

const globs = z.array(pathField.max(1024)).max(64).optional();
const inclusion = z.enum(['exclude', 'include']).default('exclude');

export const searchInput = z.strictObject({
  mode: z
    .enum(['exact', 'regex', 'filename', 'symbol', 'git_history'])
    .default('exact')
    .describe(
      "`filename` takes a glob or part of a path. `exact` takes plain text, `regex` a Rust regex, and `symbol` part of a symbol's name. `git_history` searches commits.",
    ),
  pattern: z
    .string()
    .max(8192)
    .refine((text) => !text.includes('\0'), 'has a NUL, and binary files are not searched')
    .optional()
    .describe(
      'Plain text, unless `mode` is `regex`. Without it, `filename` lists every file and `git_history` every commit.',
    ),
  root: pathField.default('.').describe('Folder or file to search.'),
  include: globs.describe("Globs such as `*.ts` or `!test/**`. They work like ripgrep's `--glob`."),
  exclude: globs.describe('Globs of files and folders to leave out.'),
  case_sensitive: z.boolean().default(false).describe('Match case.'),
  whole_words: z
    .boolean()
    .default(false)
    .describe('Like `grep -w`. It is for the modes `exact` and `regex`.'),
  multiline: z.boolean().default(false).describe('Lets a match span lines.'),
  hidden: z.boolean().default(false).describe('Includes names that start with a dot.'),
  ignored: inclusion.describe('What `.gitignore`, `.ignore` and `.rgignore` name.'),
  generated: inclusion.describe('Folders named `generated`, `dist` or `build`.'),
  vendor: inclusion.describe('Folders named `vendor` or `node_modules`.'),
  encoding: z
    .string()
    .max(64)
    .optional()
    .describe("`utf-8`, `cp949`, `euc-kr` or another that iconv-lite knows; else the project's."),
  context_lines: limitField(20, 0).describe('Lines around a match.'),
  lines_before: limitField(20).describe('In place of `context_lines`, above a match.'),
  lines_after: limitField(20).describe('In place of `context_lines`, below a match.'),
  output: z
    .enum(['lines', 'files', 'count'])
    .default('lines')
    .describe('What to list. `count` gives each file with its number of matching lines.'),
  max_matches: limitField(1_000_000, DEFAULT_MAX_MATCHES).describe('Where the scan stops.'),
  symbol_kind: z
    .string()
    .max(64)
    .optional()
    .describe('In mode `symbol`: a kind, such as `function`.'),
  language: z
    .string()
    .max(64)
    .optional()
    .describe('In mode `symbol`: a language, or a file name ending.'),
  match_kind: z
    .enum(['all', 'commit', 'path', 'diff'])
    .optional()
    .describe('In mode `git_history`: messages, changed paths or changed lines; else all.'),
  pattern_syntax: z
    .enum(['exact', 'regex'])
    .optional()
    .describe('In mode `git_history`; `exact` if not given.'),
  revision: pathField
    .max(256)
    .optional()
    .describe('In mode `git_history`: a revision or a range; HEAD if not given.'),
  since: z.string().max(64).optional().describe('In mode `git_history`: the earliest commit date.'),
  until: z.string().max(64).optional().describe('In mode `git_history`: the latest commit date.'),
  offset: z.int().min(0).optional().describe('Items to leave out before the first page.'),
  ...pagingFields,
  ...targetFields,
});

export type SearchInput = z.output<typeof searchInput>;

const flag = z.boolean();
const OUTPUTS = { content: 'lines', files_with_matches: 'files', count: 'count' };
/** Claude Code parts globs by spaces, and by commas outside braces. */
const GLOB = /(?:\{[^{}]*\}|[^\s,])+/g;

/** The arguments of Grep and Glob in Claude Code and OpenCode, and the flags of grep itself. */
export const searchAliases: Record<string, Alias> = {
  ...namesFor('root', ...PATH_NAMES, 'filter_path'),
  ...namesFor('whole_words', '-w', 'whole_word', 'word'),
  ...namesFor('context_lines', '-C', 'context'),
  '-B': 'lines_before',
  '-A': 'lines_after',
  query: 'pattern',
  limit: 'item_limit',
  head_limit: translation(z.int().min(0).describe('`item_limit`, where 0 is the cap'), (count) => ({
    item_limit: count || MAX_ITEM_LIMIT,
  })),
  glob: translation(
    globs.unwrap().describe('`include`, with spaces or commas between globs'),
    (texts) => ({ include: texts.flatMap((text) => text.match(GLOB) ?? []) }),
  ),
  type: {
    ...translation(
      z.string().max(64).describe("`include`, narrowed to a language's file name endings"),
      (type, { include }) => ({ include: globsOfType(type, [include ?? []].flat().map(String)) }),
    ),
    isRefinement: true,
  },
  output_mode: translation(
    z.enum(['content', 'files_with_matches', 'count']).describe('`output`'),
    (mode) => ({ output: OUTPUTS[mode] }),
  ),
  '-i': translation(flag.describe('the opposite of `case_sensitive`'), (isOn) => ({
    case_sensitive: !isOn,
  })),
  '-n': translation(flag.describe('nothing, since lines are always numbered'), () => ({})),
  '-o': translation(flag.describe('nothing, since a match is shown in its line'), () => ({})),
  literal: translation(flag.describe('`mode`'), (isOn) => ({ mode: isOn ? 'exact' : 'regex' })),
  regex: translation(flag.describe('`mode`'), (isOn) => ({ mode: isOn ? 'regex' : 'exact' })),
};

/** A glob that leaves the ending open gets the language's. One that has its own wins, as in ripgrep. */
function globsOfType(type: string, given: string[]): string[] {
  const endings = extensionsOfLanguage(type);
  const all = given.every((glob) => glob.startsWith('!')) ? ['*', ...given] : given;
  return all.flatMap((glob) => {
    if (glob.startsWith('!') || !glob.endsWith('*')) return glob;
    const stem = glob.replace(/\*\*$/, '**/*').replace(/\.\*$/, '');
    return endings.map((ending) => `${stem}.${ending}`);
  });
}

export function filtersOf(input: SearchInput): Filters {
  return {
    root: input.root,
    include: input.include ?? [],
    exclude: input.exclude ?? [],
    hidden: input.hidden,
    ignored: input.ignored === 'include',
    generated: input.generated === 'include',
    vendor: input.vendor === 'include',
  };
}

/** How many lines are shown on each side of a match. */
export function sidesOf({
  context_lines = 0,
  lines_before: before = context_lines,
  lines_after: after = context_lines,
}: SearchInput): { before: number; after: number } {
  return { before, after };
}

/** The arguments that a reply repeats. */
export function echoScope(
  target: Target,
  input: SearchInput,
  encoding?: string,
): Partial<SearchInput> {
  const { root, include, exclude, case_sensitive, hidden, ignored, generated, vendor } = input;
  const where = target.group
    ? { group: target.group, encoding: input.encoding }
    : { project: target.projects[0]?.alias, encoding };
  return { ...where, root, include, exclude, case_sensitive, hidden, ignored, generated, vendor };
}
