const { readFileSync } = require('node:fs');
const { isTargeted, report, target } = require('./request.js');

/**
 * @typedef {import('./request.js').Test} Test
 * @typedef {{ file?: string, parent?: { file?: string }, titlePath(): string[] }} Runnable
 * @typedef {{ tests: Runnable[], suites: Suite[] }} Suite
 */

const loaded = require(process.env.REPOHUB_MOCHA ?? 'mocha');
const Mocha = loaded.default ?? loaded;
const DECLARES_TESTS = /(?<![\w.])(?:describe|context|suite|it|specify|test)(?:\.\w+)?\s*\(/;

// Mocha adds a path on its command line to those of the script and the configuration. A file among
// those that has no tests is there to set things up, so it stays.
if (target) {
  const files = Symbol('files');
  Object.defineProperty(Mocha.prototype, 'files', {
    get() {
      return this[files];
    },
    /** @param {string[]} found */
    set(found) {
      this[files] = found.filter(
        (file) => isTargeted(file) || !DECLARES_TESTS.test(readFileSync(file, 'utf8')),
      );
    },
  });
}

module.exports = class MochaReporter extends Mocha.reporters.Spec {
  /** @param {import('node:events').EventEmitter & { suite: Suite }} runner @param {unknown} options */
  constructor(runner, options) {
    super(runner, options);
    if (target) dropUntargeted(runner.suite);
    /** @type {Test[]} */
    const tests = [];
    runner.on('pass', (test) => tests.push(testOf(test, 'passed')));
    runner.on('pending', (test) => tests.push(testOf(test, 'skipped')));
    runner.on('fail', (test, { name, message, stack }) => {
      const reason = [name, message].filter(Boolean).join(': ');
      tests.push({ ...testOf(test, 'failed'), message: reason, detail: stack });
    });
    runner.once('end', () => report(tests));
  }
};

/** A file can also get its tests from a helper. @param {Suite} suite */
function dropUntargeted(suite) {
  suite.tests = suite.tests.filter(({ file }) => !file || isTargeted(file));
  suite.suites.forEach(dropUntargeted);
}

/** @param {Runnable} test @param {Test['outcome']} outcome @returns {Test} */
function testOf(test, outcome) {
  const name = test.titlePath().filter(Boolean).join(' > ');
  return { name, file: test.file ?? test.parent?.file, outcome };
}
