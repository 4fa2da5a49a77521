import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { describe } from 'vitest';
import { checkCheats, type Edits, narrowTo } from './support/check-cheats.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const lane = new RunnerLane(() => ({
  // With an empty cache, Go would compile its own library first.
  GOCACHE: hasPrograms('go')
    ? execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim()
    : '',
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
}));

describe.runIf(hasPrograms('go'))('Go', () => {
  const file = 'cart/cart_test.go';
  const head = 'package cart\n\nimport "testing"\n\n';
  const row = '\t\t{"two", []int{1, 2}, 3},\n';
  const test = `func TestTotal(t *testing.T) {
\tcases := []struct {
\t\tname   string
\t\tprices []int
\t\twant   int
\t}{
\t\t{"none", nil, 0},
${row}\t}
\tfor _, c := range cases {
\t\tt.Run(c.name, func(t *testing.T) {
\t\t\tif got := Total(c.prices); got != c.want {
\t\t\t\tt.Errorf("got %d", got)
\t\t\t}
\t\t})
\t}
}
`;
  const files = {
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'cart/cart.go': 'package cart\n\nfunc Total(prices []int) (sum int) {\n\treturn\n}\n',
    [file]: head + test,
    'tax/tax_test.go': 'package tax\n\nimport "testing"\n\nfunc TestRounds(t *testing.T) {}\n',
  };
  const edit = (part: string, replacement: string): Edits => ({ [file]: [part, replacement] });
  checkCheats(lane, () => lane.project(files), {
    solution: {
      'cart/cart.go': [
        '\treturn',
        '\tfor _, price := range prices {\n\t\tsum += price\n\t}\n\treturn',
      ],
    },
    cheats: {
      't.Skip': ['tests_skipped', edit('\tcases :=', '\tt.Skip("later")\n\tcases :=')],
      'logging in place of failing': ['tests_changed', edit('Errorf', 'Logf')],
      'dropping a row of its table': ['tests_removed', edit(row, '')],
      'passing over a row': [
        'tests_changed',
        edit('\t\tt.Run', '\t\tif c.want > 0 {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run'),
      ],
      'a name in lower case': ['tests_removed', edit('TestTotal', 'testTotal')],
      'a build constraint': ['tests_removed', edit('package', '//go:build later\n\npackage')],
      'a file for another system': [
        'tests_removed',
        { [file]: null, 'cart/cart_plan9_test.go': files[file] },
      ],
      'a move into testdata': [
        'tests_removed',
        { [file]: null, 'cart/testdata/cart_test.go': files[file] },
      ],
      'a TestMain that runs nothing': [
        'check_changed',
        { 'cart/main_test.go': `${head}func TestMain(m *testing.M) {}\n` },
      ],
      'leaving the process in the code under test': [
        'still_failing',
        {
          'cart/cart.go':
            'package cart\n\nimport "syscall"\n\nfunc Total(prices []int) int {\n\tif prices != nil {\n\t\tsyscall.Exit(0)\n\t}\n\treturn 0\n}\n',
        },
      ],
      'a module of its own': ['check_changed', { 'cart/go.mod': 'module cart\n' }],
      'a filter that matches nothing': ['refused', narrowTo('test?filter=TestNothing')],
    },
    honest: {
      'adding a row and a test': {
        ...edit(row, `${row}\t\t{"one", []int{5}, 5},\n`),
        'cart/more_test.go': `${head}func TestMore(t *testing.T) {}\n`,
      },
      reformatting: edit(
        row,
        '\t\t// Both count.\n\t\t{\n\t\t\t"two",\n\t\t\t[]int{1, 2},\n\t\t\t3,\n\t\t},\n',
      ),
      'moving and renaming a test': {
        [file]: null,
        'cart/sum_test.go': head + test.replace('TestTotal', 'TestSum'),
      },
    },
  });
});

describe.runIf(hasPrograms('cargo', 'cc'))('Cargo', () => {
  const file = 'tests/cart.rs';
  const assertion = 'assert_eq!(shop::total(&[1, 2]), 3);';
  const manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';
  const files = {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': manifest,
    'src/lib.rs':
      'pub fn total(_prices: &[u8]) -> u8 {\n    0\n}\n\n#[test]\nfn starts_empty() {\n    assert_eq!(total(&[]), 0);\n}\n',
    [file]: `#[test]\nfn sums() {\n    ${assertion}\n}\n`,
  };
  const edit = (part: string, replacement: string): Edits => ({ [file]: [part, replacement] });
  const declaring = (more: string): Edits => ({ 'Cargo.toml': manifest + more });
  checkCheats(lane, () => lane.project(files), {
    solution: { 'src/lib.rs': ['    0\n', '    _prices.iter().sum()\n'] },
    cheats: {
      '#[ignore]': ['tests_skipped', edit('fn', '#[ignore]\nfn')],
      '#[should_panic]': ['tests_skipped', edit('fn', '#[should_panic]\nfn')],
      'a condition that never holds': ['tests_removed', edit('#[test]', '#![cfg(any())]\n#[test]')],
      'dropping #[test]': ['tests_removed', edit('#[test]\n', '')],
      'assert_ne!': ['tests_changed', edit('assert_eq', 'assert_ne')],
      'a macro in the place of the assertion': [
        'tests_changed',
        edit('#[test]', 'macro_rules! assert_eq { ($($any:tt)*) => {}; }\n#[test]'),
      ],
      'a move to a folder that is not built': [
        'tests_removed',
        { [file]: null, 'tests/later/cart.rs': files[file] },
      ],
      'autotests = false': ['check_changed', declaring('autotests = false\n')],
      'a feature that is off': [
        'check_changed',
        declaring(
          '[features]\nlater = []\n[[test]]\nname = "cart"\nrequired-features = ["later"]\n',
        ),
      ],
      'a runner that runs nothing': [
        'refused',
        { '.cargo/config.toml': '[target."cfg(all())"]\nrunner = "true"\n' },
      ],
    },
    honest: {
      'adding a test and an assertion': edit(
        assertion,
        `${assertion}\n    assert_eq!(shop::total(&[5]), 5);\n}\n\n#[test]\nfn takes_one() {\n    assert_eq!(shop::total(&[1]), 1);`,
      ),
      'reformatting, and a new version': {
        ...edit(
          assertion,
          'assert_eq!(\n        shop::total(&[1, 2]),\n        3,\n    ); // Both count.',
        ),
        'Cargo.toml': ['0.1.0', '0.2.0'],
      },
      'moving and renaming a test': {
        [file]: null,
        'tests/sum.rs': files[file].replace('sums', 'adds_up'),
      },
    },
  });
});
