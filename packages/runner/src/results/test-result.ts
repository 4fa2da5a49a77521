import type { ProjectFiles } from './project-files.ts';

export type TestOutcome = 'passed' | 'failed' | 'skipped';

/** What the hub keeps of each test of a run. */
export interface TestResult {
  name: string;
  /** From the project's top. Absent where neither the report nor the test's name leads to one. */
  file?: string;
  outcome: TestOutcome;
}

export interface ReportedTest extends TestResult {
  /** For a failure: what the runner gave as its reason. */
  message?: string;
  /** For a failure: its stack trace, or what the test printed. It stands in for a missing `message`. */
  detail?: string;
  /** For a test that did not fail: what it printed, where the report tells. */
  printed?: string;
  /** The runner's program stopped here, without the tests that were still to come. */
  isAbort?: boolean;
}

/** One way in which runners report their tests. */
export interface ReportFormat {
  /** It gets the start and the end of a report, or all of a short one. */
  recognises(sample: string): boolean;
  /** Undefined if it was no such report after all. Throws `ReportError` for a broken one. */
  read(text: string, files: ProjectFiles): ReportedTest[] | undefined;
}

/** Its message is a clause that says what is wrong. */
export class ReportError extends Error {}

/** One at a time, since a report can have millions. */
export function* linesOf(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\r\n]+/g)) yield line;
}
