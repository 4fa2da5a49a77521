import { describe, expect, it } from 'vitest';
import { ProjectFiles } from '../project-files.ts';
import { trx } from './trx.ts';

const files = new ProjectFiles('/nowhere', '.', '');
const result = (name, outcome, inner = '') =>
  `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}">${inner}</UnitTestResult>`;
const read = (results, summary = '') =>
  trx.read(
    `<TestRun id="0"><Results>${results}</Results><TestDefinitions><UnitTest id="1">
      <TestMethod className="Shop.CartTests, Shop, Version=1.0.0.0" name="Adds"/>
    </UnitTest></TestDefinitions><ResultSummary>${summary}</ResultSummary></TestRun>`,
    files,
  );
const runError = (text) => `<RunInfo outcome="Error"><Text>${text}</Text></RunInfo>`;

describe('TRX', () => {
  it('names a test with its class once, whether or not its framework did', () => {
    const tests = read(
      result('Shop.CartTests.Adds(a: 1)', 'Passed') +
        result('Adds', 'NotExecuted') +
        result('Two and two', 'Passed'),
    );
    expect(tests).toMatchObject([
      { name: 'Shop.CartTests.Adds(a: 1)', outcome: 'passed' },
      { name: 'Shop.CartTests.Adds', outcome: 'skipped' },
      { name: 'Shop.CartTests.Adds (Two and two)' },
    ]);
  });

  it('counts the rows of a test with data, and not their sum', () => {
    const error = '<ErrorInfo><Message>&#x1B;3 is not 4</Message></ErrorInfo>';
    const rows = result('Adds (1)', 'Passed') + result('Adds (2)', 'Failed', error);
    const tests = read(
      result('Adds', 'Failed', `<InnerResults>${rows}</InnerResults>`),
      runError('[FAIL]'),
    );
    expect(tests).toMatchObject([
      { outcome: 'passed' },
      { outcome: 'failed', message: '3 is not 4' },
    ]);
  });

  it('fails a run whose test host crashed after some passes', () => {
    expect(read(result('Adds', 'Passed'), runError('Test host process crashed'))).toMatchObject([
      { outcome: 'passed' },
      { outcome: 'failed', detail: 'Test host process crashed\n' },
    ]);
  });
});
