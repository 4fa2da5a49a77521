import sax from 'sax';

const MAX_DEPTH = 64;
const MAX_MESSAGE_LENGTH = 4096;
const SUITES: ReadonlySet<string> = new Set(['testsuites', 'testsuite']);

const FAILURES: ReadonlySet<string> = new Set(['failure', 'error']);
/** Attempts of a test that passed in the end. Maven counts them among the suite's failures. */
const FLAKES: ReadonlySet<string> = new Set(['flakyFailure', 'flakyError']);

type Attributes = Record<string, string | undefined>;

export interface TestCase {
  /** Its class or file, and its name. */
  id: string;
  status: 'passed' | 'failed' | 'skipped';
  /** The start of what its first failure says. */
  message?: string;
}

export interface TestRun {
  cases: TestCase[];
  /** The earliest time that a suite gives, as epoch ms. One without a zone is read as local. */
  startedAt: number | undefined;
  /** What the suites took together, which is more than the run took if they ran side by side. */
  durationMs: number;
}

/** Its message is a clause that says what is wrong. */
export class JunitError extends Error {}

/** The XML is no test report at all, rather than a broken one. */
export class OtherXmlError extends JunitError {}

export function parseJunit(xml: string): TestRun {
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
  parser.write(xml).close();
  if (!reader.hasSuite) throw new JunitError('it has no <testsuite> or <testsuites>');
  return { cases: reader.cases, startedAt: reader.startedAt, durationMs: reader.durationMs };
}

interface OpenSuite {
  name: string;
  claimsFailure: boolean;
  failuresBefore: number;
}

class JunitReader {
  readonly cases: TestCase[] = [];
  startedAt: number | undefined;
  durationMs = 0;
  hasSuite = false;
  private readonly suites: OpenSuite[] = [];
  private current: TestCase | undefined;
  /** The test whose failure is open and has no `message`, so that its text must serve. */
  private unexplained: TestCase | undefined;
  private failures = 0;
  private depth = 0;

  open(tag: string, attributes: Attributes): void {
    if (++this.depth > MAX_DEPTH) throw new JunitError(`it nests more than ${MAX_DEPTH} deep`);
    if (SUITES.has(tag)) {
      // A negative time would date the run's start after edits that it never saw.
      const seconds = Math.max(0, Number(attributes.time) || 0);
      if (tag === 'testsuite' && this.depth <= 2) this.durationMs += seconds * 1000;
      this.openSuite(attributes);
    } else if (this.depth === 1) {
      throw new OtherXmlError(`its root is <${tag.slice(0, 60)}>, not <testsuites> or <testsuite>`);
    } else if (tag === 'testcase') {
      const id = [attributes.classname, attributes.name].filter(Boolean).join('::');
      this.current = { id: id || '(unnamed)', status: 'passed' };
      this.cases.push(this.current);
    } else if (FAILURES.has(tag)) {
      this.explain(this.fail(this.current), attributes.message);
    } else if (FLAKES.has(tag)) {
      this.failures++;
    } else if (tag === 'skipped' && this.current?.status === 'passed') {
      this.current.status = 'skipped';
    }
  }

  close(tag: string): void {
    this.depth--;
    this.unexplained = undefined;
    if (tag === 'testcase') this.current = undefined;
    if (!SUITES.has(tag)) return;
    const suite = this.suites.at(-1);
    if (suite?.claimsFailure && this.failures === suite.failuresBefore) this.fail(undefined);
    this.suites.pop();
  }

  addText(text: string): void {
    const test = this.unexplained;
    if (test) test.message = `${test.message ?? ''}${text}`.slice(0, MAX_MESSAGE_LENGTH);
  }

  private explain(test: TestCase, message: string | undefined): void {
    if (test.message) return;
    // Go's reporters write "Failed" there, and the reason in the text.
    if (message && message !== 'Failed') test.message = message.slice(0, MAX_MESSAGE_LENGTH);
    else this.unexplained = test;
  }

  private openSuite({ name = 'suite', failures, errors, timestamp }: Attributes): void {
    this.hasSuite = true;
    const claimsFailure = Number(failures) > 0 || Number(errors) > 0;
    this.suites.push({ name, claimsFailure, failuresBefore: this.failures });
    const time = Date.parse(timestamp ?? '');
    if (!Number.isNaN(time)) this.startedAt = Math.min(time, this.startedAt ?? time);
  }

  /** A failure outside any test, as in a hook, must not leave the run looking passed. */
  private fail(test: TestCase | undefined): TestCase {
    const id = `${this.suites.at(-1)?.name} (outside any test)`;
    const failed = test ?? { id, status: 'failed' };
    if (!test) this.cases.push(failed);
    failed.status = 'failed';
    this.failures++;
    return failed;
  }
}
