import { posix } from 'node:path';
import { literalPattern, Sources } from './sources.ts';
import type { Target, TestRunner } from './test-runner.ts';

const TEST_FILE = /_test\.go$/;
const TEST_NAME = /^(?:Test|Example|Fuzz)/;
const TEST_FUNCTION = /^func ((?:Test|Example|Fuzz)[^\s(]*)\(/;
const WORKSPACE_MEMBER = /^\s*(?:use\s+)?"?(\.[^\s"]*)"?\s*(?:\/\/.*)?$/gm;
const EVERYTHING = { path: '.', isFolder: true, selector: '' };

export const go: TestRunner = {
  selector: /\/\.\.\.$/,
  printsGoEvents: true,
  invoke(request) {
    const { argv, target = EVERYTHING, filter = '' } = request;
    const sources = new Sources(request);
    // The hub shows a test as its package, two colons and its name.
    const [, owner, name = filter] = /^([\w.~/-]+)::((?:Test|Example|Fuzz).*)$/.exec(filter) ?? [];
    const run = patternFor(name.replace(/\s/g, '_'), target, sources);
    const packages =
      owner && target === EVERYTHING ? packageNamed(owner, sources) : packagesOf(target, sources);
    return { argv: [...argv, '-json', ...(run ? [`-run=${run}`] : []), ...packages] };
  },
};

/** The folders that a `go.work` uses. */
export function goWorkspaceMembers(text: string): string[] {
  return [...text.matchAll(WORKSPACE_MEMBER)].map(([, member = '']) => posix.join(member, '.'));
}

/** `./...` stops at another module, so each module of a workspace is named. */
function packagesOf({ path, isFolder }: Target, sources: Sources): string[] {
  if (!isFolder) return [`./${posix.dirname(path)}`];
  const members = goWorkspaceMembers(sources.textOf('go.work')).filter(
    (member) => !posix.relative(path, member).startsWith('..'),
  );
  const isInModule = sources.nearest({ path, isFolder }, /^go\.mod$/) !== undefined;
  const folders = new Set([...(isInModule || members.length === 0 ? [path] : []), ...members]);
  return [...folders].map((folder) => `./${posix.join(folder, '...')}`);
}

/** Only a whole import path names a package. */
function packageNamed(owner: string, sources: Sources): string[] {
  const module = /^module\s+"?([^\s"]+)/m.exec(sources.textOf('go.mod'))?.[1];
  return `${owner}/`.startsWith(`${module}/`) ? [owner] : packagesOf(EVERYTHING, sources);
}

/** `-run` has a pattern for each level of subtests, with slashes between, and bars between such choices. */
function patternFor(name: string, target: Target, sources: Sources): string {
  const [first = '', ...deeper] = name.split('/');
  const subtests = deeper.map((part) => `/${part && '^'}${literalPattern(part)}`);
  const below = subtests.join('$');
  const isOneFile = !target.isFolder && TEST_FILE.test(target.path);
  const namesTest = name === '' || TEST_NAME.test(name);
  const end = first && below ? '$' : '';
  if (namesTest && !isOneFile) return `${literalPattern(first)}${end}${below}`;

  const scope =
    isOneFile || target.isFolder ? target : { path: posix.dirname(target.path), isFolder: true };
  const tests = sources.filesOf(scope, TEST_FILE).flatMap((file) => testsIn(sources.textOf(file)));
  const named = tests.filter((test) =>
    end ? test.name.endsWith(first) : test.name.includes(first),
  );
  // A subtest is found only by running its parent, so those run that spell its name.
  const parents = tests.filter(
    (test) => !named.includes(test) && test.text.includes('.Run(') && test.text.includes(first),
  );
  const choices = [
    ...(named.length > 0 ? [`${anyOf(named)}${below}`] : []),
    ...(parents.length > 0 && !namesTest
      ? [`${anyOf(parents)}/${literalPattern(first)}${end}${below}`]
      : []),
  ];
  return choices.join('|') || '^$';
}

interface TestFunction {
  name: string;
  /** Its source, with spaces written as Go writes them in a subtest's name. */
  text: string;
}

function testsIn(source: string): TestFunction[] {
  return source.split(/^(?=func )/m).flatMap((text) => {
    const name = TEST_FUNCTION.exec(text)?.[1];
    return name ? [{ name, text: text.replace(/\s/g, '_') }] : [];
  });
}

function anyOf(tests: TestFunction[]): string {
  return `^(${[...new Set(tests.map(({ name }) => name))].join('|')})$`;
}
