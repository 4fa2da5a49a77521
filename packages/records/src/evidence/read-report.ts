import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { HubError, printable, resolveInProject } from '@repohub/core';
import { type ProjectFile, readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { JunitError, parseJunit, type TestRun } from '@repohub/core/junit';
import { parseCheckReport } from './check-report.ts';
import { sha256Of, unusable } from './documents.ts';
import { countOf, type Report, type ReportContent } from './report.ts';

/** Maven and TestNG leave other XML beside the reports, whose names start like this. */
const SUITE_FILE_PREFIX = 'TEST-';

export function readReport(root: string, given: string, byteLimit: number): Report {
  const path = resolveInProject(root, given, 'path');
  const isFolder = statIfPresent(`${root}/${path}`)?.isDirectory();
  const paths = isFolder ? reportsIn(root, path) : [path];
  const size = paths.reduce((sum, file) => sum + (statIfPresent(`${root}/${file}`)?.size ?? 0), 0);
  if (size > byteLimit) {
    const message = `${printable(given)} has ${size} bytes, and byte_limit is ${byteLimit}. Raise it.`;
    throw new HubError('limit_exceeded', message);
  }

  const files = paths.map((file) => readProjectFile(root, file, 'path', byteLimit));
  const text = (files[0] as ProjectFile).bytes.toString().trimStart();
  const isJunit = isFolder || text.startsWith('<');
  if (!isJunit && !text.startsWith('{')) {
    const cause = text === '' ? 'it is empty' : 'it is neither JUnit XML nor check-report.v1 JSON';
    throw unusable(path, cause);
  }
  return {
    ...(isJunit ? junitContent(files) : parseCheckReport(text, path)),
    path,
    hash: sha256Of(Buffer.concat(files.map((file) => file.bytes))),
    writtenAt: files.reduce((first, file) => Math.min(first, file.stats.mtimeMs), Date.now()),
  };
}

function reportsIn(root: string, folder: string): string[] {
  const names = readdirSync(`${root}/${folder}`).filter((name) => /\.xml$/i.test(name));
  const suites = names.filter((name) => name.startsWith(SUITE_FILE_PREFIX));
  if (names.length === 0) throw unusable(folder || '.', 'it is a folder with no .xml file');
  return (suites.length > 0 ? suites : names).sort().map((name) => posix.join(folder, name));
}

function junitContent(files: ProjectFile[]): ReportContent {
  const runs = files.map(parseRun);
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

function parseRun({ path, bytes }: ProjectFile): TestRun {
  try {
    return parseJunit(bytes.toString());
  } catch (error) {
    throw error instanceof JunitError ? unusable(path, error.message) : error;
  }
}
