import { posix } from 'node:path';
import { type ChangedFile, isTestPath } from '@repohub/core';
import { parse as parseToml } from 'smol-toml';
import { type Change, foldersAbove, SIDES } from '../change.ts';
import { iniSection, valueAt } from '../formats.ts';
import { flatten, required, type Setting } from '../settings.ts';
import { folderBefore, named, type Toolchain } from './toolchain.ts';

const HARMLESS_KEY =
  /^(?:markers|minversion|required_plugins|cache_dir|console_output_style|(?:log|junit|verbosity|truncation|tmp_path)_\w+)$/;
const HARMLESS_OPTION =
  /(?<=^| )(?:-[vqsl]+|-r ?[a-zA-Z]+|--(?:verbose|quiet|showlocals|no-header|strict(?:-markers|-config)?|cov-branch)|--(?:tb|color|durations|capture|cov|cov-report|junit-?xml)(?:[= ][^-\s]\S*)?)(?= |$)/g;
/** Turning one of these on can only fail more tests. */
const STRICTNESS = /^(?:xfail_strict|strict(?:_\w+)?)$/;
const LISTS_OF_TESTS = /^(?:testpaths|python_(?:files|classes|functions))$/;
const TOX_KEY =
  /^(?:commands(?:_pre|_post)?|ignore_(?:outcome|errors)|set_?env|change_?dir|platform)$/;

