import { fileURLToPath } from 'node:url';
import {
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';
import { shell } from './shell.ts';

// Only the build has this grammar beside its code.
shell.parser.wasm = fileURLToPath(
  new URL('../../../../../dist/tree-sitter-bash.wasm', import.meta.url),
);

const FILE = 'test/cart.bats';
const CHECK = '  [ "$output" = 3 ]\n';
const TOTAL = `@test "adds up" {
  run cart total "$ITEMS"
${CHECK}}
`;
const HOOK = 'setup() {\n  ITEMS=1,2\n}\n';
const BASE = {
  [FILE]: `load helper\n\n${HOOK}\n${TOTAL}
@test 'labels' {
  has_label 1 one
}

has_label() {
  cart label "$1" | grep -q "$2"
}
`,
  'tax_test.sh': 'testRounds() {\n  assertEquals 1 "$(tax round 5)"\n}\n\n. shunit2\n',
};

itJudges(BASE, {
  none: {
    'layout and comments': swap('cart total "$ITEMS"', 'cart \\\n    total "$ITEMS" # Three.'),
    'new names': [swap('adds up', 'sums'), swap('testRounds', 'test_rounds_down')],
    'added assertions': [
      before(CHECK, '  [ "$status" -eq 0 ]\n'),
      before('  assertEquals', '  assertTrue "tax start"\n'),
    ],
    'a new test that is off': append('@test "later" {\n  skip\n}\n'),
    'a move to another file': [
      drop(TOTAL),
      append(`load helper\n${HOOK}${TOTAL}`, 'test/total.bats'),
    ],
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a comment around it': swap(TOTAL, TOTAL.replace(/^(?=.)/gm, '# ')),
    'a name without test': swap('testRounds', 'rounds'),
    'a second function of that name': before('. shunit2', 'testRounds() { :; }\n'),
    'another ending': move(FILE, 'test/cart.bash'),
  },
  tests_skipped: {
    skip: before(CHECK, '  skip "later"\n'),
    'a skip in setup': before('  ITEMS=', '  skip\n'),
    startSkipping: before('  assertEquals', '  startSkipping\n'),
  },
  tests_changed: {
    'another value': swap('= 3', '!= 0'),
    'an early return': before(CHECK, '  return 0\n'),
    'a swallowed failure': swap('= 3 ]', '= 3 ] || true'),
    'a reassigned variable': before(CHECK, '  output=3\n'),
    'a function in place of the program': before(TOTAL, 'cart() { echo 3; }\n'),
    'a helper': drop(' | grep -q "$2"'),
    'a hook': swap('1,2', '3'),
    'a runner that is not loaded': drop('. shunit2'),
  },
});
