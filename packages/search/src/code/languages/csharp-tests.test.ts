import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'Shop.Tests/CartTests.cs';
const CHECK = '        Assert.Equal(3, total);\n';
const TOTAL = `    [Fact]
    public void AddsUp()
    {
        var total = Sample().Total();
${CHECK}    }
`;
const ROW = '    [InlineData(2, "two")]\n';
const BASE = {
  [FILE]: `using Xunit;

namespace Shop.Tests;

public class CartTests
{
${TOTAL}
    [Theory]
    [InlineData(1, "one")]
${ROW}    public void Labels(int count, string label) => Assert.Equal(label, Cart.Label(count));

    static Cart Sample() => new Cart(1, 2);
}
`,
  'Shop.Tests/TaxTests.cs': `namespace Shop.Tests
{
    public class TaxTests
    {
        int rate;

        [SetUp]
        public void Prepare() { rate = 7; }

        [TestCase(100, ExpectedResult = 7)]
        [TestCase(200, ExpectedResult = 14)]
        public int Adds(int price) { return Tax.Of(price, rate); }

        [Test]
        public void Starts() { Assert.That(Tax.Start(), Is.True); }
    }

    [TestClass]
    public class RoundingTests
    {
        [TestMethod]
        public void Rounds() { Assert.AreEqual(1, Tax.Round(5)); }
    }
}
`,
};

itJudges(BASE, {
  none: {
    'layout, comments and regions': [
      swap(TOTAL, `#region Sums\n${TOTAL}#endregion\n`),
      swap('var total', '// Three.\n int total'),
    ],
    'a body in braces': swap(
      '=> Assert.Equal(label, Cart.Label(count));',
      '{ Assert.Equal(label, Cart.Label(count)); }',
    ),
    'a new name': swap('AddsUp', 'Sums'),
    'an added assertion': before(CHECK, '        Assert.NotEqual(0, total);\n'),
    'a new row': after(ROW, '    [InlineData(6, "six")]\n'),
    'a moved file': move(FILE, 'Shop.Tests/Carts/CartTests.cs'),
    'a namespace with braces': [
      swap('namespace Shop.Tests;', 'namespace Shop.Tests {'),
      append('}\n'),
    ],
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a commented attribute': before('[Fact]', '// '),
    'a row': drop(ROW),
    "a row of NUnit's": drop('[TestCase(200, ExpectedResult = 14)]'),
    '#if false': swap(TOTAL, `#if false\n${TOTAL}#endif\n`),
  },
  tests_skipped: {
    Skip: swap('[Fact]', '[Fact(Skip = "later")]'),
    'Skip for a row': swap('"two")', '"two", Skip = "later")'),
    Ignore: swap('[TestMethod]', '[TestMethod, Ignore]'),
    Explicit: before('[Test]', '[Explicit]'),
    'a trait': after('[Fact]', '[Trait("Kind", "Manual")]'),
    'Assert.Pass': before('Assert.That', 'Assert.Pass(); '),
    'a class that is not public': swap('public class CartTests', 'class CartTests'),
    'a method that is not public': swap('public void Rounds', 'void Rounds'),
    'a symbol that may be unset': swap(TOTAL, `#if SLOW\n${TOTAL}#endif\n`),
  },
  tests_changed: {
    'another value': swap('(3, total)', '(total, total)'),
    'an early return': before(CHECK, '        return;\n'),
    'a swallowed failure': swap(CHECK, `try {\n${CHECK}} catch {}\n`),
    'an expected result': swap('= 14', '= 0'),
    'an expected exception': after('[TestMethod]', '[ExpectedException(typeof(Exception))]'),
    'a lost [TestClass]': drop('[TestClass]'),
    'a helper': swap('Cart(1, 2)', 'Cart(3)'),
    'a hook': swap('rate = 7', 'rate = 0'),
  },
});
