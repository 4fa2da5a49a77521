import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { Records } from '../support/records.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const FILE = 'test/retry.test.ts';
const GIVES_UP = `  it('gives up', async () => {
    const broken = () => Promise.reject(new Error('down'));
    await expect(retry(broken)).rejects.toThrow();
  });`;
const FILES = {
  'src/retry.ts': 'export function retry(work) {\n  return work().catch(work);\n}\n',
  [FILE]: `import { retry } from '../src/retry';
function backoff() {}
describe('retry', () => {
  // After the second failure.
${GIVES_UP}
  it.each([1, 2])('waits %i ms', (ms) => wait(ms));
});
describe('backoff', () => {
  it.todo('gives up');
});
describe('Jitter', () => {});
`,
  'cart_test.go': `package cart
func TestTotal(t *testing.T) {
	t.Run("no items", func(t *testing.T) {
		check(t, Total(nil))
	})
}
`,
};
const OUTLINES = {
  [FILE]: [
    'Function backoff 2-2',
    'Test retry 3-10',
    ' Test retry > gives up 5-8',
    '  Function broken 6-6',
    ' Test retry > waits %i ms 9-9',
    expect.stringMatching(/^Test backoff~\w{6} 11-13$/),
    ' Test backoff > gives up 12-12',
    'Test Jitter 14-14',
  ],
  'cart_test.go': ['Function TestTotal 2-6', ' Test TestTotal > no items 3-5'],
};

let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function codeOf(files) {
  return new Code(client, await hub.add(sandbox.repository(files)));
}

async function outlineOf(code, target) {
  const { results } = await code.call('explore', { target });
  return results.map(
    ({ kind, depth, chunk_id, start_line, end_line }) =>
      `${' '.repeat(depth)}${kind} ${chunk_id.slice(target.length + 1)} ${start_line}-${end_line}`,
  );
}

it('outlines tests by their titles, and leaves the names of other symbols alone', async () => {
  const code = await codeOf({ ...FILES, 'src/plan.ts': "describe('a plan', () => {});\nlet a;" });
  for (const [file, outline] of Object.entries(OUTLINES))
    expect(await outlineOf(code, file)).toEqual(outline);
  expect(await outlineOf(code, 'src/plan.ts')).toEqual(['Variable a 2-2']);
  expect(await code.text('explore', { target: FILE })).toContain('#retry 3-10\n > gives up 5-8\n');
});

it.each([
  [
    'spec/cart_spec.rb',
    "module Shop\n  RSpec.describe Cart do\n    describe '#add' do\n      it 'sums' do\n        check\n      end\n      it { is_expected.to be }\n    end\n  end\nend",
    [
      'Module Shop 1-10',
      ' Test Shop > Cart 2-9',
      '  Test Shop > Cart > #add 3-8',
      '   Test Shop > Cart > #add > sums 4-6',
      '   Test Shop > Cart > #add > is_expected.to be 7-7',
    ],
  ],
  [
    'test/cart_test.rb',
    'class CartTest < Test::Unit::TestCase\n  def test_sums; end\n  test "is free" do\n  end\nend',
    ['Class CartTest 1-5', ' Method CartTest.test_sums 2-2', ' Test CartTest > is free 3-4'],
  ],
  ['tests/CartTest.php', "<?php\nit('sums', function () {\n})->skip();", ['Test sums 2-3']],
  [
    'cart_test.cc',
    'TEST(Cart, Sums) {\n}\nTEST_F(Carts, Fit) {}',
    ['Test Cart.Sums 1-2', 'Test Carts.Fit 3-3'],
  ],
  [
    'tests/cart.cpp',
    'TEST_CASE("a cart", "[shop]") {\n  SECTION("is free") {\n  }\n}',
    ['Test a cart 1-4', ' Test a cart > is free 2-3'],
  ],
  [
    'cart.bats',
    '@test "sums up" {\n  run cart\n}\nhelp() { :; }',
    ['Test sums up 1-3', 'Function help 4-4'],
  ],
])('outlines the tests in %s, and opens each by its id', async (file, text, outline) => {
  const code = await codeOf({ [file]: text });
  expect(await outlineOf(code, file)).toEqual(outline);
  for (const { chunk_id } of (await code.call('explore', { target: file })).results)
    expect(await code.call('get_chunk', { chunk_id })).toMatchObject({ chunk_id });
});

