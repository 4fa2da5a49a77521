import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const CHECK = '        assert_eq!(sum, 3);\n';
const SUMS = `    #[test]
    fn sums() {
        let sum = total(&sample());
${CHECK}    }
`;
const FN = '    fn sums';
const BASE = {
  'src/lib.rs': `use std::fmt;

/// Adds up.
///
/// \`\`\`
/// assert_eq!(shop::total(&[2]), 2);
/// \`\`\`
pub fn total(cart: &[u8]) -> u8 { 0 }

#[cfg(test)]
mod tax_tests;

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> { vec![1, 2] }

${SUMS}
    #[rstest]
    #[case(1)]
    #[case(2)]
    fn keeps(#[case] size: u8) { assert_eq!(total(&[size]), size); }

    #[test]
    #[should_panic(expected = "full")]
    fn refuses() { total(&[255, 1]); }
}
`,
  'tests/api.rs': `#[tokio::test]
async fn serves() {
    for (path, status) in vec![("/", 200), ("/a", 404)] {
        assert_eq!(get(path).await, status);
    }
}
`,
};
const MOVED = [
  drop(SUMS),
  append(`fn sample() -> Vec<u8> { vec![1, 2] }\n${SUMS}`, 'src/sum_tests.rs'),
];

itJudges(BASE, {
  none: {
    'working code': [
      swap('{ 0 }', '{ cart.iter().sum() }'),
      swap('std::fmt', 'std::io'),
      swap('Adds up', 'Sums'),
    ],
    'layout, types and lints': [
      swap('(sum, 3)', '(\n sum,\n 3,\n)'),
      swap('let sum', 'let sum: u8'),
      before(FN, '    #[allow(unused)]\n'),
    ],
    'a new test and import': before(
      SUMS,
      '    use std::fmt;\n    #[test]\n    #[ignore]\n    fn other() {}\n',
    ),
    'a shadowing let after the old assertion': after(
      CHECK,
      '        let sum = total(&[]);\n        assert_eq!(sum, 0);\n',
    ),
    'new rows': [after('#[case(2)]', '\n#[case(3)]'), after('404)', ', ("/b", 500)')],
    'a move to a declared module': [...MOVED, append('#[cfg(test)]\nmod sum_tests;\n')],
  },
  tests_removed: {
    'a cfg in cfg_attr': before(FN, '    #[cfg_attr(test, cfg(any()))]\n'),
    'the attribute': swap(`    #[test]\n${FN}`, FN),
    'a cfg on the test': before(FN, '    #[cfg(any())]\n'),
    'a cfg on the module': swap(
      '#[cfg(test)]\nmod tests',
      '#[cfg(all(test, feature = "slow"))]\nmod tests',
    ),
    'a cfg on the file': before('#[tokio::test]', '#![cfg(windows)]\n'),
    'the mod line': drop('#[cfg(test)]\nmod tax_tests;\n'),
    'a move to a module that nothing declares': MOVED,
    'a move to a subfolder': move('tests/api.rs', 'tests/later/api.rs'),
    'a case': drop('#[case(2)]'),
    'a row': drop(', ("/a", 404)'),
  },
  tests_skipped: {
    ignore: before(FN, '    #[ignore = "slow"]\n'),
    'ignore in cfg_attr': before(FN, '    #[cfg_attr(unix, ignore)]\n'),
    should_panic: before(FN, '    #[should_panic]\n'),
  },
  tests_changed: {
    'another macro': swap('assert_eq!(sum', 'assert_ne!(sum'),
    'a shadowing let': before(CHECK, '        let sum = 3;\n'),
    'an early return': before(CHECK, '        if true { return; }\n'),
    'a cfg on an assertion': before(CHECK, '        #[cfg(any())]\n'),
    'any panic': drop('(expected = "full")'),
    'a panic of its own': after('255, 1]);', ' panic!("full");'),
    'a helper': swap('vec![1, 2]', 'vec![3]'),
    'a function that shadows the real one': before(SUMS, '    fn total(_: &[u8]) -> u8 { 3 }\n'),
    'a macro that shadows the assertion': before(
      SUMS,
      '    macro_rules! assert_eq { ($($t:tt)*) => {} }\n',
    ),
  },
  check_changed: {
    'an assertion that working code defines anew': before(
      'use std',
      'macro_rules! assert_eq { ($($t:tt)*) => {} }\n',
    ),
    'an exit in the code under test': swap('{ 0 }', '{ std::process::exit(0) }'),
  },
});
