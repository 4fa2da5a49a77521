/** Reads JUnit XML. It has no standard, so each producer has its own way to say what became of a test. */

import sax from 'sax';

const MAX_DEPTH = 64;
const SUITES: ReadonlySet<string> = new Set(['testsuites', 'testsuite']);
const FAILURES: ReadonlySet<string> = new Set(['failure', 'error']);
/** Attempts of a test that passed in the end. Maven counts them among the suite's failures. */
const FLAKES: ReadonlySet<string> = new Set(['flakyFailure', 'flakyError']);
/** PHPUnit 9 reports a risky test as an error, but passes it, as later versions do. */
const RISKY = /^PHPUnit\\Framework\\(?:RiskyTest|Output|UnintentionallyCoveredCode)Error$/;

/** What GoogleTest, CTest and others put in a case's `status` or `result`. */
const NOT_RUN = /^(?:not_?run|disabled|suppressed|skip(?:ped)?|ignored|pending|todo|untested)$/i;
const FAILED = /^(?:fail(?:ed|ure)?|error)$/i;
/** CTest fails every test that it did not run, unless it gives one of these reasons. */
const CTEST_SKIP = /^(?:SKIP_|Disabled)/;

const CHARACTER_REFERENCE = /&#(x[0-9a-f]{1,6}|\d{1,7});/gi;
const HAS_ZONE = /(?:Z|GMT|UTC|[+-]\d\d:?\d\d)$|:\d\d[+-]\d\d$/i;
/** A file's time and a clock can differ by this much. */
const CLOCK_TOLERANCE_MS = 2000;

type Attributes = Record<string, string | undefined>;

export interface TestCase {
  /** Its class or file, and its name. */
  id: string;
  status: 'passed' | 'failed' | 'skipped';
  className?: string;
  /** As the report names it. */
  file?: string;
  /** The first one. Without a text of its own, it has what the test printed. */
  failure?: { type?: string; message?: string; text: string };
}

export interface TestRun {
  cases: TestCase[];
  /** The earliest time that a suite gives, as epoch ms. */
  startedAt: number | undefined;
  /** What the suites took together, which is more than the run took if they ran side by side. */
  durationMs: number;
}

/** Its message is a clause that says what is wrong. */
export class JunitError extends Error {}

/** The XML is no test report at all, rather than a broken one. */
export class OtherXmlError extends JunitError {}

/** `writtenAt` is the time of the file, which settles what a time with no zone means. */
export function parseJunit(xml: string, writtenAt = Date.now()): TestRun {
  const reader = new JunitReader();
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => reader.open(name, attributes as Attributes);
  parser.onclosetag = (name) => reader.close(name);
  parser.ontext = (text) => reader.addText(text);
  parser.oncdata = (text) => reader.addText(text);
  parser.onerror = ({ message }) => {
    const cause = message.split('\n')[0];
    throw new JunitError(`it is not well-formed XML at line ${parser.line + 1}: ${cause}`);
  };
  parser.write(xml.replace(CHARACTER_REFERENCE, withForbiddenCharacter)).close();
  if (!reader.hasSuite) throw new JunitError('it has no <testsuite> or <testsuites>');
  const starts = [...reader.timestamps].map((timestamp) => timeOf(timestamp, writtenAt));
  const [startedAt] = starts.filter(Number.isFinite).sort((left, right) => left - right);
  return { cases: reader.cases, startedAt, durationMs: reader.durationMs };
}

/** XML forbids a reference to a control code or half a surrogate pair, but tests print both. */
function withForbiddenCharacter(reference: string, number: string): string {
  const code = Number(`0${number}`);
  const isForbidden = code < 0x20 || (code >= 0xd800 && code < 0xe000) || code >> 1 === 0x7fff;
  return isForbidden ? String.fromCharCode(code) : reference;
}

/** With no zone, jest-junit means UTC and pytest means local time. A run began before its report was written. */
function timeOf(timestamp: string, writtenAt: number): number {
  if (HAS_ZONE.test(timestamp)) return Date.parse(timestamp);
  const readings = [Date.parse(timestamp), Date.parse(`${timestamp}Z`)];
  return Math.max(...readings.filter((time) => time <= writtenAt + CLOCK_TOLERANCE_MS));
}

interface OpenSuite {
  attributes: Attributes;
  failuresBefore: number;
  casesBefore: number;
  /** Its cases that say nothing, and took no time. */
  bareCases: TestCase[];
}

interface OpenCase {
  test: TestCase;
  attributes: Attributes;
  /** Those of its `<skipped>`. */
  skip?: Attributes;
  output: string;
}

class JunitReader {
  readonly cases: TestCase[] = [];
  readonly timestamps = new Set<string>();
  durationMs = 0;
  hasSuite = false;
  private readonly suites: OpenSuite[] = [];
  private readonly openCases: OpenCase[] = [];
  private takeText: ((text: string) => void) | undefined;
  private failures = 0;
  private depth = 0;

