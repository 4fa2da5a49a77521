/** The Test Anything Protocol, as `node --test`, tape, Bats and Perl's tests print it. */

import { outsideAnyTest } from '@repohub/core/junit';
import { type FinalResults, Parser, type Result } from 'tap-parser';
import { TAP_LINE } from '../printed-tests.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { ReportedTest, ReportFormat } from '../test-result.ts';

/** A lone `ok 1` or `1..5` could come from any program. */
const NO_TESTS_OR_VERSION = /^(?:TAP version \d+\r?$|1\.\.0\b)/m;
const PLAN = /^1\.\.\d+/m;
const TEST_POINT = /^(?:not )?ok\b/m;
const NODE_TIMING = /^ {2}duration_ms: /m;

export const tap: ReportFormat = {
  recognises: (sample) => TAP_LINE.test(sample),
  read(text, files) {
    const isTap = NO_TESTS_OR_VERSION.test(text) || (PLAN.test(text) && TEST_POINT.test(text));
    if (!isTap) return undefined;
    // A script may run several programs, one after another.
    return text.split(/^(?=TAP version \d+\r?$)/m).flatMap((stream) => {
      if (!TAP_LINE.test(stream)) return [];
      const tests: ReportedTest[] = [];
      const parser = new Parser({ passes: false });
      collect(parser, [], { tests, files, countsParents: NODE_TIMING.test(stream) });
      parser.on('complete', (results: FinalResults) => tests.push(...brokenOff(results)));
      parser.end(stream.replaceAll('\r\n', '\n'));
      return tests;
    });
  },
};

interface Reading {
  tests: ReportedTest[];
  files: ProjectFiles;
  /** Node counts a test that has subtests. Other runners count only those. */
  countsParents: boolean;
}

function collect(parser: Parser, parents: string[], reading: Reading): void {
  const { tests, files, countsParents } = reading;
  let subtestsFrom: number | undefined;
  let lastFailure: ReportedTest | undefined;
  parser.on('child', (child: Parser) => {
    subtestsFrom = tests.length;
    collect(child, [...parents, child.name], reading);
  });
  // Bats and Perl explain a failure in the comments after it.
  parser.on('comment', (comment: string) => {
    if (lastFailure) lastFailure.detail += comment.replace(/^\s*# ?/, '');
  });
  parser.on('assert', (result: Result) => {
    const subtests = tests.slice(subtestsFrom ?? tests.length);
    subtestsFrom = undefined;
    lastFailure = undefined;
    const test = testOf(result, parents, files);
    const cause = subtests.find(({ outcome }) => outcome === 'failed');
    const isSuite = result.diag?.type === 'suite' || (subtests.length > 0 && !countsParents);
    if (!isSuite) {
      tests.push(cause ? { ...test, message: cause.message, detail: cause.detail } : test);
      if (test.outcome === 'failed' && !result.diag) lastFailure = test;
    } else if (test.outcome === 'failed' && !cause) {
      tests.push({ ...test, name: outsideAnyTest(test.name) });
    }
  });
}

function testOf(result: Result, parents: string[], files: ProjectFiles): ReportedTest {
  const name = [...parents, result.name || `test ${result.id}`].filter(Boolean).join(' > ');
  if (result.skip || result.todo) return { name, outcome: 'skipped' };
  if (result.ok) return { name, outcome: 'passed' };

  const diagnostics = result.diag ?? {};
  const textOf = (...keys: string[]): string =>
    keys
      .flatMap((key) => (typeof diagnostics[key] === 'string' ? [diagnostics[key]] : []))
      .join('\n');
  const compared = ['expected', 'actual', 'wanted', 'found']
    .filter((key) => key in diagnostics)
    .map((key) => `${key}: ${JSON.stringify(diagnostics[key])}`);
  const reason = textOf('error', 'message') || compared.join(', ');
  const type = textOf('name');
  return {
    name,
    file: files.find(textOf('location').replace(/(?::\d+)+$/, '')),
    outcome: 'failed',
    message:
      (type && reason && !/^Assertion/.test(type) ? `${type}: ${reason}` : reason) || undefined,
    detail: textOf('stack', 'at', 'location'),
  };
}

/** A stream that bails out, or ends before its plan is met, has failed even if each test passed. */
function brokenOff({ bailout, plan, count }: FinalResults): ReportedTest[] {
  const planned = plan.end === null || plan.start === null ? undefined : plan.end - plan.start + 1;
  if (!bailout && planned === count) return [];
  const shortfall = `${count} tests reported, of ${planned ?? 'an unknown number'}.`;
  const message = bailout ? `Bail out! ${bailout === true ? '' : bailout}` : shortfall;
  const isAbort = Boolean(bailout) || planned === undefined || count < planned;
  return [{ name: outsideAnyTest('TAP'), outcome: 'failed', message, isAbort }];
}
