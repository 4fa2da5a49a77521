import { clearableText, limitField, pagingFields, pathField, targetFields } from '@repohub/core';
import * as z from 'zod';
import { RECORD_KINDS, SOURCES, VALIDITIES } from '../record.ts';

const MEMO_KINDS = [
  'decision',
  'failed_attempt',
  'resolved_failure',
  'limitation',
  'host_fact',
] as const;

const { project } = targetFields;
const recordId = z.string().max(160).optional();
const revisionNumber = z.int().min(0).optional();
const text = clearableText.optional();
const list = z.array(z.string()).max(128).optional();
const hostList = z.array(clearableText).max(64).optional();
const writeView = z
  .enum(['receipt', 'full'])
  .default('receipt')
  .describe('The id and revision alone, or the whole record.');

const writeFields = {
  mode: z
    .enum(['create', 'update', 'supersede'])
    .describe(
      '`update` changes only the fields given. `supersede` retires, and writes no successor.',
    ),
  id: recordId.describe('The record to update or retire.'),
  expected_revision: revisionNumber.describe('The present revision of `id`, or of `supersedes`.'),
  supersedes: recordId.describe('With `create`: the record that this one replaces, in one step.'),
};
const lastWriteFields = {
  evidence_refs: list.describe('Such as `git:SHA` or `record:ID`.'),
  response_view: writeView,
  project,
};

export const memoInput = z.strictObject({
  ...writeFields,
  memo_kind: z
    .enum(MEMO_KINDS)
    .optional()
    .describe('Fixed. If not given: `host_fact` with `host`, else `decision`.'),
  content: z.string().optional().describe('The text. Every memo but a host fact needs it.'),
  anchors: z
    .array(pathField)
    .max(32)
    .optional()
    .describe(
      'The code that it rests on: `src/a.ts`, `src/a.ts:10-20` or `src/a.ts#Name`. Replaces earlier ones.',
    ),
  reconfirm: z
    .boolean()
    .optional()
    .describe('With `update`: the memo holds for what its anchors show now.'),
  title: text.describe('Up to 160 characters.'),
  summary: text.describe('Up to 240 characters.'),
  topic_key: z
    .string()
    .optional()
    .describe('A stable name, which needs `scope`. With `scope` and `configuration` it is fixed.'),
  scope: text.describe('The area that it is about.'),
  configuration: text.describe('The variant that it is about.'),
  temporal_kind: z
    .enum(['historical_observation', 'current_guidance'])
    .optional()
    .describe('Given together with `as_of`.'),
  as_of: text.describe('When the content was known to hold, in RFC 3339. `""` clears both fields.'),
  invalidation_condition: text.describe('What would make it wrong.'),
  source: z
    .enum(['user_asserted', 'llm_proposed'])
    .optional()
    .describe('Fixed. `llm_proposed` if not given.'),
  host: z
    .strictObject({
      alias: z.string(),
      role: z.string(),
      os: z.string(),
      tier: z.enum(['production', 'test', 'staging', 'development']),
      services: hostList,
      paths: hostList,
      confirmed_at: z.string(),
    })
    .optional()
    .describe(
      'For a host fact: `alias`, `role`, `os`, `tier`, `services`, `paths`, `confirmed_at`.',
    ),
  ...lastWriteFields,
});

export const checkpointInput = z.strictObject({
  ...writeFields,
  goal: z.string().optional().describe('What the task is. `create` needs it.'),
  next_action: text.describe('What to do first on return.'),
  change_summary: text.describe('What has been done. It is never inferred from Git.'),
  remaining_checks: list,
  risks: list,
  background_refs: list.describe('Memos to read first, as `record:ID`.'),
  run_refs: list,
  baseline_commit: text.describe('On `create`, HEAD if not given.'),
  dirty: z.boolean().optional().describe("On `create`, Git's answer if not given."),
  ...lastWriteFields,
});

export const queryInput = z.strictObject({
  mode: z
    .enum(['search', 'list', 'get', 'get_topic', 'resume'])
    .optional()
    .describe('If not given, it follows from `query`, `topic_key`, `id` or `freshness`.'),
  query: z
    .string()
    .optional()
    .describe('Up to 16 words in 512 bytes. No character is an operator.'),
  id: recordId.describe('For `get` and `resume`.'),
  revision: revisionNumber.describe('For `get`: an earlier revision.'),
  kind: z.enum(RECORD_KINDS).optional(),
  validity: z.enum(VALIDITIES).optional(),
  freshness: z
    .enum(['fresh', 'stale', 'unanchored'])
    .optional()
    .describe('Current memos, by how their anchors stand.'),
  source: z.enum(SOURCES).optional(),
  topic_key: z.string().optional(),
  scope: z.string().optional(),
  configuration: text.describe('For `get_topic`, `""` chooses the memo that has none.'),
  updated_after: z.string().optional().describe('RFC 3339, inclusive.'),
  updated_before: z.string().optional().describe('RFC 3339, exclusive.'),
  match_mode: z
    .enum(['any', 'all'])
    .optional()
    .describe('How many words must match: `any` for `search`, `all` for `resume`.'),
  response_view: z
    .enum(['brief', 'discovery', 'full'])
    .optional()
    .describe('`brief` for `search`, else `full`.'),
  payload_fields: z
    .array(z.string().max(128))
    .max(32)
    .optional()
    .describe('The only top-level payload fields to return.'),
  ...pagingFields,
  item_limit: pagingFields.item_limit.describe('8 for `search` and `resume`, else 50.'),
  byte_limit: pagingFields.byte_limit.describe(
    '8,192 for `search` and `resume`, 65,536 for `list`, else 1,048,576.',
  ),
  project,
});

export const importInput = z.strictObject({
  path: pathField.describe(
    'A `check-report.v1` file, a JUnit XML file, or a folder of those XML files.',
  ),
  checklist_path: pathField.describe('A `verification-check.v1` file that Git tracks.'),
  configuration: z.string().max(128).describe("One of the checklist's configurations."),
  byte_limit: limitField(33_554_432).describe(
    'The largest report to read; 1,048,576 if not given.',
  ),
  time_limit_ms: limitField(30_000).describe('5,000 if not given.'),
  response_view: writeView,
  project,
});

export const backupInput = z.strictObject({
  destination: pathField.describe('An existing folder, by its absolute path.'),
  byte_limit: limitField(2 ** 32).describe(
    'The most bytes, packed or unpacked; 1 GiB if not given.',
  ),
  project,
});

export type MemoInput = z.output<typeof memoInput>;
export type CheckpointInput = z.output<typeof checkpointInput>;
export type QueryInput = z.output<typeof queryInput>;
export type ImportInput = z.output<typeof importInput>;
export type WriteInput = MemoInput | CheckpointInput;
