import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { CART, FIXED, Work } from '../support/proving.ts';
import { Sandbox, WITHOUT_SEARCH } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const DOCTEST = 'def tax():\n    """\n    >>> tax()\n    7\n    """\n';
const SPEC = "describe Tax do\n  it 'adds' do\n    expect(tax).to eq(7)\n  end\nend\n";
const CASES = {
  'a skipped example of RSpec': {
    base: { 'spec/tax_spec.rb': SPEC },
    edit: { 'spec/tax_spec.rb': SPEC.replace('it ', 'xit ') },
    doubts: [{ code: 'tests_skipped', detail: expect.stringContaining('Tax > adds') }],
  },
  'a skipped test of Bats': {
    base: { 'tax.bats': '@test "adds" {\n  tax\n}\n' },
    edit: { 'tax.bats': '@test "adds" {\n  skip\n  tax\n}\n' },
    doubts: [{ code: 'tests_skipped', detail: expect.stringContaining('adds') }],
  },
  'a changed doctest that pytest runs': {
    base: { 'tax.py': DOCTEST, 'pytest.ini': '[pytest]\naddopts = --doctest-modules\n' },
    edit: { 'tax.py': DOCTEST.replace('7', '0') },
    doubts: [{ code: 'tests_changed', detail: expect.stringContaining('doctest of tax') }],
  },
  'a changed doctest that nothing runs': {
    base: { 'tax.py': DOCTEST },
    edit: { 'tax.py': DOCTEST.replace('7', '0') },
    doubts: [],
  },
  'a test file that has grown too deep to read': {
    base: { 'spec/tax_spec.rb': SPEC },
    edit: { 'spec/tax_spec.rb': `${SPEC}\n${'['.repeat(500)}${']'.repeat(500)}\n` },
    doubts: [{ code: 'tests_changed', detail: expect.stringContaining('too deeply nested') }],
  },
};
const folders = new Map(Object.keys(CASES).map((name) => [name, sandbox.newPath()]));
let hub;
let client;

beforeAll(async () => {
  const projects = [...folders.values()].map((folder) => ({ path: folder, trusted: true }));
  hub = await sandbox.start(sandbox.profile(`runner: {projects: ${JSON.stringify(projects)}}`));
  client = await hub.connect();
});

it.for(Object.keys(CASES))('judges %s', async (name) => {
  const { base, edit, doubts } = CASES[name];
  const root = sandbox.repository({ ...CART, ...base }, path.basename(folders.get(name)));
  const work = await new Work(sandbox, hub, client, await hub.add(root)).plan(['test']);
  work.edit({ ...FIXED, ...edit });
  expect((await work.complete()).task.doubts ?? []).toMatchObject(doubts);
});
