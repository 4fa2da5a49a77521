import { HubError, printable } from '@repohub/core';
import { describeIssues } from '@repohub/core/schemas';
import type * as z from 'zod';
import type { Payload } from '../payloads.ts';

type CheckStatus = 'passed' | 'failed' | 'unknown' | 'skipped';

/** A report in any format. */
export interface Report {
  /** Relative to the project. */
  path: string;
  hash: string;
  parser: string;
  checks: { id: string; status: CheckStatus }[];
  isTruncated: boolean;
  /** The state of the checkout that was tested, as far as the report says. */
  subject: { git_commit?: string; dirty?: boolean | null } | undefined;
  /** When its file, or the first of its files, was written. Epoch ms. */
  writtenAt: number;
  startedAt: number | undefined;
  /** Payload fields of its format alone. */
  extras: Pick<Payload<'verification'>, 'operation' | 'status' | 'counts'>;
}

export type ReportContent = Omit<Report, 'path' | 'hash' | 'writtenAt'>;

export function countOf(checks: Report['checks'], status: CheckStatus): number {
  return checks.filter((check) => check.status === status).length;
}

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
