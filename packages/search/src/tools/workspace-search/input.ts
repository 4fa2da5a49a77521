import { limitField, pagingFields, pathField, type Target, targetFields } from '@repohub/core';
import * as z from 'zod';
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
  ...pagingFields,
  ...targetFields,
});

export type SearchInput = z.output<typeof searchInput>;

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
