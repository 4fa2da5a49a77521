/** `cargo test` runs the examples in Rust's comments, which the comparison by syntax passes over. */
import { type ChangedFile, digestOf, type Finding } from '@repohub/core';
import { quoted, withMore } from './wording.ts';

const DOC_LINE = /^[ \t]*\/\/[/!](.*)/gm;
const EXAMPLE = /^ *```(.*)\n([^`]*(?:`(?!``)[^`]*)*)```/gm;
const RUNS = /^(?:rust|edition\d+|[, ])*$/;
const ASSERTION = /\bassert(?:_\w+)?!\([^;]*/g;

/** An assertion may move, with its item, to any other changed file. */
export function compareDocTests(all: ChangedFile[]): Finding[] {
  const files = all.filter(({ path }) => path.endsWith('.rs'));
  const present = new Set(files.flatMap(({ after }) => assertionsIn(after).map(withoutLayout)));
  return files.flatMap(({ path, before }): Finding[] => {
    const lost = assertionsIn(before).filter((each) => !present.has(withoutLayout(each)));
    if (!lost[0]) return [];
    const why = withMore(`its examples no longer run: ${quoted(lost[0])}`, lost.length);
    return [{ code: 'tests_changed', file: path, why, content: digestOf(lost.map(withoutLayout)) }];
  });
}

function assertionsIn(text = ''): string[] {
  const comments = [...text.matchAll(DOC_LINE)].map(([, line]) => line).join('\n');
  return [...comments.matchAll(EXAMPLE)].flatMap(([, options = '', code = '']) =>
    RUNS.test(options) ? (code.replace(/^[ #]*\/\/.*/gm, '').match(ASSERTION) ?? []) : [],
  );
}

function withoutLayout(code: string): string {
  return code.replace(/\s/g, '').replaceAll(',)', ')');
}
