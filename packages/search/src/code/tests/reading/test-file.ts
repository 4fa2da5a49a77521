import type { PlainTree } from '../syntax/plain-tree.ts';
import type { Syntax } from '../syntax/syntax.ts';
import type { Case, Mark, Support, TestRules } from './test-rules.ts';

/** One side of a changed file, as its syntax has it. */
export interface TestFile extends PlainTree {
  path: string;
  rules: TestRules;
  tests: Test[];
  /** The file's own scope comes first. */
  scopes: Scope[];
}

/** A file, class or group, with the code in it that is no test. */
export interface Scope {
  file: TestFile;
  /** The titles of the groups down to it. */
  titles: string[];
  outer: Scope | undefined;
  marks: Mark[];
  supports: Support[];
  byName: Map<string, Support[]>;
}

export interface Test extends Case {
  /** Its title after those of the groups and tests around it. */
  name: string;
  node: Syntax;
  scope: Scope;
  /** The test of which it is a subtest. */
  parent: Test | undefined;
  /** The loops, conditions and functions that declare it or its groups. */
  carriers: Syntax[];
}

/** A scope and those around it, from the inside out. */
export function chainOf(scope: Scope): Scope[] {
  const chain: Scope[] = [];
  for (let each: Scope | undefined = scope; each; each = each.outer) chain.push(each);
  return chain;
}

/** Its own marks, and those of all that holds it. */
export function marksOn(test: Test): Mark[] {
  const outer = test.parent ? marksOn(test.parent) : chainOf(test.scope).flatMap((s) => s.marks);
  return [...test.marks, ...outer];
}

export function isCollected(test: Test): boolean {
  return marksOn(test).every(({ effect }) => effect !== 'never');
}
