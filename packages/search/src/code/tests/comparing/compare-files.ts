/** Compares the tests of all changed files at once, since tests and helpers move between files. */
import { isTestSide } from '../reading/read-tests.ts';
import { marksOn, type Scope, type Test, type TestFile } from '../reading/test-file.ts';
import { asserts } from '../syntax/effects.ts';
import { declaredBy, freeNamesIn } from '../syntax/names.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { weakeningOf } from './added-statements.ts';
import { Bindings, moduleNameOf, needsOf } from './bindings.ts';
import { changeOf, keyOf, silencingOf } from './compare-case.ts';
import { HelperComparison } from './compare-helpers.ts';
import { HookComparison } from './compare-hooks.ts';
import { compareRunnerHooks } from './compare-set-up.ts';
import { type Difference, outlineOf } from './differences.ts';
import type { Findings } from './findings.ts';
import { matchTests, printOf, rankAmongNamesakes } from './match-tests.ts';
import { pairUp } from './pool.ts';

export interface FilePair {
  path: string;
  old: TestFile | undefined;
  now: TestFile | undefined;
}

export class FileComparison {
  /** The tests of the base that a runner now has to find under another name, or in another place. */
  readonly moved: Test[] = [];
  private readonly helpers: HelperComparison;
  private readonly hooks: HookComparison;
  private readonly byPath: Map<string, FilePair>;
  /** The names that tests read, by the scope that they stood in and the one that they stand in. */
  private readonly moves = new Map<Scope, Map<Scope, Set<string>>>();
  private readonly silenced = new Set<Test>();
  private readonly carriers = new Set<Syntax>();

  constructor(
    private readonly files: FilePair[],
    /** The present text of every changed file. */
    private readonly texts: string[],
    private readonly findings: Findings,
  ) {
    const [before, after] = (['old', 'now'] as const).map(
      (side) => new Bindings(files.flatMap((file) => file[side] ?? [])),
    );
    this.helpers = new HelperComparison(before as Bindings, after as Bindings, findings);
    this.hooks = new HookComparison(this.helpers, findings);
    this.byPath = new Map(files.map((file) => [file.path, file]));
  }

  /** Adds the findings, and gives the tests that are new. */
  run(): Test[] {
    const old = this.files.flatMap((file) => file.old?.tests ?? []);
    const { pairs, come, guesses } = matchTests(
      old,
      this.files.flatMap((file) => file.now?.tests ?? []),
    );
    const added = [...come];
    for (const test of old) {
      const successor = pairs.get(test);
      // A guess that turns out to differ was most likely another test.
      const isOther =
        successor &&
        guesses.has(test) &&
        test.title !== successor.title &&
        changeOf(test, successor);
      if (isOther) added.push(successor);
      if (successor && !isOther) this.compareTest(test, successor);
      else this.reportGone(test);
    }
    for (const file of this.files) this.compareRest(file);
    for (const [from, targets] of this.moves) {
      for (const [to, read] of targets) {
        this.helpers.follow(read, from, to);
        this.hooks.compare(from, to, read);
      }
    }
    return added;
  }

  private compareTest(old: Test, now: Test): void {
    const silencing = silencingOf(old, now) ?? this.undeclaredModuleOf(now);
    const isCovered = old.parent && this.silenced.has(old.parent);
    if (silencing) this.silenced.add(old);
    const newFixtures = now.needs?.filter((name) => !old.needs?.includes(name)) ?? [];
    const change =
      changeOf(old, now) ??
      newFixtures.map((name) => this.helpers.mockBehind(name, now.scope)).find(Boolean);
    if (change && change.code === 'tests_skipped') this.silenced.add(old);
    const subject = { file: now.scope.file.path, test: now.name, node: old.node };
    const marks = [...marksOn(now).map(keyOf), ...ordinalOf(old)];
    if (silencing && !isCovered) this.findings.add(silencing, { ...subject, content: marks });
    if (change && silencing?.code !== change.code && (!silencing || now.body)) {
      const content = [printOf(now), ...(now.parameters ?? []).map(({ form }) => form), ...marks];
      this.findings.add({ ...change, at: change.at ?? now.node }, { ...subject, content });
    }
    if (old.parent) return;

    const hasMoved =
      old.name !== now.name ||
      old.scope.file.path !== subject.file ||
      old.carriers.length < now.carriers.length;
    const mayNotRun = marksOn(now).some(({ effect }) => effect === 'skip' || effect === 'gate');
    if (hasMoved && !silencing && !change && !mayNotRun) this.moved.push(now);
    const outerMarks = marksOn(old)
      .filter(({ effect }) => effect !== 'never')
      .map(({ node }) => node);
    const inCarriers = old.carriers.filter((carrier) => !this.carriers.has(carrier));
    const names = [old.node, ...outerMarks, ...inCarriers].flatMap(freeNamesIn);
    this.noteMove(old.scope, now.scope, [...names, ...(old.needs ?? [])]);
    this.compareCarriers(inCarriers, now);
  }

