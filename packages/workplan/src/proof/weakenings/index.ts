/** Finds the ways in which a change may have made a pass easier. It reads files, and runs nothing. */
import type { ChangedFile, Finding, TestSyntax, WrittenTest } from '@repohub/core';
import { INSTALLED } from './change.ts';
import { compareSettings, compareWholeText } from './settings.ts';
import { TOOLCHAINS } from './toolchains/toolchains.ts';

/** A plan's check: where it runs, its command line, and the scripts behind it. */
export interface CheckSetUp {
  ref: string;
  folder: string;
  words: string[];
  scripts: { file: string; key?: string }[];
}

export async function findWeakenings(
  change: { root: string; files: ChangedFile[] },
  checks: CheckSetUp[],
  syntax: TestSyntax,
  deadline: number,
): Promise<{ findings: (Finding & { checks?: string[] })[]; added: WrittenTest[] }> {
  const { findings, added } = await syntax.compareTests(
    { files: change.files, setUp: [] },
    deadline,
  );
  const kinds = TOOLCHAINS.flatMap(({ configs }) => configs);
  const ofSetUp = change.files.flatMap((file) => {
    const started = checks.filter(({ scripts }) =>
      scripts.some((script) => script.file === file.path && script.key === undefined),
    );
    const refs = started.map(({ ref }) => ref);
    if (refs.length > 0) return compareWholeText(file).map((one) => ({ ...one, checks: refs }));
    return kinds
      .filter(({ files }) => files.test(file.path))
      .flatMap(({ read }) => compareSettings(file, read));
  });
  return { findings: [...findings, ...ofSetUp], added };
}

/** Whether a file may configure a test runner, by its name alone. */
export function mayBeSetUp(path: string): boolean {
  if (INSTALLED.test(path)) return false;
  return TOOLCHAINS.some(
    ({ configs, setUpCode, alsoHeeded }) =>
      configs.some(({ files }) => files.test(path)) ||
      setUpCode?.test(path) ||
      alsoHeeded?.test(path),
  );
}
