import { describe } from 'vitest';
import { checkRunner } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';

const lane = new RunnerLane(() => ({ PYENV_ROOT: process.env.PYENV_ROOT }));

describe('pytest', () => {
  const files = {
    'pyproject.toml': '[project]\nname = "shop"\nversion = "1"\n',
    'tests/test_cart.py': 'def test_adds():\n    pass\n\ndef test_total():\n    assert 1 == 2\n',
    'tests/unit/test_tax.py': 'def test_rounds():\n    pass\n',
  };
  checkRunner(() => lane.project(files), {
    counts: [2, 1, 0],
    files: ['tests/test_cart.py', 'tests/unit/test_tax.py'],
    failure: { name: 'test_total', message: '1 == 2', location: 'tests/test_cart.py:5' },
    filter: 'rounds',
    targets: { 'tests/unit': [1, 0, 0] },
  });
});
