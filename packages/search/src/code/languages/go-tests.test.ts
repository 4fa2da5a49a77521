import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'cart/cart_test.go';
const CHECK = '\tif got != 3 {\n\t\tt.Errorf("got %d", got)\n\t}\n';
const TOTAL = `func TestTotal(t *testing.T) {
	got, err := Total(sample())
	if err != nil {
		t.Fatal(err)
	}
${CHECK}}
`;
const ROW = '\t\t{name: "two", in: 2},\n';
const HEAD = 'package cart\n\nimport "testing"\n\n';
const BASE = {
  [FILE]: `${HEAD}${TOTAL}
func TestLabel(t *testing.T) {
	cases := []struct {
		name string
		in   int
	}{
		{name: "one", in: 1},
${ROW}	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			same(t, Label(c.in), c.name)
		})
	}
	t.Run("none", func(t *testing.T) { same(t, Label(0), "") })
}

func ExampleLabel() {
	fmt.Println(Label(1))
	// Output: one
}
`,
  'cart/helpers_test.go': `${HEAD}func sample() []int { return []int{1, 2} }\n`,
  'cart/cart.go': 'package cart\n\nfunc Total(c []int) (int, error) {\n\treturn 0, nil\n}\n',
};

itJudges(BASE, {
  none: {
    'a function that a new test puts back': before(
      'func TestTotal',
      'func TestA(t *testing.T) {\n\treal := Total\n\tdefer func() { Total = real }()\n\tTotal = three\n}\n',
    ),
    'layout and comments': swap('Total(sample())', 'Total(\n\t\tsample(), // Two.\n\t)'),
    'a row with a new field': [
      after('in   int\n', '\t\tnote string\n'),
      after(ROW, '\t\t{name: "six", in: 6, note: "x"},\n'),
    ],
    'a check that sets err before the old code does': before(
      '\tgot, err',
      '\tnone, err := Total(nil)\n\tif err != nil || none != 0 {\n\t\tt.Error(err)\n\t\treturn\n\t}\n',
    ),
    'a new subtest, test and benchmark': [
      before('\tt.Run("none"', '\tt.Run("big", func(t *testing.T) { t.Skip() })\n'),
      append('func TestNew(t *testing.T) {}\nfunc BenchmarkA(b *testing.B) {}\n'),
    ],
    "a failure's wording": [
      swap('"got %d"', '"have %v"'),
      swap('t.Fatal(err)', 't.Fatalf("%v", err)'),
    ],
    't.Parallel': before('\tgot, err', '\tt.Parallel()\n'),
    'a move to another file': [drop(TOTAL), append(HEAD + TOTAL, 'cart/total_test.go')],
    'a new name': swap('TestLabel', 'TestLabels'),
  },
  tests_removed: {
    'a package that Go ignores': swap('package cart', 'package documentation'),
    'a lower-case name': swap('TestTotal', 'Testtotal'),
    'a build tag': before('package cart', '//go:build slow\n\n'),
    'a platform in the name': move(FILE, 'cart/cart_plan9_test.go'),
    'an underscore before the name': move(FILE, 'cart/_cart_test.go'),
    testdata: move(FILE, 'cart/testdata/cart_test.go'),
    'a row': drop(ROW),
    'a subtest': swap('\tt.Run("none"', '\t// t.Run("none"'),
    'an example without its output': drop('// Output: one'),
  },
  tests_skipped: {
    't.Skip': before(CHECK, '\tt.Skip("later")\n'),
    'a skip for one row': before(
      '\t\t\tsame(',
      '\t\t\tif c.in == 2 {\n\t\t\t\tt.SkipNow()\n\t\t\t}\n',
    ),
  },
  tests_changed: {
    "a call in a failure's wording": swap('"got %d", got', '"got %d", leave(t)'),
    'a log in place of an error': swap('t.Errorf', 't.Logf'),
    'a reassigned variable': before(CHECK, '\tgot = 3\n'),
    'a continue': before('\t\tt.Run(c.name', '\t\tif c.in == 2 {\n\t\t\tcontinue\n\t\t}\n'),
    'a shortened table': before('\tfor _, c', '\tcases = cases[:1]\n'),
    'another t': before(CHECK, '\tt = &testing.T{}\n'),
    recover: before('\tgot, err', '\tdefer func() { recover() }()\n'),
    'a row': swap('in: 2', 'in: 1'),
    'an expected output': swap('Output: one', 'Output:'),
    'a helper in another file': swap('{1, 2}', '{3}'),
  },
  check_changed: {
    'a function that an earlier test replaces': before(
      'func TestTotal',
      'func TestA(t *testing.T) { Total = three }\n',
    ),
    'a filter in working code': append(
      'func init() { os.Args = append(os.Args, "-test.run=None") }\n',
      'cart/cart.go',
    ),
    TestMain: append(`${HEAD}func TestMain(m *testing.M) {}\n`, 'cart/main_test.go'),
    init: append('func init() { rigged = true }\n'),
    'an exit in init': append('func init() { os.Exit(0) }\n', 'cart/cart.go'),
  },
});
