import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { callTool, textOf, waitUntilIndexed } from '../support/hub-process.ts';
import { codesOf } from '../support/records.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function indexed(folder) {
  await waitUntilIndexed(client, await hub.add(folder));
  return folder;
}
const search = (input) => callTool(client, 'workspace_search', input);

describe('filters and outputs', () => {
  let project;
  beforeAll(async () => {
    const files = {
      '.gitignore': 'logs/\n',
      '.env': 'needle',
      'logs/run.txt': 'needle',
      'dist/out.js': 'needle',
      'vendor/lib.go': 'needle',
      'src/a.ts': 'one\nneedle two\nthree\nNEEDLE four\nfive\nsix\nseven\nneedle\n',
      'src/b.md': 'a.c needle\nabc\n',
      'image.bin': 'needle\0',
    };
    project = await indexed(sandbox.repository(files, 'shop'));
  });

  it("answers in RepoPlane's envelope, and counts what it left out", async () => {
    expect(await search({ project, mode: 'exact', pattern: 'needle two', root: '.' })).toEqual({
      status: 'ok',
      items: [
        {
          path: 'src/a.ts',
          source_ref: 'source:mutable:src/a.ts',
          basis: 'observed',
          line: 2,
          text: 'needle two',
        },
      ],
      counts: { matched: 1, returned: 1, relation: 'exact', files: 1 },
      scan: { state: 'complete' },
      truncated: false,
      next_cursor: null,
      snapshot_ref: null,
      warnings: [],
      metadata: expect.objectContaining({
        engine: 'index',
        scope: expect.objectContaining({ project: 'shop', root: '.', hidden: false }),
        not_scanned: { ignored: 1, hidden: 2, generated: 1, vendor: 1, binary: 1 },
      }),
    });
  });

  it.each([
    [{ hidden: true }, '.env'],
    [{ ignored: 'include' }, 'logs/run.txt'],
    [{ generated: 'include' }, 'dist/out.js'],
    [{ vendor: 'include' }, 'vendor/lib.go'],
  ])('%j brings in %s and nothing else', async (filter, file) => {
    const reply = await search({ project, pattern: 'needle', output: 'files', ...filter });
    expect(places(reply).sort()).toEqual([file, 'src/a.ts', 'src/b.md'].sort());
  });

  it.each([
    [{ root: 'logs' }, ['logs/run.txt:1']],
    [{ root: 'src/b.md' }, ['src/b.md:1']],
    [{ include: ['*.md'] }, ['src/b.md:1']],
    [{ include: ['./src/*.md'] }, ['src/b.md:1']],
    [{ exclude: ['a.*'] }, ['src/b.md:1']],
    [{ pattern: 'NEEDLE', case_sensitive: true }, ['src/a.ts:4']],
    [{ pattern: 'a.c' }, ['src/b.md:1']],
    [{ pattern: 'a.c', mode: 'regex' }, ['src/b.md:1', 'src/b.md:2']],
    [{ pattern: 'two\nthree', multiline: true }, ['src/a.ts:2', 'src/a.ts:3']],
    [{ pattern: 'SRC/', mode: 'filename' }, ['src/a.ts', 'src/b.md']],
    [{ pattern: '', mode: 'filename' }, ['image.bin', 'src/a.ts', 'src/b.md']],
    [{ pattern: '--version' }, []],
  ])('%j finds %j', async (input, expected) => {
    expect(places(await search({ project, pattern: 'needle', ...input }))).toEqual(expected);
  });

  it('counts lines by file', async () => {
    const reply = await search({ project, pattern: 'needle', output: 'count' });
    expect(reply.items).toMatchObject([
      { path: 'src/a.ts', count: 3 },
      { path: 'src/b.md', count: 1 },
    ]);
    expect(reply.counts).toMatchObject({ matched: 4, files: 2 });
  });

  it('shows context as grep does, each line once', async () => {
    const text = await textOf(client, 'workspace_search', {
      project,
      pattern: 'needle',
      root: 'src/a.ts',
      context_lines: 1,
    });
    expect(text.split('\n')).toEqual([
      'src/a.ts',
      ...['1-one', '2:needle two', '3-three', '4:NEEDLE four', '5-five'],
      ...['--', '7-seven', '8:needle'],
    ]);
  });

  it('explains why a folder given as a glob finds nothing', async () => {
    const reply = await search({ project, pattern: 'needle', include: ['src'] });
    expect(codesOf(reply)).toEqual(['no_files_included']);
  });

  it('says how to widen a search that found nothing', async () => {
    expect(await textOf(client, 'workspace_search', { project, pattern: 'absent' })).toMatch(
      /^No match in 3 files.*ignored=include/,
    );
  });

  it.each([
    [{ pattern: '(', mode: 'regex' }, 'invalid_argument', /unclosed group/],
    [{ pattern: '(?<=a)b', mode: 'regex' }, 'invalid_argument', /look-around/],
    [{ pattern: 'a\\', mode: 'regex' }, 'invalid_argument', /ends in a backslash/],
    [{ pattern: 'a\nb' }, 'invalid_argument', /multiline/],
    [{ pattern: '\\x00', mode: 'regex' }, 'invalid_argument', /NUL/],
    [{ pattern: '' }, 'invalid_argument', /pattern is required/],
    [{ include: ['[a'] }, 'invalid_argument', /include.*not closed/],
    [{ encoding: 'klingon' }, 'invalid_argument', /encoding "klingon"/],
    [{ root: '../' }, 'workspace_escape', /root/],
    [{ root: '.git' }, 'invalid_argument', /metadata/],
    [{ root: 'nowhere' }, 'source_not_found', /nowhere/],
    [{ byte_limit: 10 }, 'limit_exceeded', /byte_limit/],
    [{ cursor: 'made-up' }, 'cursor_invalid', /next_cursor/],
  ])('refuses %j', async (input, code, message) => {
    const failure = { code, message: expect.stringMatching(message) };
    await expect(search({ project, pattern: 'needle', ...input })).rejects.toMatchObject(failure);
  });
});

