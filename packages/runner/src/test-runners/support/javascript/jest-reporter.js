const path = require('node:path');
const { report } = require('./request.js');

/**
 * @typedef {import('./request.js').Test} Test
 * @typedef {{ ancestorTitles: string[], title: string, status: string, failureMessages: string[] }} Result
 * @typedef {{ testFilePath: string, testResults: Result[], testExecError?: { message?: string }, failureMessage?: string }} FileResult
 */

module.exports = class JestReporter {
  /** @param {unknown} _test @param {FileResult} result */
  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    const tests = testResults.map((result) => testOf(result, file));
    if (testExecError) {
      const detail = failureMessage?.replace(/.*Test suite failed to run.*\s*/, '');
      const message = testExecError.message;
      tests.push({ name: path.relative('.', file), file, outcome: 'failed', message, detail });
    }
    // Jest matches names in any letter case.
    report(tests, 'i');
  }
};

/** @param {Result} result @param {string} file @returns {Test} */
function testOf({ ancestorTitles, title, status, failureMessages }, file) {
  const name = [...ancestorTitles, title].join(' > ');
  if (status !== 'failed') return { name, file, outcome: status === 'passed' ? status : 'skipped' };
  const detail = failureMessages.join('\n');
  // Jest gives a failed expectation as a plain Error.
  return { name, file, outcome: status, detail: detail.replace(/^Error: (?=\S*expect\()/, '') };
}
