/** Node reads its options before any hook, so `node --test` is started again with the hub's. */

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { filter, holds, patternOf, reportFile, target, targetedFiles } = require('./request.js');
const { without } = require('./words.js');

const REPORTER_OPTIONS = ['--test-reporter', '--test-reporter-destination'];
const COVERAGE_OPTIONS = [
  '--test-coverage-lines',
  '--test-coverage-branches',
  '--test-coverage-functions',
];
const ENDING = Reflect.get(process.features, 'typescript') ? /\.[cm]?[jt]s$/ : /\.[cm]?js$/;
/** The files that Node takes for tests where it is left to find them. */
const TEST_NAME = /(?:^|\/)test(?:\/|-[^/]+$|\.\w+$)|[._-]test\.\w+$/;
/** Node 20 matches a pattern with each name alone, and not with those of its suites before it. */
const MATCHES_WHOLE_NAMES = Number.parseInt(process.versions.node, 10) >= 22;

/** Gives the exit status. @param {string[]} given Node's options. @param {string[]} paths */
function run(given, paths) {
  const options = without(
    given,
    ['--watch', '--test-update-snapshots'],
    [
      ...REPORTER_OPTIONS,
      ...(target || filter ? COVERAGE_OPTIONS : []),
      ...(filter ? ['--test-name-pattern'] : []),
    ],
  );
  const files = target ? testFiles(paths) : paths;
  if (target && files.length === 0) return 0;
  if (!filter) return start(options, files).status;

  const ownName = filter.split(' > ').at(-1) ?? filter;
  const pattern = `--test-name-pattern=(?:${patternOf(MATCHES_WHOLE_NAMES ? filter : ownName)})`;
  const { status, hasTests } = start([...options, pattern], files);
  if (hasTests || status !== 0) return status;
  // A subtest exists only while its parent runs, so no pattern can reach it.
  const parents = testFiles(paths).filter((file) => {
    const text = fs.readFileSync(file, 'utf8');
    return text.includes(ownName) && /\w\.test\(/.test(text);
  });
  return parents.length > 0 ? start(options, parents).status : status;
}

/** @param {string[]} options @param {string[]} files */
function start(options, files) {
  const reporters = ['spec', `${__dirname}/node-reporter.js`].flatMap((reporter) => [
    `--test-reporter=${reporter}`,
    '--test-reporter-destination=stdout',
  ]);
  const words = [...options, ...reporters, ...files];
  const { status, pid } = spawnSync(process.execPath, words, { stdio: 'inherit' });
  const lines = fs.existsSync(reportFile(pid)) ? fs.readFileSync(reportFile(pid), 'utf8') : '';
  return { status: status ?? 1, hasTests: lines.includes('"outcome"') };
}

/** The files in the target that Node would run for these files, folders and globs. @param {string[]} paths */
function testFiles(paths) {
  /** @type {((globs: string[]) => string[]) | undefined} */
  const glob = Reflect.get(fs, 'globSync');
  const named = new Set([...paths, ...(glob?.(paths) ?? [])].map((file) => path.resolve(file)));
  const folders = paths.length > 0 ? paths.filter((file) => fs.existsSync(file)) : ['.'];
  /** @param {string} file */
  const isFound = (file) =>
    ENDING.test(file) && TEST_NAME.test(file) && folders.some((folder) => holds(folder, file));
  return targetedFiles()
    .filter((file) => named.has(path.resolve(file)) || isFound(file))
    .map((file) => `./${file}`);
}

module.exports = { run };
