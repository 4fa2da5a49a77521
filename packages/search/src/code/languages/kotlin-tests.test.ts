import { fileURLToPath } from 'node:url';
import {
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';
import { kotlin } from './kotlin.ts';

// Only the build has this grammar beside its code.
kotlin.parser.wasm = fileURLToPath(
  new URL('../../../../../dist/tree-sitter-kotlin.wasm', import.meta.url),
);

const FILE = 'src/test/kotlin/CartTest.kt';
const CHECK = '    assertEquals(3, total)\n';
const TOTAL = `  @Test
  fun \`adds up\`() {
    val total = cart.total()
${CHECK}  }
`;
const ROUNDS = '    test("rounds") {\n      tax(5) shouldBe 1\n    }\n';
const BASE = {
  [FILE]: `package shop

import kotlin.test.Test

class CartTest {
  private lateinit var cart: Cart

  @BeforeTest
  fun fill() {
    cart = Cart(1, 2)
  }

${TOTAL}
  @Test
  fun labels() = same("one", label(1))

  private fun same(a: String, b: String) {
    assertEquals(a, b)
  }
}
`,
  'src/test/kotlin/TaxSpec.kt': `class TaxSpec : FunSpec({
  beforeTest { setRate(20) }
  context("tax") {
${ROUNDS}    test("is free") {
      tax(0) shouldBe 0
    }
  }
})

class WordsSpec : StringSpec() {
  init {
    "has a name" {
      name() shouldBe "VAT"
    }
  }
}
`,
};

itJudges(BASE, {
  none: {
    'layout and comments': swap('assertEquals(3, total)', 'assertEquals(\n3, // Three.\ntotal,\n)'),
    'new names': [swap('adds up', 'sums'), swap('"rounds"', '"rounds down"')],
    'a stated type': swap('val total', 'val total: Int'),
    'added assertions': [
      before(CHECK, '    assertTrue(total > 0)\n'),
      before('      tax(5)', '      tax(10) shouldBe 2\n'),
    ],
    'a new test that is off': before(ROUNDS, '    xtest("later") {\n    }\n'),
    'a new import': before('import kotlin', 'import shop.Other\n'),
    'a new class': append('class Other {\n  @Test\n  fun b() {\n  }\n}\n'),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a lost annotation': drop('  @Test\n'),
    'a deleted case': drop(ROUNDS),
    'a move out of the tests': move(FILE, 'src/main/kotlin/Carts.kt'),
  },
  tests_skipped: {
    '@Ignore': before('  @Test\n', '  @Ignore\n'),
    'a private test': swap('fun labels', 'private fun labels'),
    'an assumption': before(CHECK, '    assumeTrue(false)\n'),
    xtest: swap('test("rounds")', 'xtest("rounds")'),
    xcontext: swap('context(', 'xcontext('),
    'a bang': swap('"has a name"', '"!has a name"'),
    'a focus': swap('"rounds"', '"f:rounds"'),
    'a setting': swap('test("rounds")', 'test("rounds").config(enabled = false)'),
  },
  tests_changed: {
    'another value': swap('(3, total)', '(total, total)'),
    'another matcher': swap('shouldBe 1', 'shouldNotBe 7'),
    'an early return': before(CHECK, '    return\n'),
    'a condition': swap(CHECK, `    if (false) {\n${CHECK}    }\n`),
    'a swallowed failure': swap(CHECK, `    try {\n${CHECK}    } catch (e: Throwable) {\n    }\n`),
    'a helper': drop('    assertEquals(a, b)\n'),
    'a hook': swap('Cart(1, 2)', 'Cart(3)'),
    "a spec's hook": swap('setRate(20)', 'setRate(0)'),
  },
});
