/** What the hub asked for, and how the results go back to it. */

const { createHash } = require('node:crypto');
const { appendFileSync, readdirSync, statSync } = require('node:fs');
const path = require('node:path');

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {'passed' | 'failed' | 'skipped'} outcome
 * @property {string} [file]
 * @property {string} [message]
 * @property {string} [detail]
 */

/** The paths are absolute. @type {{ reports: string, folder: string, target?: string, filter?: string }} */
const { reports, folder, target, filter } = JSON.parse(process.env.REPOHUB_TESTS ?? '{}');
const isNarrowed = Boolean(target || filter);
const WRAPPERS = path.join(__dirname, '../bin');

/** @param {string} outer @param {string} inner */
function holds(outer, inner) {
  return `${path.resolve(inner)}/`.startsWith(`${path.resolve(outer)}/`);
}

/** @param {string} file */
function isTargeted(file) {
  return !target || holds(target, file);
}

/** True in a workspace's member that has nothing to do with the target. */
function liesBesideTarget() {
  return target !== undefined && !holds('.', folder) && !holds('.', target) && !isTargeted('.');
}

/** The files that lie both in the target and in the working folder, as paths from the latter. */
function targetedFiles() {
  const start = path.relative('.', target && !isTargeted('.') ? target : '.') || '.';
  return statSync(start).isDirectory() ? filesBelow(start) : [start];
}

/** @param {string} start @returns {string[]} */
function filesBelow(start) {
  return readdirSync(start, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => {
      const file = path.join(start, entry.name);
      return entry.isDirectory() ? filesBelow(file) : [file];
    });
}

/**
 * A regex for plain text. The hub puts " > " between a suite and its test, and most runners a space.
 * @param {string} text
 */
function patternOf(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/ (?:> )?/g, ' (?:> )?');
}

/**
 * Runners list what a filter left out as skipped, which would hide the tests that really are.
 * @param {Test[]} tests
 * @param {string} [flags] Those with which the runner reads the filter's regex.
 */
function report(tests, flags) {
  const wanted = new RegExp(patternOf(filter ?? ''), flags);
  const kept = tests.filter(({ name, outcome }) => outcome === 'failed' || wanted.test(name));
  const lines = [{ repohub_tests: 1 }, ...kept].map((line) => `${JSON.stringify(line)}\n`);
  appendFileSync(reportFile(process.pid), lines.join(''));
}

/** @param {number} pid */
function reportFile(pid) {
  return `${reports}/${pid}.jsonl`;
}

/** Each member of a workspace gets its own. */
function coverageFolder() {
  return `${reports}/coverage-${createHash('sha256').update(process.cwd()).digest('hex').slice(0, 8)}`;
}

/** The processes that the tests start are then left alone. */
function removeHook() {
  const { env } = process;
  env.NODE_OPTIONS = env.NODE_OPTIONS?.replaceAll(env.REPOHUB_HOOK ?? '', '').trim() ?? '';
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  env.PATH = env.PATH?.replaceAll(`${WRAPPERS}:`, '');
  delete env.REPOHUB_HOOK;
}

module.exports = {
  coverageFolder,
  filter,
  holds,
  isNarrowed,
  isTargeted,
  liesBesideTarget,
  patternOf,
  removeHook,
  report,
  reportFile,
  reports,
  target,
  targetedFiles,
  WRAPPERS,
};
