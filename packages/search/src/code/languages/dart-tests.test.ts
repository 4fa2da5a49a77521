import {
  after,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'test/cart_test.dart';
const CHECK = '      expect(total, 3);\n';
const TOTAL = `    test('adds up', () async {
      final total = await cart.total();
${CHECK}    });
`;
const BASE = {
  [FILE]: `import 'package:test/test.dart';

void same(String a, String b) {
  expect(a, b);
}

void main() {
  late Cart cart;
  setUp(() {
    cart = Cart([1, 2]);
  });

  group('cart', () {
${TOTAL}
    testWidgets('labels', (tester) => same('one', label(1)));
  });

  blocTest<CartBloc, int>('counts', build: () => CartBloc(), expect: () => [7]);
}
`,
};

itJudges(BASE, {
  none: {
    'layout, quotes and comments': [
      swap('(total, 3)', '(\ntotal, // Three.\n3,\n)'),
      swap("'one'", '"one"'),
    ],
    'a new name': swap('adds up', 'sums'),
    'a stated type': swap('final total', 'final int total'),
    'an added assertion': before(CHECK, '      expect(total, isPositive);\n'),
    'a new test that is off': after(TOTAL, "    test('later', () {}, skip: true);\n"),
    'a timeout': swap(`${CHECK}    }`, `${CHECK}    }, timeout: Timeout.none`),
    'a new import': before('import', "import 'dart:io';\n"),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a dead branch': swap(TOTAL, `    if (false) {\n${TOTAL}    }\n`),
    'another file name': move(FILE, 'test/cart.dart'),
  },
  tests_skipped: {
    skip: swap(`${CHECK}    }`, `${CHECK}    }, skip: 'later'`),
    solo: swap(`${CHECK}    }`, `${CHECK}    }, solo: true`),
    'a platform': swap('(1)));\n  }', "(1)));\n  }, testOn: 'browser'"),
    '@Skip': before('import', '@Skip()\nlibrary;\n'),
    markTestSkipped: before(CHECK, "      markTestSkipped('later');\n"),
  },
  tests_changed: {
    'another value': swap('(total, 3)', '(total, anything)'),
    'an early return': before(CHECK, '      return;\n'),
    'a swallowed failure': swap(CHECK, `      try {\n${CHECK}      } catch (_) {}\n`),
    'a helper': drop('  expect(a, b);\n'),
    'a hook': swap('[1, 2]', '[3]'),
    'other states': swap('[7]', '[]'),
  },
});
