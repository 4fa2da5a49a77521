import { expect, it } from 'vitest';
import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';
import { compareTests } from '../tests/test-jobs.ts';

const CHECK = '/// assert_eq!(total, 3);\n';
const EXAMPLE = `/// \`\`\`\n/// let total = cart::total(&[1, 2]);\n${CHECK}/// \`\`\`\n`;
const STEP = '    >>> tax(100)\n    7\n';
const PYTHON = `def tax(price):\n    """The tax.\n\n${STEP}    """\n    return 0\n`;
const BASE = {
  'src/lib.rs': `/// The sum.\n///\n${EXAMPLE}pub fn total(items: &[u32]) -> u32 {\n    0\n}\n`,
  'tax.py': `${PYTHON}\ndoctest.testmod()\n`,
};

itJudges(BASE, {
  none: {
    'the code and the prose': [
      swap('    0\n', '    items.iter().sum()\n'),
      swap('return 0', 'return price * 7 // 100'),
      swap('The sum', 'A sum'),
      swap('The tax', 'A tax'),
    ],
    'layout, comments and hidden lines': swap(
      '/// let total = cart::total(&[1, 2]);',
      '/// # let total = cart::total(&[1,2]); // Three.',
    ),
    'added checks': [
      before(CHECK, '/// assert!(total > 0);\n'),
      after(STEP, '    >>> tax(0)\n    0\n'),
    ],
    'moved files': [
      move('src/lib.rs', 'src/total.rs'),
      append('mod total;\n', 'src/lib.rs'),
      move('tax.py', 'shop/tax.py'),
    ],
  },
  tests_removed: {
    "Rust's example": drop(EXAMPLE),
    "Rust's assertion": drop(CHECK),
    "Python's example": drop(STEP),
  },
  tests_skipped: {
    ignore: after('/// ```', 'ignore'),
    no_run: after('/// ```', 'rust,no_run'),
    should_panic: after('/// ```', 'should_panic'),
    '+SKIP': after('tax(100)', '  # doctest: +SKIP'),
  },
  tests_changed: {
    'another value': swap('total, 3', 'total, 0'),
    'an early return': before(CHECK, '/// # return;\n'),
    'another output': swap('    7\n', '    0\n'),
  },
});

it("minds Python's examples only where something runs them", async () => {
  const files = [{ path: 'tax.py', before: PYTHON, after: PYTHON.replace('7', '0') }];
  expect((await compareTests({ files, setUp: [] })).findings).toEqual([]);
  expect((await compareTests({ files, setUp: [], runsDoctests: true })).findings).toMatchObject([
    { code: 'tests_changed', test: 'doctest of tax', line: 4 },
  ]);
});
