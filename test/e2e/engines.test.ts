import { beforeAll, describe, expect, it } from 'vitest';
import { callTool, waitUntilIndexed } from '../support/hub-process.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const SHORT_REGEX = { pattern: 'q+z', mode: 'regex' };
let project;

/** Large enough that what the index cannot narrow goes to ripgrep. */
beforeAll(() => {
  const files = {
    '.gitignore': '*.log\nout/\n[z-a]\n',
    '.ignore': Buffer.from('# \xc7\xd1\nlatin.txt\n', 'latin1'),
    '.hidden/a.txt': 'qz',
    'a.log': 'qz',
    'out/a.txt': 'qz',
    'dist/a.txt': 'qz',
    'vendor/a.txt': 'qz',
    'part0.txt': 'qz, after the folder part0',
    'tail.txt': `${'qz\n'.repeat(30_000)}\0`,
    'wide.txt': Buffer.from('\uFEFFqz', 'utf16le'),
    'latin.txt': Buffer.from('caf\xe9 qz', 'latin1'),
    '-dash.txt': `${'x'.repeat(3000)}qz`,
  };
  for (let index = 0; index < 2000; index++) {
    const body = 'common words on a line\n'.repeat(60);
    files[`part${index % 4}/file${index}.txt`] =
      `${body}${index % 100 === 0 ? `qz item_${index}\nnext` : ''}`;
  }
  project = sandbox.repository(files);
});

describe('with ripgrep', () => {
  let client;
  beforeAll(async () => {
    client = await (await sandbox.start(['--workspace', project])).connect();
  });

  it('is right from the first call, before the index is built', async () => {
    const query = { pattern: 'item_1' };
    expect(places(await searchAll(client, query)).sort()).toEqual(
      ripgrepLines(project, query, sandbox.env),
    );
  });

  it.each([
    [{ pattern: 'item_1' }, 'index'],
    [{ pattern: 'item_\\d+00$', mode: 'regex' }, 'index'],
    [{ pattern: 'caf' }, 'index'],
    [{ pattern: 'qz' }, 'scan'],
    [{ pattern: '\\bqz\\b', mode: 'regex' }, 'scan'],
    [SHORT_REGEX, 'ripgrep'],
    [
      { ...SHORT_REGEX, hidden: true, ignored: 'include', generated: 'include', vendor: 'include' },
      'ripgrep',
    ],
    [{ ...SHORT_REGEX, include: ['*.txt', '*.log'], exclude: ['file1?00.txt'] }, 'ripgrep'],
    [{ ...SHORT_REGEX, root: 'part0' }, 'ripgrep'],
    [{ pattern: '\\d{4}', mode: 'regex' }, 'ripgrep'],
    [{ pattern: 'line$|words\\d', mode: 'regex', include: ['file*0.txt'] }, 'index'],
    [{ pattern: 'common \\d|item_1', mode: 'regex' }, 'ripgrep'],
    [{ pattern: '(?-u:\\xE9)', mode: 'regex' }, 'ripgrep'],
    [{ pattern: 'line\\nqz', mode: 'regex', multiline: true }, 'ripgrep'],
  ])('answers %j through %s', async (query, engine) => {
    await waitUntilIndexed(client);
    const reply = await searchAll(client, query);
    expect(reply.counts.matched).toBeGreaterThan(0);
    expect(places(reply).sort()).toEqual(ripgrepLines(project, query, sandbox.env));
    expect(reply.metadata.engine).toBe(engine);
  });

  it('gives the same first matches from either engine, however early it stops', async () => {
    await waitUntilIndexed(client);
    for (const max_matches of [70, 2500]) {
      const fromIndex = await searchAll(client, { pattern: 'common', max_matches });
      const fromRipgrep = await searchAll(client, {
        pattern: '^c[^a]',
        mode: 'regex',
        max_matches,
      });
      expect([fromIndex.metadata.engine, fromRipgrep.metadata.engine]).toEqual([
        'index',
        'ripgrep',
      ]);
      expect(fromRipgrep.items).toEqual(fromIndex.items);
      expect(fromRipgrep.counts).toMatchObject({ matched: max_matches, relation: 'lower_bound' });
    }
  });

  it('shows the match in a long line that ripgrep found, and names a binary tail once', async () => {
    const reply = await callTool(client, 'workspace_search', {
      ...SHORT_REGEX,
      max_matches: 100_000,
    });
    expect(reply.items[0]).toMatchObject({
      path: '-dash.txt',
      clipped: true,
      text: expect.stringMatching(/xqz$/),
    });
    expect(reply.warnings).toContainEqual({
      code: 'binary_tail',
      message: expect.stringMatching(/: tail.txt.$/),
    });
  });

  it.each(['common', 'c+o'])('stops %s at its time limit with a lower bound', async (pattern) => {
    const reply = await callTool(client, 'workspace_search', {
      pattern,
      mode: 'regex',
      time_limit_ms: 1,
      max_matches: 1_000_000,
    });
    expect(reply).toMatchObject({ status: 'partial', counts: { relation: 'lower_bound' } });
    expect(reply.warnings[0].code).toBe('time_limit_reached');
  });
});

it('lets ripgrep walk a subfolder below a broken ignore rule', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 1600 }, (_, index) => [`many/${index}`, 'qz']),
  );
  const folder = sandbox.repository({ ...files, '.gitignore': '*.{js\n' });
  const client = await (await sandbox.start(['--workspace', folder])).connect();
  const reply = await callTool(client, 'workspace_search', { ...SHORT_REGEX, root: 'many' });
  expect(reply).toMatchObject({
    status: 'ok',
    counts: { matched: 1600 },
    metadata: { engine: 'ripgrep' },
  });
});

describe('when ripgrep cannot run', () => {
  it('starts, says what is unavailable, and still searches', async () => {
    const hub = await sandbox.start([
      '--workspace',
      project,
      ...sandbox.profile('search: {ripgrep_path: missing-rg}'),
    ]);
    const client = await hub.connect();
    const status = await waitUntilIndexed(client);
    expect(status).toMatchObject({ ripgrep: null, warnings: [{ code: 'ripgrep_unavailable' }] });

    for (const query of [
      { pattern: 'qz' },
      { pattern: 'line\\nqz', mode: 'regex', multiline: true },
    ]) {
      expect(places(await searchAll(client, query)).sort()).toEqual(
        ripgrepLines(project, query, sandbox.env),
      );
    }
    await expect(
      searchAll(client, { pattern: '(?-u:\\xE9)', mode: 'regex' }),
    ).rejects.toMatchObject({
      code: 'backend_unavailable',
      message: expect.stringContaining('ripgrep'),
    });
  });
});
