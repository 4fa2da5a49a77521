/** The report of `dotnet test --logger trx`. */

import { outsideAnyTest } from '@repohub/core/junit';
import sax from 'sax';
import {
  ReportError,
  type ReportedTest,
  type ReportFormat,
  type TestOutcome,
} from '../test-result.ts';
import { fileOfClass } from './junit.ts';

const PASSED = /^(?:Passed|PassedButRunAborted|Completed|Warning)$/;
const SKIPPED = /^(?:NotExecuted|Inconclusive|Pending)$/;

type Attributes = Record<string, string | undefined>;

interface Result extends Required<Omit<ReportedTest, 'file'>> {
  testId: string;
  /** It only sums up the rows of its data, which are results too. */
  hasRows: boolean;
}

export const trx: ReportFormat = {
  recognises: (sample) => /^\s*(?:<\?xml[^>]*>\s*)?<TestRun\s/.test(sample),
  read(text, files) {
    const { results, classes, runError } = parse(text);
    const tests = results
      .filter(({ hasRows }) => !hasRows)
      .map(({ testId, name, outcome, message, detail }): ReportedTest => {
        const owner = classes.get(testId);
        // xUnit names a test with its class, and MSTest and NUnit without.
        const whole = !owner || name.startsWith(`${owner}.`) ? name : `${owner}.${name}`;
        const file = owner && fileOfClass(owner, files);
        return { name: whole, file, outcome, message: message || undefined, detail };
      });
    // A test host that crashes leaves only the tests that had passed by then.
    if (runError && !tests.some(({ outcome }) => outcome === 'failed'))
      tests.push({ name: outsideAnyTest('dotnet test'), outcome: 'failed', detail: runError });
    return tests;
  },
};

function parse(text: string): {
  results: Result[];
  classes: Map<string, string>;
  runError: string;
} {
  const [results, open]: [Result[], Result[]] = [[], []];
  const classes = new Map<string, string>();
  let [tag, definedId, runError, isRunError] = ['', '', '', false];
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => {
    const {
      id = '',
      testId = '',
      testName = '',
      className = '',
      outcome = '',
    } = attributes as Attributes;
    tag = name;
    if (name === 'UnitTest') definedId = id;
    // Its assembly may follow.
    if (name === 'TestMethod') classes.set(definedId, className.replace(/, .*/, ''));
    if (name === 'RunInfo') isRunError = outcome === 'Error';
    if (name !== 'UnitTestResult') return;
    for (const parent of open) parent.hasRows = true;
    const result = {
      testId,
      name: testName,
      outcome: outcomeOf(outcome),
      message: '',
      detail: '',
      hasRows: false,
    };
    results.push(result);
    open.push(result);
  };
  parser.onclosetag = (name) => {
    tag = '';
    if (name === 'UnitTestResult') open.pop();
  };
  parser.ontext = (more) => {
    const result = open.at(-1);
    if (result && tag === 'Message') result.message += more;
    if (result && tag === 'StackTrace') result.detail += more;
    if (isRunError && tag === 'Text') runError += `${more}\n`;
  };
  parser.onerror = () => {
    throw new ReportError(`it is not well-formed XML at line ${parser.line + 1}`);
  };
  // Tests print control codes, to which XML allows no reference.
  parser.write(text.replace(/&#x(?:1[\dA-F]|[0-8BCEF]);/g, '')).close();
  return { results, classes, runError };
}

function outcomeOf(outcome: string): TestOutcome {
  if (PASSED.test(outcome)) return 'passed';
  return SKIPPED.test(outcome) ? 'skipped' : 'failed';
}
