import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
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

it.each([
  ['GoogleTest, disabled', '<testcase status="notrun" result="suppressed"/>', 'skipped'],
  ['GoogleTest, skipped', '<testcase status="run" result="skipped"/>', 'skipped'],
  ['GoogleTest, run', '<testcase status="run" result="completed"/>', 'passed'],
  ['CTest, disabled', '<testcase status="disabled"/>', 'skipped'],
  [
    'CTest, skipped',
    '<testcase status="notrun"><skipped message="SKIP_RETURN_CODE=77"/></testcase>',
    'skipped',
  ],
  [
    'CTest, no program',
    '<testcase status="notrun"><skipped message="Unable to find executable"/></testcase>',
    'failed',
  ],
  ['CTest, failed', '<testcase status="fail"/>', 'failed'],
  ['Node, a todo that fails', '<testcase><skipped type="todo"/><failure/></testcase>', 'skipped'],
  ['Node, the other order', '<testcase><failure/><skipped type="todo"/></testcase>', 'skipped'],
  ['a skip that fails in its teardown', '<testcase><skipped/><error/></testcase>', 'failed'],
  [
    'control codes by number',
    '<testcase><system-out>&#27;[32m&#x0;&#55357;&#56832;&#xFFFF;</system-out></testcase>',
    'passed',
  ],
])('reads what became of a test: %s', (_, testcase, status) => {
  const claims = testcase.includes('<failure') ? 1 : 0;
  const { cases } = parseJunit(`<testsuite failures="${claims}">${testcase}</testsuite>`);
  expect(cases.map((test) => test.status)).toEqual([status]);
});

it("does not take Jest's todo for a pass, nor Surefire's miscount for a todo", () => {
  const statuses = (attributes) =>
    parseJunit(
      `<testsuite ${attributes}><testcase time="0"/><testcase time="0.1"/></testsuite>`,
    ).cases.map(({ status }) => status);
  expect(statuses('tests="1"')).toEqual(['skipped', 'passed']);
  expect(statuses('tests="2"')).toEqual(['passed', 'passed']);
  expect(statuses('tests="1" xsi:noNamespaceSchemaLocation="surefire.xsd"')).toEqual([
    'passed',
    'passed',
  ]);
});

it.each([
  ['Asia/Seoul', '2026-03-01T12:00:00'],
  ['Asia/Seoul', '2026-03-01T21:00:00'],
  ['America/Lima', '2026-03-01T12:00:00'],
  ['America/Lima', '2026-03-01T07:00:00.000000'],
  ['America/Lima', '2026-03-01T13:00:00+01:00'],
])('in %s, reads %s as the time just before the report was written', (zone, timestamp) => {
  const noon = Date.parse('2026-03-01T12:00:00Z');
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(parseJunit(`<testsuite timestamp="${timestamp}"/>`, noon + 5000).startedAt).toBe(noon);
});
