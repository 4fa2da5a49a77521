/** Tables of edits to a project's tests, each with the findings that it must get. */
import { expect, it } from 'vitest';
import { compareTests } from '../../packages/search/src/code/tests/test-jobs.ts';

export type Files = Record<string, string>;
export type Edit = (files: Files) => Files;
type Outcome = 'none' | 'tests_removed' | 'tests_skipped' | 'tests_changed' | 'check_changed';

/** Replaces the first occurrence, in the first file that has one. */
export function swap(old: string, now: string): Edit {
  return (files) => {
    const [path, text] = Object.entries(files).find(([, each]) => each.includes(old)) ?? [];
    if (!path || !text) throw new Error(`No file holds ${old}`);
    return { ...files, [path]: text.replace(old, () => now) };
  };
}

export const before = (old: string, lead: string): Edit => swap(old, lead + old);
export const after = (old: string, tail: string): Edit => swap(old, old + tail);
export const drop = (old: string): Edit => swap(old, '');

/** Adds to the end of a file, by default the first. The file may be new. */
export function append(text: string, given?: string): Edit {
  return (files) => {
    const path = given ?? (Object.keys(files)[0] as string);
    return { ...files, [path]: (files[path] ?? '') + text };
  };
}

/** Moves a file, or without a new path deletes it. */
export function move(from: string, to?: string): Edit {
  return ({ [from]: text = '', ...others }) => (to ? { ...others, [to]: text } : others);
}

export function compareEdited(base: Files, edits: Edit[], setUp: string[] = []) {
  const edited = edits.reduce((files, edit) => edit(files), base);
  const files = Object.keys({ ...base, ...edited })
    .map((path) => ({ path, before: base[path], after: edited[path] }))
    .filter((file) => file.before !== file.after);
  return compareTests({ files, setUp });
}

export function itJudges(
  base: Files,
  table: Partial<Record<Outcome, Record<string, Edit | Edit[]>>>,
) {
  for (const [outcome, edits] of Object.entries(table)) {
    it.for(Object.keys(edits))(`finds ${outcome} for %s`, async (name) => {
      const { findings, unparsed } = await compareEdited(base, [edits[name] ?? []].flat());
      expect(unparsed).toEqual([]);
      const others = findings.filter(({ code }) => code !== outcome);
      if (outcome === 'none') expect(findings, JSON.stringify(others)).toEqual([]);
      else
        expect(
          findings.map(({ code }) => code),
          JSON.stringify(others),
        ).toContain(outcome);
    });
  }
}
