import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import {
  type Boundary,
  HubError,
  messageOf,
  printable,
  resolveInProject,
  sha256Of,
} from '@repohub/core';
import { type ProjectFile, readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { COMMIT_SHAPE } from '@repohub/core/git';
import { JunitError, OtherXmlError, parseJunit, type TestRun } from '@repohub/core/junit';
import * as z from 'zod';
import { timeField } from '../input-rules.ts';
import { conforming, countOf, type Report, type ReportContent, unusable } from './report.ts';

const STATUSES = ['passed', 'failed', 'unknown'] as const;

/** RepoPlane's report format, `check-report.v1`. */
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

export function readReport(boundary: Boundary, given: string, byteLimit: number): Report {
  const { root } = boundary;
  const path = resolveInProject(boundary, given, 'path');
  const isFolder = statIfPresent(`${root}/${path}`)?.isDirectory();
  const paths = isFolder ? reportsIn(root, path) : [path];
  const size = paths.reduce((sum, file) => sum + (statIfPresent(`${root}/${file}`)?.size ?? 0), 0);
  if (size > byteLimit) {
    const message = `${printable(given)} has ${size} bytes, and byte_limit is ${byteLimit}. Raise it.`;
    throw new HubError('limit_exceeded', message);
  }

  const files = paths.map((file) => readProjectFile(boundary, file, 'path', byteLimit));
  const text = (files[0] as ProjectFile).bytes.toString().trimStart();
  const isJunit = isFolder || text.startsWith('<');
  if (!isJunit && !text.startsWith('{')) {
    const cause = text === '' ? 'it is empty' : 'it is neither JUnit XML nor check-report.v1 JSON';
    throw unusable(path, cause);
  }
  return {
    ...(isJunit ? junitContent(files, path) : parseCheckReport(text, path)),
    path,
    hash: sha256Of(Buffer.concat(files.map((file) => file.bytes))),
    writtenAt: files.reduce((first, file) => Math.min(first, file.stats.mtimeMs), Date.now()),
  };
}

function reportsIn(root: string, folder: string): string[] {
  const names = readdirSync(`${root}/${folder}`).filter((name) => /\.xml$/i.test(name));
  if (names.length === 0) throw unusable(folder || '.', 'it is a folder with no .xml file');
  return names.sort().map((name) => posix.join(folder, name));
}

function junitContent(files: ProjectFile[], path: string): ReportContent {
  const runs = files
    .map((file) => parseRun(file, file.path !== path))
    .filter((run) => run !== undefined);
  if (runs.length === 0) throw unusable(path, 'none of its .xml files is a JUnit report');
  const checks = runs.flatMap((run) => run.cases);
  const starts = runs.map((run) => run.startedAt).filter((time) => time !== undefined);
  const counts = {
    passed: countOf(checks, 'passed'),
    failed: countOf(checks, 'failed'),
    unknown: 0,
    skipped: countOf(checks, 'skipped'),
  };
  const statusIfNoneFailed = counts.passed > 0 ? 'passed' : 'partial';
  return {
    parser: 'junit-xml',
    checks,
    isTruncated: false,
    subject: undefined,
    startedAt: starts.sort((left, right) => left - right)[0],
    extras: {
      operation: 'verify',
      status: counts.failed > 0 ? 'failed' : statusIfNoneFailed,
      counts,
    },
  };
}

/** In a folder, Maven and TestNG leave other XML beside the reports. */
function parseRun({ path, bytes, stats }: ProjectFile, isInFolder: boolean): TestRun | undefined {
  try {
    const run = parseJunit(bytes.toString(), stats.mtimeMs);
    // Maven may give no time, and Vitest gives that of writing the report.
    const latestStart = stats.mtimeMs - run.durationMs;
    return { ...run, startedAt: Math.min(run.startedAt ?? latestStart, latestStart) };
  } catch (error) {
    if (isInFolder && error instanceof OtherXmlError) return undefined;
    throw error instanceof JunitError ? unusable(path, error.message) : error;
  }
}

function parseCheckReport(text: string, path: string): ReportContent {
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
