import path from 'node:path';
import { HubError, limitField, pagingFields, pathField, targetFields } from '@repohub/core';
import * as z from 'zod';
import { DATA_MODES, type DataJob, type DataMode, OPERATORS, VALUE_TYPES } from './data-job.ts';

const position = z.int().min(0).optional();
const fieldName = z.string().min(1).max(1024);

export const dataInput = z.strictObject({
  mode: z
    .enum(DATA_MODES)
    .optional()
    .describe("If not given, the arguments and the file's ending decide."),
  path: pathField.optional().describe('The file.'),
  ref: pathField
    .optional()
    .describe('In place of `path`: a `source:` or `git:` ref that another tool gave.'),
  encoding: z
    .string()
    .max(64)
    .optional()
    .describe("Any that iconv-lite knows; else the project's."),
  line_start: position.describe('The first line to read, counted from 1.'),
  line_end: position.describe('The last line to read.'),
  byte_start: position.describe('In mode `text_range`: the first byte, counted from 0.'),
  byte_end: position.describe('The byte after the last.'),
  dialect: z
    .enum(['csv', 'tsv', 'exact', 'regex', 'jsonl-simple', 'json-pointer'])
    .optional()
    .describe('For a table `csv` or `tsv`; for a log, what `pattern` is.'),
  pointer: z
    .string()
    .max(4096)
    .optional()
    .describe('In mode `json`: a JSON pointer. An array gives a record for each element.'),
  pattern: z.string().max(8192).optional().describe('In mode `log`: what a line must have.'),
  case_sensitive: z.boolean().default(false).describe('For `pattern` and `contains`.'),
  filters: z
    .array(
      z.strictObject({
        field: fieldName,
        op: z.enum(OPERATORS).default('eq'),
        value: z.string().max(8192).meta({ keepsEmpty: true }).optional(),
        value_type: z.enum(VALUE_TYPES).optional(),
      }),
    )
    .max(32)
    .optional()
    .describe('`{field, op, value, value_type}`. A record must pass them all.'),
  fields: z.array(fieldName).max(128).optional().describe('The fields to give of each record.'),
  count_by: fieldName
    .optional()
    .describe('Gives each value of this field with its count, commonest first.'),
  tail: limitField(500).describe('Gives only the last so many items.'),
  malformed_policy: z
    .enum(['fail', 'skip_with_warning'])
    .default('fail')
    .describe('For a line or row that cannot be read.'),
  delimiter: z
    .string()
    .max(3)
    .optional()
    .describe("A table's separator, if the one that is found is wrong."),
  quotes: z.boolean().default(true).describe("With `false`, a table's quotes are plain text."),
  header_line: position.describe(
    "The line of a table's header, if the one that is found is wrong.",
  ),
  decimal_mark: z.enum(['.', ',']).optional().describe('For comparing cells such as `1,234`.'),
  ...pagingFields,
  time_limit_ms: limitField(30_000).describe(
    'When to stop and return what was found; 30,000 if not given.',
  ),
  project: targetFields.project,
});

export type DataInput = z.output<typeof dataInput>;

const RECORD_MODES: DataMode[] = ['json', 'jsonl', 'delimited'];
const LINE_MODES: DataMode[] = ['text_range', 'jsonl', 'delimited', 'log'];

