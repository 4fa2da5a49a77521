/** Reports in the shapes that Vitest 4, pytest 8 and Maven Surefire 3 write, and RepoPlane's. */

export const VITEST_REPORT = `<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="4" failures="2" errors="0" time="0.04">
    <testsuite name="broken.test.ts" hostname="box" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.ts" name="broken.test.ts" time="0">
            <failure message="Cannot find module &apos;./nope&apos;" type="Error">
 ❯ broken.test.ts:1:1
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="cart.test.ts" hostname="box" tests="3" failures="1" errors="0" skipped="1" time="0.01">
        <testcase classname="cart.test.ts" name="cart &gt; adds" time="0.004">
            <system-out>
\u001b[31mhi
            </system-out>
        </testcase>
        <testcase classname="cart.test.ts" name="cart &gt; totals" time="0.01">
            <failure message="expected 2 to be 3" type="AssertionError">
AssertionError: expected 2 to be 3
            </failure>
        </testcase>
        <testcase classname="cart.test.ts" name="cart &gt; later" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
`;

export const PYTEST_REPORT = [
  '<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests">',
  '<testsuite name="pytest" errors="1" failures="0" skipped="1" tests="3" time="0.07">',
  '<testcase classname="test_cart" name="test_param[a&lt;é]" time="0.001" />',
  '<testcase classname="test_cart" name="test_known"><skipped type="pytest.xfail" message="" /></testcase>',
  '<testcase classname="test_cart" name="test_setup"><error message="no db&#10;">E   no db</error></testcase>',
  '</testsuite></testsuites>',
].join('');

/** The suite counts the failed attempt of a test that then passed. */
export function mavenReport(name: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0" name="${name}" tests="3" errors="0" skipped="0" failures="1">
  <properties>
    <property name="line.separator" value="&#10;"/>
  </properties>
  <testcase name="adds" classname="${name}" time="0.011"/>
  <testcase name="flaky" classname="${name}" time="0.001">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace><![CDATA[expected:<3> <failure/>]]></stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>`;
}

export const CHECKLIST = `schema_version: verification-check.v1
id: unit
revision: 1
applies_to:
  paths: [src/**, package.json]
required: true
capability: project.test
configurations: [default, 20]
success:
  report_required: true
  minimum_executed_checks: 1
`;

export function checkReport(changes: object = {}): string {
  const now = new Date().toISOString();
  const report = {
    schema_version: 'check-report.v1',
    operation: 'verify',
    status: 'passed',
    started_at: now,
    finished_at: now,
    checks: [{ id: 'lint', status: 'passed', duration_ms: 5, diagnostics: ['private output'] }],
    counts: { passed: 1, failed: 0, unknown: 0 },
    truncated: false,
  };
  return JSON.stringify({ ...report, ...changes }, null, 2);
}
