/** What `cargo test` prints. Stable Rust has no other report. */

import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { outsideAnyTest } from '@repohub/core/junit';
import { CARGO_LINE } from '../printed-tests.ts';
import type { ProjectFiles } from '../project-files.ts';
import { linesOf, type ReportedTest, type ReportFormat, type TestOutcome } from '../test-result.ts';

/** Cargo says on stderr which program comes next. */
const PROGRAM_LINE = /^ +(?:Running (?:unittests )?(\S+\.rs) \(.*\/([^/]+)-\w+\)|Doc-tests (\S+))$/;
const START_LINE = /^running (\d+) tests?$/;
const TEST_LINE = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (.*)$/;
const OUTPUT_HEADING = /^---- (.+) stdout ----$/;
const TOTALS_LINE = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
const DOC_TEST = /^(\S+) - (.*?) ?\(line \d+\)$/;
/** `cargo test -q` prints a dot in place of a name, and so only a count says how many there were. */
const MAX_UNNAMED = 1_000_000;

export const cargo: ReportFormat = {
  recognises: (sample) => CARGO_LINE.test(sample),
  read(text, files) {
    const lines = [...linesOf(stripVTControlCharacters(text))];
    const suites = suitesIn(lines);
    if (!suites.some((suite) => suite.totals || suite.tests.size > 0)) return undefined;
    let crateFolder = files.folder;
    return suites.flatMap((suite) => {
      const root = suite.source ? rootFileOf(suite, crateFolder, files) : undefined;
      if (root) crateFolder = root.slice(0, -(suite.source as string).length - 1) || '.';
      return resultsOf(suite, (name) => {
        const documented = DOC_TEST.exec(name)?.[1];
        if (documented) return files.find(documented, crateFolder);
        return root && fileOfModule(root, name, files);
      });
    });
  },
};

/** The tests of one program. */
interface Suite {
  crate?: string;
  source?: string;
  tests: Map<string, Partial<Pick<ReportedTest, 'outcome' | 'detail'>>>;
  totals?: Record<TestOutcome, number>;
  /** What belongs to no test, such as the last words of a program that aborted. */
  output: string;
}

function suitesIn(lines: string[]): Suite[] {
  const suites: Suite[] = [];
  const announced: Pick<Suite, 'crate' | 'source'>[] = [];
  let start = -1;
  const close = (end: number): void => {
    if (start >= 0) suites.push({ ...announced.pop(), ...suiteIn(lines.slice(start + 1, end)) });
    start = -1;
  };
  lines.forEach((line, at) => {
    const [isProgram, source, crate, documented] = PROGRAM_LINE.exec(line) ?? [];
    if (isProgram || START_LINE.test(line)) close(at);
    if (isProgram) announced.push({ source, crate: crate ?? documented });
    else if (START_LINE.test(line)) start = at;
    else if (TOTALS_LINE.test(line)) close(at + 1);
  });
  close(lines.length);
  // Where stderr was kept apart, its lines come after all the suites, in the same order.
  const unnamed = suites.filter((suite) => !suite.crate);
  if (unnamed.length === announced.length)
    unnamed.forEach((suite, at) => void Object.assign(suite, announced[at]));
  return suites;
}

function suiteIn(lines: string[]): Suite {
  const suite: Suite = { tests: new Map(), output: '' };
  let unfinished: Partial<ReportedTest> | undefined;
  let explained: Partial<ReportedTest> | undefined;
  let heading = '';
  for (const line of lines) {
    const [, passed, failed, skipped] = TOTALS_LINE.exec(line) ?? [];
    const [, name, verdict = line] = (!heading && TEST_LINE.exec(line)) || [];
    const owner = OUTPUT_HEADING.exec(line)?.[1];
    if (name) {
      unfinished = {};
      suite.tests.set(name, unfinished);
    }
    const outcome = outcomeOf(verdict);
    if (passed) {
      suite.totals = { passed: Number(passed), failed: Number(failed), skipped: Number(skipped) };
    } else if (unfinished && outcome) {
      // With --nocapture, what a test prints comes between its name and its verdict.
      unfinished.outcome = outcome;
      unfinished = undefined;
    } else if (line === 'failures:' || line === 'successes:') {
      heading = line;
      explained = undefined;
    } else if (owner && heading === 'failures:') {
      explained = { outcome: 'failed', detail: '' };
      suite.tests.set(owner, explained);
    } else if (explained) {
      explained.detail += `${line}\n`;
    } else {
      suite.output += `${verdict}\n`;
    }
  }
  return suite;
}

function outcomeOf(verdict: string): TestOutcome | undefined {
  if (/^ok(?: <.*>)?$/.test(verdict)) return 'passed';
  if (/^FAILED\b/.test(verdict)) return 'failed';
  return /^ignored(?:,|$)/.test(verdict) ? 'skipped' : undefined;
}

function resultsOf(suite: Suite, fileOf: (name: string) => string | undefined): ReportedTest[] {
  const { crate, totals, output } = suite;
  // A doc test's line number would make another test of it after each edit above it.
  const nameOf = (name: string): string =>
    [crate, name.replace(DOC_TEST, '$1 - $2').trim()].filter(Boolean).join('::');
  const tests = [...suite.tests].flatMap(([name, { outcome, detail = output }]): ReportedTest[] =>
    outcome ? [{ name: nameOf(name), file: fileOf(name), outcome, detail }] : [],
  );
  if (!totals) {
    return [
      ...tests,
      { name: outsideAnyTest(crate ?? 'cargo'), outcome: 'failed', detail: output, isAbort: true },
    ];
  }
  const unnamed = (Object.keys(totals) as TestOutcome[]).flatMap((outcome) => {
    const missing = totals[outcome] - tests.filter((test) => test.outcome === outcome).length;
    const test: ReportedTest = { name: nameOf('(unnamed)'), outcome, detail: output };
    return Array.from({ length: Math.min(missing, MAX_UNNAMED) }, () => test);
  });
  return tests.concat(unnamed);
}

/** A source's path starts at its crate, which Cargo does not say. It runs a crate's programs together. */
function rootFileOf(
  { source = '', crate }: Suite,
  lastCrateFolder: string,
  files: ProjectFiles,
): string | undefined {
  const candidates = files.endingWith(source);
  const isOwn = (file: string): boolean => {
    const manifest = files.textOf(`${file.slice(0, -source.length)}Cargo.toml`);
    const names = [...manifest.matchAll(/^name\s*=\s*["']([\w-]+)/gm)];
    return names.some(([, name]) => name?.replaceAll('-', '_') === crate);
  };
  return (candidates.length > 1 && candidates.find(isOwn)) || files.find(source, lastCrateFolder);
}

function fileOfModule(root: string, test: string, files: ProjectFiles): string {
  const modules = test.split('::').slice(0, -1);
  for (let count = modules.length; count > 0; count--) {
    const stem = posix.join(posix.dirname(root), ...modules.slice(0, count));
    const file = [`${stem}.rs`, `${stem}/mod.rs`].find((path) => files.find(path, '.') === path);
    if (file) return file;
  }
  return root;
}
