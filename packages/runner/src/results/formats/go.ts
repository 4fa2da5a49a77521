/** The events of `go test -json`. */

import { posix } from 'node:path';
import { outsideAnyTest } from '@repohub/core/junit';
import { GO_EVENT, GO_PROGRESS, type GoEvent, goEventIn } from '../printed-tests.ts';
import type { ProjectFiles } from '../project-files.ts';
import { linesOf, type ReportedTest, type ReportFormat, type TestOutcome } from '../test-result.ts';

const OUTCOMES = new Map<string, TestOutcome>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);
const VERDICT_LINE = /^\s*(?:--- FAIL: |FAIL\b|exit status \d|# )/;
const CRASH = /^(?:panic|fatal error): /;
const NO_TESTS = /^ok .*\[no tests to run\]$/m;
const TEST_FUNCTION = /^func ((?:Test|Example|Fuzz)\w*)\(/gm;

export const go: ReportFormat = {
  recognises: (sample) => GO_EVENT.test(sample),
  read(text, files) {
    const reader = new GoReader(new GoPackages(files));
    for (const line of linesOf(text)) {
      const event = goEventIn(line);
      if (event) reader.take(event);
    }
    return reader.hasPackage
      ? reader.tests.filter((test) => !reader.unmatched.has(test))
      : undefined;
  },
};

interface OpenPackage {
  output: string;
  /** What each test that has not ended has printed. */
  running: Map<string, string>;
  /** What each test's first failed subtest printed. */
  fromSubtests: Map<string, string>;
  lastFailure?: ReportedTest;
  hasExited?: boolean;
  /** It printed a panic, and not the line with which a program ends after its last test. */
  hasCrashed?: boolean;
  /** Its tests that have ended. */
  ended: ReportedTest[];
}

class GoReader {
  readonly tests: ReportedTest[] = [];
  readonly unmatched = new Set<ReportedTest>();
  hasPackage = false;
  private readonly open = new Map<string, OpenPackage>();
  private readonly buildOutputs = new Map<string, string>();

  constructor(private readonly packages: GoPackages) {}

  take({ Action, Package, Test, Output = '', ImportPath, FailedBuild = '' }: GoEvent): void {
    const printed = GO_PROGRESS.test(Output) || VERDICT_LINE.test(Output) ? '' : Output;
    if (ImportPath) append(this.buildOutputs, ImportPath, printed);
    if (!Package) return;
    this.hasPackage = true;
    const open: OpenPackage = this.open.get(Package) ?? {
      output: '',
      running: new Map(),
      fromSubtests: new Map(),
      ended: [],
    };
    this.open.set(Package, open);

    if (CRASH.test(Output)) open.hasCrashed = true;
    else if (Output === 'FAIL\n') open.hasCrashed = false;

    // The package's own verdict lands on the test during which its program exited.
    if (Test && Output.startsWith(`ok  \t${Package}\t`)) {
      open.hasExited = true;
      this.failPackage(Package, open);
    }
    if (open.hasExited) return;

    const outcome = OUTCOMES.get(Action);
    if (Test && outcome) this.endTest(Package, open, Test, outcome);
    else if (
      Test &&
      ((Action === 'run' && !Test.startsWith('Benchmark')) || open.running.has(Test))
    )
      append(open.running, Test, printed);
    else if (!outcome) open.output += printed;
    else {
      open.output += this.buildOutputs.get(FailedBuild) ?? '';
      if (outcome === 'failed' || open.running.size > 0) this.failPackage(Package, open);
      // Go runs a test to look for the subtests that were asked for, and passes it if it has none of them.
      else if (NO_TESTS.test(open.output)) for (const test of open.ended) this.unmatched.add(test);
      this.open.delete(Package);
    }
  }

  private endTest(owner: string, open: OpenPackage, name: string, outcome: TestOutcome): void {
    const file = this.packages.fileOfTest(owner, name);
    const test: ReportedTest = { name: `${owner}::${name}`, file, outcome };
    this.tests.push(test);
    open.ended.push(test);
    if (outcome === 'failed') {
      // A test that fails only through a subtest has that one's cause.
      test.detail = open.running.get(name) || open.fromSubtests.get(name) || '';
      const parent = posix.dirname(name);
      if (!open.fromSubtests.has(parent)) open.fromSubtests.set(parent, test.detail);
      open.lastFailure = test;
    } else test.printed = open.running.get(name);
    open.running.delete(name);
  }

  /** A panic, a time-out or an exit ends the package's program, and leaves tests without a verdict. */
  private failPackage(owner: string, open: OpenPackage): void {
    const isAbort = open.running.size > 0 || open.hasExited || open.hasCrashed;
    for (const name of [...open.running.keys()].reverse())
      this.endTest(owner, open, name, 'failed');
    const { lastFailure, output } = open;
    if (lastFailure) Object.assign(lastFailure, { detail: lastFailure.detail || output, isAbort });
    else
      this.tests.push({ name: outsideAnyTest(owner), outcome: 'failed', detail: output, isAbort });
  }
}

function append(texts: Map<string, string>, key: string, more: string): void {
  texts.set(key, (texts.get(key) ?? '') + more);
}

/** Go names a package by its import path, and never names a test's file. */
export class GoPackages {
  private modules: { name: string; folder: string }[] | undefined;
  private testFiles: Map<string, string[]> | undefined;
  private readonly filesByTest = new Map<string, Map<string, string>>();

  constructor(private readonly files: ProjectFiles) {}

  /** From the project's top. */
  pathOf(importPath: string): string | undefined {
    this.modules ??= this.files
      .endingWith('go.mod')
      .map((file) => ({
        name: /^module\s+"?([^\s"]+)/m.exec(this.files.textOf(file))?.[1] ?? '',
        folder: posix.dirname(file),
      }))
      .sort((left, right) => right.name.length - left.name.length);
    const module = this.modules.find(({ name }) => `${importPath}/`.startsWith(`${name}/`));
    return module && posix.join(module.folder, importPath.slice(module.name.length));
  }

  fileOfTest(importPath: string, test: string): string | undefined {
    if (!this.filesByTest.has(importPath)) {
      const defined = this.testFilesIn(this.pathOf(importPath) ?? this.files.folder).flatMap(
        (file) =>
          [...this.files.textOf(file).matchAll(TEST_FUNCTION)].map(
            ([, name = '']) => [name, file] as const,
          ),
      );
      this.filesByTest.set(importPath, new Map(defined));
    }
    return this.filesByTest.get(importPath)?.get(test.split('/', 1)[0] as string);
  }

  private testFilesIn(folder: string): string[] {
    if (!this.testFiles) {
      this.testFiles = new Map();
      for (const file of this.files.named(/_test\.go$/)) {
        const parent = posix.dirname(file);
        if (!this.testFiles.get(parent)?.push(file)) this.testFiles.set(parent, [file]);
      }
    }
    return this.testFiles.get(folder) ?? [];
  }
}
