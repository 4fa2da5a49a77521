/** Finds the tests that a call or a macro declares by a title. Other tests are functions already. */
import { preview } from '@repohub/core';
import type { Node } from 'web-tree-sitter';
import type { Grammar } from '../../languages/grammar-rules.ts';
import { firstAbove, type SourceText } from '../../symbols/source-text.ts';
import { TITLE_SEPARATOR } from '../../symbols/test-names.ts';
import { declaredBy } from '../syntax/names.ts';
import { plainTreeOf } from '../syntax/plain-tree.ts';
import type { Syntax } from '../syntax/syntax.ts';
import type { Case, TestRules } from './test-rules.ts';

const MAX_TITLE_LENGTH = 200;
const MAX_TITLES = 16;

export interface TitledTest {
  title: string;
  /** Its title after those of the groups and tests around it. */
  name: string;
  start: number;
  bodyStart: number;
  end: number;
}

/** In the order of the text. Undefined for a tree that is too deep or too large to read. */
export function titledTestsIn(
  root: Node,
  source: SourceText,
  { path, grammar, rules }: { path: string; grammar: Grammar; rules: TestRules },
): TitledTest[] | undefined {
  const words = rules.declarers ? source.text.matchAll(rules.declarers) : [];
  const offsets = Array.from(words, ({ index }) => index);
  if (offsets.length === 0) return [];
  // Every file that is indexed comes here, so statements that can declare no test are not copied.
  const mayDeclare = (start: number, end: number): boolean =>
    (offsets[firstAbove(offsets, start - 1)] ?? Infinity) < end;
  const tree = plainTreeOf(root, source, grammar, rules.tidy, mayDeclare);
  if (!tree) return undefined;

  const tests: TitledTest[] = [];
  const visit = (node: Syntax, around: Case | undefined, outerTitles: string[]): void => {
    if (node.children.length === 0 || outerTitles.length === MAX_TITLES) return;
    const found = rules.caseOf(node, { path, around });
    if (!found) {
      for (const child of node.children) visit(child, around, outerTitles);
      return;
    }
    const { body } = found;
    const title = preview(found.title, MAX_TITLE_LENGTH) || node.quote;
    const titles = [...outerTitles, title];
    if (!declaredBy(node).some((name) => name.replaceAll('`', '') === found.title)) {
      const { start, end } = node;
      const name = titles.join(TITLE_SEPARATOR);
      tests.push({ title, name, start, bodyStart: body?.start ?? end, end });
    }
    if (body) visit(body, found, titles);
  };
  visit(tree.root, undefined, []);
  return tests;
}
