/** Calls as a model writes them for its host's own Grep, Glob and Read. */

import { execFileSync } from 'node:child_process';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { rgPath } from '@vscode/ripgrep';
import { beforeAll, expect, it } from 'vitest';
import type { Warning } from '../../packages/core/src/index.ts';
import type { SearchReply } from '../../packages/search/src/tools/workspace-search/reply.ts';
import { callTool, textOf, waitUntilRanked } from '../support/hub-process.ts';
import { entry } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const CLI = `import click

def open_file(name):
    return click.Path(name)

def OPEN():
    return types.Path(open) or a.b or xa.b or --open
`;
let client: Client;
let project: string;

beforeAll(async () => {
  const text = { type: 'string', required: true };
  project = sandbox.repository({
    'src/cli.py': CLI,
    'src/web/Open.tsx': 'open();\n',
    'src/web/[id].ts': 'reopen();\n',
    'notes.md': 'open\n',
    ...entry('test', ['echo', 'ran', '{target}', '{filter}'], {
      arguments: { target: text, filter: text },
    }),
  });
  const hub = await sandbox.start(['--workspace', project, '--enable-runner']);
  await hub.add(sandbox.folder({ 'other.txt': 'open\n' }));
  client = await hub.connect();
  await waitUntilRanked(client, project);
});

const call = <Reply>(tool: string, input: object): Promise<Reply> =>
  callTool(client, tool, { cwd: project, ...input });
const search = (input: object): Promise<SearchReply> => call('workspace_search', input);

async function placesOf(input: object): Promise<string[]> {
  return (await search(input)).items.map(({ path, line }) => (line ? `${path}:${line}` : path));
}

it.each([
  [{ path: 'src/web' }, ['src/web/Open.tsx:1', 'src/web/[id].ts:1']],
  [{ path: 'notes.md', root: null, '-n': true }, ['notes.md:1']],
  [{ glob: '*.md,*.{tsx,c} !notes.*' }, ['src/web/Open.tsx:1']],
  [{ type: 'ts', output_mode: 'files_with_matches' }, ['src/web/Open.tsx', 'src/web/[id].ts']],
  [{ pattern: 'OPEN', '-i': 'false' }, ['src/cli.py:6']],
  [{ pattern: 'OPEN', caseSensitive: true, literal: true }, ['src/cli.py:6']],
  [{ pattern: 're.pen', literal: false }, ['src/web/[id].ts:1']],
  [{ offset: 1, head_limit: 2 }, ['src/cli.py:3', 'src/cli.py:6']],
  [{ offset: 99 }, []],
  [{ type: 'ts', glob: 'src/**', '-o': true }, ['src/web/Open.tsx:1', 'src/web/[id].ts:1']],
  [{ type: 'ts', glob: '!*.tsx' }, ['src/web/[id].ts:1']],
])("reads Grep's %j", async (input, places) => {
  expect(await placesOf({ pattern: 'open', ...input })).toEqual(places);
});

it('shows as many lines on each side as -A and -B say', async () => {
  const { items } = await search({ pattern: 'def open_', '-B': 2, '-A': '1' });
  expect(items).toMatchObject([
    { context_before: ['import click', ''], context_after: ['    return click.Path(name)'] },
  ]);
  expect((await search({ pattern: 'def open_', '-A': 1 })).items[0]?.context_before).toEqual([]);
});

it.each([
  ['exact', 'open'],
  ['exact', 'a.b'],
  ['exact', '--open'],
  ['exact', 'Path('],
  ['regex', 'file|name'],
])('finds whole words as ripgrep does: %s %s', async (mode, pattern) => {
  const flags = ['--no-config', '-nwi', '--sort=path', ...(mode === 'exact' ? ['-F'] : [])];
  const script = '"$@" </dev/null || true';
  const words = [rgPath, ...flags, '-e', pattern, '.'];
  const lines = execFileSync('sh', ['-c', script, 'sh', ...words], { cwd: project });
  const expected = [...String(lines).matchAll(/^\.\/(.+?:\d+):/gm)].map(([, place]) => place);
  expect(await placesOf({ mode, pattern, '-w': true })).toEqual(expected);
});

it.each([
  [{ mode: 'filename', pattern: 'open.*' }, ['src/web/Open.tsx']],
  [{ mode: 'filename', pattern: '**/*.{py,md}' }, ['notes.md', 'src/cli.py']],
  [{ mode: 'filename', pattern: 'web/*.ts', path: 'src' }, ['src/web/[id].ts']],
  [{ mode: 'filename', pattern: '[id].ts' }, ['src/web/[id].ts']],
  [{ mode: 'filename', pattern: '*.ts*', exclude: ['*.ts'] }, ['src/web/Open.tsx']],
  [{ glob: '*.py' }, ['src/cli.py']],
])("reads Glob's %j", async (input, paths) => {
  expect(await placesOf(input)).toEqual(paths);
});

it('takes absolute paths, which choose the project where nothing else does', async () => {
  const input = { pattern: 'open', path: `${project}/notes.md`, cwd: null };
  expect(await placesOf(input)).toEqual(['notes.md:1']);
  expect(await placesOf({ mode: 'filename', pattern: `${project}/src/*.py` })).toEqual([
    'src/cli.py',
  ]);
});

