const { readFileSync } = require('node:fs');
const path = require('node:path');
const { Transform } = require('node:stream');
const { filter, report } = require('./request.js');

/**
 * @typedef {import('./request.js').Test} Test
 * @typedef {Error & { cause?: unknown, failureType?: string }} Failure
 * @typedef {{ name: string, nesting: number, file?: string, message?: string, skip?: unknown, todo?: unknown, details?: { type?: string, error?: Failure } }} Data
 */

/** The names of the test that is being reported, and of those around it. @type {string[]} */
const names = [];
/** Where the tests of each of those begin in `tests`. @type {number[]} */
const starts = [];
/** @type {Test[]} */
const tests = [];
/** A file that cannot be loaded says why only there. @type {Map<string, string>} */
const errorOutput = new Map();
/** The tests that have begun and not ended. @type {Data[]} */
let running = [];

const CUT_SHORT = { message: 'Its process exited before its tests had ended.' };

module.exports = new Transform({
  writableObjectMode: true,
  /** @param {{ type: string, data: Data }} event */
  transform({ type, data }, _encoding, done) {
    if (type === 'test:start') {
      names.splice(data.nesting, names.length, data.name);
      starts[data.nesting] = tests.length;
    } else if (type === 'test:stderr') {
      const file = path.resolve(data.file ?? '');
      errorOutput.set(file, `${errorOutput.get(file) ?? ''}${data.message}`.slice(-8192));
    } else if (type === 'test:dequeue') {
      if (!standsForFile(data)) running.push(data);
    } else if (type === 'test:summary') {
      running = running.filter(({ file }) => file !== data.file);
    } else if (type === 'test:pass' || type === 'test:fail') {
      const at = running.findIndex(({ name, file }) => name === data.name && file === data.file);
      if (at >= 0) running.splice(at, 1);
      noteEnd(data);
    }
    done();
  },
  flush(done) {
    // Node passes a file whose process exits with 0, whatever was still to run.
    const failedFiles = new Set(
      tests.filter(({ outcome }) => outcome === 'failed').map(({ file }) => file),
    );
    for (const { name, file } of running.filter((test) => !failedFiles.has(test.file)))
      tests.push({ name, file, outcome: 'failed', ...CUT_SHORT });
    report(tests);
    done();
  },
});

/** @param {Data} data */
function noteEnd({ name: ownName, nesting, file, skip, todo, details: { type, error } = {} }) {
  const isFile = standsForFile({ name: ownName, nesting, file });
  const name = isFile
    ? path.relative('.', ownName)
    : [...names.slice(0, nesting), ownName].join(' > ');
  if (type === 'suite') {
    if (error && error.failureType !== 'subtestsFailed')
      noteBrokenSuite(name, file, nesting, error);
  } else if (skip !== undefined || todo !== undefined) {
    tests.push({ name, file, outcome: 'skipped' });
  } else if (error) {
    const output = isFile ? errorOutput.get(path.resolve(ownName)) : undefined;
    const reason = output && { message: /^\w*Error\b.*/m.exec(output)?.[0], detail: output };
    tests.push({ name, file, outcome: 'failed', ...(reason || reasonOf(error)) });
  } else if (isFile && !filter && mustReportTests(ownName)) {
    tests.push({ name, file, outcome: 'failed', ...CUT_SHORT });
  } else if (!isFile || !filter) {
    // Node counts a file that has no test as one that passed.
    tests.push({ name, file, outcome: 'passed' });
  }
}

/** @param {Data} data */
function standsForFile({ name, nesting, file }) {
  return nesting === 0 && path.resolve(name) === file;
}

/** Whether a file plainly declares tests, and neither it nor an option leaves them out. @param {string} file */
function mustReportTests(file) {
  const options = `${process.execArgv} ${process.env.NODE_OPTIONS}`;
  if (/--test-(?:only|\w+-pattern)/.test(options)) return false;
  const code = readFileSync(file, 'utf8').replace(/\/\*.*?\*\//gs, '');
  const lead = /^(.*?)^(?:test|it|describe|suite)\(/ms.exec(code)?.[1] ?? '';
  return lead.includes('node:test') && !/\b(?:exit|return|skip)\b/.test(lead);
}

/**
 * The tests that a failed hook cancelled get its error. Where there are none, the suite stands for them.
 * @param {string} name @param {string | undefined} file @param {number} nesting @param {Failure} error
 */
function noteBrokenSuite(name, file, nesting, error) {
  const cancelled = tests
    .slice(starts[nesting])
    .filter((test) => test.outcome === 'failed' && !test.detail);
  for (const test of cancelled) Object.assign(test, reasonOf(error));
  if (cancelled.length === 0) tests.push({ name, file, outcome: 'failed', ...reasonOf(error) });
}

/** Node wraps what a test threw in an error of its own. @param {Failure} error */
function reasonOf({ cause, message }) {
  if (typeof cause !== 'object' || cause === null) return { message };
  const thrown = /** @type {Partial<Error>} */ (cause);
  return {
    message: [thrown.name, thrown.message].filter(Boolean).join(': '),
    detail: thrown.stack,
  };
}
