/** The arguments of the tools that write a record, and their one reply. */

import { clearableText, limitField, pathField, targetFields, type Warning } from '@repohub/core';
import * as z from 'zod';
import { recordId, revisionNumber } from '../input-rules.ts';
import type { RecordItem } from '../views/record-item.ts';

const textList = z.array(z.string()).max(128).optional();
const writeView = z
  .enum(['receipt', 'full'])
  .default('receipt')
  .describe('The id and revision alone, or the whole record.');

const writeFields = {
  mode: z
    .enum(['create', 'update', 'supersede'])
    .default('create')
    .describe(
      '`supersede` retires. It writes no successor. `update` changes only the fields given.',
    ),
  id: recordId.describe('To update or retire.'),
  expected_revision: revisionNumber.describe(
    'The revision of `id`. With `supersedes`, that of the record which it names.',
  ),
  supersedes: recordId.describe('With `create`: the record that this one replaces, in one step.'),
};
const lastWriteFields = {
  evidence_refs: textList.describe('Such as `git:SHA` or `record:ID`.'),
  response_view: writeView,
  project: targetFields.project,
};

const MEMO_KINDS = [
  'decision',
  'failed_attempt',
  'resolved_failure',
  'limitation',
  'host_fact',
] as const;

const text = clearableText.optional();
const hostList = z.array(clearableText).max(64).optional();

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
    .describe('Code that it rests on: `path`, `path:10-20` or `path#Name`. Replaces earlier ones.'),
  reconfirm: z
    .boolean()
    .optional()
    .meta({ default: false })
    .describe('With `update`: a stale memo still holds.'),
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
  private: z
    .boolean()
    .optional()
    .describe('`repohub sync` never sends it. A successor inherits it.'),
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
  remaining_checks: textList.describe('What is still to be checked.'),
  risks: textList.describe('What could go wrong.'),
  background_refs: textList.describe('Memos to read first, as `record:ID`.'),
  run_refs: textList.describe('The runs that matter.'),
  baseline_commit: text.describe('On `create`, HEAD if not given.'),
  dirty: z.boolean().optional().describe("On `create`, Git's answer if not given."),
  ...lastWriteFields,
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
  project: targetFields.project,
});

/** The arguments that say which record a write is about. */
export type WriteInput = z.output<z.ZodObject<typeof writeFields>>;
export type MemoInput = z.output<typeof memoInput>;
export type CheckpointInput = z.output<typeof checkpointInput>;
export type ImportInput = z.output<typeof importInput>;

export interface WriteReply {
  /** `partial`: nothing was saved, and `record` is the one that stood in the way. */
  status: 'ok' | 'partial';
  record: RecordItem;
  duplicate: boolean;
  warnings: Warning[];
}
