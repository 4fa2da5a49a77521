/** RepoPlane's report format, `check-report.v1`. */
import { messageOf } from '@repohub/core';
import { COMMIT_SHAPE } from '@repohub/core/git';
import * as z from 'zod';
import { timeField } from '../input-rules.ts';
import { conforming, countOf, type ReportContent, unusable } from './report.ts';

const STATUSES = ['passed', 'failed', 'unknown'] as const;

const reportSchema = z.object({
  schema_version: z.literal('check-report.v1'),
  operation: z.enum(['verify', 'preflight', 'public-release-check']),
  status: z.enum(['passed', 'failed', 'partial']),
  started_at: timeField,
  finished_at: timeField,
  subject: z
    .object({
      git_commit: z
        .string()
        .toLowerCase()
        .refine((commit) => commit === '' || COMMIT_SHAPE.test(commit), 'must be a full commit id')
        .optional(),
      dirty: z.boolean().nullish(),
    })
    .optional(),
  checks: z.array(z.object({ id: z.string().min(1).max(256), status: z.enum(STATUSES) })).max(256),
  counts: z.record(z.enum(STATUSES), z.int().min(0)),
  truncated: z.boolean().default(false),
});

export function parseCheckReport(text: string, path: string): ReportContent {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw unusable(path, `it is not JSON: ${messageOf(error)}`);
  }
  const report = conforming(reportSchema, document, path);
  const contradiction = contradictionIn(report);
  if (contradiction) throw unusable(path, contradiction);
  return {
    parser: 'check-report.v1',
    checks: report.checks,
    isTruncated: report.truncated,
    subject: report.subject,
    startedAt: Date.parse(report.started_at),
    extras: { operation: report.operation, status: report.status, counts: report.counts },
  };
}

function contradictionIn(report: z.output<typeof reportSchema>): string | undefined {
  const { checks, counts, status, truncated } = report;
  if (Date.parse(report.finished_at) < Date.parse(report.started_at)) {
    return 'finished_at is before started_at';
  }
  for (const name of STATUSES) {
    const actual = countOf(checks, name);
    if (counts[name] !== actual)
      return `counts.${name} is ${counts[name]}, but checks has ${actual}`;
  }
  const isIncomplete = truncated || counts.unknown > 0;
  const fits = {
    passed: counts.passed > 0 && counts.failed === 0 && !isIncomplete,
    failed: counts.failed > 0,
    partial: isIncomplete,
  };
  return fits[status] ? undefined : `status ${status} does not agree with checks and truncated`;
}
