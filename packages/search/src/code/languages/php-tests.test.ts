import {
  after,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'tests/CartTest.php';
const CHECK = '        $this->assertSame(3, $total);\n';
const TOTAL = `    public function testAddsUp()
    {
        $total = $this->sample()->total('net');
${CHECK}    }
`;
const PEST = "it('rounds', function () {\n    expect(round_tax(5))->toBe(1);\n})";
const BASE = {
  [FILE]: `<?php
namespace Shop;

use PHPUnit\\Framework\\TestCase;

class CartTest extends TestCase
{
${TOTAL}
    /**
     * @test
     * @dataProvider labels
     */
    public function it_labels($count, $label) { self::assertSame($label, Cart::label($count)); }

    public static function labels() { return [[1, 'one'], [2, 'two']]; }

    #[Test]
    #[DataProvider('sizes')]
    public function fits($size) { $this->assertTrue(Cart::fits($size)); }

    public static function sizes() { return ['small' => [10], 'large' => [20]]; }

    private function sample() { return new Cart(1, 2); }
}
`,
  'tests/TaxTest.php': `<?php
${PEST};

describe('rates', function () {
    test('are known', fn ($rate) => expect(known($rate))->toBeTrue())->with([7, 19]);
});
`,
};

itJudges(BASE, {
  none: {
    'layout, quotes and types': [
      swap("('net')", '(\n"net" // Without tax.\n)'),
      swap('testAddsUp()', 'testAddsUp(): void'),
      swap('($count, $label)', '(int $count, string $label)'),
    ],
    'new names': [swap('testAddsUp', 'testSums'), swap("it('rounds'", "test('it rounds down'")],
    'an added assertion': before(CHECK, '        $this->assertIsInt($total);\n'),
    'new rows': [swap("[2, 'two']", "[2, 'two'], [6, 'six']"), swap('7, 19', '0, 7, 19')],
    'attributes in place of tags': swap(
      '/**\n     * @test\n     * @dataProvider labels\n     */',
      "#[Test, DataProvider('labels')]",
    ),
    'a new variable': before(CHECK, '        $copy = $total;\n'),
    'a moved file': move(FILE, 'tests/Unit/CartTest.php'),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a name without test': swap('testAddsUp', 'addsUp'),
    'a lost tag': drop('@test'),
    'a lost attribute': drop('#[Test]'),
    'a comment around it': swap(`${PEST};`, `/*${PEST};*/`),
    'a file name that is passed over': move(FILE, 'tests/CartChecks.php'),
    'a row': drop(", [2, 'two']"),
    'a named row': drop(", 'large' => [20]"),
    "a row of Pest's": drop(', 19'),
  },
  tests_skipped: {
    markTestSkipped: before(CHECK, "        $this->markTestSkipped('later');\n"),
    'a skip in setUp': before(
      TOTAL,
      'protected function setUp(): void { self::markTestIncomplete(); }\n',
    ),
    'a group': before(TOTAL, '    /** @group manual */\n'),
    'a requirement': before(TOTAL, "    #[RequiresPhp('99')]\n"),
    'a private method': swap('public function testAddsUp', 'private function testAddsUp'),
    '->skip': after(PEST, '->skip()'),
    '->only on another': after('19])', '->only()'),
  },
  tests_changed: {
    'another value': swap('(3, $total)', '($total, $total)'),
    'an early return': before(CHECK, '        return;\n'),
    'a reassigned variable': before(CHECK, '        $total = 3;\n'),
    'a swallowed failure': swap(CHECK, `try {\n${CHECK}} catch (\\Throwable $e) {}\n`),
    'an expected exception': before(CHECK, '$this->expectException(\\Exception::class);\n'),
    '->throws': after(PEST, '->throws(Exception::class)'),
    'a weaker matcher': swap('toBe(1)', 'toBeInt()'),
    'a helper': swap('Cart(1, 2)', 'Cart(3)'),
  },
});
