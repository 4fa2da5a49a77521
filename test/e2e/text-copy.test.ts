import { linkSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const FILLER = 'nothing of interest stands on this line\n';
let project;
let hub;
let client;

function copiesOf({ options }) {
  const folder = path.join(options.stateDirectory, 'index');
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.text'));
  return names.map((name) => path.join(folder, name));
}

async function expectRipgrepsLines(query) {
  const expected = ripgrepLines(project, query, sandbox.env);
  expect(expected).not.toEqual([]);
  expect(places(await searchAll(client, query)).sort()).toEqual(expected);
}

beforeAll(async () => {
  const files = {
    'large.txt': `${FILLER.repeat(8000)}net_large_init(id)\n`,
    'marked.txt': '\uFEFFnet_marked_init(id)\r\n',
    'wide.txt': Buffer.from('\uFEFFnet_wide_init(id)', 'utf16le'),
    'words.txt': 'id\nvoid\nidé\néid\nid_x\n(ID)\nnet_é_init(\n_init( net_\nnet_\nx_init(\nid',
    'mapped.txt': 'mapped before\n',
  };
  for (let at = 0; at < 90; at++)
    files[`part/${at}.txt`] = `${FILLER.repeat(at * 20)}net_${at}_init(id)\n${FILLER.repeat(1800)}`;
  project = sandbox.folder(files);
  hub = await sandbox.start(['--workspace', project]);
  client = await hub.connect();
  await waitUntilIndexed(client);
});

it.each([
  { pattern: '_init(' },
  { pattern: 'net_\\w+_init\\(', mode: 'regex' },
  { pattern: '\\bid\\b', mode: 'regex' },
  { pattern: '\\bid\\b', mode: 'regex', case_sensitive: true },
  { pattern: 'id' },
])("gives ripgrep's lines for %j from the copy of a large project", async (query) => {
  expect(copiesOf(hub)).toHaveLength(1);
  await expectRipgrepsLines(query);
});

it('shows no line that a write without an event has removed', async () => {
  const outside = sandbox.newPath('link');
  linkSync(path.join(project, 'mapped.txt'), outside);
  writeFileSync(outside, 'mapped after!\n');
  const { items } = await searchAll(client, { pattern: 'mapped' });
  expect(items).toMatchObject([{ text: 'mapped after!' }]);
});

it('refuses a later page that would show such a line, and then answers rightly', async () => {
  const outside = sandbox.newPath('link');
  linkSync(path.join(project, 'part/89.txt'), outside);
  writeFileSync(outside, 'emptied\n');
  const query = { pattern: '_init(', item_limit: 10 };
  await expect(searchAll(client, query)).rejects.toMatchObject({
    code: 'cursor_expired',
    message: expect.stringContaining('part/89.txt'),
  });
  await expectRipgrepsLines(query);
});

it.each([
  [
    'changed',
    (file) =>
      writeFileSync(file, readFileSync(file, 'latin1').replaceAll('_init(', '_exit('), 'latin1'),
  ],
  ['cut', (file) => truncateSync(file, 100_000)],
  ['deleted', (file) => rmSync(file)],
])('reads the files themselves when the copy is %s', async (_, damage) => {
  damage(copiesOf(hub)[0]);
  await expectRipgrepsLines({ pattern: '_init(' });
});

it('makes no copy where the profile says so', async () => {
  const profile = sandbox.profile('search: {copy_text: false, eager_files: 0}');
  const other = await sandbox.start(['--workspace', project, ...profile]);
  await waitUntilIndexed(await other.connect());
  expect(copiesOf(other)).toEqual([]);
});
