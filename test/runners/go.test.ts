import { execFileSync } from 'node:child_process';
import { describe, it } from 'vitest';
import { checkRunner, expectCounts } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const GO = {
  'go.mod': 'module example.com/shop\n\ngo 1.21\n',
  'cart.go': 'package shop\n\nfunc Add(a, b int) int { return a + b }\n',
  'cart_test.go': `package shop

import "testing"

func TestAdd(t *testing.T) {
	for _, name := range []string{"one (1+0)", "one 11", "two words"} {
		t.Run(name, func(t *testing.T) {})
	}
}

func TestLater(t *testing.T) { t.Skip("not yet") }
`,
  'tax_test.go': 'package shop\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {}\n',
  'bill/bill_test.go': `package bill

import "testing"

func TestTotal(t *testing.T) {
	t.Errorf("got %d, want %d", 3, 4)
}

func TestEmpty(t *testing.T) {}
`,
};

// With an empty cache, Go would compile its own library first.
const lane = new RunnerLane(() => ({
  GOCACHE: execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim(),
}));

describe.runIf(hasPrograms('go'))('Go', () => {
  checkRunner(() => lane.project(GO), {
    counts: [6, 1, 1],
    files: ['bill/bill_test.go', 'cart_test.go', 'tax_test.go'],
    failure: { name: 'TestTotal', message: 'got 3, want 4', location: 'bill/bill_test.go:6' },
    filter: 'example.com/shop::TestTax',
    targets: { bill: [1, 1, 0], 'tax_test.go': [1, 0, 0] },
    // A subtest's parent counts too.
    filters: { 'TestAdd/one (1+0)': [2, 0, 0], 'two words': [2, 0, 0], 'TestAdd/none': [0, 0, 0] },
    broken: {
      file: 'bill/bill.go',
      text: 'package bill\n\nvar _ = nothing\n',
      shows: '"location":"bill/bill.go:3"',
    },
  });

  it('runs every module of a workspace below the top', async () => {
    const module = (name: string) => ({
      [`api/${name}/go.mod`]: `module example.com/${name}\n\ngo 1.18\n`,
      [`api/${name}/tax_test.go`]: GO['tax_test.go'],
    });
    const work = 'go 1.18\n\nuse (\n\t./cart\n\t./bill // money\n)\n';
    const project = await lane.project({
      'api/go.work': work,
      ...module('cart'),
      ...module('bill'),
    });
    expectCounts(await project.run(), [2, 0, 0]);
    expectCounts(await project.run({ target: 'api/bill' }), [1, 0, 0]);
  });
});
