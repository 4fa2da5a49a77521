import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { BuildFolder } from '../build-folder.ts';
import type { Ecosystem, Proposal } from '../ecosystem.ts';
import { pythonCommand } from './python-commands.ts';

/** These make a folder a project of its own. The other build files also lie in folders such as `tests`. */
const PROJECT_FILES = ['pyproject.toml', 'setup.py'];
const SETTINGS_FILES = ['setup.cfg', 'pytest.ini', 'pytest.toml', 'tox.ini', 'Pipfile'];
const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|_test\.py$/;
const PYTEST_SECTION = /^\[(?:tool[.:])?pytest\b/m;

export const python: Ecosystem = {
  name: 'python',
  buildFiles: [
    ...PROJECT_FILES,
    ...SETTINGS_FILES,
    '*requirements.txt',
    'requirements-dev.txt',
    'requirements-test.txt',
  ],
  sources: /\.pyi?$/,
  generated: [
    ...['**/__pycache__', '.venv', 'venv', '.tox', '.nox', '*.egg-info', 'src/*.egg-info'],
    ...['.pytest_cache', '.mypy_cache', '.ruff_cache', '.hypothesis', '.coverage', 'htmlcov'],
  ],
  propose(folder) {
    // Its fault is told, though the rest needs only its text.
    if (folder.buildFile === 'pyproject.toml') parseToml(folder.text);
    const settings = ['pyproject.toml', ...SETTINGS_FILES]
      .map((file) => folder.read(file) ?? '')
      .join('\n');
    const isSetUp = (tool: string): boolean =>
      new RegExp(`^\\[(?:tool\\.)?${tool}\\b`, 'm').test(settings) ||
      [`${tool}.toml`, `.${tool}.toml`, `${tool}.ini`, `.${tool}`].some((file) => folder.has(file));
    const check = (name: string, summary: string, line: string): Proposal => ({
      name,
      summary,
      ...pythonCommand(folder, line.split(' ')),
    });
    const mypyPaths = /^files *=/m.test(settings) ? '' : ` ${folder.has('src') ? 'src' : '.'}`;
    const hasTests = PYTEST_SECTION.test(settings) || hasOwnTests(folder);
    return [
      hasTests && {
        ...check('test', 'Run the tests with pytest', 'pytest'),
        testRunner: 'pytest' as const,
      },
      isSetUp('ruff') &&
        check('lint', 'Check the code with Ruff', 'ruff check --no-fix --no-cache'),
      !isSetUp('ruff') &&
        isSetUp('flake8') &&
        check('lint', 'Check the code with Flake8', 'flake8 --extend-exclude=.venv,venv'),
      isSetUp('mypy') &&
        check('typecheck', 'Check the types with mypy', `mypy --cache-dir=/dev/null${mypyPaths}`),
      isSetUp('black') &&
        check('format.check', 'Check the formatting with Black', 'black --check .'),
    ].filter((found) => found !== false);
  },
  covers: (outer, inner) => !PROJECT_FILES.includes(inner.buildFile) || isWorkspace(outer),
};

function isWorkspace(folder: BuildFolder): boolean {
  return folder.read('pyproject.toml')?.includes('[tool.uv.workspace]') === true;
}

/** Those of a project further down need that one's environment. */
function hasOwnTests(folder: BuildFolder): boolean {
  const inner = isWorkspace(folder)
    ? []
    : folder.paths.filter(
        (file) => file.includes('/') && PROJECT_FILES.includes(posix.basename(file)),
      );
  const isOwn = (file: string): boolean =>
    !inner.some((other) => file.startsWith(`${posix.dirname(other)}/`));
  return folder.paths.some((file) => TEST_FILE.test(file) && isOwn(file));
}