it.each([
  [
    { pattern: String.raw`click\.Path\(|types\.Path\(` },
    /^pattern was read as plain text. With mode=regex, it finds 2 lines in 1 file:\nsrc\/cli.py\n4:return click/,
  ],
  [{ pattern: '[o]pen' }, /it finds 6 lines in 4 files:\n.*\[id\].ts:1:reopen/s],
  [{ pattern: '[o]pen', output: 'files', limit: 2 }, /in 4 files; the first 2:(\n.*){2}$/],
  [{ pattern: 'def [O]PEN\\(', '-A': 1 }, /\n7- {4}return types/],
  [
    { pattern: 'import.*open_file', mode: 'regex', multiline: true },
    /^A dot does not match a line end. With \(\?s\).*1:import click/s,
  ],
  [{ pattern: String.raw`reopen\|import`, mode: 'regex' }, /in place of grep's .*2 lines in 2/],
  [{ pattern: '**/*.py' }, /^With mode=filename, it finds 1 file:\nsrc\/cli.py$/],
])('says what %j would find for grep or glob', async (input, message) => {
  expect(await search(input)).toMatchObject({
    items: [],
    warnings: [{ message: expect.stringMatching(message) }],
  });
});

it.each(['a || b', 'absent|missing', 'items[', 'open.file'])(
  'offers no other reading of %s',
  async (pattern) => {
    expect(await search({ pattern })).toMatchObject({ items: [], warnings: [] });
  },
);

it.each([
  [{ file_path: 'src/cli.py', offset: 3, limit: 2 }, 3, 4],
  [{ filePath: 'src/cli.py', limit: '1' }, 1, 1],
  [{ chunk_id: 'src/cli.py:6-99' }, 6, 7],
  [{ path: 'src/cli.py' }, 1, 7],
])("reads Read's %j", async (input, first, last) => {
  const lines = CLI.split('\n').slice(first - 1, last);
  expect(await call('get_chunk', input)).toMatchObject({
    chunk_id: `src/cli.py:${first}-${last}`,
    content: lines.join('\n'),
  });
});

it('says a range of lines once in its heading', async () => {
  const text = await textOf(client, 'get_chunk', { cwd: project, chunk_id: 'src/cli.py:3-4' });
  expect(text.split('\n')[0]).toBe('src/cli.py:3-4');
});

it('suggests no name that is far from the given one', async () => {
  await expect(search({ pattern: 'a', zebra: 1 })).rejects.toThrow('"zebra". Valid: mode');
});

it('reads a name in the file that is given beside it', async () => {
  expect(await call('get_chunk', { path: 'src/cli.py', symbol: 'OPEN' })).toMatchObject({
    chunk_id: 'src/cli.py#OPEN',
  });
});

it('says where a regex or a declaration is out of place', async () => {
  const { warnings } = await search({ mode: 'filename', pattern: String.raw`cli\.py$` });
  expect(warnings[0]?.message).toContain('not a regex');
  await expect(search({ pattern: 'a', path: 'src/*.py' })).rejects.toThrow('are not globs');
  expect(await textOf(client, 'find', { project, symbol: 'def open_file' })).toContain(
    'name alone',
  );
});

it('takes an argument in either spelling, and lists records when asked for nothing', async () => {
  await call('memo_write', { memoKind: 'limitation', content: 'Only files open.' });
  expect(await call('project_records', {})).toMatchObject({ counts: { matched: 1 } });
  await call('workplan_create', { objective: 'Open', tasks: [{ title: 'Try' }] });
  expect(await call('workplan_complete', { task_id: 'T-001', expected_revision: 1 })).toMatchObject(
    { revision: 2 },
  );
});

it("passes a check's arguments on from beside its id", async () => {
  const input = { project, check: 'test', arguments: { target: 'src' }, filter: 'opens' };
  expect(await textOf(client, 'run_execute', input)).toContain('ran src opens');
});

it('takes a path in every tool that has one', async () => {
  const file_path = `${project}/src/cli.py`;
  const texts = await Promise.all(
    Object.entries({
      data_query: { offset: 3, limit: 1 },
      explore: {},
      find: { name: 'open_file' },
      find_impact: { symbol: 'open_file' },
      search: { query: 'open a file', include: ['*.py'] },
    }).map(([tool, input]) => textOf(client, tool, { project, file_path, ...input })),
  );
  for (const text of texts) expect(text).toMatch(/^(?!\{"code).*open_file/s);
});

it.each([
  ['workspace_search', { path: 'src', root: 'notes.md' }, /^path and root both set root/],
  ['workspace_search', { output_mode: 'all' }, /^output_mode must be one of content,/],
  ['workspace_search', { mode: 'symbol', pattern: 'a', '-w': true }, /not symbol/],
  ['run_execute', { filter: 'a', arguments: { filter: 'b' } }, /^filter and arguments both set/],
  ['get_chunk', { path: 'notes.md', symbol: 'open_file' }, /^No file or definition is named/],
  ['get_chunk', { path: 'notes.md', offset: 2 }, /"notes.md" has only 1 line/],
  ['get_chunk', { chunk_id: 'notes.md:3-2' }, /before the first/],
])('refuses %s %j', async (tool, input, message) => {
  await expect(call(tool, input)).rejects.toThrow(message);
});

it('lowers a limit to its cap, and says so in both forms of the reply', async () => {
  const input = { project, symbol: 'open_file', limit: '1000' };
  const message = 'limit was lowered to its cap, 200.';
  const { warnings } = await call<{ warnings: Warning[] }>('find', input);
  expect(warnings).toEqual([{ code: 'limit_lowered', message }]);
  expect(await textOf(client, 'find', input)).toContain(message);
  expect((await search({ pattern: 'open', head_limit: 0, '-C': 20 })).warnings).toEqual([]);
});