/** Python looks for a module in the folder that it runs in before it looks among what is installed. */
const RUNNER_MODULE = named(
  '(?:_?pytest|pluggy|unittest|nose2|tox|nox|coverage)(?:\\.pyc?|/__(?:init|main)__\\.py)',
);
const ACTS_ON_ALL_TESTS = /^(?:def pytest_\w+|collect_ignore|@.*\bautouse *= *True)/m;
const PATCHES_ON_IMPORT = /^\w+(?:\.\w+)+ *= /m;
const SKIPS_ON_IMPORT = /^(?:\w+ = |raise )?(?:\w+\.)?(?:skip|importorskip|SkipTest)\b/m;
const FIXTURE = /^@[\w.]*fixture\b(?:.*\bname *= *['"](\w+)|[^@]*?^(?:async )?def (\w+))/gm;
const PLUGIN_LIST = named('[^/]+\\.(?:dist|egg)-info/entry_points\\.txt');

export const python: Toolchain = {
  runners: /\b(?:pytest|py\.test|unittest|tox|nox|nose2|(?:hatch|pdm|manage\.py) (?:run )?test)\b/,
  configs: [
    {
      files: named('\\.?pytest\\.ini'),
      read: (text) => [TAKES_PRECEDENCE, ...pytestSettings(iniSection(text, 'pytest'))],
    },
    {
      files: named('\\.?pytest\\.toml'),
      read: (text) => [TAKES_PRECEDENCE, ...pytestSettings(flatten(parseToml(text).pytest))],
    },
    {
      files: named('setup\\.cfg'),
      read: (text) => pytestSettings(iniSection(text, 'tool:pytest')),
    },
    { files: named('tox\\.ini'), read: (text) => pytestSettings(iniSection(text, 'pytest')) },
    { files: named('pyproject\\.toml'), read: readPyproject },
    { files: PLUGIN_LIST, read: (text) => iniSection(text, 'pytest11') },
  ],
  setUpCode: named('(?:site|user)customize(?:/__init__)?\\.py'),
  alsoHeeded: new RegExp(`${named('conftest\\.py').source}|${RUNNER_MODULE.source}`),
  loadedBy: ({ name, value }) =>
    name === 'addopts'
      ? [...value.matchAll(/(?:^| )-p ?([\w.]+)/g)].map(([, id = '']) => id.replaceAll('.', '/'))
      : [],
  intrusion: (file, change, folders) =>
    file.before === undefined
      ? (replacedRunner(file.path, folders) ??
        replacedModule(file.path, change, folders) ??
        loadedPlugin(file, change) ??
        skippedFolder(file, change) ??
        replacedFixture(file, change))
      : replacedFixture(file, change),
};

/** These stand apart from pytest's own, because a check that starts pytest by itself never reads them. */
export const tox: Toolchain = {
  runners: /\b[tn]ox\b/,
  wrapsOthers: true,
  setUpCode: named('noxfile\\.py'),
  configs: [
    { files: named('tox\\.ini'), read: (text) => toxSettings(iniSection(text, 'testenv')) },
    {
      files: named('pyproject\\.toml', 'tox\\.toml'),
      read(text) {
        const document = parseToml(text);
        const table = valueAt(document, 'tool', 'tox') ?? document;
        return toxSettings(flatten(valueAt(table, 'env_run_base')));
      },
    },
  ],
};

/** Even an empty one hides the settings of pyproject.toml, and those of the folders above. */
const TAKES_PRECEDENCE: Setting = {
  name: 'a configuration that pytest prefers to others',
  value: '',
};

function readPyproject(text: string): Setting[] {
  const document = parseToml(text);
  const own = flatten(valueAt(document, 'tool', 'pytest')).map(({ name, value }) => ({
    name: name.replace(/^ini_options\./, ''),
    value,
  }));
  const plugins = flatten(valueAt(document, 'project', 'entry-points', 'pytest11'), 'pytest11');
  return [...pytestSettings(own), ...plugins];
}

function pytestSettings(settings: Setting[]): Setting[] {
  return settings.flatMap(({ name, value: given }): Setting[] => {
    const value = given.replace(/\s+/g, ' ').trim();
    if (HARMLESS_KEY.test(name)) return [];
    if (STRICTNESS.test(name)) return /^true$/i.test(value) ? required(name, ['true']) : [];
    // The first such list narrows what pytest would take by itself, and later items widen it again.
    if (LISTS_OF_TESTS.test(name))
      return [{ name, value: '' }, ...required(name, value.split(' '))];
    if (name !== 'addopts') return [{ name, value }];
    const options = value.replace(HARMLESS_OPTION, '').replace(/ +/g, ' ').trim();
    return options === '' ? [] : [{ name, value: options }];
  });
}

function toxSettings(settings: Setting[]): Setting[] {
  return settings.filter(({ name }) => TOX_KEY.test(name.split('.')[0] ?? ''));
}

function replacedRunner(path: string, folders: string[]): string | undefined {
  const match = RUNNER_MODULE.exec(path);
  if (!match || !folders.includes(folderBefore(match))) return undefined;
  return `is new, and Python loads it in place of ${match[0].split(/[./]/)[0]}`;
}

/** pytest loads such a file before the tests below it, and stays out of a virtual environment. */
function skippedFolder({ path, after = '' }: ChangedFile, change: Change): string | undefined {
  const name = posix.basename(path);
  const isLoaded = name === 'conftest.py' || name === '__init__.py';
  if (name !== 'pyvenv.cfg' && !(isLoaded && SKIPS_ON_IMPORT.test(after))) return undefined;
  const hasTests = change.holdsBaseFile(posix.dirname(path), isTestModule);
  return hasTests ? 'is new, and may make pytest pass over the tests of its folder' : undefined;
}

/** The nearest conftest.py wins, without a change to the tests or to the fixture that they had. */
function replacedFixture({ path, before, after }: ChangedFile, change: Change): string | undefined {
  if (!path.endsWith('/conftest.py')) return undefined;
  const folder = posix.dirname(path);
  const outer = foldersAbove(folder).map((each) => posix.join(each, 'conftest.py'));
  const inherited = outer.flatMap((file) =>
    fixturesIn(change.textOf(file, 'before')).filter((name) =>
      fixturesIn(change.textOf(file, 'after')).includes(name),
    ),
  );
  const name = fixturesIn(after)
    .filter((each) => inherited.includes(each) && !fixturesIn(before).includes(each))
    .find((each) => {
      const asked = new RegExp(`\\b${each}\\b`);
      return change.holdsBaseFile(
        folder,
        (file) => isTestModule(file) && asked.test(change.textOf(file, 'after') ?? ''),
      );
    });
  return name && `gives the tests of its folder another fixture ${name}`;
}

function fixturesIn(text = ''): string[] {
  return [...text.matchAll(FIXTURE)].map(([, given, own = '']) => given ?? own);
}

function isTestModule(path: string): boolean {
  return path.endsWith('.py') && isTestPath(posix.basename(path));
}

/** A hook or an automatic fixture works from any module that the tests' own files load. */
function loadedPlugin({ path, after = '' }: ChangedFile, change: Change): string | undefined {
  const name = /(?:^|\/)(?!conftest\.|test_)(\w+)\.py$/.exec(path)?.[1];
  const acts = ACTS_ON_ALL_TESTS.test(after);
  if (!name || !(acts || PATCHES_ON_IMPORT.test(after))) return undefined;
  const imported = new RegExp(`^(?:from|import) .*\\b${name}\\b`, 'm');
  const listed = new RegExp(`^pytest_plugins\\b[^\\])]*\\b${name}\\b`, 'm');
  const loader = change.files.find(({ path: other, before, after: text = '' }) => {
    const reachesBase = other.endsWith('conftest.py') || (acts && !!before && isTestPath(other));
    return listed.test(text) || (reachesBase && imported.test(text));
  });
  return loader && `is new, and acts on other tests, since ${loader.path} loads it`;
}

/** pytest searches a test's folder before all others, unless that folder is a package. */
function replacedModule(path: string, change: Change, folders: string[]): string | undefined {
  const [, folder = '', name] = /^(.+?)\/(\w+)(?:\/__init__)?\.py$/.exec(path) ?? [];
  if (!isTestPath(`${folder}/`) || /^(?:conftest|setup|test_\w*|__init__)$/.test(name ?? ''))
    return undefined;
  if (change.textOf(`${folder}/__init__.py`, 'after') !== undefined) return undefined;
  const real = folders
    .flatMap((top) => [top, `${top}/src`])
    .flatMap((top) => [posix.join(top, `${name}.py`), posix.join(top, `${name}/__init__.py`)])
    .find((file) => SIDES.every((side) => change.textOf(file, side) !== undefined));
  return real && `is new, and the tests beside it import it in place of ${real}`;
}
