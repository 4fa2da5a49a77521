const { existsSync, mkdirSync, writeFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { coverageFolder, filter, isNarrowed, patternOf, reports } = require('./request.js');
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
  '--no-color',
];

/** @param {string[]} words */
function wordsFor(words) {
  if (/^(?:bench|list|init)$/.test(words[0] ?? '')) return words;
  const flags = FLAGS.filter((flag) => flag.startsWith('-') || flag === words[0]);
  const withValues = ['--reporter', '--coverage.reportsDirectory'];
  const added = [
    ...['--run', '--no-color', '--reporter=default'],
    `--reporter=${reporterEntry()}`,
    `--coverage.reportsDirectory=${coverageFolder()}`,
  ];
  // Vitest keeps its cache there, and would make the folder in a workspace's member.
  if (!existsSync('node_modules') && !words.includes('--no-cache')) added.push('--no-cache');
  if (isNarrowed) {
    // A few tests cannot reach a limit that is set for all of them.
    flags.push('--coverage.enabled', '--passWithNoTests');
    added.push('--no-coverage.enabled', '--passWithNoTests');
  }
  if (filter) {
    withValues.push('-t', '--testNamePattern');
    // As a group, since Vitest would read a bare `1.50` as a number.
    added.push(`--testNamePattern=(?:${patternOf(filter)})`);
  }
  // Early versions take no `--coverage.name` beside a bare `--coverage`.
  const spelled = words.map((word) => word.replace(/^--coverage(?==|$)/, '--coverage.enabled'));
  return withOptions(without(spelled, flags, withValues), added);
}

/** Vitest passes a file through Vite, which may refuse it, unless it lies in a `node_modules`. */
function reporterEntry() {
  const entry = `${reports}/node_modules/reporter-${process.pid}.mjs`;
  const reporter = pathToFileURL(`${__dirname}/vitest-reporter.js`);
  mkdirSync(`${reports}/node_modules`, { recursive: true });
  writeFileSync(entry, `export { default } from ${JSON.stringify(reporter)};`);
  // Early versions look for any other absolute path below the project.
  return `/@fs${entry}`;
}

module.exports = { wordsFor };
