/** Tells added assertions, and what serves them, from additions that could defuse what was there. */
import type { TestRules } from '../reading/test-rules.ts';
import {
  asserts,
  cleanExitIn,
  findCall,
  isAssertion,
  isQuiet,
  runBy,
  skipIn,
} from '../syntax/effects.ts';
import {
  argumentsOf,
  calleeOf,
  changedBy,
  declaredAfter,
  declaredBy,
  nameAt,
  pathOf,
  rootOf,
  withCutTests,
} from '../syntax/names.ts';
import { BLOCKS, CALLS, isFunction, JUMPS, LOOPS, THROWS } from '../syntax/node-types.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { CodeDiff, type Difference } from './differences.ts';

const EXPECTS_FAILURE = /raises|throw|reject|panic|catch_unwind|raise_error|^try\b/i;

export interface Circumstances {
  rules: TestRules;
  /** For a helper or a hook: the names that the tests read after it has run. */
  readAfterwards?: ReadonlySet<string>;
  /** The whole of the code is expected to throw. */
  expectsFailure?: boolean;
}

/** The first way in which the present code may check less than the old. */
export function weakeningOf(
  old: Syntax,
  now: Syntax,
  given: Circumstances,
): Difference | undefined {
  const diff = new CodeDiff(given.rules);
  const loss = diff.lossIn(old, now);
  if (loss || diff.added.length === 0) return loss;
  const additions = new Additions(now, diff, given);
  const skip = diff.added.find((statement) => skipIn(statement, given.rules));
  if (skip) return { code: 'tests_skipped', why: `added: ${skip.quote}`, at: skip };
  const at = diff.added.find((statement) => additions.mayDefuse(statement));
  return at && { code: 'tests_changed', why: `added: ${at.quote}`, at };
}

interface Use {
  at: number;
  /** It gives the name a new value, so that an earlier one no longer matters. */
  isFresh: boolean;
  isAsserted: boolean;
}

class Additions {
  /** How the code that was there uses each name, in the order in which it runs. */
  private readonly uses = new Map<string, Use[]>();
  private lastOld = -1;
  private readonly lastNewAssertion: number;

  constructor(
    private readonly code: Syntax,
    { added, hasNewRows }: CodeDiff,
    private readonly given: Circumstances,
  ) {
    const asserting = added.filter(asserts);
    this.lastNewAssertion = hasNewRows
      ? Infinity
      : asserting.reduce((last, { end }) => Math.max(last, end), -1);
    this.noteUses(code, new Set(added), false);
  }

  mayDefuse(statement: Syntax): boolean {
    const { rules, readAfterwards } = this.given;
    if (statement.standsFor || isQuiet(statement)) return false;
    const run = runBy(statement);
    if (cleanExitIn(run, rules) || this.mayFailInItsStead(statement)) return true;

    const around = statement.ancestors(this.code);
    const isInLoop = around.some(({ type }) => LOOPS.has(type));
    const isHoisted =
      statement.type === 'function_declaration' || statement.type === 'function_item';
    const from = isHoisted ? -1 : statement.end;
    if (this.namesSetBy(statement).some((name) => this.isReadAfter(name, from))) return true;
    const isFollowed = readAfterwards !== undefined || this.lastOld >= statement.end;
    if ((isFollowed || isInLoop) && run.some((node) => leaves(node, statement))) return true;
    if (!isFollowed) return false;
    if (isFunction(statement)) return this.changesItsClass(statement);
    if (findCall(statement.all(), rules.mocks)) return true;
    return !asserts(statement) && !this.onlyServesNewChecks(statement, run);
  }

  /** Where a failure is expected, any added statement can supply it. */
  private mayFailInItsStead(statement: Syntax): boolean {
    if (this.given.expectsFailure) return true;
    let inner = statement;
    return statement.ancestors(this.code).some((outer) => {
      const isGuarded =
        outer.type === 'try_statement' && inner.field === 'body' && !!outer.child('handler');
      const head = outer.type === 'with_statement' ? (outer.parts[0]?.text ?? '') : calleeOf(outer);
      inner = outer;
      return (isGuarded && THROWS.has(statement.type)) || EXPECTS_FAILURE.test(head);
    });
  }