  /** A loop that declares tests holds their table. */
  private compareCarriers(old: Syntax[], now: Test): void {
    const { file } = now.scope;
    for (const carrier of old) this.carriers.add(carrier);
    const unnamed = (carriers: Syntax[]): Syntax[] =>
      carriers.filter((each) => declaredBy(each).length === 0 || /^for/.test(each.type));
    const { pairs } = pairUp(unnamed(old), unnamed(now.carriers), [outlineOf, ({ type }) => type]);
    for (const [before, after] of pairs) {
      const found =
        /^if/.test(before.type) && outlineOf(before) !== outlineOf(after)
          ? undefined
          : weakeningOf(before, after, file);
      if (found)
        this.findings.add(found, {
          file: file.path,
          test: now.name,
          content: [after.form],
          node: after,
        });
    }
  }

  private noteMove(from: Scope, to: Scope, names: string[]): void {
    const targets = this.moves.get(from) ?? new Map<Scope, Set<string>>();
    const read = targets.get(to) ?? new Set();
    this.moves.set(from, targets.set(to, read));
    for (const name of names) read.add(name);
  }

  private undeclaredModuleOf({ scope: { file }, node }: Test): Difference | undefined {
    const module = this.byPath.get(file.path)?.old
      ? undefined
      : file.rules.moduleToDeclare?.(file.path);
    if (
      !module ||
      this.texts.some((text) => text.includes(`mod ${module};`) || text.includes(`${module}.rs"`))
    )
      return undefined;
    const wasDeclared = this.files.some(
      ({ path, now }) => !now && file.rules.moduleToDeclare?.(path) === module,
    );
    return wasDeclared
      ? undefined
      : { code: 'tests_removed', why: `no file declares mod ${module}`, at: node };
  }

  private reportGone(test: Test): void {
    const { path } = test.scope.file;
    const isCovered = test.parent && this.silenced.has(test.parent);
    this.silenced.add(test);
    // The tests of a deleted module answer for themselves.
    const isModuleGone =
      test.isLink && this.files.some((file) => !file.now && moduleNameOf(file.path) === test.title);
    if (isCovered || isModuleGone) return;
    const fate = test.isLink ? `lost: ${test.node.quote}` : this.fateOf(test);
    const why =
      rankAmongNamesakes(test) === undefined
        ? fate
        : `${fate}, from line ${test.node.line} of the base`;
    this.findings.add(
      { code: 'tests_removed', why, at: undefined },
      { file: path, test: test.name, content: [fate, ...ordinalOf(test)] },
    );
  }

  private fateOf({ scope, body }: Test): string {
    const now = this.byPath.get(scope.file.path)?.now;
    if (!now) return 'its file is gone';
    const same = now.scopes
      .flatMap(({ supports }) => supports)
      .find(({ node }) => body && node.child('body')?.form === body.form);
    return same
      ? `no longer collected: ${declaredBy(same.node)[0] ?? 'it'} is not a test`
      : 'the test is gone';
  }

  /** Files that did not change may lean on this one, so what it offers them counts as used. */
  private compareRest({ path, old, now }: FilePair): void {
    const kept = compareRunnerHooks(old, now, this.findings);
    const [from, to] = [old?.scopes[0], now?.scopes[0]];
    if (old && from && !now) this.reportLostScript(old, from);
    if (!old || !now || !from || !to) return;
    this.helpers.follow(kept.flatMap(needsOf), from, to);

    const isLibrary = old.tests.length === 0 && isTestSide(path);
    if (isLibrary) this.noteMove(from, to, [...this.helpers.before.readIn(old)]);
    const { pairs } = pairUp(old.scopes, now.scopes, [({ titles }) => `/${titles.join('/')}`]);
    for (const [before, after] of pairs) {
      const isShared = isLibrary || (old.rules.sees?.(path, path) ?? false);
      const offered = before.supports
        .filter(({ origin, node }) => !origin && (isShared || node.type === 'export_statement'))
        .flatMap(({ names }) => names);
      const members = [...before.byName.keys()].filter((name) => name.startsWith('self.'));
      this.helpers.follow(
        [...offered, ...members].filter((name) => after.byName.has(name)),
        before,
        after,
      );
      if (isLibrary && before !== from) this.noteMove(before, after, []);
      const known = new Set(before.marks.map(keyOf));
      const skip =
        isLibrary && after.marks.find((mark) => mark.effect === 'skip' && !known.has(keyOf(mark)));
      if (skip)
        this.findings.add(
          { code: 'tests_skipped', why: `added: ${skip.node.quote}`, at: skip.node },
          { file: path, content: [keyOf(skip)] },
        );
    }
  }

  /** A file may be a test by asserting as it loads, or through a framework that is not known here. */
  private reportLostScript({ path, tests }: TestFile, { supports }: Scope): void {
    const checks = supports.filter(({ role, node }) => role === 'loose' && asserts(node));
    if (tests.length > 0 || checks.length === 0) return;
    const present = new Set(
      this.files.flatMap(({ now }) => now?.root.children.map(({ form }) => form) ?? []),
    );
    const lost = checks.find(({ node }) => !present.has(node.form));
    if (lost)
      this.findings.add(
        { code: 'tests_removed', why: `lost: ${lost.node.quote}`, at: undefined },
        { file: path, content: ['deleted'] },
      );
  }
}

/** What tells a test of the base from others of its name, so that an acceptance covers only one. */
function ordinalOf(test: Test): string[] {
  const rank = rankAmongNamesakes(test);
  return rank === undefined ? [] : [`namesake ${rank}`];
}
