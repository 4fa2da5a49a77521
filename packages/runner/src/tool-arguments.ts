/** The arguments of the runner's tools. */

import {
  type Alias,
  limitField,
  MAX_CHECK_WAIT_MS,
  namesFor,
  pagingFields,
  pathField,
  targetFields,
  translation,
} from '@repohub/core';
import * as z from 'zod';

const { project } = targetFields;
const name = z.string().max(128);
const runId = z.string().max(160);
const timeLimit = limitField(30_000).describe('The time for reading files; 30,000 if not given.');

export const prepareInput = z.strictObject({
  capability_id: name.describe(
    "A check that `briefing` names, such as `test`. It is a catalog entry's id or alias.",
  ),
  capability_revision: name.optional().describe('Refuse with `plan_stale` unless it is this one.'),
  arguments: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      'For `test`: `target` (file or folder), `filter` (part of a name). Each entry declares its own.',
    ),
  configuration: name
    .default('default')
    .describe('A label that keeps proofs and cache entries apart.'),
  cache_mode: z
    .enum(['auto', 'bypass'])
    .default('auto')
    .describe('`bypass` runs the command, and compares its result with the cached one.'),
  time_limit_ms: timeLimit,
  project,
});

const { shape: check } = prepareInput;

export const executeInput = z.strictObject({
  capability_id: check.capability_id.optional(),
  arguments: check.arguments,
  configuration: check.configuration,
  cache_mode: check.cache_mode,
  plan_id: runId
    .optional()
    .describe('In place of those four: `plan.id` from `run_prepare`. It becomes the run id.'),
  wait_ms: limitField(MAX_CHECK_WAIT_MS, MAX_CHECK_WAIT_MS).describe(
    'How long to wait. The run goes on after that. With `plan_id` the default is 15,000.',
  ),
  time_limit_ms: timeLimit,
  project,
});

/** Models put the arguments of the entry `test` beside its id. */
export const executeAliases: Record<string, Alias> = {
  ...namesFor('capability_id', 'id', 'check'),
  target: translation(z.string().describe('`arguments.target`'), (target) => ({
    arguments: { target },
  })),
  filter: translation(z.string().describe('`arguments.filter`'), (filter) => ({
    arguments: { filter },
  })),
};

export const inspectInput = z.strictObject({
  run_id: runId.describe('The id that `run_execute` gave.'),
  action: z
    .enum([
      'status',
      'detail',
      'output',
      'stdout',
      'stderr',
      'tests',
      'coverage',
      'artifact',
      'cancel',
    ])
    .default('status')
    .describe(
      '`detail` gives the whole receipt, `output` both streams in order, and `tests` each test.',
    ),
  wait_ms: limitField(MAX_CHECK_WAIT_MS).describe(
    'How long to wait for the end first. If not given, only `cancel` waits.',
  ),
  artifact_ref: pathField.optional().describe("An artifact's ref, or its path."),
  response_view: z
    .enum(['ref', 'bytes'])
    .optional()
    .describe('`ref` gives only sizes, and `bytes` adds base64. If not given, text.'),
  offset: z.int().min(0).optional().describe('Where a page starts: `next_offset` of the last one.'),
  byte_limit: limitField(1_048_576).describe(
    'The bytes of output on a page; 16,384 if not given, or 65,536 with `bytes`.',
  ),
  time_limit_ms: timeLimit,
  project,
});

export const catalogInput = z.strictObject({
  mode: z
    .enum(['search', 'get', 'list', 'audit', 'status'])
    .optional()
    .describe('If not given: `get` with `id`, `search` with `query`, and else `list`.'),
  query: z.string().max(512).optional().describe('Words to look for.'),
  id: z.string().max(128).optional().describe("An entry's id or alias."),
  ...pagingFields,
  project,
});

export type CatalogInput = z.output<typeof catalogInput>;
export type ExecuteInput = z.output<typeof executeInput>;
export type PrepareInput = z.output<typeof prepareInput>;
export type InspectInput = Omit<z.output<typeof inspectInput>, 'run_id'>;
