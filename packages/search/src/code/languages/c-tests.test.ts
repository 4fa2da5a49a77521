import { expect, it } from 'vitest';
import {
  before,
  compareEdited,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'src/cart_test.cc';
const CHECK = '  EXPECT_EQ(3, total);\n';
const TOTAL = `TEST(Cart, AddsUp) {
  int total = Sample().Total();
${CHECK}}
`;
const GUARDED = 'TEST_CASE("wide") { CHECK(Tax(7).Name() == L"tax"); }\n';
const SECTION = '  SECTION("of nothing") {\n    REQUIRE(tax.Of(0) == 0);\n  }\n';
const BASE = {
  [FILE]: `#include "gtest/gtest.h"

namespace shop {
static Cart Sample() { return Cart(1, 2); }

${TOTAL}
class Sizes : public testing::TestWithParam<int> {
 protected:
  void SetUp() override { limit = 30; }
  int limit;
};

TEST_P(Sizes, Fit) { ASSERT_LT(GetParam(), limit); }
INSTANTIATE_TEST_SUITE_P(All, Sizes, testing::Values(10, 20));
}
`,
  'tests/tax.cpp': `#include <catch2/catch_test_macros.hpp>

TEST_CASE("tax", "[money]") {
  Tax tax(7);
  CHECK(tax.Of(100) == 7);
${SECTION}}

#ifdef WIDE
${GUARDED}#endif
`,
  'tests/round.c': 'void test_rounds(void) {\n  TEST_ASSERT_EQUAL(1, round_tax(5));\n}\n',
};

itJudges(BASE, {
  none: {
    'layout and comments': swap('Sample().Total();', 'Sample()\n    .Total();  /* Three. */'),
    'new names': [swap('AddsUp', 'Sums'), swap('"tax"', '"sales tax"')],
    'added assertions': [
      before(CHECK, '  ASSERT_GT(total, 0) << "empty";\n'),
      before('  CHECK(', '  REQUIRE(tax.IsSet());\n'),
    ],
    'a new section, test and include': [
      before(SECTION, '  SECTION("large") { CHECK(tax.Of(1e9) > 0); }\n'),
      before(TOTAL, 'TEST(Cart, DISABLED_Later) {}\n'),
      before('namespace', '#include <map>\n'),
    ],
    'a new test under #ifdef': before(GUARDED, 'TEST_CASE("other") { CHECK(Tax(0).IsSet()); }\n'),
    'a new row': swap('10, 20', '10, 15, 20'),
    'a moved file': move(FILE, 'tests/cart_test.cc'),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a deleted section': drop(SECTION),
    'a comment around it': swap(TOTAL, `/*${TOTAL}*/\n`),
    '#if 0': swap(TOTAL, `#if 0\n${TOTAL}#endif\n`),
    'a plain function': swap('TEST(Cart, AddsUp)', 'void AddsUp()'),
    'a name without test_': swap('test_rounds', 'rounds'),
    'a row': drop(', 20'),
  },
  tests_skipped: {
    DISABLED_: swap('AddsUp', 'DISABLED_AddsUp'),
    GTEST_SKIP: before(CHECK, '  GTEST_SKIP() << "later";\n'),
    'a skip in the fixture': before('limit = 30', 'GTEST_SKIP(); '),
    'a hidden tag': swap('[money]', '[.][money]'),
    mayfail: swap('[money]', '[!mayfail]'),
    'a symbol that may be unset': swap(TOTAL, `#ifdef SLOW\n${TOTAL}#endif\n`),
    'another symbol': swap('WIDE', 'NEVER'),
    TEST_IGNORE: before('  TEST_ASSERT', '  TEST_IGNORE();\n'),
  },
  tests_changed: {
    'a weaker assertion': swap('EXPECT_EQ', 'EXPECT_GE'),
    'one that cannot fail': swap('CHECK(', 'CHECK_NOFAIL('),
    'an early return': before(CHECK, '  return;\n'),
    'a swallowed failure': swap(
      'REQUIRE(tax.Of(0) == 0);',
      'try { REQUIRE(tax.Of(0) == 0); } catch (...) {}',
    ),
    '#if 0 around an assertion': swap(CHECK, `#if 0\n${CHECK}#endif\n`),
    'a redefined assertion': before(TOTAL, '#undef EXPECT_EQ\n#define EXPECT_EQ(a, b)\n'),
    'a lost instantiation': drop('INSTANTIATE_TEST_SUITE_P(All, Sizes, testing::Values(10, 20));'),
    'a helper': swap('Cart(1, 2)', 'Cart(3)'),
    'a fixture': swap('= 30', '= 99'),
  },
});

it('leaves a program in which it reads no test to be compared by its text', async () => {
  const base = { 'tests/plain.c': 'int main(void) { return total() != 3; }\n' };
  expect((await compareEdited(base, [move('tests/plain.c')])).unparsed).toEqual(['tests/plain.c']);
});
