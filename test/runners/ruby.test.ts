import { describe } from 'vitest';
import { checkRunner, type Expected } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const rakefile = `require 'rake/testtask'
Rake::TestTask.new { |task| task.pattern = 'test/**/*_test.rb' }
`;

const RSPEC = {
  Gemfile: "gem 'rspec'\n",
  'spec/cart_spec.rb': `RSpec.describe 'Cart' do
  it('adds (1+0)') {}
  it('adds 11') {}
  xit('later') {}
end
`,
  'spec/bill/bill_spec.rb': `RSpec.describe 'Bill' do
  it 'totals' do
    expect(3).to eq(4)
  end
end
`,
};

const MINITEST = {
  Gemfile: "gem 'minitest'\ngem 'rake'\n",
  Rakefile: rakefile,
  'test/cart_test.rb': `require 'minitest/autorun'
describe 'Cart' do
  it('adds (1+0)') {}
  it('adds 11') {}
  it('later') { skip }
end
`,
  'test/bill/bill_test.rb': `require 'minitest/autorun'
class BillTest < Minitest::Test
  def test_totals
    assert_equal 4, 3
  end
end
`,
};

const TEST_UNIT = {
  Rakefile: rakefile,
  'test/cart_test.rb': `require 'test/unit'
class CartTest < Test::Unit::TestCase
  test('adds (1+0)') {}
  test('adds 11') {}
  test('later') { omit }
end
`,
  'test/bill/bill_test.rb': `require 'test/unit'
class BillTest < Test::Unit::TestCase
  def test_totals
    assert_equal 4, 3
  end
end
`,
};

const lane = new RunnerLane();
const withBundle = {
  prepare: (root: string) => lane.setUp(root, ['bundle', 'install', '--local']),
};

function expected(kind: string, line: number): Expected {
  const [cart, bill] = [`${kind}/cart_${kind}.rb`, `${kind}/bill/bill_${kind}.rb`];
  return {
    counts: [2, 1, 1],
    files: [cart, bill],
    failure: { name: 'totals', message: '4', location: `${bill}:${line}` },
    filter: 'adds (1+0)',
    targets: { [`${kind}/bill`]: [0, 1, 0], [cart]: [2, 0, 1] },
    broken: { file: cart, text: '\ndef )\n', shows: `${cart}:2` },
  };
}

describe.runIf(hasPrograms('rspec', 'bundle'))('RSpec under Bundler', () => {
  checkRunner(() => lane.project(RSPEC, withBundle), expected('spec', 3));
});

describe.runIf(hasPrograms('rake', 'bundle'))('Minitest under Rake and Bundler', () => {
  checkRunner(() => lane.project(MINITEST, withBundle), expected('test', 4));
});

describe.runIf(hasPrograms('rake'))('test-unit under Rake', () => {
  checkRunner(() => lane.project(TEST_UNIT), expected('test', 4));
});
