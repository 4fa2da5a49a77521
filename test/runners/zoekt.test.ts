/** Two real `zoekt-webserver`s beside a project, held to ripgrep's lines for their commits. */
import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import type { ProjectsReport, SearchReply } from '../../packages/search/src/tools.ts';
import { freePort } from '../bench/zoekt.ts';
import { runs } from '../support/fuzzing.ts';
import { callTool, type HubProcess, textOf } from '../support/hub-process.ts';
import { places, type Query, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { type Files, Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const hasZoekt = ['zoekt-git-index', 'zoekt-webserver'].every(
  (program) => !spawnSync(program, ['-h']).error,
);

const WORDS = [
  ...['session', 'Session', 'SESSION', 'ſeſsion', 'kelvin', '\u212Aelvin', 'id', 'ID', 'user_id'],
  ...[
    'straße',
    'STRAẞE',
    'café',
    'CAFÉ',
    'éid',
    'λόγος',
    'ΛΌΓΟΣ',
    'µs',
    'μs',
    'İki',
    'вход',
    'ВХОД',
  ],
  ...['한글', '😀', '42', '٤٢', 'a.b', 'f(x)', '"q"', 'a\\b', 'or', '-x', 'case:no', 'NOT', 'x'],
];
const GAPS = [' ', ' ', '', '\t', '\u00A0', '_', ', ', '\n', '\n', '\n\n'];
const FOLDERS = [
  '',
  'src/',
  'src/deep/',
  'docs/',
  '.github/',
  'vendor/',
  'src/build/',
  'out/',
  'é/',
];
const NAMES = ['a.ts', 'b.go', 'A b.md', '.env', 'x.log', 'keep.log', 'é.ts', 'build', 'n#1.ts'];
const GLOBS = [
  ...['*.ts', '*.{go,md}', 'src/**', '**/deep/*', '?.ts', '??.ts', '[a-b].*', '[!a].ts', 'é*'],
  ...['src', 'deep/', '/a.ts', '.env', '*.log', 'out', '.github/**', 'vendor/**', 'src/*.go'],
];

const word = fc.constantFrom(...WORDS);
const escaped = word.map((text) => text.replace(/[\\.()]/g, '\\$&'));
const { regex } = fc.letrec<{ regex: string; piece: string }>((tie) => ({
  piece: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: escaped, weight: 5 },
    {
      arbitrary: fc.constantFrom('\\w', '\\w+', '\\d+', '\\s', '\\s*', '\\W', '\\S+', '.', '.*'),
      weight: 3,
    },
    fc.constantFrom(
      '^',
      '$',
      '\\b',
      '\\b{start}',
      '\\b{end}',
      '\\r?$',
      '[^a-z]',
      '[Ss]',
      '\\p{Greek}',
    ),
    fc.constantFrom(
      '(?-i:ID)',
      '(?i:Café)',
      '[[:upper:]]{2}',
      '[\\w&&[^\\d]]',
      '.{30,}',
      'x{0,999}',
    ),
    fc
      .tuple(tie('regex'), fc.constantFrom('', '?', '+', '{2}', '{1,3}'))
      .map(([inner, repeat]) => `(${inner})${repeat}`),
  ),
  regex: fc
    .array(fc.array(tie('piece'), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((branches) => branches.map((pieces) => pieces.join('')).join('|')),
}));
const inclusion = fc.constantFrom('include' as const, 'exclude' as const);
const globs = fc.array(fc.constantFrom(...GLOBS), { maxLength: 2 });
const filters = fc.record(
  {
    root: fc.constantFrom('src', 'src/deep', 'vendor', '.github', 'src/a.ts'),
    include: fc.oneof(
      globs,
      globs.map((some) => ['!*.go', ...some, '!docs/']),
    ),
    exclude: globs,
    hidden: fc.boolean(),
    ignored: inclusion,
    generated: inclusion,
    vendor: inclusion,
  },
  { requiredKeys: [] },
);
const patterns = fc.oneof(
  fc.record({ pattern: word, case_sensitive: fc.boolean(), whole_words: fc.boolean() }),
  {
    weight: 3,
    arbitrary: fc.record({
      pattern: regex,
      mode: fc.constant('regex' as const),
      case_sensitive: fc.boolean(),
    }),
  },
  fc.record({
    pattern: fc
      .tuple(escaped, fc.constantFrom('\\n', '\\s+', '(?s:.{1,9})', '\\r?\\n.*'), escaped)
      .map((parts) => parts.join('')),
    mode: fc.constant('regex' as const),
    multiline: fc.constant(true),
  }),
);

/** The same names in every repository, with other text, saved in the ways that people save it. */
function generatedFiles(seed: number): Files {
  const names = FOLDERS.flatMap((folder) => NAMES.map((name) => folder + name));
  const text = fc.array(fc.tuple(word, fc.constantFrom(...GAPS)), {
    minLength: 8,
    maxLength: 60,
    size: 'max',
  });
  const texts = fc
    .sample(text, { seed, numRuns: names.length })
    .map((pairs) => pairs.flat().join(''));
  const savings = [
    (plain: string) => plain,
    (plain: string) => `${plain}\n`,
    (plain: string) => plain.replaceAll('\n', '\r\n'),
    (plain: string) => `\uFEFF${plain}`,
    (plain: string) =>
      Buffer.concat([Buffer.from(`${plain} caf`), Buffer.from('\xE9 id\n', 'latin1')]),
  ];
  const files = names.map((name, at) => [
    name,
    savings[(at + seed) % savings.length]?.(texts[at] ?? ''),
  ]);
  return {
    ...Object.fromEntries(files.filter(([name]) => name !== 'src/build')),
    '.gitignore': '*.log\n!keep.log\n/out/\n!.github\n',
    'docs/.ignore': '*.go\n!x.log\n',
    'image.bin': 'session\0id\n',
    'starts.bin': '\0session id\n',
  };
}

describe.skipIf(!hasZoekt)('two Zoekt servers', () => {
  const sandbox = new Sandbox(TEXT_INDEX_ONLY);
  const servers: ChildProcess[] = [];
  /** Each folder that the group covers, by how its paths start in a reply. */
  const folders = new Map<string, string>();
  let hub: HubProcess;
  let client: Client;
  let shop = '';
  let twin = '';

  function indexed(
    remote: string,
    origin: string,
    name: string,
    files: Files,
    ...flags: string[]
  ): string {
    const folder = sandbox.repository(files);
    sandbox.git(folder, 'add', '--force', '.');
    sandbox.commit(folder);
    sandbox.git(folder, 'remote', 'add', 'origin', origin);
    if (flags.length > 0) {
      sandbox.git(folder, 'switch', '--create', 'next');
      writeFiles(folder, { 'src/a.ts': 'session, only on the next branch\n' });
      sandbox.commit(folder);
      sandbox.git(folder, 'switch', 'main');
    }
    const index = [
      '-index',
      path.join(sandbox.root, remote),
      '-disable_ctags',
      '-file_limit',
      '90000',
    ];
    execFileSync('zoekt-git-index', [...index, ...flags, folder], { stdio: 'pipe' });
    const start = `${remote}:${name}@${sandbox.git(folder, 'rev-parse', 'HEAD').slice(0, 8)}/`;
    folders.set(start, folder);
    return start;
  }

  async function serve(remote: string): Promise<string> {
    const address = `127.0.0.1:${await freePort()}`;
    const args = ['-index', path.join(sandbox.root, remote), '-rpc', '-listen', address];
    servers.push(spawn('zoekt-webserver', args, { stdio: 'ignore' }));
    return `http://${address}`;
  }

  const search = (input: object): Promise<SearchReply> =>
    searchAll(client, { group: 'org', ...input });
  const codesOf = ({ warnings }: SearchReply): string[] => warnings.map(({ code }) => code);

  beforeAll(async () => {
    indexed('east', 'https://example.com/a/one.git', 'example.com/a/one', generatedFiles(1));
    indexed(
      'west',
      'git@example.com:b/two.git',
      'example.com/b/two',
      generatedFiles(2),
      '-branches',
      'HEAD,next',
    );
    shop = indexed('west', 'https://example.com/b/shop', 'example.com/b/shop', {
      'src/a.ts':
        'const tax = 2;\n\nexport function total(net: number) {\n  return net * tax;\n}\n',
      'src/deep/n#1.ts': 'export const marked = 1;\n',
      'vendor/rates.json': '{"rates":{"low":7}}\n',
      '.github/none.txt': 'nothing\n',
      'long.txt': `${'-'.repeat(900)} buried ${'-'.repeat(900)}\n`,
      'many/lines.txt': 'zz\n'.repeat(2500),
      'many/large.txt': `${'~'.repeat(99)}\n`.repeat(1000),
    });
    twin = indexed(
      'east',
      'https://example.com/a/twin.git',
      'example.com/a/twin',
      generatedFiles(3),
    );
    const checkout = folders.get(twin) as string;
    folders.delete(twin);
    folders.set('mine/', checkout);
    sandbox.git(checkout, 'remote', 'set-url', 'origin', 'ssh://git@Example.com:2222/a/twin');
    writeFiles(checkout, { 'src/a.ts': 'an uncommitted session\n' });

    const remotes = {
      east: { url: await serve('east'), groups: ['org'] },
      west: { url: await serve('west') },
    };
    hub = await sandbox.start(sandbox.profile(JSON.stringify({ remotes })));
    await hub.add(checkout, { alias: 'mine' });
    await hub.post('/admin/group.add', { name: 'org', projects: ['mine', 'west'] });
    client = await hub.connect();
    const states = async (): Promise<unknown> =>
      (await callTool<ProjectsReport>(client, 'status', { kind: 'projects' })).remotes;
    const ready = { status: 'ready', repositories: 2 };
    await vi.waitFor(async () => expect(await states()).toMatchObject([ready, ready]), 60_000);
  });

  afterAll(() => {
    for (const server of servers) server.kill('SIGKILL');
  });

  function expectedLines({ whole_words, ...query }: Query & { whole_words?: boolean }): string[] {
    const asWords = `\\b{start-half}${query.pattern.replace(/[\\.()]/g, '\\$&')}\\b{end-half}`;
    const asked: Query = whole_words ? { ...query, mode: 'regex', pattern: asWords } : query;
    return [...folders].flatMap(([start, folder]) => {
      const exclude = [...(query.exclude ?? []), ...(start === shop ? ['/many/large.txt'] : [])];
      try {
        return ripgrepLines(folder, { ...asked, exclude }, sandbox.env).map((line) => start + line);
      } catch (error) {
        if (!String(error).includes('No files were searched')) throw error;
        return [];
      }
    });
  }

  it("gives ripgrep's lines for the indexed commits, whatever the pattern and filters", async () => {
    let withRemoteLines = 0;
    const property = fc.asyncProperty(
      patterns,
      fc.oneof(fc.constant({}), filters),
      async (pattern, chosen) => {
        const query = { ...pattern, ...chosen };
        const reply = await search(query);
        expect(reply.status).toBe('ok');
        expect(places(reply).sort()).toEqual(expectedLines(query).sort());
        if (reply.items.some(({ remote }) => remote)) withRemoteLines++;
      },
    );
    await fc.assert(property, runs(250));
    expect(withRemoteLines).toBeGreaterThan(100);
  });

  it('lists the same names as in a project with the same files', async () => {
    const name = fc.oneof(
      fc.constantFrom(...GLOBS, ...NAMES),
      fc.constantFrom('', 'DEEP/A', 'c/d'),
    );
    const property = fc.asyncProperty(
      name,
      fc.boolean(),
      filters,
      async (pattern, case_sensitive, chosen) => {
        const { items } = await search({ mode: 'filename', pattern, case_sensitive, ...chosen });
        const under = (start: RegExp): string[] =>
          items.flatMap(({ path: file }) => (start.test(file) ? file.replace(start, '') : []));
        expect(under(/^east:.*one@\w+\//)).toEqual(under(/^mine\//));
      },
    );
    await fc.assert(property, runs(80));
  });

  it('gives each line with its text and context, as the file has them', async () => {
    const { items } = await search({ pattern: 'café', lines_before: 2, lines_after: 1 });
    for (const { path: file, line = 0, text, context_before, context_after } of items) {
      const [start = '', folder = ''] = [...folders].find(([each]) => file.startsWith(each)) ?? [];
      const content = new TextDecoder().decode(
        readFileSync(path.join(folder, file.slice(start.length))),
      );
      const lines = content.replace(/\r?\n$/, '').split(/\r?\n/);
      expect([context_before, text, context_after]).toEqual([
        lines.slice(Math.max(0, line - 3), line - 1),
        lines[line - 1],
        lines.slice(line, line + 1),
      ]);
    }
    expect(new Set(items.map(({ remote }) => remote))).toEqual(
      new Set([undefined, 'east', 'west']),
    );
    const [long] = (await search({ pattern: 'buried' })).items;
    expect(long).toMatchObject({ clipped: true, text: expect.stringMatching(/^…-+ buried -+…$/) });
  });

  it('pages, counts and stops across projects and remotes alike', async () => {
    const whole = await search({ pattern: 'id' });
    const { matched, files } = whole.counts;
    expect(places(await search({ pattern: 'id', item_limit: 7 }))).toEqual(places(whole));
    const counted = await search({ pattern: 'id', output: 'count', item_limit: 9 });
    expect(counted.items.reduce((sum, { count = 0 }) => sum + count, 0)).toBe(matched);
    expect((await search({ pattern: 'id', output: 'files' })).items).toHaveLength(files as number);

    const most = whole.items.length - 5;
    const stopped = await search({ pattern: 'id', max_matches: most });
    expect(places(stopped)).toEqual(places(whole).slice(0, most));
    expect([stopped.status, codesOf(stopped)[0]]).toEqual(['partial', 'max_matches_reached']);
    expect((await search({ pattern: 'id', max_matches: matched })).status).toBe('ok');
  });

  it('names the commit of a hit, and never calls it current', async () => {
    const revision = sandbox.git(folders.get(shop) as string, 'rev-parse', 'HEAD').trim();
    const { items, metadata } = await search({ pattern: 'net * tax' });
    expect(items).toMatchObject([
      { path: `${shop}src/a.ts`, revision, validity: 'unknown', basis: 'remote_index' },
    ]);
    expect(metadata.validity).toBe('unknown');
    const input = { group: 'org', pattern: 'net * tax', session: 'new' };
    const text = await textOf(client, 'workspace_search', input);
    expect(text).toContain(`${shop}src/a.ts:4:return net * tax;`);
    expect(text).toContain('may have changed since');
  });

  it('reads the file of a hit by the path that the text shows, or by its ref', async () => {
    const chunk = (chunk_id: string): Promise<string> => textOf(client, 'get_chunk', { chunk_id });
    const total = await chunk(`${shop}src/a.ts:4`);
    expect(total).toMatch(
      /src\/a\.ts#total \(3-5\), as a remote indexed it.*\nexport function total/,
    );
    expect(await chunk(`${shop}src/a.ts#total`)).toBe(total);
    expect(await chunk('west:example.com/b/shop/src/a.ts#total')).toBe(total);
    expect(await chunk(`${shop}src/a.ts:1-1`)).toMatch(/\nconst tax = 2;$/);
    expect(await chunk(`${shop}src/deep/n#1.ts:1`)).toContain('export const marked');
    expect(await chunk(`${shop}many/large.txt`)).toContain('exceeds the maximum size limit');
    expect(await chunk(`${shop}src/a.ts#Cart.total`)).toContain(`${shop}src/a.ts`);
    expect(await chunk(`${shop}src/gone.ts`)).toContain('source_not_found');
    expect(await chunk('west:example.com/b/shop@1234567/src/a.ts')).toContain('source_changed');

    const [hit] = (await search({ pattern: '"rates"', vendor: 'include' })).items;
    for (const source of [{ ref: hit?.source_ref }, { path: hit?.path }]) {
      const text = await textOf(client, 'data_query', { ...source, pointer: '/rates' });
      expect(text).toMatch(/"low":7.*warning remote_index/s);
    }
  });

  it('narrows to one repository by a root that starts with the remote', async () => {
    for (const root of [`${shop}src`, 'west:example.com/b/shop']) {
      const reply = await searchAll(client, { root, pattern: 'export' });
      expect(places(reply)).toEqual([`${shop}src/a.ts:3`, `${shop}src/deep/n#1.ts:1`]);
    }
    await expect(search({ root: 'west:shop', pattern: 'x' })).rejects.toThrow(
      'It has example.com/b/shop.',
    );
    await expect(search({ root: 'nowhere', pattern: 'x' })).rejects.toMatchObject({
      code: 'source_not_found',
    });
    expect(codesOf(await search({ include: ['*.cob'], pattern: 'x' }))).toContain(
      'no_files_included',
    );
  });

  it('searches a local checkout in place of its indexed copy, in the group or not', async () => {
    for (const where of [{ group: 'org' }, { group: 'east' }, { root: `${twin}src` }]) {
      const reply = await searchAll(client, { ...where, pattern: 'session', include: ['a.ts'] });
      expect(places(reply).filter((place) => place === 'mine/src/a.ts:1')).toHaveLength(1);
      expect(places(reply).filter((place) => place.startsWith(twin))).toEqual([]);
      const message = 'Searched here instead: mine for east:example.com/a/twin.';
      expect(reply.warnings).toContainEqual({ code: 'local_checkout', message });
    }
  });

  it('says what Zoekt did not index, and when its limits cut the answer', async () => {
    const unindexed = await search({ pattern: '~~~' });
    expect(unindexed.metadata.not_scanned.unindexed).toBe(1);
    expect(JSON.stringify(unindexed.warnings)).toContain(`lacks the text of ${shop}many/large.txt`);
    expect((await search({ pattern: 'maximum size' })).items).toEqual([]);

    const cut = await search({ pattern: '\\bz\\B\\b', mode: 'regex', max_matches: 10 });
    expect([cut.status, cut.counts.relation]).toEqual(['partial', 'lower_bound']);
    expect(codesOf(cut)).toContain('remote_cut');
    expect(codesOf(await search({ group: 'west', pattern: 'id$', mode: 'regex' }))).toContain(
      'crlf_line_ends',
    );
  });
});
