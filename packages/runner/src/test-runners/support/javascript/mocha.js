const { realpathSync } = require('node:fs');
const path = require('node:path');
const { filter, patternOf } = require('./request.js');
const { withOptions, without } = require('./words.js');

const FLAGS = ['--watch', '-w', '--color', '--colors', '-c'];
const REPORTER_OPTIONS = ['--reporter', '-R', '--reporter-option', '--reporter-options', '-O'];

/** @param {string[]} words @param {string} program */
function wordsFor(words, program) {
  // Mocha may start Node again, and the reporter must find this very copy there.
  process.env.REPOHUB_MOCHA = path.join(realpathSync(program), '../..');
  const reporter = `${__dirname}/mocha-reporter.js`;
  const added = ['--no-watch', `--require=${reporter}`, `--reporter=${reporter}`];
  if (!filter) return withOptions(without(words, FLAGS, REPORTER_OPTIONS), added);
  const selectors = ['--grep', '-g', '--fgrep', '-f'];
  const kept = without(words, [...FLAGS, '--invert', '-i'], [...REPORTER_OPTIONS, ...selectors]);
  return withOptions(kept, [...added, `--grep=(?:${patternOf(filter)})`]);
}

module.exports = { wordsFor };
