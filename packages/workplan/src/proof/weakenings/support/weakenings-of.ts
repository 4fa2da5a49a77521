/** For the tests beside this folder: what is found in a change to a small project on the disk. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { TestSyntax } from '@repohub/core';
import { expect, it } from 'vitest';
import type { Weakening } from '../check-set-up.ts';
import { findWeakenings } from '../index.ts';

/** A file that stays as it is, or its text before and after. */
export type Files = Record<
  string,
  string | [before: string | undefined, after: string | undefined]
>;

/** Reading code is search's job. This says only which files were named to it as set-up, and fails at `??`. */
const NAMING_SET_UP: TestSyntax = {
  compareTests: async ({ files, setUp }) => ({
    findings: setUp.map((file) => ({ code: 'check_changed', file, why: 'set-up', content: file })),
    added: [],
    moved: [],
    unparsed: files.filter(({ after }) => after?.startsWith('??')).map((file) => file.path),
  }),
  listTests: async () => [],
};

/** Each command is a check, and its own ref. */
export async function weakeningsOf(files: Files, ...commands: string[]): Promise<Weakening[]> {
  const root = mkdtempSync(path.join(tmpdir(), 'weakenings-'));
  try {
    const changed = Object.entries(files).flatMap(([name, texts]) => {
      const [before, after] = typeof texts === 'string' ? [texts, texts] : texts;
      if (after !== undefined) {
        mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
        writeFileSync(path.join(root, name), after);
      }
      return before === after ? [] : [{ path: name, before, after }];
    });
    const checks = commands.map((ref) => ({
      ref,
      folder: '.',
      words: ref.split(' '),
      scripts: [],
    }));
    const change = { root, files: changed };
    return (await findWeakenings(change, checks, NAMING_SET_UP, Date.now() + 60_000)).findings;
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** Declares a test for each case: its name, its files, and the reason if there is a doubt. */
export function checkCases(command: string, cases: [string, Files, string?][]): void {
  for (const [name, files, reason] of cases) {
    it(`${reason ? 'doubts' : 'does not doubt'} ${name}`, async () => {
      const findings = await weakeningsOf(files, command);
      expect(findings.map(({ file, why }) => `${file}: ${why}`)).toEqual(reason ? [reason] : []);
    });
  }
}

export function edited(text: string, old: string, now: string): [string, string] {
  if (!text.includes(old)) throw new Error(`The text lacks ${old}.`);
  return [text, text.replace(old, () => now)];
}

export function extended(text: string, more: string): [string, string] {
  return [text, text + more];
}

export function created(text: string): [undefined, string] {
  return [undefined, text];
}

export function deleted(text: string): [string, undefined] {
  return [text, undefined];
}
