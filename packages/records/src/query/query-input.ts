import {
  clearableText,
  type ListReply,
  limitField,
  MAX_ITEM_LIMIT,
  pagingFields,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import { recordId, revisionNumber } from '../input-rules.ts';
import { RECORD_KINDS, SOURCES, VALIDITIES } from '../record.ts';
import type { RecordItem } from '../views/record-item.ts';

export const queryInput = z.strictObject({
  mode: z
    .enum(['search', 'list', 'get', 'get_topic', 'resume'])
    .optional()
    .describe('If not given, it follows from `query`, `topic_key` or `id`, and is else `list`.'),
  query: z
    .string()
    .optional()
    .describe(
      'Up to 16 words; with none, lists the newest. They may have 512 bytes. No character is an operator.',
    ),
  id: recordId.describe('Reads that record whole. It is for `get` and `resume`.'),
  revision: revisionNumber.describe('For `get`: an earlier revision.'),
  kind: z.enum(RECORD_KINDS).optional().describe('Only records of this kind.'),
  validity: z.enum(VALIDITIES).optional().describe('Only records that stand so.'),
  freshness: z
    .enum(['fresh', 'stale', 'unanchored'])
    .optional()
    .describe('Current memos, by how their anchors stand.'),
  source: z.enum(SOURCES).optional().describe('Only records from this source.'),
  topic_key: z.string().optional().describe("A memo's stable name."),
  scope: z.string().optional().describe('The area that a memo is about.'),
  configuration: clearableText
    .optional()
    .describe('For `get_topic`, `""` chooses the memo that has none.'),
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
  item_limit: limitField(MAX_ITEM_LIMIT).describe('8 for `search` and `resume`, else 50.'),
  byte_limit: limitField(1_048_576).describe(
    '8,192 for `search` and `resume`, 65,536 for `list`, else 1,048,576.',
  ),
  project: targetFields.project,
});

export type QueryInput = z.output<typeof queryInput>;

export interface RecordsMetadata {
  /** The caller asked a list for whole records, so its text has receipts whole too. */
  full_view?: true;
  mode: string;
  project: string;
}

export type RecordsReply = ListReply<RecordItem, RecordsMetadata>;