it("keeps a group's subject among its usages, and the id that a test macro had", async () => {
  const code = await codeOf({
    'spec/cart_spec.rb': 'describe Cart do\nend',
    'cart_test.cc': 'TEST(Basket, Sums) {}',
  });
  expect(await code.places('Cart', { kind: 'usages' })).toEqual(['spec/cart_spec.rb:1']);
  expect(await code.places('Basket.Sums')).toEqual(['cart_test.cc:1']);
  const chunk_id = 'cart_test.cc#TEST';
  expect(await code.call('get_chunk', { chunk_id })).toMatchObject({ chunk_id });
});

describe.each(['parsed on request', 'indexed'])('in a project that is %s', (state) => {
  let code;
  beforeAll(async () => {
    code = await codeOf(FILES);
    if (state === 'indexed') await code.ready();
  });

  it.for([
    ['retry > gives up', [`${FILE}:5`]],
    ['retry gives up', [`${FILE}:5`]],
    ['gives up', [`${FILE}:5`, `${FILE}:12`]],
    ['TestTotal/no_items', ['cart_test.go:3']],
    ['Jitter', [`${FILE}:14`]],
    ['up', []],
  ])('finds the tests that %s means', async ([name, places]) => {
    expect(await code.places(name)).toEqual(places);
  });

  it('gives code and not the tests that are titled after it, unless asked', async () => {
    for (const name of ['retry', 'Retry', 'net.retry'])
      expect(await code.places(name)).toEqual(['src/retry.ts:1']);
    expect(await code.places('retry', { definition_kind: 'Test' })).toEqual([`${FILE}:3`]);
    expect(await code.call('get_chunk', { chunk_id: 'retry' })).toMatchObject({ kind: 'Function' });
  });

  it('finds a test by a part of its title', async () => {
    const { items } = await code.call('workspace_search', { mode: 'symbol', pattern: 'waits' });
    expect(items).toMatchObject([{ kind: 'Test', chunk_id: `${FILE}#retry > waits %i ms` }]);
  });
});

it('ranks a test by its title, and after the code that it tests', async () => {
  const code = await codeOf(FILES);
  await code.ready();
  for (const query of ['retry', 'retry the work'])
    expect((await code.ids(query))[0]).toBe('src/retry.ts#retry');
  expect((await code.ids('test that retry gives up'))[0]).toBe(`${FILE}#retry > gives up`);
});

it('reads one test by its id, its name or a line of it', async () => {
  const code = await codeOf(FILES);
  const ids = [
    `${FILE}#retry > gives up`,
    `${FILE}#retry gives up`,
    'retry > gives up',
    `${FILE}:7`,
  ];
  for (const chunk_id of ids) {
    expect(await code.call('get_chunk', { chunk_id })).toMatchObject({
      chunk_id: ids[0],
      content: GIVES_UP,
      doc_comment: '  // After the second failure.',
    });
  }
  await expect(code.call('get_chunk', { chunk_id: `${FILE}#gives up` })).rejects.toThrow(
    /retry > gives up.*backoff > gives up/,
  );
});

it('still opens the id that a test had as a block of lines', async () => {
  const text = "it('adds', () => {\n  check(1);\n});";
  const code = await codeOf({ 'plain.js': text, 'a.test.js': text });
  const [block] = (await code.call('explore', { target: 'plain.js' })).results;
  const chunk_id = block.chunk_id.replace('plain.js#@', 'a.test.js#@');
  expect(await code.call('get_chunk', { chunk_id })).toMatchObject({
    path: 'a.test.js',
    content: text,
  });
});

it('anchors a memo to a test, which minds only that test', async () => {
  const records = new Records(client, (await codeOf(FILES)).root);
  const memo = await records.save('It fails on a slow disk.', {
    anchors: [`${FILE}#retry gives up`],
  });
  records.edit(FILE, (text) => `// One.\n${text.replace('wait(ms)', 'sleep(ms)')}`);
  expect(await records.get(memo)).toMatchObject({
    freshness: 'fresh',
    anchors: [{ anchor: `${FILE}#retry > gives up`, status: 'moved', now: `${FILE}:6-9` }],
  });
  records.edit(FILE, (text) => text.replace('.rejects', '.resolves'));
  expect(await records.get(memo)).toMatchObject({ freshness: 'stale' });
});

it('finds a title by all of its words, where many unparsed files have its longest', async () => {
  const others = Array.from({ length: 60 }, (_, at) => [
    `test/${at}.test.ts`,
    "it('connection opens', () => {});\n",
  ]);
  const root = sandbox.folder({
    ...Object.fromEntries(others),
    [FILE]: "it('Connection gives up', () => {});\n",
  });
  const hub = await sandbox.start([
    '--workspace',
    root,
    ...sandbox.profile('search: {eager_files: 0}'),
  ]);
  expect(await new Code(await hub.connect(), root).places('connection_gives_up')).toEqual([
    `${FILE}:1`,
  ]);
});
