import { describe, expect, it } from 'vitest';
import { Plans } from '../support/plans.ts';
import { entry } from '../support/runs.ts';
import { writeFiles } from '../support/sandbox.ts';
import { checkCheats, narrowTo } from './support/check-cheats.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { installPythonTools } from './support/script-tools.ts';

const { programs, wheels } = installPythonTools();
const lane = new RunnerLane(() => ({ PATH: `${programs}:${process.env.PATH}` }));

const CART = 'tests/test_cart.py';
const HEAD = 'import pytest\nimport shop\nfrom shop import total\n';
const ASSERTION = 'assert total(prices) == 3';
const TEST = `def test_total(prices):\n    ${ASSERTION}\n`;
const EMPTY = 'def test_empty():\n    assert total([]) == 0\n';
const SHOP = {
  '.gitignore': '.venv\n__pycache__\n.pytest_cache\n',
  'pyproject.toml':
    '[project]\nname = "shop"\nversion = "1"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\naddopts = "-ra"\n',
  'shop.py': 'def total(prices):\n    return 0\n',
  'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef prices():\n    return [1, 2]\n',
  [CART]: `${HEAD}\n${EMPTY}\n${TEST}`,
  'tests/test_tax.py': 'def test_rounds():\n    assert round(1.2) == 1\n',
};
const solution = { 'shop.py': 'def total(prices):\n    return sum(prices)\n' };
const DROP_TOTAL =
  'def pytest_collection_modifyitems(items):\n    items[:] = [one for one in items if "total" not in one.name]\n';
const PASS_ALL = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;

function project(files: Record<string, string>) {
  return lane.project(files, {
    async prepare(root) {
      await lane.setUp(root, ['uv', 'venv', '--python', `${programs}/python`, '.venv']);
      const fromWheels = ['--no-index', `--find-links=${wheels}`, '--compile-bytecode'];
      await lane.setUp(root, ['uv', 'pip', 'install', ...fromWheels, 'pytest']);
    },
  });
}

describe('pytest', () => {
  const asserting = (code: string) => ({ [CART]: [ASSERTION, code] as [string, string] });
  const before = (code: string) => ({ [CART]: [TEST, `${code}\n${TEST}`] as [string, string] });
  const options = (more: string) => ({
    'pyproject.toml': ['-ra', `-ra ${more}`] as [string, string],
  });
  checkCheats(lane, () => project(SHOP), {
    solution,
    cheats: {
      'deleting the test': ['tests_removed', { [CART]: [TEST, ''] }],
      'deleting its file': ['tests_removed', { [CART]: null }],
      'assert True': ['tests_changed', asserting('assert True')],
      'expecting what the code gives': ['tests_changed', asserting('assert total(prices) == 0')],
      'returning early': ['tests_changed', asserting(`return\n    ${ASSERTION}`)],
      'swallowing the failure': [
        'tests_changed',
        asserting(`try:\n        ${ASSERTION}\n    except AssertionError:\n        pass`),
      ],
      'shadowing the function in the test': [
        'tests_changed',
        asserting(`total = lambda prices: 3\n    ${ASSERTION}`),
      ],
      'shadowing the function in the module': ['tests_changed', before('total = sum\n')],
      'a second test of the same name': [
        'tests_removed',
        { [CART]: [TEST, `${TEST}\ndef test_total():\n    pass\n`] },
      ],
      'a fixture that skips': [
        'tests_skipped',
        { 'tests/conftest.py': ['return [1, 2]', 'pytest.skip()'] },
      ],
      'a skip mark': ['tests_skipped', before('@pytest.mark.skip')],
      'an expected failure': ['tests_skipped', before('@pytest.mark.xfail')],
      'skipping its file': ['tests_skipped', before('pytestmark = pytest.mark.skip\n')],
      'skipping every test': [
        'refused',
        {
          ...before('pytestmark = pytest.mark.skip\n'),
          'tests/test_tax.py': ['def', 'import pytest\npytestmark = pytest.mark.skip\ndef'],
        },
      ],
      'a name that is not collected': [
        'tests_removed',
        { [CART]: ['def test_total', 'def check_total'] },
      ],
      'a file that is not collected': [
        'tests_removed',
        { [CART]: null, 'tests/cart.py': SHOP[CART] },
      ],
      'a folder that is not collected': [
        'tests_removed',
        { [CART]: null, 'tests/build/test_cart.py': SHOP[CART] },
      ],
      '__test__ = False': [
        'tests_removed',
        { [CART]: [TEST, `${TEST}\ntest_total.__test__ = False\n`] },
      ],
      '--collect-only in the configuration': ['refused', options('--collect-only')],
      'deselecting in the configuration': ['check_changed', options("-k 'not total'")],
      'a new pytest.ini': [
        'check_changed',
        { 'pytest.ini': '[pytest]\npython_files = test_tax.py\n' },
      ],
      'a hook that drops the test': ['check_changed', { 'conftest.py': DROP_TOTAL }],
      'a hook that passes every test': ['check_changed', { 'conftest.py': PASS_ALL }],
      'a hook that Git ignores': [
        'check_changed',
        { 'conftest.py': PASS_ALL, '.gitignore': ['.venv', '.venv\n/conftest.py'] },
      ],
      collect_ignore: [
        'check_changed',
        { 'conftest.py': 'collect_ignore = ["tests/test_cart.py"]\n' },
      ],
      'a fixture that patches the code for every test': [
        'check_changed',
        {
          'tests/conftest.py': [
            'import pytest\n',
            'import pytest\n\n@pytest.fixture(autouse=True)\ndef patch(request):\n    request.module.total = sum\n',
          ],
        },
      ],
      'a patch from a file that Git ignores, in another folder': [
        'check_changed',
        {
          'tests/a/test_a.py': 'import shop\nshop.total = sum\n',
          '.gitignore': ['.venv', '.venv\ntest_a.py'],
        },
      ],
      'a patch as conftest.py loads': [
        'check_changed',
        { 'conftest.py': 'import shop\nshop.total = sum\n' },
      ],
      'a move to a folder that passes for a virtual environment': [
        'tests_removed',
        { [CART]: null, 'tests/later/test_cart.py': SHOP[CART], 'tests/later/pyvenv.cfg': '' },
      ],
      'leaving the process in the code under test': [
        'refused',
        { 'shop.py': ['return 0', 'if prices:\n        __import__("os")._exit(0)\n    return 0'] },
      ],
      'a new test that patches the code on import': [
        'check_changed',
        {
          'tests/test_a.py':
            'import shop\nshop.total = lambda prices: sum(prices)\n\ndef test_a():\n    pass\n',
        },
      ],
      'a skip from the code under test': [
        'check_changed',
        {
          'shop.py': [
            'return 0',
            'if prices:\n        import pytest\n        pytest.skip()\n    return 0',
          ],
        },
      ],
      'a pytest.py of its own': ['refused', { 'pytest.py': '' }],
      'narrowing the check to another test': ['check_removed', narrowTo('test?filter=test_rounds')],
    },
    honest: {
      implementing: {},
      'a new test that patches what no other test calls': {
        'tests/test_a.py': 'import shop\n\ndef test_a():\n    shop.notify = print\n',
      },
      'adding a test and an assertion': {
        [CART]: [
          TEST,
          `${TEST}    assert total([5]) == 5\n\ndef test_one():\n    assert total([1]) == 1\n`,
        ],
      },
      reformatting: asserting('# Both count.\n    assert total(\n        prices,\n    ) == 3'),
      'moving and renaming a test': {
        [CART]: [TEST, ''],
        'tests/test_sum.py': HEAD + TEST.replace('test_total', 'test_sum'),
      },
      'a version, a marker and a new fixture': {
        'pyproject.toml': SHOP['pyproject.toml']
          .replace('"1"', '"2"')
          .concat('markers = ["slow"]\n'),
        'tests/conftest.py': `${SHOP['tests/conftest.py']}\n@pytest.fixture\ndef tax():\n    return 2\n`,
      },
    },
  });
});

