/** Turns failed tests into the few causes that a reader has to act on. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { jsonBytes } from '@repohub/core';
import type { TestFailure, TestSummary } from '../runs/replies.ts';
import type { ProjectFiles } from './project-files.ts';
import type { ReportedTest } from './test-result.ts';

const MAX_FAILURES = 20;
const MAX_FAILURE_BYTES = 8192;
const MAX_NAME_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 400;
/** Of a longer trace only the two ends are read, where the innermost frames are. */
const TRACE_END_LENGTH = 8192;

/** A place in a trace, as Python, the JVM, .NET and most others write it. */
const FRAMES = [
  /File "(?<file>[^"\n]+)", line (?<line>\d+)/,
  /at (?:[\w.@-]*\/+)?(?<owner>[\w.]+)\.[\w$]+\.[^.(\n]+\((?<file>[\w$-]+\.\w+):(?<line>\d+)\)/,
  / in (?<file>[^\n:]+):line (?<line>\d+)/,
  /(?:\(|at |^\s*)(?:file:\/\/)?(?<file>\/[^\n:()]+\.\w+):(?<line>\d+)/,
  /(?<![^\s([<'"`])(?<file>(?:file:\/\/)?[^\s([<'"`:]+\.\w+)(?::|, line | line )(?<line>\d+)/,
];
const MAX_FRAME_LENGTH = 1000;
const NOISE_LINE = /^\s*(?:at |❯ |note: run with|stack backtrace:|thread '.*panicked at .*:$)/;
/** What a program of GoogleTest prints around a failure, which is all that CTest has of it. */
const GOOGLE_TEST_LINE =
  /^(?:Running main\(\) from |Note: Google Test |\[[ =A-Z-]{10}\]| *\d+ FAILED TESTS?$|.*:\d+: Failure$)/;
const ASSERTION = /assert|expect|should|want|equal|match|\bgot\b|==/i;
const EXCEPTION =
  /^(?:failed on \w+ with ")?(?:panic: |[\w.:]*(?<!Assertion\w{0,8})(?:Error|Exception)\b)/;
const ADDRESS = /0x[0-9a-f]+/gi;
const VALUE = /"[^"\n]*"|'[^'\n]*'|\d+/g;

type Explained = Pick<TestFailure, 'name' | 'location'> & { message: string };

/** `shown` makes a text from a test fit for a reply. */
export function summariseFailures(
  failed: ReportedTest[],
  files: ProjectFiles,
  shown: (text: string, length: number) => string,
): Pick<TestSummary, 'failures' | 'failures_omitted' | 'causes_omitted'> {
  const causes = byCause(failed.map((test) => explain(test, files)));
  const failureOf = (tests: Explained[], cause: number, at: number): TestFailure => {
    const [first, test] = [tests[0] as Explained, tests[at] as Explained];
    const isNews = at === 0 || comparable(test.message) !== comparable(first.message);
    return {
      name: shown(test.name, MAX_NAME_LENGTH),
      message: (isNews && shown(test.message, MAX_MESSAGE_LENGTH)) || undefined,
      location: at === 0 || test.location !== first.location ? test.location : undefined,
      cause: tests.length > 1 ? cause + 1 : undefined,
      cause_count: at === 0 && tests.length > 1 ? tests.length : undefined,
    };
  };

  // Each cause gets a place before any gets a second.
  const shownByCause = causes.slice(0, MAX_FAILURES).map((): TestFailure[] => []);
  let [count, bytes] = [0, 0];
  for (let at = 0; at < MAX_FAILURES; at++) {
    for (const [cause, failures] of shownByCause.entries()) {
      const tests = causes[cause] as Explained[];
      if (at >= tests.length) continue;
      const failure = failureOf(tests, cause, at);
      bytes += jsonBytes(failure);
      if (++count <= MAX_FAILURES && bytes <= MAX_FAILURE_BYTES) failures.push(failure);
    }
  }
  const failures = shownByCause.flat();
  return {
    failures,
    failures_omitted: failed.length - failures.length || undefined,
    causes_omitted: causes.length - shownByCause.filter(({ length }) => length).length || undefined,
  };
}

/**
 * Two failures have one cause if they say the same, but for values, at one place; or if they are
 * the same error anywhere. Two assertions can say the same for different reasons.
 */
function byCause(failures: Explained[]): Explained[][] {
  const byKey = new Map<string, Explained[]>();
  const causes = new Set<Explained[]>();
  for (const failure of failures) {
    const { message, location } = failure;
    const words = comparable(message);
    const isError = EXCEPTION.test(message) || !ASSERTION.test(message);
    const keys = [
      location && `${location} ${words.split('\n', 1)[0]?.replace(VALUE, '')}`,
      (isError || !location) && words,
    ].filter((key): key is string => Boolean(key));
    const cause = keys.map((key) => byKey.get(key)).find(Boolean) ?? [];
    cause.push(failure);
    causes.add(cause);
    for (const key of keys) if (!byKey.has(key)) byKey.set(key, cause);
  }
  // What breaks the most tests is the likeliest cause of the rest.
  return [...causes].sort((left, right) => right.length - left.length);
}

function comparable(message: string): string {
  return message.replace(ADDRESS, '');
}

function explain(
  { name, file, message, detail = '' }: ReportedTest,
  files: ProjectFiles,
): Explained {
  const isLong = detail.length > 2 * TRACE_END_LENGTH;
  const ends = isLong
    ? [detail.slice(0, TRACE_END_LENGTH), detail.slice(-TRACE_END_LENGTH)]
    : [detail];
  const trace = stripVTControlCharacters(ends.join('\n')).split('\n');
  const reason = stripVTControlCharacters(message?.slice(0, TRACE_END_LENGTH) ?? reasonIn(trace));
  const near = file ? posix.dirname(file) : undefined;
  const location = locationIn(trace, near, files) ?? locationIn(reason.split('\n'), near, files);
  return { name, message: reason.trim(), location: location ?? file };
}

/** pytest marks the lines of an error with an E, and Go prints every goroutine after a panic. */
function reasonIn(trace: string[]): string {
  const marked = trace.filter((line) => line.startsWith('E  ')).map((line) => line.slice(1));
  const end = trace.findIndex((line) => /^goroutine \d+ /.test(line));
  const lines = marked.length > 0 ? marked : trace.slice(0, end < 0 ? undefined : end);
  return lines.filter((line) => !NOISE_LINE.test(line) && !GOOGLE_TEST_LINE.test(line)).join('\n');
}

/** The innermost frame in the project's own files. Python lists it last, and the others first. */
function locationIn(
  trace: string[],
  near: string | undefined,
  files: ProjectFiles,
): string | undefined {
  let location: string | undefined;
  for (const text of trace.filter(({ length }) => length <= MAX_FRAME_LENGTH)) {
    const frame = FRAMES.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
    if (!frame?.file) continue;
    const file = files.find(
      posix.join(frame.owner?.replaceAll('.', '/') ?? '', frame.file.replace('file://', '')),
      near,
    );
    if (!file) continue;
    location = `${file}:${frame.line}`;
    if (!file.endsWith('.py')) break;
  }
  return location;
}
