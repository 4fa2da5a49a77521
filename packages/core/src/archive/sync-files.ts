/** What the files of a sync have in common. */
import * as z from 'zod';
import { HubError } from '../errors.ts';
import { isRecord } from '../json.ts';
import { describeIssues } from '../schemas/index.ts';
import { MAX_AUTHOR_LENGTH } from '../sync/arrivals.ts';

export const SYNC_FORMAT = 1;
const CLOCK_SLACK_MS = 24 * 3_600_000;

export const authorField = z
  .string()
  .min(1)
  .max(MAX_AUTHOR_LENGTH)
  .refine((name) => !/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u.test(name), 'must be one plain line');

export function refusal(cause: string): HubError {
  return new HubError('invalid_argument', cause);
}

export function parseSyncFile<Schema extends z.ZodType>(
  schema: Schema,
  content: unknown,
): z.output<Schema> {
  if (isRecord(content) && Number(content.format) > SYNC_FORMAT)
    throw refusal('A newer repohub wrote it. Upgrade repohub.');
  const parsed = schema.safeParse(content, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw refusal(describeIssues(parsed.error, schema, 'key'));
}

/** What is dated in the future would stay first in every list, and win every conflict. */
export function refuseFuture(time: string): void {
  if (Date.parse(time) > Date.now() + CLOCK_SLACK_MS)
    throw refusal(`It is dated ${time}, which is more than a day ahead of this machine's clock.`);
}
