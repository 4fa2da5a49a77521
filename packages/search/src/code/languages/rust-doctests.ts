import { type Doctest, type DoctestRules, doctestOf } from '../tests/reading/doctests.ts';
import { alwaysSkipped } from '../tests/reading/test-rules.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const DOC_COMMENT = /(?:^[ \t]*\/\/[/!].*\n)+/gm;
const DOC_LINE = /(\/\/[/!] ?(?:# )?)(.*)/g;
const OWNER = /\b(?:fn|struct|enum|trait|mod|type|const|macro_rules!)\s+(\w+)/;
const RUNS = /^(?:rust|edition\d+|)$/;
const OWNER_DISTANCE = 400;

/** The fenced examples that assert something. Others only have to compile. */
function doctestsIn(root: Syntax): Doctest[] {
  const { text } = root.source;
  return [...text.matchAll(DOC_COMMENT)].flatMap(({ 0: comment, index }) => {
    const next = text.substr(index + comment.length, OWNER_DISTANCE);
    const owner = comment.includes('//!') ? undefined : OWNER.exec(next)?.[1];
    const lines = [...comment.matchAll(DOC_LINE)].map(
      ({ 1: lead = '', 2: line = '', index: at }) => ({
        at: index + at + lead.length,
        text: line.replace(/(?:^|\s)\/\/.*/, ''),
      }),
    );
    const fences = lines.flatMap(({ text }, at) => (text.trimStart().startsWith('```') ? at : []));
    return fences.flatMap((start, count) => {
      const code = count % 2 === 0 ? lines.slice(start + 1, fences[count + 1]) : [];
      if (!code.some(({ text }) => /\bassert\w*!/.test(text))) return [];
      const found = doctestOf(
        root,
        owner,
        code.filter(({ text }) => !/^\s*use /.test(text)),
      );
      const fence = lines[start]?.text.trim() ?? '';
      const runs = fence
        .replaceAll('`', '')
        .split(/[\s,]+/)
        .every((word) => RUNS.test(word));
      return runs ? found : { ...found, marks: [alwaysSkipped(found.body, fence)] };
    });
  });
}

export const rustDoctests: DoctestRules = { signs: /\/\/[/!].*\bassert\w*!/, read: doctestsIn };
