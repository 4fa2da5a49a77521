/** Runs `bun test`, and reads its console output: the JUnit XML of Bun 1.3 does not say why a test failed. */

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { createInterface } = require('node:readline');
const request = require('./request.js');
const { without } = require('./words.js');

const FLAGS = [
  '--watch',
  '--update-snapshots',
  '-u',
  '--dots',
  '--only-failures',
  '--pass-with-no-tests',
];
const REPLACED = ['--reporter', '--reporter-outfile', '--coverage-dir'];
const TAKES_VALUE =
  /^(?:-[trcd]|--(?:timeout|preload|require|import|rerun-each|retry|seed|test-name-pattern|coverage-reporter|max-concurrency|path-ignore-patterns|env-file|config|conditions|define|tsconfig-override|cwd|shard))$/;
const TEST_FILE = /[._](?:test|spec)\.[cm]?[jt]sx?$/;
const FILE_LINE = /^(\S.*\.[cm]?[jt]sx?):$/;
const RESULT_LINE = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/;
/** After this line, Bun lists the skipped and the failed tests a second time. */
const SUMMARY_LINE = /^\d+ tests? (?:skipped|failed|todo):$/;
const QUOTED_SOURCE = /^\s*(?:\d+ \||\^$)/;
const MAX_DETAIL_LINES = 200;

function main() {
  const { filter, isNarrowed, target } = request;
  const [bun = '', ...given] = process.argv.slice(2);
  const replaced = filter ? [...REPLACED, '-t', '--test-name-pattern'] : REPLACED;
  const kept = without(given, isNarrowed ? [...FLAGS, '--coverage'] : FLAGS, replaced);
  const words = target ? withTargetOnly(kept) : kept;
  if (!words || request.liesBesideTarget()) return;
  words.push(`--coverage-dir=${request.coverageFolder()}`);
  if (filter) words.push(`--test-name-pattern=${request.patternOf(filter)}`);

  request.removeHook();
  // With CI set, Bun writes no new snapshot.
  const env = { ...process.env, CI: 'true', NO_COLOR: '1', FORCE_COLOR: undefined };
  const startedAt = Date.now();
  const child = spawn(bun, words, { env, stdio: ['inherit', 'inherit', 'pipe'] });
  const reader = new OutputReader();
  child.stderr.pipe(process.stderr);
  createInterface({ input: child.stderr }).on('line', (line) => reader.read(line));
  child.on('close', (status) => {
    request.report(reader.tests);
    for (const { file = '', detail } of reader.tests) {
      if (detail?.includes('Snapshot creation is disabled')) removeEmptySnapshots(file, startedAt);
    }
    // The test may be in another member of the workspace, whose turn must still come.
    process.exitCode = filter && reader.matchedNothing ? 0 : (status ?? 1);
  });
}

/** Puts the target's files in place of the script's own paths. Undefined if none is left. @param {string[]} words */
function withTargetOnly(words) {
  /** @param {string} word @param {number} at */
  const isPath = (word, at) =>
    at > 0 && !word.startsWith('-') && !TAKES_VALUE.test(words[at - 1] ?? '');
  const paths = words.filter(isPath);
  /** @param {string} file */
  const isWanted = (file) =>
    paths.some((given) => path.resolve(given) === path.resolve(file)) ||
    (TEST_FILE.test(file) &&
      (paths.length === 0 ||
        paths.some((given) => request.holds(given, file) || file.includes(given))));
  const files = request.targetedFiles().filter(isWanted);
  if (files.length === 0) return undefined;
  return [...words.filter((word, at) => !isPath(word, at)), ...files.map((file) => `./${file}`)];
}

/**
 * Bun makes the file even for a snapshot that it then refuses to write.
 * @param {string} testFile
 * @param {number} since
 */
function removeEmptySnapshots(testFile, since) {
  const folder = `${path.dirname(testFile)}/__snapshots__`;
  const file = `${folder}/${path.basename(testFile)}.snap`;
  const isNew = (fs.statSync(file, { throwIfNoEntry: false })?.birthtimeMs ?? 0) >= since;
  if (!isNew || fs.readFileSync(file, 'utf8').includes('exports[')) return;
  fs.rmSync(file);
  if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

class OutputReader {
  /** @type {import('./request.js').Test[]} */
  tests = [];
  matchedNothing = false;
  #file = '';
  /** What was printed since the last result. @type {string[]} */
  #printed = [];
  #isUnhandled = false;
  #hasEnded = false;

  /** @param {string} line */
  read(line) {
    this.#hasEnded ||= SUMMARY_LINE.test(line);
    this.matchedNothing ||= /^error: regex .* matched 0 tests/.test(line);
    if (this.#hasEnded) return;
    const [, word, name = ''] = RESULT_LINE.exec(line) ?? [];
    const file = FILE_LINE.exec(line)?.[1];
    if (word) this.#note(name, word);
    else if (file) [this.#file, this.#printed] = [path.resolve(file), []];
    else if (line === '# Unhandled error between tests')
      [this.#isUnhandled, this.#printed] = [true, []];
    else if (this.#isUnhandled && /^-+$/.test(line)) this.#noteRule();
    else if (!QUOTED_SOURCE.test(line))
      this.#printed = [...this.#printed.slice(-MAX_DETAIL_LINES), line];
  }

  /** An unhandled error stands between two lines of dashes. */
  #noteRule() {
    if (this.#printed.length === 0) return;
    this.#isUnhandled = false;
    this.#note(path.relative('.', this.#file), 'fail');
  }

  /** @param {string} name @param {string} word */
  #note(name, word) {
    const file = this.#file;
    const detail = this.#printed.splice(0).join('\n');
    if (word === 'fail') this.tests.push({ name, file, outcome: 'failed', detail });
    else this.tests.push({ name, file, outcome: word === 'pass' ? 'passed' : 'skipped' });
  }
}

main();
