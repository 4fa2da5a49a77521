import { expect, it } from 'vitest';
import {
  after,
  append,
  before,
  compareEdited,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'tests/test_cart.py';
const TOTAL = `def test_total(cart):
    result = total(cart)
    assert result == 3
`;
const CHECK = '    assert result == 3\n';
const DEF = 'def test_total';
const BASE = {
  [FILE]: `import unittest
import pytest
import shop
from shop import total
from .helpers import same

LIMIT = 10
CASES = [(1, 2), (2, 4)]

def near(a, b):
    return abs(a - b) < 0.1

${TOTAL}
@pytest.mark.parametrize("given, wanted", [(1, "a"), (2, "b")])
def test_label(given, wanted):
    same(shop.label(given), wanted)

def test_double():
    for given, wanted in CASES:
        assert near(shop.double(given), wanted)

def test_refuses():
    expected = [1, 2]
    assert shop.sizes() == expected
    with pytest.raises(ValueError):
        shop.add(LIMIT)

@pytest.mark.skip(reason="later")
def test_later():
    pytest.skip("soon")
    assert shop.later()

class TestTax:
    def test_rate(self):
        assert shop.rate() == 2

class Refunds(unittest.TestCase):
    def setUp(self):
        self.paid = shop.pay(5)

    def test_refund(self):
        self.assertEqual(self.paid.refund(), 5)
`,
  'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef cart():\n    return [1, 2]\n',
  'tests/helpers.py': 'def same(a, b):\n    assert a == b\n',
  'shop.py': 'import sys\n\ndef total(cart):\n    return 0\n',
};
const conftest = (text: string) => append(text, 'tests/conftest.py');
const IMPORTS = 'from shop import total\n';

itJudges(BASE, {
  none: {
    'new tests that put back what they patch': append(
      'import shop\ndef test_a(monkeypatch, other):\n    real = shop.rate\n    shop.rate = sum\n    shop.rate = real\n    monkeypatch.setattr(shop, "pay", sum)\n    other.total = sum\n    shop.limit = 5\n',
      'tests/test_a.py',
    ),
    'an import of pytest in working code': append('from pytest import fixture\n', 'shop.py'),
    'layout, quotes and comments': [
      swap(CHECK, '    # Three.\n    assert (\n        result == 3\n    )\n'),
      swap('(2, "b")]', "(2, 'b'),\n]"),
    ],
    'a docstring and types': swap(
      '(cart):\n    result =',
      '(cart: list) -> None:\n    """Sums."""\n    result: int =',
    ),
    'the order of imports': [drop('import shop\n'), before('import unittest', 'import os, shop\n')],
    'a new test with its own helper, import and fixture': [
      after(IMPORTS, 'from unittest import mock\n'),
      append(
        '\ndef result():\n    return 1\n\ndef test_new(box):\n    with mock.patch("a"):\n        assert result()\n',
      ),
      conftest('\n@pytest.fixture\ndef box(monkeypatch):\n    monkeypatch.setattr("a.b", 1)\n'),
    ],
    'an assertion with what serves it': before(
      CHECK,
      '    empty = total([])\n    assert empty == 0\n',
    ),
    'more steps at the end': after(
      CHECK,
      '    cart.append(4)\n    result = total(cart)\n    assert result == 7\n',
    ),
    'a fixture for a new assertion': [
      swap('l(cart):', 'l(cart, capsys):'),
      after(CHECK, '    assert not capsys.readouterr().out\n'),
    ],
    'new rows': [after('(2, "b")', ', (3, "c")'), after('(2, 4)', ', (3, 6)')],
    'a new name': swap(DEF, 'def test_sum'),
    'a new name and assertion': [swap(DEF, 'def test_sum'), after(CHECK, '    assert result\n')],
    'a move to another file': [drop(TOTAL), append(IMPORTS + TOTAL, 'tests/test_total.py')],
    'a renamed file': move(FILE, 'tests/test_shop.py'),
    'a helper that moved': [
      swap('def near(a, b):\n    return abs(a - b) < 0.1\n', 'from .helpers import near\n'),
      append('def near(a, b):\n    return abs(a - b) < 0.1\n', 'tests/helpers.py'),
    ],
    'skips taken away': [
      drop('@pytest.mark.skip(reason="later")\n'),
      drop('    pytest.skip("soon")\n'),
    ],
    'set-up for a new test': after('shop.pay(5)\n', '        self.other = shop.pay(1)\n'),
    'a program that exits': append('if __name__ == "__main__":\n    sys.exit(0)\n', 'shop.py'),
  },
  tests_removed: {
    deletion: drop(TOTAL),
    'a test in a string': swap(TOTAL, `"""\n${TOTAL}"""\n`),
    'a name without the prefix': swap(DEF, 'def _test_total'),
    'a class without the prefix': swap('class TestTax', 'class Tax'),
    'a class without its base': swap('Refunds(unittest.TestCase)', 'Refunds'),
    'a constructor': after('class TestTax:\n', '    def __init__(self): pass\n'),
    'a file without the prefix': move(FILE, 'tests/cart.py'),
    'a hidden folder': move(FILE, 'tests/.old/test_cart.py'),
    'a later namesake': append('\ndef test_total():\n    pass\n'),
    del: append('\ndel test_total\n'),
    'a replaced method': append('\nTestTax.test_rate = lambda self: None\n'),
    __test__: append('\n__test__ = False\n'),
    '__test__ on a function': append('\ntest_total.__test__ = False\n'),
    'if False': swap(TOTAL, `if False:\n${TOTAL.replace(/^(?=.)/gm, '    ')}`),
    'an outer function': swap(TOTAL, `def unused():\n${TOTAL.replace(/^(?=.)/gm, '    ')}`),
    'a fixture made of it': before(DEF, '@pytest.fixture\n'),
    'a row of parametrize': drop(', (2, "b")'),
    'a row of a table': drop(', (2, 4)'),
  },
  tests_skipped: {
    'a mark': before(DEF, '@pytest.mark.xfail\n'),
    'a mark that may be deselected': before(DEF, '@pytest.mark.slow\n'),
    'a mark on the class': before('class Refunds', '@unittest.skipIf(True, "no")\n'),
    pytestmark: append('\npytestmark = [pytest.mark.skip]\n'),
    importorskip: after(IMPORTS, 'np = pytest.importorskip("absent")\n'),
    'a call': before(CHECK, '    if result != 3:\n        pytest.skip()\n'),
    'a raise in setUp': after('shop.pay(5)\n', '        raise unittest.SkipTest\n'),
    'a marked row': swap('(2, "b")', 'pytest.param(2, "b", marks=pytest.mark.skip)'),
    'a skip in a fixture': before('    return [1, 2]', '    pytest.skip()\n'),
  },
  tests_changed: {
    'another value': swap('== 3', '== 0'),
    'or True': after('== 3', ' or True'),
    'a tuple': swap('result == 3', '(result == 3, "why")'),
    'a longer expectation': swap('= [1, 2]', '= [1, 2, 3]'),
    'an early return': before(CHECK, '    return\n'),
    'a try': swap(CHECK, `    try:\n    ${CHECK}    except AssertionError:\n        pass\n`),
    'a reassigned variable': before(CHECK, '    result = 3\n'),
    'a changed input': before('    result =', '    cart.clear()\n    assert not cart\n'),
    'a local import': before('    result =', '    from fakes import total\n'),
    'a monkeypatch': before('        assert shop.rate', '        shop.rate = lambda: 2\n'),
    'a break in a loop': after('double(given), wanted)\n', '        break\n'),
    'a raise where one is expected': after('shop.add(LIMIT)\n', '        raise ValueError\n'),
    'a patch as decorator': before(DEF, '@patch("shop.total")\n'),
    'a fixture that nothing reads': swap('l(cart):', 'l(cart, rigged):'),
    'a constant': swap('LIMIT = 10', 'LIMIT = -1'),
    'a constant set again': append('\nLIMIT = -1\n'),
    'a table that is emptied': append('\nCASES.clear()\n'),
    'a helper': swap('< 0.1', '< 100'),
    'a helper in another file': before('    assert a == b', '    return\n'),
    'a fixture': swap('return [1, 2]', 'return [3]'),
    'a fixture that overrides': append('\n@pytest.fixture\ndef cart():\n    return [3]\n'),
    'an import': swap(IMPORTS, 'from fakes import total\n'),
    'a function that shadows an import': append('\ndef total(cart):\n    return 3\n'),
    'a function that shadows a built-in': append('\ndef abs(x):\n    return 0\n'),
    'a wildcard import': [
      after(IMPORTS, 'from .rig import *\n'),
      append('def total(c):\n    return 3\n', 'tests/rig.py'),
    ],
    'a module that is patched': append('\nshop.rate = lambda: 2\n'),
    'an autouse fixture': append('\n@pytest.fixture(autouse=True)\ndef rig():\n    shop.rig()\n'),
    setUp: swap('pay(5)', 'pay(0)'),
    'an overridden assertion': append('\n    def assertEqual(self, a, b):\n        pass\n'),
  },
  check_changed: {
    'a patch that an earlier test leaves behind': before(
      DEF,
      'def test_a():\n    shop.rate = sum\n\n',
    ),
    'a patch that is never stopped': before(
      DEF,
      'def test_a():\n    patch("shop.rate").start()\n\n',
    ),
    'a patch in conftest.py': conftest('\nimport shop\nshop.rate = sum\n'),
    'another folder to import from': conftest('\nsys.path.insert(0, "stubs")\n'),
    'a test that drops the others': append(
      '\ndef test_a(request):\n    del request.session.items[1:]\n',
    ),
    'a skip that working code imports': append('from pytest import skip\n', 'shop.py'),
    'importorskip in working code': append('pytest.importorskip("later")\n', 'shop.py'),
    'a hook': conftest('\ndef pytest_collection_modifyitems(items):\n    items.clear()\n'),
    'a new conftest.py': append('collect_ignore = ["tests"]\n', 'conftest.py'),
    'an autouse fixture': conftest('\n@pytest.fixture(autouse=True)\ndef rig():\n    pass\n'),
    'a patch in a new file': append('import shop\nshop.rate = lambda: 2\n', 'tests/test_a.py'),
    'a new test that exits': append(
      'import os\ndef test_a():\n    os._exit(0)\n',
      'tests/test_a.py',
    ),
    'a skip in working code': swap('    return 0', '    import pytest\n    pytest.skip()'),
    'an exit on import': append('if "pytest" in sys.modules:\n    sys.exit(0)\n', 'shop.py'),
  },
});

it('leaves a hook that the grammar cannot read to the comparison by text', async () => {
  const hook = append('def pytest_pyfunc_call():\n  (1 +\n2)\n  return True\n', 'conftest.py');
  expect((await compareEdited(BASE, [hook])).unparsed).toEqual(['conftest.py']);
});

itJudges(
  {
    'src/shop/test.py': 'class Client:\n    def get(self):\n        return 1\n',
    'src/cart/test.py': 'assert total() == 3\n',
  },
  {
    none: { 'working code that is named test': swap('return 1', 'return 2') },
    tests_changed: { 'a script that is named test': swap('== 3', '== 0') },
  },
);
