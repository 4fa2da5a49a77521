import { existsSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeFiles } from '../support/sandbox.ts';
import { checkRunner, expectCounts } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { installPythonTools } from './support/script-tools.ts';

const { programs, wheels } = installPythonTools();
const lane = new RunnerLane(() => ({ PATH: `${programs}:${process.env.PATH}` }));
const FROM_WHEELS = ['--no-index', `--find-links=${wheels}`, 'pytest', 'pytest-cov'];

const SHOP = {
  'src/shop/__init__.py': 'def total(prices):\n    return prices.sum()\n',
  'tests/test_cart.py': `import pytest
from shop import total

@pytest.mark.parametrize("case", ["a or b (1.5)", "a or b (105)"])
def test_adds(case):
    pass

def test_total():
    assert total([1]) == 1

@pytest.mark.skip
def test_later():
    pass
`,
  'tests/unit/test_tax.py': 'class TestTax:\n    def test_rounds(self):\n        pass\n',
};
const EXPECTED = {
  counts: [3, 1, 1],
  files: ['tests/test_cart.py', 'tests/unit/test_tax.py'],
  failure: {
    name: 'test_total',
    message: "no attribute 'sum'",
    location: 'src/shop/__init__.py:2',
  },
  filter: 'adds[a or b (1.5)]',
  targets: { 'tests/unit': [1, 0, 0], 'tests/test_cart.py::test_adds': [2, 0, 0] },
};
const PROJECT = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n';

async function makeVenv(root) {
  await lane.setUp(root, ['uv', 'venv', '--python', `${programs}/python`, '.venv']);
  await lane.setUp(root, ['uv', 'pip', 'install', ...FROM_WHEELS]);
}

describe('pytest in a .venv, with paths, coverage and reports among its options', () => {
  const options = 'tests --cov=shop --cov-fail-under=100 --cov-report=html --junitxml=junit.xml';
  const files = { ...SHOP, 'setup.cfg': `[tool:pytest]\naddopts = --strict-config ${options}\n` };
  checkRunner(() => lane.project(files, { prepare: makeVenv }), EXPECTED);
});

describe('pytest under uv, in the extra dev, with no .venv', () => {
  const pyproject = `${PROJECT}[project.optional-dependencies]\ndev = ["pytest"]
[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"
[tool.uv]\nenvironments = ["sys_platform != 'win32'"]\nno-index = true\nfind-links = [${JSON.stringify(wheels)}]\n`;
  checkRunner(async () => {
    const prepare = (root) => lane.setUp(root, ['uv', 'lock']);
    const project = await lane.project({ ...SHOP, 'pyproject.toml': pyproject }, { prepare });
    expect(project.initOutput).toContain('uv run');
    await project.run();
    // It ignores itself, so Git would not show it.
    expect(existsSync(`${project.root}/.venv`)).toBe(false);
    return project;
  }, EXPECTED);
});

it('runs pytest under Poetry', async () => {
  const prepare = (root) => lane.setUp(root, ['poetry', 'run', 'pip', 'install', ...FROM_WHEELS]);
  const files = { ...SHOP, 'pyproject.toml': `${PROJECT}[tool.poetry]\npackage-mode = false\n` };
  const project = await lane.project(files, { prepare });
  expect(project.initOutput).toContain('poetry run');
  expect(project.initOutput).not.toContain('poetry install');
  expectCounts(await project.run(), [3, 1, 1]);
  expect(project.leftovers()).toEqual([]);
});

it('runs pytest in a linked .venv below the top, and sees an edit made at once', async () => {
  const shared = lane.sandbox.folder();
  await makeVenv(shared);
  const test = (value) => ({ 'api/test_a.py': `def test_a():\n    assert ${value} == 1\n` });
  const prepare = (root) => symlinkSync(`${shared}/.venv`, `${root}/api/.venv`);
  const project = await lane.project({ 'api/requirements.txt': '', ...test(1) }, { prepare });
  for (const value of [1, 2, 1, 2]) {
    writeFiles(project.root, test(value));
    const reply = await project.run({ target: 'api/test_a.py' });
    expectCounts(reply, value === 1 ? [1, 0, 0] : [0, 1, 0]);
    expect(reply.warnings).toEqual([]);
  }

  writeFiles(project.root, { 'api/test_b.py': '\nimport missing\n' });
  expect((await project.run()).tests.failures).toMatchObject([
    { message: expect.stringContaining("No module named 'missing'"), location: 'api/test_b.py:2' },
  ]);
});