describe('what is not an ordinary file', () => {
  it('follows no link, and does not wait on a pipe', async () => {
    const outside = sandbox.folder({ 'secret.txt': 'needle' });
    const project = sandbox.folder({ 'a.txt': 'needle' });
    symlinkSync(outside, path.join(project, 'folder-link'));
    symlinkSync(path.join(outside, 'secret.txt'), path.join(project, 'file-link'));
    execFileSync('mkfifo', [path.join(project, 'pipe'), path.join(project, '.ignore')]);
    const reply = await search({ project: await indexed(project), pattern: 'needle' });
    expect(places(reply)).toEqual(['a.txt:1']);
    expect(reply.metadata.not_scanned).toMatchObject({ links: 2, special: 1 });
    await expect(search({ project, pattern: 'needle', root: 'folder-link' })).rejects.toMatchObject(
      { code: 'workspace_escape' },
    );
  });

  it.runIf(process.platform === 'linux')(
    'reports a file that it cannot open, as a partial scan',
    async () => {
      const project = sandbox.folder({ 'a.txt': 'needle' });
      writeFileSync(Buffer.from(`${project}/caf\xe9.txt`, 'latin1'), 'needle');
      const reply = await search({ project: await indexed(project), pattern: 'needle' });
      expect(reply).toMatchObject({
        status: 'partial',
        counts: { relation: 'lower_bound' },
        truncated: null,
      });
      expect(reply.warnings).toEqual([
        { code: 'unreadable', message: expect.stringContaining('not UTF-8') },
      ]);
    },
  );

  it('searches up to a late NUL, as ripgrep does, and says so', async () => {
    const project = await indexed(
      sandbox.folder({ 'dump.txt': `${'a needle\n'.repeat(20_000)}\0needle\n` }),
    );
    const reply = await searchAll(client, { project, pattern: 'needle' });
    expect(places(reply).sort()).toEqual(ripgrepLines(project, { pattern: 'needle' }));
    expect(reply.counts.matched).toBeGreaterThan(0);
    expect(codesOf(reply)).toEqual(['binary_tail']);
  });

  it('has no size limit on a file or a line', async () => {
    const files = {
      'lines.txt': `${'filler line\n'.repeat(3_000_000)}needle\n`,
      'line.txt': `needle${'x'.repeat(20_000_000)}\nneedle`,
    };
    const project = await hub.add(sandbox.folder(files));
    const expected = ['line.txt:1', 'line.txt:2', 'lines.txt:3000001'];
    expect(places(await searchAll(client, { project, pattern: 'needle' }))).toEqual(expected);
    await waitUntilIndexed(client, project);
    expect(places(await searchAll(client, { project, pattern: 'needle' }))).toEqual(expected);
  });

  it('keeps a file name with a line break from passing for a match', async () => {
    const project = await indexed(sandbox.folder({ 'a\nb.ts:1:fake': 'needle' }));
    expect(await textOf(client, 'workspace_search', { project, pattern: 'needle' })).toMatch(
      /^"a\\nb.ts:1:fake":1:needle$/,
    );
  });
});

