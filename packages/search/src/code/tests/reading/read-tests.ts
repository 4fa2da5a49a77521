/** Sorts a file's code into tests, groups and what they lean on. */
import { isTestPath } from '@repohub/core';
import { languageOf } from '../../languages/languages.ts';
import { withTree } from '../../parsing/trees.ts';
import { MAX_PARSED_BYTES, SourceText } from '../../symbols/source-text.ts';
import { TITLE_SEPARATOR } from '../../symbols/test-names.ts';
import { isQuiet, skipIn } from '../syntax/effects.ts';
import { declaredAfter, nameAt, withCutTests } from '../syntax/names.ts';
import { BLOCKS } from '../syntax/node-types.ts';
import { plainTreeOf } from '../syntax/plain-tree.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { earlyReturnBy, lastBindingsIn, marksAround, markUnfocused } from './circumstances.ts';
import type { DoctestRules } from './doctests.ts';
import { markTables } from './tables.ts';
import type { Scope, Test, TestFile } from './test-file.ts';
import { type Case, type Mark, neverCollected, type Support } from './test-rules.ts';

/** Whether all of a file is test code, by its path. */
export function isTestSide(path: string): boolean {
  return isTestPath(path) || (languageOf(path)?.roles?.test?.test(path) ?? false);
}

export function mayHoldTests(path: string, text: string | undefined): boolean {
  if (text === undefined) return false;
  return isTestSide(path) || (languageOf(path)?.tests?.signs?.test(text) ?? false);
}

/** A file with its tree alone. Undefined where there is no parser, or it gives up. */
export async function parseFile(path: string, text: string): Promise<TestFile | undefined> {
  const { parser, tests: rules } = languageOf(path, text) ?? {};
  const isText = text.length <= MAX_PARSED_BYTES && !text.includes('\0');
  if (!rules || typeof parser !== 'object' || !isText) return undefined;
  const source = new SourceText(text.replace(/^\uFEFF/, ''));
  const tree = await withTree(parser, source, (root) =>
    plainTreeOf(root, source, parser, rules.tidy),
  );
  return tree && { ...tree, path, rules, tests: [], scopes: [] };
}

/** Fills in a parsed file's tests and scopes. In its tree, a stand-in takes each test's place. */
export function readTests(file: TestFile): TestFile {
  new TestReader(file).read();
  return file;
}

/** Adds a parsed file's doctests. The code beside them is no part of them. */
export function readDoctests(file: TestFile, { read }: DoctestRules): void {
  const scope: Scope = {
    file,
    titles: [],
    outer: undefined,
    marks: [],
    supports: [],
    byName: new Map(),
  };
  for (const found of read(file.root))
    file.tests.push({
      ...found,
      name: found.title,
      node: found.body,
      scope,
      parent: undefined,
      carriers: [],
    });
}

/** Where a block stands. */
interface Context {
  scope: Scope;
  around: Case | undefined;
  parent: Test | undefined;
  carriers: Syntax[];
}

class TestReader {
  private mentions: Map<string, number> | undefined;
  private readonly lastBindings = new Map<Syntax, Map<string, Syntax>>();

  constructor(private readonly file: TestFile) {}

  read(): void {
    const { file } = this;
    const { root, rules, path } = file;
    const scope = this.addScope(undefined, [], rules.marksOfFile?.(root, path) ?? []);
    this.readBlock(root, { scope, around: undefined, parent: undefined, carriers: [] });
    markUnfocused(file);
    markTables(withCutTests(root));
  }

  private addScope(outer: Scope | undefined, titles: string[], marks: Mark[]): Scope {
    const scope: Scope = { file: this.file, titles, outer, marks, supports: [], byName: new Map() };
    this.file.scopes.push(scope);
    return scope;
  }

  private readBlock(block: Syntax, context: Context): void {
    const { rules } = this.file;
    if (rules.rebindsNames) this.lastBindings.set(block, lastBindingsIn(block));
    let returns: Mark[] = [];
    block.children.slice().forEach((statement, at) => {
      const cases = this.casesIn(statement, context);
      const isOneCase = cases[0] !== undefined && statementOf(cases[0][0]) === statement;
      const carriers =
        isOneCase || context.parent ? context.carriers : [...context.carriers, statement];
      for (const [node, found] of cases) {
        found.marks.push(...returns, ...this.circumstancesOf(node, found, block, context));
        this.addCase(node, found, { ...context, carriers });
      }
      if (isOneCase) block.children[at] = standInFor(statement, cases[0]?.[1] as Case);
      else for (const [node, found] of cases) cutOut(statementOf(node), found);
      if (context.parent || isOneCase) return;

      const returned = earlyReturnBy(statement);
      returns = [...returns, ...returned];
      const isOnlyCarrier = cases.length > 0 && declaredAfter(statement).length === 0;
      if (returned.length === 0 && !isOnlyCarrier) this.addStatement(statement, context);
    });
  }

