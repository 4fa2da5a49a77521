import {
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'src/test/java/shop/CartTest.java';
const CHECK = '    assertEquals(3, total);\n';
const TOTAL = `  @Test
  void addsUp() {
    int total = cart.total();
${CHECK}  }
`;
const HEAD = 'package shop;\n\nimport org.junit.jupiter.api.Test;\n\n';
const HOOK =
  '  private Cart cart;\n\n  @BeforeEach\n  void fill() {\n    cart = new Cart(1, 2);\n  }\n';
const BASE = {
  [FILE]: `${HEAD}class CartTest {
${HOOK}
${TOTAL}
  @ParameterizedTest
  @CsvSource({"1, one", "2, two"})
  void labels(int count, String label) {
    same(label, Cart.label(count));
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void fits(int size) { assertTrue(Cart.fits(size)); }

  static Stream<Integer> sizes() { return Stream.of(10, 20); }

  @Nested
  class Empty {
    @Test
    void isFree() { assertEquals(0, new Cart().total()); }
  }

  private static void same(String wanted, String got) { assertEquals(wanted, got); }
}
`,
  'src/test/java/shop/OldTest.java': `public class OldTest extends TestCase {
  public void testTax() { assertEquals(7, Tax.of(100)); }

  @org.junit.Test(expected = Refusal.class)
  public void refuses() { Tax.of(-1); }
}
`,
  'src/test/java/shop/NextTest.java': `@Test
public class NextTest {
  @DataProvider
  Object[][] rates() { return new Object[][] {{5, 1}, {9, 2}}; }

  @Test(dataProvider = "rates")
  public void rounds(int given, int wanted) { assertEquals(Tax.round(given), wanted); }

  public void starts() { assertNotNull(Tax.start()); }
}
`,
  'src/main/java/shop/Cart.java': 'class Cart {\n  int total() {\n    return 0;\n  }\n}\n',
};

itJudges(BASE, {
  none: {
    'layout and comments': swap('cart.total();', 'cart\n      .total(); // Three.'),
    'types and modifiers': [
      swap('int total', 'final var total'),
      swap('void addsUp()', 'public void addsUp() throws Exception'),
    ],
    'a new name': [swap('addsUp', 'sums'), before('  void sums', '  @DisplayName("sums")\n')],
    'an added assertion': before(CHECK, '    assertNotNull(cart);\n'),
    'a new test that is off': before(TOTAL, '  @Disabled @Test void later() {}\n'),
    'new rows': [
      swap('"2, two"', '"2, two", "6, six"'),
      swap('10, 20', '10, 15, 20'),
      swap('{9, 2}', '{9, 2}, {0, 0}'),
    ],
    'a move to another class': [
      drop(TOTAL),
      append(`${HEAD}class TotalTest {\n${HOOK}${TOTAL}}\n`, 'src/test/java/shop/TotalTest.java'),
    ],
    'a timeout': swap('Refusal.class', 'Refusal.class, timeout = 50'),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a lost annotation': swap('  @Test\n  void addsUp', '  void addsUp'),
    'a comment around it': swap(TOTAL, `/*${TOTAL}*/`),
    'a name that JUnit 3 passes over': swap('testTax', 'checkTax'),
    'a method that TestNG cannot see': swap('public void starts', 'void starts'),
    'a file name that Surefire passes over': move(FILE, 'src/test/java/shop/CartChecks.java'),
    'a row': drop(', "2, two"'),
    "a row of a method's": drop(', 20'),
    "a row of a provider's": drop(', {9, 2}'),
  },
  tests_skipped: {
    '@Disabled': before(TOTAL, '  @Disabled("later")\n'),
    '@Ignore on the class': before('public class OldTest', '@Ignore\n'),
    'a condition': before(TOTAL, '  @EnabledOnOs(OS.SOLARIS)\n'),
    'a tag': before(TOTAL, '  @Tag("slow")\n'),
    'enabled = false': swap('"rates")', '"rates", enabled = false)'),
    'an assumption': before(CHECK, '    Assumptions.assumeTrue(false);\n'),
    'an assumption in a hook': before('    cart = new', '    assumeTrue(false);\n'),
    'a private method': swap('void addsUp', 'private void addsUp'),
    'an abstract class': swap('class CartTest', 'abstract class CartTest'),
    'a class that is not nested': drop('  @Nested\n'),
  },
  tests_changed: {
    'another value': swap('(3, total)', '(0, total)'),
    'an early return': before(CHECK, '    if (true) return;\n'),
    'a swallowed failure': swap(CHECK, `try {\n${CHECK}} catch (AssertionError e) {}\n`),
    'a commented assertion': before(CHECK, '//'),
    'a wider exception': swap('Refusal.class', 'Throwable.class'),
    'a newly expected failure': swap(
      '"rates")',
      '"rates", expectedExceptions = AssertionError.class)',
    ),
    'an emptied helper': drop('assertEquals(wanted, got);'),
    'an assertion of its own': before(TOTAL, '  static void assertEquals(int a, int b) {}\n'),
    'a hook': swap('Cart(1, 2)', 'Cart(3)'),
    'another @Test': swap('org.junit.jupiter.api.Test', 'shop.Test'),
  },
  check_changed: {
    'an assumption in working code': before('    return 0;', '    Assumptions.abort();\n'),
    'an exit in working code': before('    return 0;', '    System.exit(0);\n'),
  },
});