describe('pages', () => {
  const numbered = (count) => Array.from({ length: count }, (_, index) => `id ${index}`).join('\n');

  it('keeps a reply bounded, says that it was cut, and shows the match in a long line', async () => {
    const long = `${'x'.repeat(200_000)} id ${'y'.repeat(200_000)}\nend`;
    const project = await indexed(sandbox.folder({ 'a.min.js': long, 'b.txt': numbered(5000) }));
    const reply = await search({ project, pattern: 'id', item_limit: 500, byte_limit: 8192 });
    expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(8192);
    expect(reply).toMatchObject({ truncated: true, counts: { matched: 5001, relation: 'exact' } });
    expect(reply.items[0]).toMatchObject({
      clipped: true,
      text: expect.stringMatching(/^…x+ id y+…$/),
    });
    expect(codesOf(reply)).toEqual(['lines_clipped']);
    const across = await search({
      project,
      mode: 'regex',
      pattern: ' id y+\\nend',
      multiline: true,
    });
    expect(across.items[0].text).toMatch(/^…x+ id y+…$/);
  });

  it('pages a snapshot, whatever happens to the files', async () => {
    const project = await indexed(sandbox.folder({ 'a.txt': numbered(3), 'b.txt': numbered(3) }));
    const first = await search({ project, pattern: 'id ', item_limit: 4, context_lines: 1 });
    rmSync(path.join(project, 'a.txt'));
    writeFiles(project, { 'b.txt': 'rewritten\n'.repeat(5) });

    const second = await search({ cursor: first.next_cursor });
    expect(second.items.map((item) => item.text)).toEqual(['id 1', 'id 2']);
    expect(second).toMatchObject({
      snapshot_ref: first.snapshot_ref,
      next_cursor: null,
      truncated: false,
    });
    expect(codesOf(second)).toEqual(['context_unavailable']);
    expect((await search({ cursor: first.next_cursor })).items).toEqual(second.items);
  });

  it('is exact at max_matches, and a lower bound one match above', async () => {
    const project = await indexed(sandbox.folder({ 'a.txt': numbered(10) }));
    expect((await search({ project, pattern: 'id ', max_matches: 10 })).counts).toMatchObject({
      matched: 10,
      relation: 'exact',
    });
    const stopped = await search({ project, pattern: 'id ', max_matches: 9 });
    expect(stopped).toMatchObject({
      status: 'partial',
      scan: { state: 'partial' },
      counts: { matched: 9, relation: 'lower_bound' },
    });
    expect(codesOf(stopped)).toEqual(['max_matches_reached']);
  });

  it('counts every match even when there is too much text to page', async () => {
    const project = await indexed(
      sandbox.folder({ 'wide.txt': `${'needle '.repeat(57)}\n`.repeat(200_000) }),
    );
    const reply = await search({
      project,
      pattern: 'needle',
      max_matches: 1_000_000,
      time_limit_ms: 30_000,
    });
    expect(reply.counts).toMatchObject({ matched: 200_000, relation: 'exact' });
    expect(codesOf(reply)).toEqual(['too_many_to_page']);
  });
});

describe('patterns that could stall a backtracking engine', () => {
  it('answers a nested repetition, and the hub stays up', async () => {
    const project = await indexed(sandbox.folder({ 'a.txt': `${'a'.repeat(60)}!;\nall words;\n` }));
    const [reply, health] = await Promise.all([
      search({ project, mode: 'regex', pattern: '^(\\w+ ?)*;$' }),
      fetch(new URL('/healthz', hub.url)),
    ]);
    expect(reply.status).toBe('ok');
    expect(places(reply)).toEqual(['a.txt:2']);
    expect(await health.json()).toEqual({ status: 'ok' });
  });

  it('answers a glob of many stars', async () => {
    const project = await indexed(sandbox.folder({ ['a'.repeat(200)]: 'needle' }));
    const reply = await search({ project, pattern: 'needle', include: [`${'*a'.repeat(40)}*[b]`] });
    expect(reply).toMatchObject({ status: 'ok', items: [] });
  });
});

describe('groups', () => {
  it('searches each member, with paths under its alias and one limit over all', async () => {
    await hub.add(sandbox.folder({ 'src/a.ts': 'shared\nshared' }, 'api'));
    await hub.add(sandbox.folder({ 'b.ts': 'shared' }, 'web'));
    await hub.post('/admin/group.add', { name: 'product', projects: ['web', 'api'] });
    const input = { group: 'product', pattern: 'shared' };

    const reply = await search(input);
    expect(places(reply)).toEqual(['api/src/a.ts:1', 'api/src/a.ts:2', 'web/b.ts:1']);
    expect(reply.items[2]).toMatchObject({ project: 'web', source_ref: 'source:mutable:b.ts' });
    expect((await search({ ...input, max_matches: 2 })).counts).toMatchObject({
      matched: 2,
      relation: 'lower_bound',
    });
    expect(places(await search({ ...input, root: 'src' }))).toHaveLength(2);

    rmSync(path.join(sandbox.root, 'web'), { recursive: true });
    const without = await search(input);
    expect(without.status).toBe('partial');
    expect(without.warnings).toEqual([
      { code: 'project_unavailable', project: 'web', message: expect.stringContaining('web') },
    ]);
  });
});
