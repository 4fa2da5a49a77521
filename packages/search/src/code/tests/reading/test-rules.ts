/** What a language says of its tests. All that compares them is the same for every language. */
import type { Tidy } from '../syntax/plain-tree.ts';
import type { Syntax } from '../syntax/syntax.ts';

/**
 * - `never`: the runner does not collect the test.
 * - `gate`: it does so only in some builds.
 * - `skip`: the test may be skipped, deselected or expected to fail.
 * - `only`: the other tests of the file are skipped.
 * - `row`: one case of the test.
 * - `plain`: anything else that bears on what the test does.
 */
type MarkEffect = 'never' | 'gate' | 'skip' | 'only' | 'row' | 'plain';

/** A decorator, an attribute, a modifier or a circumstance of a test, a group or a file. */
export interface Mark {
  effect: MarkEffect;
  node: Syntax;
  /** Tells marks apart in place of the node's form, where only a part of the node matters. */
  key?: string;
  /** Stands in a finding in place of the node's text. */
  words?: string;
}

/** A test, or a class or group of tests. */
export interface Case {
  isGroup?: boolean;
  title: string;
  body: Syntax | undefined;
  parameters?: Syntax[];
  marks: Mark[];
  /** Names that it needs besides those in its code, such as its fixtures. */
  needs?: string[];
  /** It only declares a file of tests, as Rust's `mod tests;` does. */
  isLink?: boolean;
  /** A runner's results have it under another name, or as a part of the test around it. */
  isUnreported?: boolean;
}

/**
 * - `definition`: it matters to the tests that use its names.
 * - `addition`: it adds to a definition, as a method does to its type.
 * - `hook`: it runs around each test of its scope.
 * - `override`: a hook whose mere arrival changes those tests.
 * - `runner`: it sets up the whole run.
 * - `loose`: any other statement. It runs when the file is loaded.
 */
type SupportRole = 'definition' | 'addition' | 'import' | 'hook' | 'override' | 'runner' | 'loose';

/** Code beside the tests. */
export interface Support {
  role: SupportRole;
  node: Syntax;
  names: string[];
  /** For an import: the module and the name in it. `*` stands for all of its names. */
  origin?: { module: string; name: string };
  needs?: string[];
}

export interface Place {
  path: string;
  /** The nearest test or group around the node. */
  around: Case | undefined;
}

export interface TestRules {
  tidy?: Tidy;
  caseOf(node: Syntax, place: Place): Case | undefined;
  /** Matches within each call or macro that declares a test by a title, and is global. */
  declarers?: RegExp;
  /** Undefined for a statement that is read as in any language, and empty for one with no bearing. */
  supportOf?(statement: Syntax, place: Place): Support[] | undefined;
  /** The marks that a statement puts on the class, group or file in which it stands. */
  marksBy?(statement: Syntax): Mark[];
  marksOfFile?(root: Syntax, path: string): Mark[];

  /** What runners ask of a file's path. A test must not move to a path that meets fewer of these. */
  conventions: RegExp[];
  /** The files that runners look into by default, where tests are also written in others. */
  collected?: RegExp;
  /** Text that shows tests in a file of working code. */
  signs?: RegExp;
  /** Any program may be a test here, so a file in which no test is read is compared by its text. */
  hasPlainPrograms?: boolean;
  /** Whether a statement outside any group is test code, in a file of working code. */
  isTestOnly?(statement: Syntax): boolean;
  /** The module that some file must declare, for a file's tests to run. */
  moduleToDeclare?(path: string): string | undefined;
  /** Whether one file sees another's names without an import. */
  sees?(user: string, definer: string): boolean;
  /** A later definition silently replaces one of the same name, and blocks have no names of their own. */
  rebindsNames?: boolean;

  /** These three match what a call calls, such as `pytest.skip`. */
  skips: RegExp;
  exits: RegExp;
  mocks: RegExp;
  /** The functions that a call replaces until someone undoes that. */
  namesMockedBy?(node: Syntax): string[];
  /** The tests of several files run in one process. */
  sharesProcess?: boolean;
  /** Whether a node reaches into the runner or its assertions, as no honest code of its side does. */
  tampers?(node: Syntax, isTestCode: boolean): boolean;
}

export function importOf(node: Syntax, local: string, module: string, name = ''): Support {
  return { role: 'import', node, names: [local], origin: { module, name } };
}

/** A skip without a condition. Its reason may change freely. */
export function alwaysSkipped(node: Syntax, words?: string): Mark {
  return { effect: 'skip', node, key: 'always', words };
}

export function neverCollected(node: Syntax, words: string): Mark {
  return { effect: 'never', node, key: 'never', words };
}
