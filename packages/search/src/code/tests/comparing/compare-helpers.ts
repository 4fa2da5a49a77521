/** Compares what the base's tests lean on by name: helpers, fixtures, constants and imports. */
import type { Scope } from '../reading/test-file.ts';
import type { Support } from '../reading/test-rules.ts';
import { findCall } from '../syntax/effects.ts';
import { weakeningOf } from './added-statements.ts';
import { type Binding, type Bindings, needsOf } from './bindings.ts';
import { altered, type Difference, outlineOf } from './differences.ts';
import type { Findings } from './findings.ts';
import { pairUp } from './pool.ts';

const STAND_IN_MODULE = /mock|fake|stub|dummy|shim/i;

function formOf({ origin, node }: Support): string {
  return origin ? `${origin.module}\0${origin.name}` : node.form;
}

export class HelperComparison {
  private readonly seen = new Map<Scope, Map<Scope, Set<string>>>();
  private readonly compared = new Map<Support, Set<Support>>();
  private readonly waiting: [string, Scope, Scope][] = [];

  constructor(
    readonly before: Bindings,
    private readonly after: Bindings,
    private readonly findings: Findings,
  ) {}

  /** Checks that each name, and all that it needs in turn, means in `now` what it meant in `old`. */
  follow(names: Iterable<string>, old: Scope, now: Scope): void {
    this.queue(names, old, now);
    for (let next = this.waiting.pop(); next; next = this.waiting.pop()) this.compare(...next);
  }

  /** A fixture that an old test newly asks for runs before that test's assertions. */
  mockBehind(name: string, scope: Scope): Difference | undefined {
    const nodes = this.after.of(name, scope)?.supports.flatMap(({ node }) => node.all()) ?? [];
    const { mocks, skips } = scope.file.rules;
    const call = findCall(nodes, mocks) ?? findCall(nodes, skips);
    return call && { code: 'tests_changed', why: `now uses ${name}: ${call.quote}`, at: undefined };
  }

  private queue(names: Iterable<string>, old: Scope, now: Scope): void {
    const byNow = this.seen.get(old) ?? new Map<Scope, Set<string>>();
    const seen = byNow.get(now) ?? new Set();
    this.seen.set(old, byNow.set(now, seen));
    for (const name of names) {
      if (!seen.has(name)) this.waiting.push([name, old, now]);
      seen.add(name);
    }
  }

  private compare(name: string, oldScope: Scope, newScope: Scope): void {
    const old = this.before.of(name, oldScope);
    const now = this.after.of(name, newScope);
    const shown = name.replace(/^self\./, '');
    const found = now ? this.changeOf(shown, old, now) : lossOf(shown, old);
    const file = (now?.scope ?? newScope).file.path;
    if (!found) return;
    const content = [shown, ...(now?.supports.map(formOf) ?? [])];
    this.findings.add(found, { file, content, node: (now ?? old)?.supports[0]?.node });
  }

  private changeOf(name: string, old: Binding | undefined, now: Binding): Difference | undefined {
    if (!old) return shadowingBy(name, now);
    const [first, successor] = [old.supports[0] as Support, now.supports[0] as Support];
    const done = this.compared.get(first) ?? new Set();
    if (done.has(successor)) return undefined;
    this.compared.set(first, done.add(successor));
    this.queue(old.supports.flatMap(needsOf), old.scope, now.scope);

    const { pairs, gone, come } = pairUp(old.supports, now.supports, [
      formOf,
      ({ origin, node }) => (origin ? '' : outlineOf(node)),
      ({ role, node }) => role + node.type,
    ]);
    const given = {
      rules: now.scope.file.rules,
      readAfterwards: this.before.readIn(old.scope.file),
    };
    for (const [before, after] of pairs) {
      if (formOf(before) === formOf(after)) continue;
      if (before.origin) return importChanged(name, before, after);
      const found = weakeningOf(before.node, after.node, given);
      if (found) return { ...found, why: `in ${name}, ${found.why}` };
    }
    const extra = come.find(({ role, origin }) => role !== 'addition' && !isRepeated(origin, old));
    const lost = gone.find(({ origin }) => !origin);
    if (lost && extra) return altered(lost.node, extra.node);
    if (lost) return { code: 'tests_changed', why: `lost: ${lost.node.quote}`, at: undefined };
    return extra && replacedBy(name, extra);
  }
}

/** `import a.b` and `import a.c` both bind `a`. */
function isRepeated(origin: Support['origin'], old: Binding): boolean {
  return old.supports.some(
    (each) =>
      each.origin && each.origin.module === origin?.module && each.origin.name === origin.name,
  );
}

function importChanged(name: string, old: Support, now: Support): Difference {
  const [from, to] = [old, now].map(({ origin }) =>
    origin?.name && origin.name !== name ? `${origin.name} of ${origin.module}` : origin?.module,
  );
  return { code: 'tests_changed', why: `${name} now comes from ${to}, not ${from}`, at: now.node };
}

function replacedBy(name: string, { node }: Support): Difference {
  return { code: 'tests_changed', why: `${name} now means: ${node.quote}`, at: node };
}

/** A name that came from elsewhere is now defined here. A plain import only spells out where from. */
function shadowingBy(name: string, { supports }: Binding): Difference | undefined {
  const shadow = supports.find(({ role, origin }) =>
    origin
      ? STAND_IN_MODULE.test(origin.module) || !['', 'default', name].includes(origin.name)
      : role !== 'addition',
  );
  return shadow && replacedBy(name, shadow);
}

/** A test that has lost an import fails by itself, but a lost definition may uncover another. */
function lossOf(name: string, old: Binding | undefined): Difference | undefined {
  const isDefined = old?.supports.some(({ origin }) => !origin);
  return isDefined
    ? { code: 'tests_changed', why: `lost the definition of ${name}`, at: undefined }
    : undefined;
}
