/**
 * NODE_OPTIONS loads this into each Node process below a project's test script. So the script runs as
 * it is written, however it chains things, and the runner gets the hub's words when it starts.
 */

const path = require('node:path');
const { isMainThread } = require('node:worker_threads');
const {
  coverageFolder,
  isNarrowed,
  liesBesideTarget,
  removeHook,
  WRAPPERS,
} = require('./request.js');
const { without } = require('./words.js');

/** They judge the whole project, which is not what a run of some tests asks. */
const LINTERS = /^(?:eslint|prettier|standard|semistandard|xo|biome|oxlint|stylelint|tsd|tstyche)$/;
const COVERAGE_LIMITS = ['--lines', '--branches', '--functions', '--statements'];

function hook() {
  const [, file = '', ...words] = process.argv;
  if (process.execArgv.includes('--test')) {
    startRunner();
    process.exit(require('./node-test.js').run(process.execArgv, process.argv.slice(1)));
  }
  const name = path.basename(file).replace(/\.[cm]?js$/, '');
  // Yarn starts Node by this path, and not through PATH.
  if (/^yarn(?:pkg|-[\d.]+)?$/.test(name)) process.execPath = `${WRAPPERS}/node`;
  if (!file.includes('/node_modules/')) return;
  if (isNarrowed && LINTERS.test(name)) process.exit(0);
  process.argv.splice(2, words.length, ...wordsFor(name, file, words));
}

/**
 * @param {string} name
 * @param {string} file
 * @param {string[]} words
 */
function wordsFor(name, file, words) {
  if (name === 'c8' || name === 'nyc') return coverageWords(name, words);
  const isJestInside = name === 'react-scripts' && words[0] === 'test';
  const runner = isJestInside ? 'jest' : /^_?(vitest|jest|mocha)$/.exec(name)?.[1];
  if (!runner) return words;
  startRunner();
  return require(`./${runner}.js`).wordsFor(words, file);
}

function startRunner() {
  if (liesBesideTarget()) process.exit(0);
  removeHook();
}

/**
 * @param {'c8' | 'nyc'} tool
 * @param {string[]} words
 */
function coverageWords(tool, words) {
  if (isNarrowed && words[0] === 'check-coverage') process.exit(0);
  const folder = coverageFolder();
  const places = ['--report-dir', '--reports-dir', '--temp-dir', '--temp-directory', '--cache-dir'];
  const added = [`--temp-directory=${folder}/raw`];
  if (tool === 'c8') added.push(`--reports-dir=${folder}/report`);
  else added.push(`--report-dir=${folder}/report`, `--cache-dir=${folder}/cache`);
  if (isNarrowed) added.push('--check-coverage=false', '--100=false');
  const kept = isNarrowed
    ? without(words, ['--check-coverage', '--100'], [...places, ...COVERAGE_LIMITS])
    : without(words, [], places);
  const isSubcommand = /^(?:report|check-coverage|instrument|merge)$/.test(words[0] ?? '');
  return isSubcommand ? [...kept, ...added] : [...added, ...kept];
}

if (isMainThread && process.env.REPOHUB_HOOK) hook();
