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

interface Result extends Required<Pick<ReportedTest, 'name' | 'outcome' | 'message' | 'detail'>> {
  testId: string;
  /** It only sums up the rows of its data, which are results too. */
  hasRows: boolean;
}

interface Method {
  owner: string;
  name: string;
}

export const trx: ReportFormat = {
  recognises: (sample) => /^\s*(?:<\?xml[^>]*>\s*)?<TestRun\s/.test(sample),
  read(text, files) {
    const { results, methods, runError } = parse(text);
    const tests = results
      .filter(({ hasRows }) => !hasRows)
      .map(({ testId, name, outcome, message, detail }): ReportedTest => {
        const method = methods.get(testId);
        const file = method && fileOfClass(method.owner, files);
        return {
          name: method ? wholeName(name, method) : name,
          file,
          outcome,
          message: message || undefined,
          detail,
        };
      });
    // A test host that crashes leaves only the tests that had passed by then.
    if (runError && !tests.some(({ outcome }) => outcome === 'failed'))
      tests.push({ name: outsideAnyTest('dotnet test'), outcome: 'failed', detail: runError });
    return tests;
  },
};

/** xUnit shows a test with its class, and MSTest and NUnit without. A filter knows only the method's name. */
function wholeName(shown: string, { owner, name }: Method): string {
  const withoutClass = (text: string): string =>
    text.startsWith(`${owner}.`) ? text.slice(owner.length + 1) : text;
  const [title, method] = [withoutClass(shown), withoutClass(name)];
  return `${owner}.${title.startsWith(method) ? title : `${method} (${title})`}`;
}

function parse(text: string): {
  results: Result[];
  methods: Map<string, Method>;
  runError: string;
} {
  const [results, open]: [Result[], Result[]] = [[], []];
  const methods = new Map<string, Method>();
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
    if (name === 'TestMethod')
      methods.set(definedId, {
        owner: className.replace(/, .*/, ''),
        name: String(attributes.name ?? ''),
      });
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
  return { results, methods, runError };
}

function outcomeOf(outcome: string): TestOutcome {
  if (PASSED.test(outcome)) return 'passed';
  return SKIPPED.test(outcome) ? 'skipped' : 'failed';
}
