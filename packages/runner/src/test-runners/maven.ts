import { posix } from 'node:path';
import { Sources } from './sources.ts';
import type { Target, TestRunner } from './test-runner.ts';

const SOURCE = /\.(?:java|kt|groovy|scala)$/;
/** Surefire's own choice of classes, and Spock's. */
const TEST_SOURCE = /(?:^Test\w*|Tests?|TestCase|Spec)\.(?:java|kt|groovy|scala)$/;
/** Beyond this many, the command would be too long to read, and their packages stand for them. */
const MAX_NAMED_CLASSES = 200;
const NO_CLASS = 'no-class';

export const maven: TestRunner = {
  reportGlobs: ['**/surefire-reports/TEST-*.xml'],
  takesTurns: true,
  // Any other mode skips the modules that depend on one with a failed test.
  admitsFailure: /Build failures were ignored|\[Help \d+\] http/,
  invoke(request) {
    const { argv, target, filter } = request;
    const sources = new Sources(request);
    const narrowed = target && target.path !== '.' ? target : undefined;
    const module = narrowed && modulesOf(narrowed, sources);
    const tests =
      narrowed || filter ? patternsFor(narrowed && classesOf(narrowed, sources), filter) : [];
    return {
      argv: [
        ...argv,
        ...['--batch-mode', '--no-transfer-progress', '--fail-never', '-Dstyle.color=never'],
        ...(module ? ['--projects', module, '--also-make'] : []),
        ...(tests.length > 0
          ? [
              `-Dtest=${tests.join(',')}`,
              '-Dsurefire.failIfNoSpecifiedTests=false',
              '-DfailIfNoTests=false',
            ]
          : []),
      ],
    };
  },
};

/** The modules that hold the target's tests, unless that is the top one, which needs no naming. */
function modulesOf(target: Target, sources: Sources): string {
  const folders = new Set(testFilesOf(target, sources).map((file) => posix.dirname(file)));
  const poms = [...folders].map((path) => sources.nearest({ path, isFolder: true }, /^pom\.xml$/));
  const modules = new Set(poms.map((pom) => posix.dirname(pom ?? '.')));
  modules.delete('.');
  return [...modules].join(',');
}

function testFilesOf(target: Target, sources: Sources): string[] {
  const isPom = posix.basename(target.path) === 'pom.xml';
  const scope = isPom ? { path: posix.dirname(target.path), isFolder: true } : target;
  const files = sources.filesOf(scope, scope.isFolder ? TEST_SOURCE : SOURCE);
  return files.filter((file) => !/(?:^|\/)src\/(?:main|it|test\/resources)\//.test(file));
}

/** Such as `com.example.CartTest`. The modules that `--also-make` adds would otherwise run their tests too. */
function classesOf(target: Target, sources: Sources): string[] {
  return testFilesOf(target, sources).map((file) => {
    const owner = /^\s*package\s+([\w.]+)/m.exec(sources.textOf(file))?.[1];
    return [owner, posix.parse(file).name].filter(Boolean).join('.');
  });
}

/** The hub shows a test as `com.example.CartTest::adds(int)[1]`, and Surefire matches the two halves apart. */
function patternsFor(classes: string[] | undefined, filter = ''): string[] {
  const name = filter.replace(/\(.*|\[.*/, '') || filter;
  const [, owner, method] =
    /^(.*?)(?:::|#)(.*)$/.exec(name) ?? /^(.*[A-Z][\w$]*)\.([a-z_]\w*)$/.exec(name) ?? [];
  const choices =
    owner === undefined
      ? [[`.*${quoted(name)}.*\\.class`, ''], ...(name ? [['.*', `.*${quoted(name)}.*`]] : [])]
      : [[`.*${quoted(owner)}\\.class`, `${quoted(method ?? '')}.*`]];
  const scope = classes ? `(?=(${scopeOf(classes)})[.$].*)` : '(?!.*IT[.$])';
  return choices.map(([type, test]) => `%regex[${scope}${type}${test && `#${test}`}]`);
}

function scopeOf(classes: string[]): string {
  if (classes.length <= MAX_NAMED_CLASSES) return classes.map(quoted).join('|') || NO_CLASS;
  const packages = new Set(classes.map((name) => name.slice(0, name.lastIndexOf('.') + 1)));
  return `(${[...packages].map(quoted).join('|')})(Test\\w*|\\w*(Tests?|TestCase|Spec))`;
}

/** Surefire splits its patterns at commas and `#`. A dot stays, to match the slash in a class's path. */
function quoted(text: string): string {
  return text.replace(/[^\p{L}\d_.]/gu, (sign) => `\\x{${sign.codePointAt(0)?.toString(16)}}`);
}
