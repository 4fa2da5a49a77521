/** Follows each test through the runs that a plan has seen. */

import type { NamedTest, TestHistory, TracedRun } from '@repohub/core';
import { outsideAnyTest } from '@repohub/core/junit';
import { loadResults } from './stored-results.ts';
import type { TestResult } from './test-result.ts';

const MAX_LISTED = 1000;

export interface RunToTrace {
  id: string;
  capabilityId: string;
  /** When it ended, if it failed while its inputs held still, and else 0. */
  failedAt: number;
  folder: string;
  checkKey: string;
  /** The key of its entry with no arguments, whose runs cover all of this one's tests. */
  wholeKey: string;
}

interface TraceJob {
  /** Oldest first. */
  runs: RunToTrace[];
  /** Each with the folders of all runs on the same bytes. */
  asked: (RunToTrace & { sameBytes: string[] })[];
}

interface Failure {
  test: TestResult;
  run: RunToTrace;
  isReplaced: boolean;
}

export function traceTests({ runs, asked }: TraceJob): TestHistory {
  const trace = new Trace(new Set(asked.map(({ checkKey }) => checkKey)));
  for (const run of runs) trace.add(run, testsIn(run.folder));
  const stillFailing = [...trace.failures.values()]
    .slice(0, MAX_LISTED)
    .map(({ test, isReplaced }) => ({ ...named(test), isReplaced }));
  const failures = [...trace.lastFailures.values()]
    .slice(-MAX_LISTED)
    .map(({ test, run: { id, capabilityId, failedAt } }) => ({
      ...named(test),
      runId: id,
      capabilityId,
      failedAt,
    }));
  return {
    stillFailing,
    failures,
    runs: Object.fromEntries(asked.map((run) => [run.id, trace.describe(run)])),
  };
}

class Trace {
  /** By name: the tests that have not passed since they failed. */
  readonly failures = new Map<string, Failure>();
  /** By name: each test's last failure. */
  readonly lastFailures = new Map<string, Omit<Failure, 'isReplaced'>>();
  /** By name. A test that the plan broke and then mended was not fixed by it. */
  private readonly firstOutcomes = new Map<string, TestResult['outcome']>();
  /** Each test's file and title. */
  private readonly seen = new Set<string>();
  /** For the checks that were asked about: every test that one of their runs ran. */
  private readonly ranBy: Map<string, Map<string, TestResult>>;

  constructor(checkKeys: Set<string>) {
    this.ranBy = new Map([...checkKeys].map((key) => [key, new Map()]));
  }

  add(run: RunToTrace, tests: TestResult[]): void {
    if (this.failures.size > 0) this.settleFailures(run, tests);
    for (const test of tests) {
      this.seen.add(placeOf(test));
      if (test.outcome !== 'skipped' && !isWholeSuite(test))
        this.ranBy.get(run.checkKey)?.set(test.name, test);
      if (test.outcome !== 'skipped' && !this.firstOutcomes.has(test.name))
        this.firstOutcomes.set(test.name, test.outcome);
      if (test.outcome !== 'failed') continue;
      this.lastFailures.set(test.name, { test, run });
      this.failures.set(test.name, { test, run, isReplaced: false });
    }
  }

  describe({ folder, checkKey, sameBytes }: TraceJob['asked'][number]): TracedRun {
    const tests = testsIn(folder);
    const ran = new Set(tests.filter(({ outcome }) => outcome !== 'skipped').map(placeOf));
    const listed = new Set(tests.map(placeOf));
    const lost = [...(this.ranBy.get(checkKey)?.values() ?? [])].filter(
      (test) => !ran.has(placeOf(test)),
    );
    const passed = tests.filter(({ outcome }) => outcome === 'passed');
    // Tests that share a name may differ within one run, so only another run's failure counts.
    const others = sameBytes.filter((other) => other !== folder);
    const failedOnSameBytes = new Set(
      others.flatMap((other) =>
        testsIn(other)
          .filter(({ outcome }) => outcome === 'failed')
          .map(({ name }) => name),
      ),
    );
    const fixed = passed.filter(({ name }) => this.firstOutcomes.get(name) === 'failed');
    const some = (list: TestResult[]): NamedTest[] => list.slice(0, MAX_LISTED).map(named);
    return {
      failed: some(tests.filter(({ outcome }) => outcome === 'failed')),
      fixed: some(fixed),
      fixedCount: fixed.length,
      flaky: some(passed.filter((test) => failedOnSameBytes.has(test.name) && !isWholeSuite(test))),
      vanished: some(lost.filter((test) => !listed.has(placeOf(test)))),
      skipped: some(lost.filter((test) => listed.has(placeOf(test)))),
    };
  }

  private settleFailures(run: RunToTrace, tests: TestResult[]): void {
    const passed = tests.filter(({ outcome }) => outcome === 'passed');
    const names = new Set(tests.map(({ name }) => name));
    const passedNames = new Set(passed.map(({ name }) => name));
    const passedPlaces = new Set(passed.map(placeOf));
    const loadedFiles = new Set(
      tests.filter((test) => !isWholeSuite(test)).map(({ file }) => file),
    );
    const newcomers = passed.filter((test) => !this.seen.has(placeOf(test)));
    const [newTitles, filesWithNew] = [
      new Set(newcomers.map(titleOf)),
      new Set(newcomers.map(({ file }) => file)),
    ];

    for (const [name, failure] of this.failures) {
      const { test } = failure;
      const isCovered = [failure.run.checkKey, failure.run.wholeKey].includes(run.checkKey);
      const hasLoaded =
        (test.file && loadedFiles.has(test.file)) || (isCovered && passed.length > 0);
      // A test keeps its title when it moves, or when its class or its parameters are named otherwise.
      const hasMoved =
        newTitles.has(titleOf(test)) || (isCovered && passedPlaces.has(placeOf(test)));
      const isGone = !names.has(name);
      if (passedNames.has(name) || (isGone && (isWholeSuite(test) ? hasLoaded : hasMoved))) {
        this.failures.delete(name);
      } else {
        failure.isReplaced = isGone && (failure.isReplaced || isAmong(test, filesWithNew));
      }
    }
  }
}

/** Some runners name a file only for a test that failed. */
function isAmong({ file }: TestResult, files: Set<string | undefined>): boolean {
  return files.has(file) || files.has(undefined);
}

function testsIn(runFolder: string): TestResult[] {
  return loadResults(runFolder, 'tests') ?? [];
}

export function named(test: TestResult): NamedTest {
  return {
    name: test.name,
    title: titleOf(test),
    file: test.file,
    isWholeSuite: isWholeSuite(test),
  };
}

function titleOf({ name }: TestResult): string {
  const bare = name.replace(/(?<=\w)(?:\[.*\]|\(.*\)(?:\[\d+\])?)$| with data set .*$/, '');
  return bare.split(/::| > /).at(-1) as string;
}

function placeOf(test: TestResult): string {
  return `${test.file ?? ''}\0${titleOf(test)}`;
}

/** A file that could not be loaded fails under its own name, which no test will ever pass under. */
function isWholeSuite(test: TestResult): boolean {
  const { name, file } = test;
  if (name === file || name.endsWith(outsideAnyTest(''))) return true;
  const title = titleOf(test);
  const isPath =
    /\.[cm]?[jt]sx?$/.test(title) && (!file || title.endsWith(file) || file.endsWith(title));
  return isPath || (file?.endsWith(`${name.replaceAll('.', '/')}.py`) ?? false);
}
