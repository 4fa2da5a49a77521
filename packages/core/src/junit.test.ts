import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assertReadsOrRefuses, damagedText, runs } from '../../../test/support/fuzzing.ts';
import { mavenReport, PYTEST_REPORT, VITEST_REPORT } from '../../../test/support/reports.ts';
import { JunitError, parseJunit } from './junit.ts';

it('reads a damaged report, or says what is wrong with it', async () => {
  const reports = damagedText(VITEST_REPORT, PYTEST_REPORT, mavenReport('Cart'));
  await assertReadsOrRefuses(reports, parseJunit, JunitError);
});

it('finds a failure wherever it stands, and never gives a negative time', () => {
  const number = fc.constantFrom('', '1', '-1', '1e13', '1e999', '-1e999', 'x', '1,5');
  const { element } = fc.letrec((tie) => ({
    element: fc
      .tuple(
        fc.constantFrom('testsuite', 'testsuite', 'testcase', 'failure', 'skipped', 'other'),
        fc.array(fc.oneof({ maxDepth: 3 }, fc.constant(''), tie('element')), { maxLength: 3 }),
        number,
      )
      .map(([tag, inner, time]) => `<${tag} time="${time}">${inner.join('')}</${tag}>`),
  }));
  const property = fc.property(element, (xml) => {
    const { cases, durationMs } = parseJunit(`<testsuites>${xml}</testsuites>`);
    expect(cases.some(({ status }) => status === 'failed')).toBe(xml.includes('<failure'));
    expect(durationMs).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, runs(80));
});