  /** The outermost tests and groups in a statement. */
  private casesIn(statement: Syntax, { around }: Context): [Syntax, Case][] {
    const { rules, path } = this.file;
    const cases: [Syntax, Case][] = [];
    statement.all((node) => {
      const found = node.children.length > 0 ? rules.caseOf(node, { path, around }) : undefined;
      if (found) cases.push([node, found]);
      return !found;
    });
    return cases;
  }

  private circumstancesOf(node: Syntax, { title }: Case, block: Syntax, context: Context): Mark[] {
    const marks = marksAround(node, block, (name) => this.isMentioned(name));
    const owner = context.around?.title;
    const later = [
      this.lastBindings.get(block)?.get(title),
      this.lastBindings.get(this.file.root)?.get(`${owner}.${title}`),
    ].find((binding) => binding && binding.start >= node.end);
    if (later) marks.push(neverCollected(later, `line ${later.line} replaces it`));
    return marks;
  }

  private isMentioned(name: string): boolean {
    if (!this.mentions) {
      this.mentions = new Map();
      for (const each of withCutTests(this.file.root).flatMap((node) => nameAt(node) ?? []))
        this.mentions.set(each, (this.mentions.get(each) ?? 0) + 1);
    }
    return (this.mentions.get(name) ?? 0) > 1;
  }

  private addCase(node: Syntax, found: Case, context: Context): void {
    const { scope, parent, carriers } = context;
    const { title, body } = found;
    let inner: Context;
    if (found.isGroup && !parent) {
      const own = this.addScope(scope, [...scope.titles, title], found.marks);
      inner = { ...context, scope: own, around: found };
    } else {
      const name = [...(parent ? [parent.name] : scope.titles), title].join(TITLE_SEPARATOR);
      const test = { ...found, name, node, scope, parent, carriers };
      this.file.tests.push(test);
      inner = { ...context, parent: test, around: found };
    }
    if (body && BLOCKS.has(body.type)) this.readBlock(body, inner);
  }

  private addStatement(statement: Syntax, { scope, around }: Context): void {
    const { rules, path } = this.file;
    const marks = rules.marksBy?.(statement) ?? [];
    scope.marks.push(...marks);
    const isWorkingCode = !around && rules.isTestOnly && !isTestSide(path);
    if (marks.length > 0 || (isWorkingCode && !rules.isTestOnly?.(statement))) return;

    for (const support of rules.supportOf?.(statement, { path, around }) ??
      usualSupportOf(statement)) {
      const isLoaded = support.role === 'loose' || support.role === 'definition';
      const skip = isLoaded && this.isRunOnLoad(statement) && skipIn(statement, rules);
      if (skip) scope.marks.push({ effect: 'skip', node: statement });
      if (skip && support.role === 'loose') continue;
      scope.supports.push(support);
      for (const name of support.names) {
        if (!scope.byName.get(name)?.push(support)) scope.byName.set(name, [support]);
      }
    }
  }

  /** A call with a block, as Ruby's `let`, runs it later if at all. */
  private isRunOnLoad(statement: Syntax): boolean {
    return !statement.child('block');
  }
}

function usualSupportOf(node: Syntax): Support[] {
  if (isQuiet(node) || node.type === 'token') return [];
  const names = declaredAfter(node).filter((name) => name !== '_');
  return [{ role: names.length > 0 ? 'definition' : 'loose', node, names }];
}

/** A test's call with the `await` or `return` before it. */
function statementOf(node: Syntax): Syntax {
  const { parent } = node;
  const isLead = parent && /^(?:await_exp|return_stat|unary_exp)/.test(parent.type);
  return isLead ? statementOf(parent) : node;
}

function standInFor(statement: Syntax, { title }: Case): Syntax {
  const standIn = statement.remade('test', title);
  standIn.standsFor = statement;
  standIn.parent = statement.parent;
  return standIn;
}

function cutOut(statement: Syntax, found: Case): void {
  const siblings = statement.parent?.children ?? [];
  siblings[siblings.indexOf(statement)] = standInFor(statement, found);
}
