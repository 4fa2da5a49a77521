import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { beforeAll, describe, expect, it } from 'vitest';
import type { RankedReply, SearchReply } from '../../packages/search/src/tools.ts';
import { callTool, type HubProcess, textOf, waitUntilRanked } from '../support/hub-process.ts';
import { MATCH_CALLS, type MatchKind, matchSizes, outlineSizes } from '../support/reply-sizes.ts';
import { Sandbox, WITHOUT_SERVERS, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SERVERS);
const CLASS = `class Cart:
    limit = 3

    def add(self, item: Item, count: int = 1) -> None:
        self.items.append(item)

    def total(self, with_tax: bool = False) -> int:
        return sum(self.items)

    def remove(self, item: Item) -> None:
        self.items.remove(item)
`;
let hub: HubProcess;
let client: Client;
/** Real code: one of our own packages. */
let code: string;
let shop: string;

beforeAll(async () => {
  code = sandbox.folder();
  const source = fileURLToPath(new URL('../../packages/records/src', import.meta.url));
  cpSync(source, path.join(code, 'packages/records/src'), { recursive: true });
  shop = sandbox.repository({
    '.hidden': 'needle',
    '12:00 notes.txt': 'needle\nneedle\n',
    'cart.py': CLASS,
    'lib/one.txt': '\t\tneedle\n',
    'lib/two.txt': '  needle a\nother\n  needle b\n',
    'src/only.txt': 'needle\n',
  });
  hub = await sandbox.start(['--workspace', code, '--workspace', shop]);
  client = await hub.connect();
  await waitUntilRanked(client, code);
});

const grep = (input: object, by = client): Promise<string> =>
  textOf(by, 'workspace_search', { project: shop, pattern: 'needle', ...input });

describe('the text of matches', () => {
  it.each(Object.keys(MATCH_CALLS) as MatchKind[])(
    'is at most 0.9 of what ripgrep prints, in few lines and in many: %s',
    async (kind) => {
      for (const word of ['findMatches', 'listRecords', 'freshnessOf', 'RecordCall']) {
        const { hub, ripgrep, count, text } = await matchSizes(client, code, kind, word);
        // Two paths in two folders cannot be said in less.
        const share = kind === 'A list of files' && count < 10 ? 1 : 0.9;
        expect(hub, text).toBeLessThanOrEqual(ripgrep * share);
      }
    },
  );

  it('names a folder and a file once, and quotes a name that looks like a line', async () => {
    expect((await grep({}, await hub.connect())).split('\n')).toEqual([
      '"12:00 notes.txt"',
      '1:needle',
      '2:needle',
      'lib/',
      ' one.txt:1:needle',
      ' two.txt',
      '1:needle a',
      '3:needle b',
      'src/only.txt:1:needle',
      'Not searched: hidden.',
    ]);
  });

  it.each([
    { context_lines: 1 },
    { pattern: '^\\s+needle', mode: 'regex' },
    { pattern: '\tneedle' },
  ])('keeps indentation for %j', async (input) => {
    expect(await grep(input)).toContain('one.txt:1:\t\tneedle');
  });

  it('tells a session once what is skipped, and again whenever nothing matches', async () => {
    const own = await hub.connect();
    expect(await grep({}, own)).toContain('Not searched: hidden.');
    expect(await grep({ pattern: 'other' }, own)).toBe('lib/two.txt:2:other');
    expect(await grep({ pattern: 'absent' }, own)).toContain('Not searched: 1 hidden');
  });

  it('says what is skipped whenever a skipped file has a match', async () => {
    const own = await hub.connect();
    writeFiles(shop, { '.github/ci.yml': 'needle b\n' });
    for (const _ of [1, 2])
      expect(await grep({ pattern: 'needle b' }, own)).toContain('Not searched: hidden.');
    await waitUntilRanked(own, shop);
    expect(await grep({ pattern: 'needle b' }, own)).toContain('Not searched: hidden.');
    await expect.poll(() => grep({ pattern: 'other' }, own)).toBe('lib/two.txt:2:other');
  });
});

describe('the text of an outline', () => {
  it("is no larger than a grep for the file's definitions", async () => {
    const { hub, ripgrep } = await outlineSizes(client, shop, 'cart.py');
    expect(hub).toBeLessThanOrEqual(ripgrep);
    const ofReal = await outlineSizes(client, code, 'packages/records/src/store/selections.ts');
    expect(ofReal.hub).toBeLessThanOrEqual(ofReal.ripgrep);
  });

  it('has the parts of each id, and for a chunk the signatures too', async () => {
    const [file, outer, , inner] = (
      await textOf(client, 'explore', { project: shop, target: 'cart.py' })
    ).split('\n');
    expect([file, outer, inner]).toEqual([
      'cart.py (ids: path#Outer.inner)',
      '#Cart 1-11 class',
      ' .add 4-5',
    ]);
    const chunk = await textOf(client, 'get_chunk', {
      project: shop,
      chunk_id: 'cart.py#Cart.add',
    });
    expect(chunk).toContain('self.items.append(item)');
    expect(await textOf(client, 'explore', { project: shop, target: 'cart.py#Cart' })).toContain(
      ' .add 4-5 def add(self, item: Item, count: int = 1) -> None',
    );
  });
});

describe('warnings', () => {
  it('say nothing of embeddings that are off, unless the call asks for them', async () => {
    const ask = (input: object): Promise<RankedReply> =>
      callTool(client, 'search', { project: code, query: 'list the records', ...input });
    expect((await ask({})).warnings).toBeUndefined();
    expect((await ask({ semantic_mode: 'semantic' })).warnings).toMatchObject([
      { code: 'no_vectors' },
    ]);
  });

  describe('about many projects', () => {
    const gone = Array.from({ length: 8 }, (_, at) => `gone${at}`);
    beforeAll(async () => {
      for (const name of gone)
        rmSync(await hub.add(sandbox.folder({ a: 'a' }, name)), { recursive: true });
    });

    it.each([
      ['workspace_search', { pattern: 'needle' }],
      ['workspace_search', { pattern: 'Cart', mode: 'symbol' }],
      ['workspace_search', { pattern: 'needle', mode: 'git_history' }],
      ['search', { query: 'cart' }],
      ['search', { query: 'needle', mode: 'literal' }],
      ['find', { symbol: 'Cart' }],
      ['find', { symbol: 'Cart', kind: 'usages' }],
    ])('come once, and name every project: %s %j', async (tool, input) => {
      const { warnings } = await callTool<SearchReply>(client, tool, { ...input, group: 'all' });
      expect(warnings.filter(({ code }) => code === 'project_unavailable')).toMatchObject([
        {
          project: 'gone0',
          also_in: gone.slice(1),
          message: expect.stringMatching(/^gone0 was not searched.*Likewise in gone1, .* 2 more/),
        },
      ]);
    });
  });
});