  private namesSetBy(statement: Syntax): string[] {
    const { rules } = this.given;
    const nodes = isFunction(statement) ? [] : statement.all();
    const nested = nodes.flatMap(declaredBy);
    const imported = (rules.supportOf?.(statement, { path: '', around: undefined }) ?? [])
      .filter(({ role }) => role === 'import')
      .flatMap(({ names }) => names);
    const leaked = rules.rebindsNames ? statement.all(leaksNames).flatMap(declaredBy) : [];
    const changed = nodes
      .flatMap(changedBy)
      .map(rootOf)
      .filter((name) => !nested.includes(name));
    return [...declaredAfter(statement), ...imported, ...leaked, ...changed].filter(
      (name) => name !== '_',
    );
  }

  private nextUse(name: string, from: number): Use | undefined {
    return this.uses.get(name)?.find(({ at }) => at >= from);
  }

  private isReadAfter(name: string, from: number): boolean {
    const next = this.nextUse(name, from);
    if (next) return !next.isFresh;
    return name.startsWith('self.') && (this.given.readAfterwards?.has(name) ?? false);
  }

  /** A new method changes a helper class if the language calls it by itself, or the tests do. */
  private changesItsClass(method: Syntax): boolean {
    return declaredBy(method).some(
      (name) =>
        /^__\w+__$|^(?:equals|toJSON|valueOf)$/.test(name) ||
        (this.given.readAfterwards?.has(`self.${name}`) ?? false),
    );
  }

  private onlyServesNewChecks(statement: Syntax, run: Syntax[]): boolean {
    const calls = run.filter(({ type }) => CALLS.has(type));
    const changed = run.flatMap(changedBy).map(rootOf);
    const isDeclaration = declaredAfter(statement).length > 0;
    if (this.given.readAfterwards) {
      const isRead = changed.some((name) => this.given.readAfterwards?.has(name));
      if (isDeclaration || (changed.length > 0 && !isRead)) return true;
      if (changed.length > 0) return false;
    }
    if (calls.length === 0 && (isDeclaration || changed.length === 0)) return true;
    if (this.lastNewAssertion < statement.end) return false;
    // A call that is made for its effect must keep away from what the old assertions look at.
    const touched = calls
      .filter(({ parent }) => BLOCKS.has(parent?.type ?? '') || parent?.type === 'await_expression')
      .flatMap((call) => [call, ...argumentsOf(call)].map((part) => rootOf(pathOf(part))));
    return !touched.some((name) =>
      this.uses.get(name)?.some((use) => use.isAsserted && use.at >= statement.end),
    );
  }

  private noteUses(node: Syntax, added: Set<Syntax>, isInAssertion: boolean): void {
    if (added.has(node)) return;
    if (BLOCKS.has(node.parent?.type ?? '')) this.lastOld = Math.max(this.lastOld, node.start);
    const inner = node.standsFor ? withCutTests(node.standsFor) : [node];
    for (const each of inner) this.note(nameAt(each), node.start, false, isInAssertion);

    const isAsserted =
      isInAssertion ||
      isAssertion(node) ||
      (node.field === 'condition' && asserts(node.parent as Syntax));
    const target = freshTargetOf(node);
    for (const child of node.children)
      if (child !== target) this.noteUses(child, added, isAsserted);
    for (const each of target?.all() ?? []) this.note(nameAt(each), node.end - 1, true, false);
  }

  private note(name: string | undefined, at: number, isFresh: boolean, isAsserted: boolean): void {
    const use = { at, isFresh, isAsserted };
    if (name && !this.uses.get(name)?.push(use)) this.uses.set(name, [use]);
  }
}

/** The plain names on the left of a declaration or of `=`. */
function freshTargetOf(node: Syntax): Syntax | undefined {
  const isBinding = node.hasToken('=') || node.hasToken(':=') || node.type === 'for_statement';
  const target = node.child('left') ?? node.child('pattern') ?? node.child('name');
  return isBinding && target && !/[.[]/.test(target.text) ? target : undefined;
}

function leaksNames(node: Syntax): boolean {
  return !isFunction(node) && !/comprehension|generator_exp|class_def|do_block/.test(node.type);
}

/** Whether a node jumps out of an added statement, other than after failing the test. */
function leaves(node: Syntax, statement: Syntax): boolean {
  if (!JUMPS.has(node.type)) return false;
  const within = node === statement ? [] : node.ancestors(statement.parent);
  if (
    !node.type.startsWith('return') &&
    within.some(({ type }) => LOOPS.has(type) || /switch|select/.test(type))
  )
    return false;
  const before = node === statement ? [] : (node.parent?.children ?? []);
  const hasFailed = before.some((each) => /\.(?:Error|Fatal|[Ff]ail)/.test(calleeOf(each)));
  return !hasFailed && !/^return (?:Err\(|done\(\w)/.test(node.text);
}
