import { HubError, printable } from '@repohub/core';
import { describeIssues } from '@repohub/core/schemas';
import type * as z from 'zod';

export const MAX_CHECKLIST_BYTES = 64 * 1024;

export function unusable(path: string, cause: string): HubError {
  return new HubError(
    'report_invalid',
    `${printable(path)} cannot be used: ${cause.replace(/\.$/, '')}.`,
  );
}

export function conforming<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  path: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw unusable(path, describeIssues(parsed.error, schema, 'key'));
}