/** An argument is refused in other modes, or the caller would think that it had been applied. */
const MODES_BY_ARGUMENT: Partial<Record<keyof DataInput, DataMode[]>> = {
  byte_end: ['text_range'],
  byte_start: ['text_range'],
  pointer: ['json'],
  pattern: ['log'],
  delimiter: ['delimited'],
  header_line: ['delimited'],
  decimal_mark: ['delimited'],
  filters: RECORD_MODES,
  fields: RECORD_MODES,
  count_by: RECORD_MODES,
  line_start: LINE_MODES,
  line_end: LINE_MODES,
};
const DIALECTS: Record<DataMode, DataInput['dialect'][]> = {
  text_range: [],
  json: ['json-pointer'],
  jsonl: ['jsonl-simple'],
  delimited: ['csv', 'tsv'],
  log: ['exact', 'regex'],
};
const MODES_BY_ENDING = new Map<string, DataMode>([
  ['json', 'json'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['csv', 'delimited'],
  ['tsv', 'delimited'],
]);

export function queryOf(
  input: DataInput,
  file: string,
): Omit<DataJob, 'source' | 'name' | 'encoding' | 'maxItemBytes' | 'deadline'> {
  const ending = path.extname(file).slice(1).toLowerCase();
  const mode = input.mode ?? inferMode(input, MODES_BY_ENDING.get(ending));
  check(input, mode);
  const { byte_start = 0, byte_end, delimiter, pointer = '' } = input;
  const usualDialect = mode === 'delimited' && ending === 'tsv' ? 'tsv' : DIALECTS[mode][0];
  return {
    mode,
    dialect: input.dialect ?? usualDialect,
    firstLine: input.line_start || 1,
    lastLine: input.line_end || Number.POSITIVE_INFINITY,
    bytes:
      byte_start || byte_end
        ? { start: byte_start, end: byte_end || Number.POSITIVE_INFINITY }
        : undefined,
    pointer,
    pattern: input.pattern,
    caseSensitive: input.case_sensitive,
    filters: input.filters ?? [],
    fields: input.fields ?? [],
    countBy: input.count_by,
    tail: input.tail || undefined,
    delimiter: delimiter && /^(?:\\t|tab)$/i.test(delimiter) ? '\t' : delimiter,
    hasQuotes: input.quotes,
    headerLine: input.header_line || undefined,
    decimalMark: input.decimal_mark,
    skipsMalformed: input.malformed_policy === 'skip_with_warning',
  };
}

function givenArguments(input: DataInput): (keyof DataInput)[] {
  const names = Object.keys(MODES_BY_ARGUMENT) as (keyof DataInput)[];
  return names.filter((name) =>
    Array.isArray(input[name]) ? input[name].length > 0 : input[name],
  );
}

function inferMode(input: DataInput, byEnding: DataMode | undefined): DataMode {
  const given = givenArguments(input);
  const fits = (mode: DataMode): boolean =>
    given.every((name) => MODES_BY_ARGUMENT[name]?.includes(mode)) &&
    (!input.dialect || DIALECTS[mode].includes(input.dialect));
  const isOnlyRange = given.length > 0 && given.every((name) => name.startsWith('line_'));
  const choices: DataMode[] = ['text_range', 'log', 'jsonl', 'delimited', 'json'];
  return (
    [...(byEnding && !isOnlyRange ? [byEnding] : []), ...choices].find(fits) ??
    byEnding ??
    'text_range'
  );
}

function check(input: DataInput, mode: DataMode): void {
  const { dialect, pointer, line_start = 0, line_end, byte_start = 0, byte_end } = input;
  const stray = givenArguments(input).find((name) => !MODES_BY_ARGUMENT[name]?.includes(mode));
  const problems: [unknown, string][] = [
    [
      stray,
      `${stray} is for mode ${stray && MODES_BY_ARGUMENT[stray]?.join(' or ')}, not ${mode}.`,
    ],
    [dialect && !DIALECTS[mode].includes(dialect), `Mode ${mode} has no dialect ${dialect}.`],
    [pointer && !pointer.startsWith('/'), 'pointer must start with a slash, as in /items/0.'],
    [line_end && line_end < line_start, 'line_end is before line_start.'],
    [byte_end && byte_end <= byte_start, 'byte_end must be after byte_start.'],
    [
      (byte_start || byte_end) && (line_start || line_end || input.tail),
      'Give bytes or lines, not both.',
    ],
    [
      input.count_by && (input.tail || input.fields?.length),
      'count_by goes with neither tail nor fields.',
    ],
    [
      input.delimiter && /["\r\n]/.test(input.delimiter),
      'delimiter cannot be a quote or a line end.',
    ],
  ];
  const [, problem] = problems.find(([isSo]) => isSo) ?? [];
  if (problem) throw new HubError('invalid_argument', problem);
}
