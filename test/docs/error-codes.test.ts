/** Every code that a caller can meet is in the docs with its remedy, and no other is. */
import { expect, it } from 'vitest';
import { errorRemedies } from '../../packages/core/src/errors.ts';
import { namesInSource, pluginCodes } from '../support/source-names.ts';
import { textOfPage } from './support/markdown.ts';

/**
 * A word that is passed on or assigned, as a code is when it is raised. Comparing with a code, as
 * `hasCode` and `===` do, raises none. The compiler lets no failure have a code without a remedy.
 */
const GIVEN_WORD = /(?:[(?:]|\w,)\s*'(\w+)'(?=[,)]| :)(?<!hasCode\([^()]*)/g;

/** The first and last cell of each row, in the table that has this header. */
function remediesIn(page, header) {
  const [, rest] = textOfPage(page).split(`${header}\n`);
  const rows = rest.split('\n\n')[0].matchAll(/^\| `(\w+)` \|(?:.*\|)? (.*) \|$/gm);
  return Object.fromEntries([...rows].map(([, code, remedy]) => [code, remedy]));
}

const documented = remediesIn('docs/tools.md', '| Code | Remedy |');

it("gives each code of the hub and the command line the source's remedy", () => {
  expect(documented).toEqual(errorRemedies);
  for (const remedy of Object.values(documented)) expect(remedy).not.toBe('');
});

it('documents no code that the source never raises', () => {
  const given = namesInSource(GIVEN_WORD);
  expect(Object.keys(documented).filter((code) => !given.includes(code))).toEqual([]);
});

it("documents just the OpenCode plugin's own codes, each with a remedy", () => {
  const refusals = remediesIn('docs/opencode.md', '| Refusal | Cause | Remedy |');
  expect(Object.keys(refusals).sort()).toEqual(pluginCodes());
  for (const remedy of Object.values(refusals)) expect(remedy).not.toBe('');
});
