const { coverageFolder, filter, isNarrowed, patternOf, target } = require('./request.js');
const { withOptions, without } = require('./words.js');

const FLAGS = [
  '--watch',
  '--watchAll',
  '--ci',
  '--updateSnapshot',
  '-u',
  '--colors',
  '--color',
  '--json',
];

/** @param {string[]} words */
function wordsFor(words) {
  const flags = [...FLAGS];
  const withValues = ['--reporters', '--outputFile', '--coverageDirectory'];
  const added = [
    // With --ci, Jest writes no new snapshot.
    ...['--ci', '--watchAll=false', '--reporters=default'],
    `--reporters=${__dirname}/jest-reporter.js`,
    `--coverageDirectory=${coverageFolder()}`,
  ];
  if (isNarrowed) {
    // A few tests cannot reach a limit that is set for all of them.
    flags.push('--coverage', '--collectCoverage', '--passWithNoTests');
    added.push('--coverage=false', '--passWithNoTests');
  }
  if (target) {
    withValues.push('--filter');
    added.push(`--filter=${__dirname}/jest-filter.js`);
  }
  if (filter) {
    withValues.push('-t', '--testNamePattern');
    added.push(`--testNamePattern=${patternOf(filter)}`);
  }
  return withOptions(without(words, flags, withValues), added);
}

module.exports = { wordsFor };
