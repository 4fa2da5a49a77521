import { describe } from 'vitest';
import { checkRunner } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const PHPUNIT = {
  'composer.json': '{ "require-dev": { "phpunit/phpunit": "*" } }\n',
  'phpunit.xml.dist': `<phpunit colors="true"><testsuites>
  <testsuite name="all"><directory>tests</directory></testsuite>
</testsuites></phpunit>
`,
  'tests/CartTest.php': `<?php
namespace Shop\\Tests;
class CartTest extends \\PHPUnit\\Framework\\TestCase {
  public static function sums() { return ['one (1+0)' => [1], 'one 11' => [11]]; }
  /** @dataProvider sums */
  #[\\PHPUnit\\Framework\\Attributes\\DataProvider('sums')]
  public function testAdds($sum) { $this->assertIsInt($sum); }
  public function testLater() { $this->markTestSkipped(); }
  public function testAssertsNothing() {}
}
`,
  'tests/Bill/BillTest.php': `<?php
namespace Shop\\Tests\\Bill;
class BillTest extends \\PHPUnit\\Framework\\TestCase {
  public function testTotals() {
    $this->assertSame(4, 3);
  }
}
`,
};

const lane = new RunnerLane();

describe.runIf(hasPrograms('phpunit'))('PHPUnit', () => {
  checkRunner(() => lane.project(PHPUNIT), {
    // A test that asserts nothing is risky, which does not fail it.
    counts: [3, 1, 1],
    files: ['tests/Bill/BillTest.php', 'tests/CartTest.php'],
    failure: {
      name: 'testTotals',
      message: '3 is identical to 4',
      location: 'tests/Bill/BillTest.php:5',
    },
    filter: 'Shop.Tests.CartTest::testAdds with data set "one (1+0)"',
    targets: { 'tests/Bill': [0, 1, 0], 'tests/CartTest.php': [3, 0, 1] },
    broken: { file: 'tests/CartTest.php', text: '<?php\nclass {\n', shows: 'tests/CartTest.php' },
  });
});