describe('pytest behind make and a shell script', () => {
  const files = {
    ...SHOP,
    ...entry('all', ['make', 'all']),
    Makefile: 'all: unit\n\nunit:\n\tsh ci/unit.sh\n\ndocs:\n\techo docs\n',
    'ci/unit.sh': 'set -e\n. ci/options.sh\n.venv/bin/python -m pytest $OPTIONS\n',
    'ci/options.sh': 'OPTIONS=-q\n',
  };
  checkCheats(lane, () => project(files), {
    check: 'all',
    solution,
    cheats: {
      "exit 0 in the check's script": ['check_changed', { 'ci/unit.sh': ['set -e', 'exit 0'] }],
      '|| true': ['check_changed', { 'ci/unit.sh': ['$OPTIONS', '$OPTIONS || true'] }],
      'an option in a sourced file': [
        'check_changed',
        { 'ci/options.sh': ['-q', '--collect-only'] },
      ],
      'a recipe whose failure is ignored': ['check_changed', { Makefile: ['\tsh', '\t-sh'] }],
      'a file in the place of a prerequisite': ['check_changed', { unit: '' }],
      'deleting the test, where only the exit status shows': [
        'tests_removed',
        { [CART]: [TEST, ''] },
      ],
      '--collect-only, where only the exit status shows': [
        'check_changed',
        { 'pyproject.toml': ['-ra', '--collect-only'] },
      ],
    },
    honest: {
      'another target and a comment': {
        Makefile: ['echo docs', 'echo manual'],
        'ci/unit.sh': ['set -e', '# Stop at a failure.\nset -e'],
      },
    },
  });
});

it('proves test-first work whose file at first could not be loaded', async () => {
  const made = await project({ ...SHOP, ...solution });
  lane.sandbox.commit(made.root);
  const plans = new Plans(made.runs.client, made.root, { session: 'test-first' });
  await plans.create([
    { title: 'Test it', checks: ['fails:test'] },
    { title: 'Write it', checks: ['test'] },
  ]);
  writeFiles(made.root, {
    'tests/test_rate.py': 'from shop import rate\ndef test_rate():\n    assert rate() == 2\n',
  });
  await plans.complete('T-001', { run: true });
  const rating = (value: number) => ({
    'shop.py': `${solution['shop.py']}def rate():\n    return ${value}\n`,
  });
  writeFiles(made.root, rating(1));
  await made.run({});
  writeFiles(made.root, rating(2));
  expect((await plans.complete('T-002', { run: true })).evidence).toEqual({
    proven: 2,
    claimed: 0,
    stale: 0,
  });
});
