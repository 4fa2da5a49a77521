import { clearableText, defineTool, pathField, type Tool, type ToolCall } from '@repohub/core';
import * as z from 'zod';
import {
  lastWriteFields,
  renderWrite,
  WRITES,
  type WriteReply,
  writeFields,
} from '../writing/write-tool.ts';

const MEMO_KINDS = [
  'decision',
  'failed_attempt',
  'resolved_failure',
  'limitation',
  'host_fact',
] as const;

const text = clearableText.optional();
const hostList = z.array(clearableText).max(64).optional();

const memoInput = z.strictObject({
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

export type MemoInput = z.output<typeof memoInput>;

export function memoTool(handler: (input: MemoInput, call: ToolCall) => Promise<WriteReply>): Tool {
  return defineTool({
    name: 'memo_write',
    description:
      'Save knowledge. anchors (path, path:10-20, path#Name) tie it to code; reconfirm accepts a change.',
    whenToUse:
      'keep a decision, failed attempt or limitation that the code does not tell. Give a title, ' +
      'and anchor it to the lines that it rests on.',
    input: memoInput,
    scope: 'hub.records.write',
    annotations: WRITES,
    render: renderWrite,
    handler,
  });
}
