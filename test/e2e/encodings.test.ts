import iconv from 'iconv-lite';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function indexed(files, options) {
  const project = await hub.add(sandbox.folder(files), options);
  await waitUntilIndexed(client, project);
  return project;
}

it('finds a call in UTF-8, UTF-16 and Latin-1 files alike', async () => {
  const project = await indexed({
    'plain.c': 'é quota()',
    'wide.c': Buffer.from('\uFEFFé quota()', 'utf16le'),
    'latin.c': Buffer.from('é quota()', 'latin1'),
  });
  const expected = ['latin.c:1', 'plain.c:1', 'wide.c:1'];
  expect(places(await searchAll(client, { project, pattern: 'quota()' }))).toEqual(expected);
  expect(
    places(await searchAll(client, { project, mode: 'regex', pattern: '\\bquota\\(' })),
  ).toEqual(expected);
});

it('gives the same lines for a file with a BOM or CRLF, and names CRLF where it hides a match', async () => {
  const project = await indexed({
    'bom.txt': '\uFEFFfirst\n',
    'crlf.txt': 'first\r\n',
    'plain.txt': 'first\n',
  });
  const starts = await searchAll(client, { project, mode: 'regex', pattern: '^first' });
  expect(starts.items.map((item) => item.text)).toEqual(['first', 'first', 'first']);
  expect(starts.warnings).toEqual([]);

  const ends = await searchAll(client, { project, mode: 'regex', pattern: 'first$' });
  expect(places(ends)).toEqual(['bom.txt:1', 'plain.txt:1']);
  expect(ends.warnings).toEqual([
    { code: 'crlf_line_ends', message: expect.stringContaining('crlf.txt') },
  ]);
  expect(await searchAll(client, { project, mode: 'regex', pattern: 'first\\r?$' })).toMatchObject({
    counts: { matched: 3 },
    warnings: [],
  });
});

describe('Korean legacy encodings', () => {
  const text = `// 재시도 한도\n${'int filler;\n'.repeat(9000)}똠방각하 retry\n끝\n`;
  const files = {
    'ascii.c': 'retry\n',
    'korean.c': iconv.encode(text, 'cp949'),
    'marked.c': '\uFEFF재시도\n',
  };

  it.each(['cp949', 'euc-kr', 'EUC-KR'])('decodes %s for one call', async (encoding) => {
    const project = await indexed(files);
    const reply = await searchAll(client, {
      project,
      encoding,
      pattern: '재시도',
      context_lines: 1,
    });
    expect(reply.items).toMatchObject([
      { path: 'korean.c', text: '// 재시도 한도', context_after: ['int filler;'] },
      { path: 'marked.c', text: '재시도' },
    ]);
  });

  it('names the files that a Korean pattern cannot match as UTF-8', async () => {
    const reply = await searchAll(client, { project: await indexed(files), pattern: '한도' });
    expect(reply).toMatchObject({
      items: [],
      warnings: [{ code: 'not_utf8', message: expect.stringContaining('korean.c') }],
    });
  });

  it.each([
    { pattern: '똠방' },
    { pattern: 'retry' },
    { pattern: '^\\p{Hangul}+ \\w+$', mode: 'regex' },
    { pattern: 'retry\\n끝', mode: 'regex', multiline: true },
  ])("agrees with ripgrep on %j, as the project's default", async (query) => {
    const project = await indexed(files, { encoding: 'cp949' });
    const expected = ripgrepLines(project, { ...query, encoding: 'euc-kr' });
    expect(expected).toContain('korean.c:9002');
    expect(places(await searchAll(client, { project, ...query }))).toEqual(expected);
  });

  it('indexes again when the default changes', async () => {
    const project = await indexed(files);
    await hub.add(project, { encoding: 'cp949' });
    await waitUntilIndexed(client, project);
    expect(places(await searchAll(client, { project, pattern: '한도' }))).toEqual(['korean.c:1']);
    expect(places(await searchAll(client, { project, pattern: '한도', encoding: 'utf8' }))).toEqual(
      [],
    );
  });
});

it.each([
  ['shift_jis', '表示する'],
  ['cp437', 'Ünicödé'],
  ['utf-16be', 'wide text'],
  ['utf-32le', 'wider text'],
])('decodes %s, which iconv-lite knows', async (encoding, text) => {
  const project = await indexed({ 'a.txt': iconv.encode(`first\n${text}\n`, encoding) });
  expect((await searchAll(client, { project, encoding, pattern: text })).items).toMatchObject([
    { line: 2, text },
  ]);
});
