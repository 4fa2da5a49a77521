const { coverageFolder, filter, isNarrowed, patternOf } = require('./request.js');
const { withOptions, without } = require('./words.js');

const FLAGS = [
  'watch',
  'dev',
  '--run',
  '--watch',
  '-w',
  '--no-watch',
  '--ui',
  '--update',
  '-u',
  '--no-cache',
  '--no-color',
];

/** @param {string[]} words */
function wordsFor(words) {
  if (/^(?:bench|list|init)$/.test(words[0] ?? '')) return words;
  const flags = FLAGS.filter((flag) => flag.startsWith('-') || flag === words[0]);
  const withValues = ['--reporter', '--coverage.reportsDirectory'];
  const added = [
    ...['--run', '--no-cache', '--no-color', '--reporter=default'],
    `--reporter=${__dirname}/vitest-reporter.js`,
    `--coverage.reportsDirectory=${coverageFolder()}`,
  ];
  if (isNarrowed) {
    // A few tests cannot reach a limit that is set for all of them.
    flags.push('--coverage', '--coverage.enabled', '--passWithNoTests');
    added.push('--coverage.enabled=false', '--passWithNoTests');
  }
  if (filter) {
    withValues.push('-t', '--testNamePattern');
    // As a group, since Vitest would read a bare `1.50` as a number.
    added.push(`--testNamePattern=(?:${patternOf(filter)})`);
  }
  return withOptions(without(words, flags, withValues), added);
}

module.exports = { wordsFor };
