/** Examples in documentation that check something. To a grammar they are comments or strings. */
import type { Syntax } from '../syntax/syntax.ts';
import type { Case } from './test-rules.ts';

export interface DoctestRules {
  /** Text that shows a file may have some. */
  signs: RegExp;
  /** A runner passes over them unless it is told otherwise, by its settings or by this text. */
  askedForBy?: RegExp;
  read(root: Syntax): Doctest[];
}

export type Doctest = Case & { body: Syntax };

export interface Step {
  /** Its offset in the file. */
  at: number;
  text: string;
}

/** One example, whose steps are compared as text. */
export function doctestOf(root: Syntax, owner: string | undefined, steps: Step[]): Doctest {
  const leaves = steps
    .filter(({ text }) => text.trim() !== '')
    .map(({ at, text }) => {
      const leaf = root.leafAt(at - root.start, text.length, text.replace(/\s/g, ''));
      if (/^\s*return\b/.test(text)) leaf.type = 'return_statement';
      return leaf;
    });
  const body = (leaves[0] ?? root).remade('block').holding(leaves);
  return { title: `doctest of ${owner ?? 'the module'}`, body, marks: [], isUnreported: true };
}
