/** The thread that reads a run's reports, which can be large, so that no other call has to wait. */

import { stripVTControlCharacters } from 'node:util';
import {
  type FileCoverage,
  isSameTest,
  jsonBytes,
  messageOf,
  preview,
  type WrittenTest,
} from '@repohub/core';
import { serveJobs } from '@repohub/core/threads';
import { maskText } from '../processes/masker.ts';
import type { Receipt, ResultsPage, TestSummary } from '../runs/replies.ts';
import { compareWithEarlier, type EarlierRun } from './compare-runs.ts';
import { summariseFailures } from './failures.ts';
import { storePassingLog } from './passing-log.ts';
import { ProjectFiles } from './project-files.ts';
import { ReportReader, type Reports } from './report-reader.ts';
import { loadResults, type StoredResults, storeResults } from './stored-results.ts';
import type { ReportedTest, TestOutcome, TestResult } from './test-result.ts';
import { named, traceTests } from './trace-tests.ts';

const MAX_STORED_NAME_LENGTH = 1000;
const MAX_SHOWN_NAME_LENGTH = 200;
/** A filter that matches so few was meant to name them, so the reply says which it did match. */
const MAX_NAMED_PASSES = 3;
const MAX_NAMED_ABORTS = 5;
const WORST_FIRST: TestOutcome[] = ['failed', 'skipped', 'passed'];

interface ResultsJob {
  root: string;
  /** Where the command ran, from the project's top. */
  folder: string;
  /** The list of the run's snapshot. */
  inputs: string;
  runFolder: string;
  reports: Reports;
  earlier: EarlierRun[];
  secrets: string[];
}

function readResults(
  job: ResultsJob,
): Pick<Receipt, 'tests' | 'coverage'> & { problems: string[]; uncovered: string[] } {
  const files = new ProjectFiles(job.root, job.folder, job.inputs);
  const reader = new ReportReader(files);
  const reported = reader.readAll(job.reports);
  const shown = (text: string, length: number): string => {
    const plain = stripVTControlCharacters(text);
    const hasSecret = job.secrets.some((secret) => plain.includes(secret));
    return preview(hasSecret ? maskText(plain, job.secrets) : plain, length);
  };
  const problems = reader.problems.map((problem) => shown(problem, 500));
  const store: typeof storeResults = (folder, kind, items) => {
    try {
      storeResults(folder, kind, items);
    } catch (error) {
      problems.push(`Its ${kind} could not be stored: ${messageOf(error)}`);
    }
  };

  const coverage = reader.coverage?.totals();
  if (reader.coverage) store(job.runFolder, 'coverage', reader.coverage.byFile());
  if (!reported) return { coverage, problems, uncovered: [] };

  const withOutcome = (wanted: TestOutcome): ReportedTest[] =>
    reported.filter(({ outcome }) => outcome === wanted);
  const [failed = [], skipped = [], passed = []] = WORST_FIRST.map(withOutcome);
  const results = [failed, skipped, passed].flat().map(({ name, file, outcome }): TestResult => {
    return { name: shown(name, MAX_STORED_NAME_LENGTH), file, outcome };
  });
  store(job.runFolder, 'tests', results);
  if (failed.length > 0) storePassingLog(job.runFolder, reported, job.secrets);

  const { newly_failing, newly_passing } = compareWithEarlier(results, job.earlier);
  const shortened = (name: string): string => shown(name, MAX_SHOWN_NAME_LENGTH);
  const isFew = failed.length === 0 && passed.length > 0 && passed.length <= MAX_NAMED_PASSES;
  const aborts = reported.filter(({ isAbort }) => isAbort).map(({ name }) => name);
  const tests: TestSummary = {
    passed: passed.length,
    failed: failed.length,
    skipped: skipped.length,
    ...summariseFailures(failed, files, shown),
    aborted_at:
      aborts.length > 0
        ? { count: aborts.length, first: aborts.slice(0, MAX_NAMED_ABORTS).map(shortened) }
        : undefined,
    passes: isFew ? passed.map(({ name }) => shortened(name)) : undefined,
    newly_failing: newly_failing && { ...newly_failing, first: newly_failing.first.map(shortened) },
    newly_passing: newly_passing && { ...newly_passing, first: newly_passing.first.map(shortened) },
  };
  const testFiles = new Set(results.flatMap(({ file }) => file ?? []));
  const uncovered = [...testFiles].filter((file) => !files.endingWith(file).includes(file));
  return { tests, coverage, problems, uncovered };
}

interface PageJob {
  runFolder: string;
  kind: keyof StoredResults;
  offset: number;
  byteLimit: number;
}

function readPage({ runFolder, kind, offset, byteLimit }: PageJob): ResultsPage | undefined {
  const all = loadResults(runFolder, kind);
  if (!all) return undefined;
  let end = offset;
  for (let bytes = 0; end < all.length; end++) {
    bytes += jsonBytes(all[end]) + 1;
    if (bytes > byteLimit && end > offset) break;
  }
  const next_offset = end < all.length ? end : undefined;
  return { items: all.slice(offset, end), total: all.length, next_offset };
}

/** For each test of the code: whether it passed in the run, with none of its cases failing. */
function havePassed(job: { runFolder: string; tests: WrittenTest[] }): boolean[] {
  const results = loadResults(job.runFolder, 'tests') ?? [];
  const byFile = new Map<string | undefined, TestResult[]>();
  for (const result of results) {
    if (!byFile.get(result.file)?.push(result)) byFile.set(result.file, [result]);
  }
  return job.tests.map((test) => {
    const candidates = byFile.get(test.file) ?? byFile.get(undefined) ?? [];
    const outcomes = candidates
      .filter((result) => isSameTest(test, named(result)))
      .map(({ outcome }) => outcome);
    return outcomes.includes('passed') && !outcomes.includes('failed');
  });
}

const jobs = {
  readResults,
  readPage,
  traceTests,
  coverageOf: (runFolder: string): FileCoverage[] => loadResults(runFolder, 'coverage') ?? [],
  havePassed,
};

export type ResultsJobs = typeof jobs;
export default serveJobs(jobs);
