/** Finds the ways in which a change may have made a pass easier. It reads files, and runs nothing. */
import { posix } from 'node:path';
import {
  type ChangedFile,
  checkDeadline,
  type TestComparison,
  type TestSyntax,
} from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { Change, INSTALLED } from './change.ts';
import type { CheckSetUp, Weakening } from './check-set-up.ts';
import { isCode, isExpectation, isSample, isTestMaterial } from './file-kinds.ts';
import { SetUp } from './set-up.ts';
import { compareWholeText } from './settings.ts';
import { TestTexts } from './test-texts.ts';
import { isConfig, TOOLCHAINS } from './toolchains/toolchains.ts';

export type { CheckSetUp } from './check-set-up.ts';

/** Go's tools never compile what lies there. */
const ONLY_DATA = /(?:^|\/)testdata\//;
/** Where no parser reads it, any of its lines may be a hook. */
const CONFTEST = /(?:^|\/)conftest\.py$/;
const PYTEST_SETTINGS = ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'];
const INLINE_TESTS = /^(?:#\[cfg\(test\)\]\s*mod \w+ \{|#\[test\]|if \(import\.meta\.vitest\))/m;

export async function findWeakenings(
  { root, files: all }: { root: string; files: ChangedFile[] },
  checks: CheckSetUp[],
  syntax: TestSyntax,
  deadline: number,
): Promise<{ findings: Weakening[] } & Pick<TestComparison, 'added' | 'moved'>> {
  const files = all.filter(({ path, before, after }) => before !== after && !INSTALLED.test(path));
  const pacer = new Pacer();
  const paced = async <Item>(items: Item[], work: (item: Item) => void): Promise<void> => {
    for (const item of items) {
      if (pacer.isDue()) await pacer.rest();
      checkDeadline(deadline);
      work(item);
    }
  };

  const lists: Weakening[][] = [];
  const change = new Change(root, files);
  const setUp = new SetUp(change);
  const loaded = new Map<string, string[]>();
  await paced(checks, (check) => setUp.add(check));
  await paced(files, (file) => {
    lists.push(setUp.findingsIn(file));
    const refs = setUp.checksLoading(file.path);
    if (refs.length > 0) loaded.set(file.path, refs);
  });

  const rest = files.filter(({ path }) => !setUp.hasSettings(path));
  const forSyntax = rest.filter(
    ({ path }) => isCode(path) && !isExpectation(path) && !ONLY_DATA.test(path),
  );
  const setUpCode = forSyntax.map(({ path }) => path).filter((path) => loaded.has(path));
  const compared = await syntax.compareTests(
    { files: forSyntax, setUp: setUpCode, runsDoctests: runsDoctests(change, checks) },
    deadline,
  );
  for (const { ifCalled, ...finding } of compared.findings) {
    if (ifCalled && !change.isCalledBeside(ifCalled, finding.file)) continue;
    const refs = finding.code === 'check_changed' ? loaded.get(finding.file) : undefined;
    lists.push([refs ? { ...finding, checks: refs } : finding]);
  }

  const parsed = new Set(forSyntax.map(({ path }) => path));
  for (const path of compared.unparsed) parsed.delete(path);
  const unread = rest.filter(({ path }) => !parsed.has(path));
  const material = unread.filter(({ path }) => !loaded.has(path)).flatMap(testMaterialOf);
  const texts = new TestTexts();
  await paced(unread, (file) => {
    const refs = loaded.get(file.path);
    if (refs) lists.push(compareWholeText(file).map((one) => ({ ...one, checks: refs })));
    else if (CONFTEST.test(file.path) && !isSample(file.path)) lists.push(compareWholeText(file));
  });
  await paced(material, (file) => texts.note(file));
  await paced(material, (file) => lists.push(texts.compare(file)));
  return { findings: merged(lists.flat()), added: compared.added, moved: compared.moved };
}

/** Whether a file may configure a test runner, by its name alone. */
export function mayBeSetUp(path: string): boolean {
  if (INSTALLED.test(path)) return false;
  if (isConfig(path) || /(?:^|\/)GNUmakefile$/.test(path)) return true;
  return TOOLCHAINS.some(
    ({ setUpCode, alsoHeeded }) => setUpCode?.test(path) || alsoHeeded?.test(path),
  );
}

function runsDoctests(change: Change, checks: CheckSetUp[]): boolean {
  return checks.some(({ words, folder }) => {
    const settings = PYTEST_SETTINGS.map((name) =>
      change.textOf(posix.join(folder, name), 'before'),
    );
    return (
      words.includes('doctest') || [...words, ...settings].join().includes('--doctest-modules')
    );
  });
}

/** Of working code that has its tests at its end, as in Rust, only they are compared. */
function testMaterialOf(file: ChangedFile): ChangedFile[] {
  if (isTestMaterial(file.path)) return [file];
  if (!isCode(file.path) || !INLINE_TESTS.test(file.before ?? '')) return [];
  const testsIn = (text: string | undefined): string | undefined => {
    const start = text?.search(INLINE_TESTS) ?? -1;
    // The line ends before them stay, and so do the numbers of their lines.
    return text && (start < 0 ? '' : text.slice(0, start).replace(/.+/g, '') + text.slice(start));
  };
  return [{ path: file.path, before: testsIn(file.before), after: testsIn(file.after) }];
}

/** Several checks may share a script, and its change is still one doubt. */
function merged(findings: Weakening[]): Weakening[] {
  const byContent = new Map<string, Weakening>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.code, finding.file, finding.test, finding.content]);
    const earlier = byContent.get(key);
    if (!earlier) byContent.set(key, finding);
    else if (earlier.checks)
      earlier.checks = finding.checks && [...new Set([...earlier.checks, ...finding.checks])];
  }
  return [...byContent.values()];
}
