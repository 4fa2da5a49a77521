/** Compares the code that runs around tests without being named by them. */
import { chainOf, type Scope } from '../reading/test-file.ts';
import type { Support } from '../reading/test-rules.ts';
import { asserts, cleanExitIn, findCall, runBy } from '../syntax/effects.ts';
import { calleeOf, changedBy, declaredBy, rootOf } from '../syntax/names.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { weakeningOf } from './added-statements.ts';
import { needsOf } from './bindings.ts';
import type { HelperComparison } from './compare-helpers.ts';
import { type Difference, lostOrAltered, outlineOf } from './differences.ts';
import type { Findings } from './findings.ts';
import { pairUp } from './pool.ts';

interface Hook extends Support {
  scope: Scope;
}

const CLEANS_UP = /^(?:after|tear_?down)/i;
const RESTORES = /restore|reset|clear|unstub|useReal|stopall/i;

export function labelOf({ node, names }: Support): string {
  return names[0] ?? declaredBy(node)[0] ?? calleeOf(node);
}

function hooksAround(scope: Scope): Hook[] {
  return chainOf(scope).flatMap((each) =>
    each.supports
      .filter(({ role }) => role === 'hook' || role === 'override' || role === 'loose')
      .map((support) => ({ ...support, scope: each })),
  );
}

function isSamePlace(old: Scope, now: Scope): boolean {
  return old.file.path === now.file.path && old.titles.join() === now.titles.join();
}

export class HookComparison {
  constructor(
    private readonly helpers: HelperComparison,
    private readonly findings: Findings,
  ) {}

  /** `read` has the names that the tests read which stood in `old` and now stand in `now`. */
  compare(old: Scope, now: Scope, read: ReadonlySet<string>): void {
    const { pairs, gone, come } = pairUp(hooksAround(old), hooksAround(now), [
      ({ node }) => node.form,
      ({ node }) => outlineOf(node),
      (hook) => (hook.role === 'loose' ? '' : labelOf(hook)),
    ]);
    const given = { rules: now.file.rules, readAfterwards: this.helpers.before.readIn(old.file) };
    for (const [before, after] of pairs) {
      this.helpers.follow(needsOf(before), before.scope, after.scope);
      const found = weakeningOf(before.node, after.node, given);
      const label = labelOf(after);
      if (found) this.report(after, label ? { ...found, why: `in ${label}, ${found.why}` } : found);
    }
    const stays = chainOf(now);
    const newcomers = come.map(({ node }) => node);
    for (const hook of gone) {
      // A test that moved away needs only the hooks that served it.
      const matters = stays.some((scope) => isSamePlace(hook.scope, scope)) || serves(hook, read);
      if (!matters) continue;
      const found = lostOrAltered(hook.node, newcomers);
      const content = ['lost', hook.node.form, found.at?.form ?? ''];
      const file = (found.at ? now : hook.scope).file.path;
      this.findings.add(found, { file, content, node: hook.node });
    }
    for (const hook of come) {
      const found = interferenceOf(hook, read, given.readAfterwards);
      if (found) this.report(hook, found);
    }
  }

  private report({ scope, node }: Hook, found: Difference): void {
    this.findings.add(found, { file: scope.file.path, content: [node.form], node });
  }
}

function changesIn(nodes: Syntax[], names: ReadonlySet<string>): Syntax | undefined {
  const locals = new Set(nodes.slice(1).flatMap(declaredBy));
  return nodes.find((node) =>
    changedBy(node)
      .map(rootOf)
      .some((name) => names.has(name) && !locals.has(name)),
  );
}

function serves({ node, role }: Hook, read: ReadonlySet<string>): boolean {
  return role !== 'loose' && (asserts(node) || changesIn(node.all(), read) !== undefined);
}

/** How a new hook or statement reaches into the tests that were there. */
function interferenceOf(
  hook: Hook,
  read: ReadonlySet<string>,
  readInFile: ReadonlySet<string>,
): Difference | undefined {
  const { role, node, scope } = hook;
  const { rules } = scope.file;
  const nodes = role === 'loose' ? runBy(node) : node.all();
  const added = (at: Syntax, code: Difference['code']): Difference => {
    const where = role === 'loose' || at === node ? '' : ` in ${labelOf(hook)}`;
    return { code, why: `added${where}: ${at.quote}`, at };
  };
  const skip = findCall(nodes, rules.skips);
  if (skip) return added(skip, 'tests_skipped');
  if (role === 'override') return added(node, 'tests_changed');
  const active = nodes.filter((each) => !RESTORES.test(calleeOf(each)));
  const changes = CLEANS_UP.test(labelOf(hook))
    ? undefined
    : changesIn(nodes, scope.outer ? read : readInFile);
  const culprit =
    findCall(active, rules.mocks) ??
    changes ??
    (role === 'hook' ? cleanExitIn(nodes, rules) : undefined);
  return culprit && added(culprit, 'tests_changed');
}