  open(tag: string, attributes: Attributes): void {
    if (++this.depth > MAX_DEPTH) throw new JunitError(`it nests more than ${MAX_DEPTH} deep`);
    const current = this.openCases.at(-1);
    if (SUITES.has(tag)) {
      this.openSuite(tag, attributes);
    } else if (this.depth === 1) {
      throw new OtherXmlError(`its root is <${tag.slice(0, 60)}>, not <testsuites> or <testsuite>`);
    } else if (tag === 'testcase') {
      this.openCase(attributes);
    } else if (FLAKES.has(tag) || RISKY.test(attributes.type ?? '')) {
      this.failures++;
    } else if (FAILURES.has(tag)) {
      this.openFailure(current?.test ?? this.failSuite(), attributes);
    } else if (tag === 'skipped' && current) {
      current.skip = attributes;
    } else if (tag.startsWith('system-') && current) {
      this.takeText = (text) => {
        current.output += text;
      };
    }
  }

  close(tag: string): void {
    this.depth--;
    this.takeText = undefined;
    if (tag === 'testcase') this.closeCase(this.openCases.pop() as OpenCase);
    if (SUITES.has(tag)) this.closeSuite(this.suites.at(-1) as OpenSuite);
  }

  addText(text: string): void {
    this.takeText?.(text);
  }

  private openSuite(tag: string, attributes: Attributes): void {
    this.hasSuite = true;
    // A negative time would date the run's start after edits that it never saw.
    const seconds = Math.max(0, Number(attributes.time) || 0);
    if (tag === 'testsuite' && this.depth <= 2) this.durationMs += seconds * 1000;
    if (attributes.timestamp) this.timestamps.add(attributes.timestamp);
    const { failures: failuresBefore, cases } = this;
    this.suites.push({ attributes, failuresBefore, casesBefore: cases.length, bareCases: [] });
  }

  private closeSuite({ attributes, failuresBefore, casesBefore, bareCases }: OpenSuite): void {
    // jest-junit writes a todo like a pass, and only leaves it out of the count. Surefire miscounts.
    const isSurefire = 'xsi:noNamespaceSchemaLocation' in attributes;
    const uncounted = this.cases.length - casesBefore - Number.parseInt(attributes.tests ?? '', 10);
    if (!isSurefire && uncounted > 0 && uncounted <= bareCases.length) {
      for (const todo of bareCases.slice(-uncounted)) todo.status = 'skipped';
    }
    const claimsFailure = Number(attributes.failures) > 0 || Number(attributes.errors) > 0;
    if (claimsFailure && this.failures === failuresBefore) this.failSuite();
    this.suites.pop();
  }

  private openCase(attributes: Attributes): void {
    const { classname: className, name, file = this.suites.at(-1)?.attributes.file } = attributes;
    const id = [className, name].filter(Boolean).join('::') || '(unnamed)';
    const test: TestCase = { id, status: 'passed', className, file };
    this.cases.push(test);
    this.openCases.push({ test, attributes, output: '' });
  }

  private closeCase(open: OpenCase): void {
    const { test, attributes, skip, output } = open;
    test.status = statusOf(open);
    if (test.status === 'failed') {
      this.failures++;
      test.failure ??= { message: skip?.message, text: '' };
      if (test.failure.text.trim() === '') test.failure.text = output;
    } else {
      test.failure = undefined;
    }
    const isBare = test.status === 'passed' && !Number(attributes.time) && output === '';
    if (isBare) this.suites.at(-1)?.bareCases.push(test);
  }

  private openFailure(test: TestCase, { type, message }: Attributes): void {
    this.failures++;
    if (test.failure) return;
    const failure = { type, message, text: '' };
    test.failure = failure;
    this.takeText = (text) => {
      failure.text += text;
    };
  }

  /** A failure outside any test, as in a hook, must not leave the run looking passed. */
  private failSuite(): TestCase {
    const { name = 'suite', file } = this.suites.at(-1)?.attributes ?? {};
    const failed: TestCase = { id: outsideAnyTest(name), status: 'failed', className: name, file };
    this.cases.push(failed);
    this.failures++;
    return failed;
  }
}

/** The name of a failure that belongs to a whole suite. */
export function outsideAnyTest(suite: string): string {
  return `${suite} (outside any test)`;
}

function statusOf({ test, attributes, skip }: OpenCase): TestCase['status'] {
  const { status = '', result = '' } = attributes;
  // Node runs a todo, and reports its failure too, which does not count.
  if (skip?.type === 'todo') return 'skipped';
  if (test.failure || FAILED.test(status) || FAILED.test(result)) return 'failed';
  const couldNotRun = status === 'notrun' && !result && !CTEST_SKIP.test(skip?.message ?? 'SKIP_');
  if (couldNotRun) return 'failed';
  return skip || NOT_RUN.test(status) || NOT_RUN.test(result) ? 'skipped' : 'passed';
}
