/** What JUnit, xUnit, NUnit and PHPUnit share: classes whose methods are marked as tests. */
import { alwaysSkipped, type Case, type Mark, type Support } from '../tests/reading/test-rules.ts';
import { declaredAfter } from '../tests/syntax/names.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

/** The patterns match an annotation's name, without its package. */
export interface Annotations {
  of(member: Syntax): Syntax[];
  test: RegExp;
  row: RegExp;
  hook: RegExp;
  /** These skip a test, or let the configuration leave it out. */
  skip: RegExp;
  withNoBearing: RegExp;
  /** For a test that its name alone makes one. */
  isTestByName?(method: Syntax): boolean;
  /** Whether the runner passes over a class or method, for how it is declared. */
  isHidden(member: Syntax): boolean;
}

const HOOK_NAME = /^(?:setUp|tearDown)\w*$|^(?:Dispose|InitializeAsync)$/;
const ALWAYS_SKIPS = /^(?:Disabled|Ignore|Explicit)$/;
const SKIP_ARGUMENT = /\b(?:Skip\w*|Ignore|Explicit)\s*=|\benabled\s*=\s*false/;

function nameOf({ text }: Syntax): string {
  return (
    /(\w+?)(?:Attribute)?(?:\W*$|\s*\(|\s)/.exec(text.replace(/^@?(?:\w*[.\\])*/, ''))?.[1] ?? ''
  );
}

export function hasModifier(member: Syntax, words: RegExp): boolean {
  const modifiers = (member.childOfType('modifiers') ?? member).children;
  return modifiers.some(({ type, text }) => /^token$|modifier$/.test(type) && words.test(text));
}

function marksOf(member: Syntax, annotations: Annotations): Mark[] {
  const marks = annotations.of(member).flatMap((node): Mark[] => {
    const name = nameOf(node);
    if (ALWAYS_SKIPS.test(name) || SKIP_ARGUMENT.test(node.text)) return [alwaysSkipped(node)];
    if (annotations.skip.test(name)) return [{ effect: 'skip', node }];
    // PHPUnit names a provider by a tag or by an attribute.
    if (/^dataProvider$/i.test(name))
      return [{ effect: 'row', node, key: node.text.match(/\w+/g)?.at(-1) }];
    if (annotations.row.test(name)) return [{ effect: 'row', node }];
    const isIdle = annotations.test.test(name)
      ? !/expected/i.test(node.text)
      : annotations.withNoBearing.test(name);
    return isIdle ? [] : [{ effect: 'plain', node }];
  });
  const name = member.child('name') as Syntax;
  const words = `the way in which ${name.text} is declared`;
  // An heir or another runner may still run it, so it counts as a skip and not as gone.
  const isHidden = hasModifier(member, /^abstract$/) || annotations.isHidden(member);
  return isHidden ? [...marks, { effect: 'skip', node: name, key: 'hidden', words }] : marks;
}

export function annotatedCase(node: Syntax, annotations: Annotations): Case | undefined {
  const title = node.child('name')?.text.replaceAll('`', '');
  const body = node.child('body');
  if (!title) return undefined;
  if (node.type === 'class_declaration') {
    const holdsTests = body?.children.some((member) => annotatedCase(member, annotations));
    if (!holdsTests && !/Tests?$/.test(title)) return undefined;
    const base = node.children.find(({ type }) =>
      /^(?:superclass|base_list|base_clause)$/.test(type),
    );
    const marks = marksOf(node, annotations);
    return {
      isGroup: true,
      title,
      body,
      marks: base ? [...marks, { effect: 'plain', node: base }] : marks,
    };
  }
  if (node.type !== 'method_declaration') return undefined;
  const isTest =
    annotations.of(node).some((each) => annotations.test.test(nameOf(each))) ||
    annotations.isTestByName?.(node);
  return isTest
    ? {
        title,
        body,
        marks: marksOf(node, annotations),
        parameters: node.child('parameters')?.parts,
      }
    : undefined;
}

/** A member of a test class. Tests reach it with or without `this`. */
export function annotatedSupport(
  node: Syntax,
  annotations: Pick<Annotations, 'of' | 'hook'>,
): Support[] {
  const isHook =
    node.type === 'constructor_declaration' ||
    HOOK_NAME.test(node.child('name')?.text ?? '') ||
    annotations.of(node).some((each) => annotations.hook.test(nameOf(each)));
  if (isHook) return [{ role: 'hook', node, names: [] }];
  const declared =
    node.type === 'property_declaration'
      ? [/\$?\w+(?=\s*[=;{])/.exec(node.text)?.[0] ?? '']
      : declaredAfter(node);
  const names = declared.flatMap((name) => [name, `self.${name.replace('$', '')}`]);
  return [{ role: names.length > 0 ? 'definition' : 'loose', node, names }];
}
