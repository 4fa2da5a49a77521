import {
  after,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'Tests/ShopTests/CartTests.swift';
const CHECK = '    XCTAssertEqual(total, 3)\n';
const TOTAL = `  func testAddsUp() throws {
    let total = try cart.total()
${CHECK}  }
`;
const BASE = {
  [FILE]: `import XCTest

final class CartTests: XCTestCase {
  var cart: Cart!

  override func setUp() {
    cart = Cart(items: [1, 2])
  }

${TOTAL}
  func testLabels() {
    same("one", label(1))
  }

  func same(_ a: String, _ b: String) {
    XCTAssertEqual(a, b)
  }
}
`,
  'Tests/ShopTests/Tax.swift': `import Testing

@Suite struct Tax {
  @Test("Rounds down", arguments: [5, 6])
  func rounds(price: Int) {
    #expect(tax(price) == 1)
  }
}
`,
};

itJudges(BASE, {
  none: {
    'layout and comments': swap('(total, 3)', '(\ntotal, // Three.\n3\n)'),
    'new names': [swap('testAddsUp', 'testSums'), swap('Rounds down', 'Rounds')],
    'a stated type': swap('let total', 'let total: Int'),
    'added assertions': [
      before(CHECK, '    XCTAssertTrue(total > 0)\n'),
      before('    #expect', '    #expect(price > 0)\n'),
    ],
    'a new row': swap('[5, 6]', '[5, 6, 7]'),
    'a new test for one platform': after(TOTAL, '  #if os(iOS)\n  func testNew() {}\n  #endif\n'),
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a lost row': swap('[5, 6]', '[5]'),
    'a name without test': swap('testAddsUp', 'addsUp'),
    'a private test': swap('func testLabels', 'private func testLabels'),
    'a lost attribute': drop('  @Test("Rounds down", arguments: [5, 6])\n'),
    '#if false': swap(TOTAL, `  #if false\n${TOTAL}  #endif\n`),
    'a move out of the tests': move(FILE, 'Sources/Shop/Carts.swift'),
  },
  tests_skipped: {
    XCTSkip: before(CHECK, '    throw XCTSkip("later")\n'),
    XCTSkipIf: before(CHECK, '    try XCTSkipIf(true)\n'),
    'an expected failure': before(CHECK, '    XCTExpectFailure()\n'),
    'a platform': swap(TOTAL, `  #if os(Windows)\n${TOTAL}  #endif\n`),
    'a trait': swap('down",', 'down", .disabled(),'),
    "a suite's trait": swap('@Suite', '@Suite(.enabled(if: false))'),
  },
  tests_changed: {
    'another value': swap('(total, 3)', '(total, total)'),
    'another expectation': swap('== 1', '>= 0'),
    'an early return': before(CHECK, '    guard total == 3 else { return }\n'),
    'an assertion under #if': swap(CHECK, `    #if false\n${CHECK}    #endif\n`),
    'a helper': drop('    XCTAssertEqual(a, b)\n'),
    'a hook': swap('[1, 2]', '[3]'),
  },
});
