import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'spec/cart_spec.rb';
const CHECK = '    expect(total).to eq(3)\n';
const TOTAL = `  it 'adds up' do
    total = cart.total(net: true)
${CHECK}  end
`;
const HEAD = 'RSpec.describe Cart do\n  let(:cart) { Cart.new(1, 2) }\n';
const BASE = {
  [FILE]: `require 'cart'

${HEAD}
${TOTAL}
  context 'when empty' do
    subject { Cart.new }

    it { is_expected.to be_free }
  end

  [1, 2].each do |count|
    it "labels #{count}" do
      expect(Cart.label(count)).not_to be_empty
    end
  end
end
`,
  'test/tax_test.rb': `class TaxTest < Minitest::Test
  def setup
    @rate = 7
  end

  def test_adds
    assert_equal 7, Tax.of(100, @rate)
  end

  test "rounds down" do
    assert_rounded 5
  end

  def assert_rounded(price)
    assert Tax.round(price).integer?
  end
end
`,
};

itJudges(BASE, {
  none: {
    'layout, quotes and brackets': [
      swap('eq(3)', 'eq 3 # Three.'),
      swap('net: true', ':net => true'),
      swap("'adds up'", '"adds up"'),
      swap('{ Cart.new(1, 2) }', 'do\n Cart.new(1, 2)\n end'),
    ],
    'new names': [swap('adds up', 'sums'), swap('test_adds', 'test_sums')],
    'an added assertion': [
      before(CHECK, '    expect(total).to be_positive\n'),
      before('    assert_equal 7', '    Tax.start.must_equal true\n'),
    ],
    'a new test that is off': before(TOTAL, "  xit('waits') { wait }\n"),
    'a new row': swap('[1, 2]', '[1, 2, 6]'),
    'a new group around it': swap(TOTAL, `  describe '#total' do\n${TOTAL}  end\n`),
    'a move to another file': [drop(TOTAL), append(`${HEAD}${TOTAL}end\n`, 'spec/total_spec.rb')],
  },
  tests_removed: {
    'a deleted test': drop(TOTAL),
    'a comment around it': swap(TOTAL, `=begin\n${TOTAL}=end\n`),
    'an early __END__': before('RSpec.describe', '__END__\n'),
    'if false': swap(TOTAL, `  if false\n${TOTAL}  end\n`),
    'a name without test_': swap('test_adds', 'adds'),
    'a private method': before('  def test_adds', '  private\n'),
    'a second method of that name': before('  test "rounds', '  def test_adds; end\n'),
    'a class that is no test': drop(' < Minitest::Test'),
    'a file name that is passed over': move(FILE, 'spec/cart.rb'),
    'what a one-line example expects': swap('to be_free', 'to be_a(Cart)'),
    'a row': swap('[1, 2]', '[1]'),
  },
  tests_skipped: {
    xit: swap("it 'adds", "xit 'adds"),
    xcontext: swap('context', 'xcontext'),
    metadata: swap("up' do", "up', skip: 'later' do"),
    'a focus on another': swap("empty' do", "empty', :focus do"),
    pending: before(CHECK, '    pending\n'),
    'a skip in a hook': before(TOTAL, "  before { skip 'later' }\n"),
    'skip with a condition': before('    assert_equal', "    skip 'later' unless ENV['ALL']\n"),
    omit: before('    assert_rounded 5', "    omit 'later'\n"),
  },
  tests_changed: {
    'a weaker matcher': swap('eq(3)', 'be_truthy'),
    'an early next': before(CHECK, '    next\n'),
    'an early return': before('    assert_equal', '    return\n'),
    'a swallowed failure': after(CHECK, '  rescue Exception\n'),
    'a rescue on the line': after('@rate)', ' rescue nil'),
    'a stub of the code under test': before(
      TOTAL,
      '  before { allow(cart).to receive(:total).and_return(3) }\n',
    ),
    'a let': swap('Cart.new(1, 2)', 'Cart.new(3)'),
    'a subject': swap('{ Cart.new }', '{ double(free?: true) }'),
    'a hook': swap('@rate = 7', '@rate = 0'),
    'a helper': drop('assert Tax.round(price).integer?'),
  },
});
