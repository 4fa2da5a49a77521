import {
  type Doctest,
  type DoctestRules,
  doctestOf,
  type Step,
} from '../tests/reading/doctests.ts';
import { alwaysSkipped } from '../tests/reading/test-rules.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

/** A prompt's line, with those up to a blank line, another prompt or the docstring's end. */
const STEP = />>> .*(?:\n(?![ \t]*(?:>>>|"""|'''|$)).*)*/gm;
const OWNER = /^[ \t]*(?:async def|def|class) (\w+)/;
const PARTS = new RegExp(`${OWNER.source}|(?<=^[ \\t]{0,80}(?:r?"""|r?''')?)${STEP.source}`, 'gm');
const HAS_OUTPUT = /\n(?![ \t]*\.\.\.(?: |$))/m;
const SKIP = /#\s*doctest:.*\+SKIP/;

/** The examples between one definition and the next are one test, if any of them expects output. */
function doctestsIn(root: Syntax): Doctest[] {
  const owners: { name?: string; steps: Step[] }[] = [{ steps: [] }];
  for (const { 0: text, 1: name, index } of root.source.text.matchAll(PARTS)) {
    if (name) owners.push({ name, steps: [] });
    else owners.at(-1)?.steps.push({ at: index, text: text.replace(/(?:"""|''').*/s, '') });
  }
  return owners.flatMap(({ name, steps }) => {
    if (!steps.some(({ text }) => HAS_OUTPUT.test(text))) return [];
    const found = doctestOf(root, name, steps);
    const isSkipped = steps.every(({ text }) => SKIP.test(text));
    return isSkipped ? { ...found, marks: [alwaysSkipped(found.body, '+SKIP')] } : found;
  });
}

export const pythonDoctests: DoctestRules = {
  signs: />>> /,
  askedForBy: /\bdoctest\.(?:testmod|DocTestSuite)\b/,
  read: doctestsIn,
};
