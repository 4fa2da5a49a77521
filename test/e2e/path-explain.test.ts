import { symlinkSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { Records } from '../support/records.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const root = sandbox.repository({
  '.gitignore': '# logs\n*.log\n',
  '.ignore': 'fixtures/\n',
  'AGENTS.md': '',
  'src/CLAUDE.md': '',
  'src/config.ts': '\uFEFFone\r\ntwo\nthree',
  'lib/Config.ts': '',
  'fixtures/a.json': '{}',
  'dist/a.js': '',
  'image.png': Buffer.from([1, 0, 2]),
  'korean.txt': Buffer.from([0xc7, 0xd1, 0x0a]),
});
let tools;

beforeAll(async () => {
  writeFiles(root, { 'run.log': '', 'new.ts': '', 'lib/Config.ts': 'edited' });
  symlinkSync('src/config.ts', `${root}/inner`);
  symlinkSync(`${sandbox.folder({ secret: 'hush' })}/secret`, `${root}/outer`);
  const hub = await sandbox.start(['--workspace', root, '--rule-file', 'CLAUDE.md']);
  tools = new Records(await hub.connect(), root);
});

const explain = async (path, input = {}) =>
  (await tools.call('path_explain', { path, ...input })).items[0];

it('gives all that bears on editing a file, in either channel', async () => {
  const id = await tools.save('Keep the BOM.', { anchors: ['src/config.ts'] });
  const facts = await explain('src/config.ts', { action: 'edit' });
  expect(facts).toMatchObject({
    kind: 'file',
    action: 'edit',
    git: { state: 'tracked', modified: false },
    encoding: { bom: 'utf-8', utf8_valid: true, byte_round_trip: true },
    newlines: { crlf: 1, lf: 1, cr: 0, final_newline: false },
    rules: [
      { path: 'AGENTS.md', scope_root: '.' },
      { path: 'src/CLAUDE.md', scope_root: 'src' },
    ],
    basename_candidates: ['lib/Config.ts'],
    search: { covered: true },
    memos: [{ id }],
  });
  expect((await tools.call('data_query', { ref: facts.source_ref })).items).toHaveLength(3);
  expect(await tools.text('path_explain', { path: 'src/config.ts' })).toMatch(
    /git: tracked\ntext: utf-8 with a BOM; 1 LF, 1 CRLF, no final newline\nsearch: covered\nrules to follow: AGENTS.md, src\/CLAUDE.md/,
  );
});

it.each([
  [
    'run.log',
    {
      git: { state: 'ignored', ignore_rule: { source: '.gitignore', line: 2, pattern: '*.log' } },
      search: { reason: 'ignored', include_with: 'ignored=include' },
    },
  ],
  [
    'fixtures/a.json',
    {
      git: { state: 'tracked' },
      search: {
        covered: false,
        at: 'fixtures',
        ignore_rule: { source: '.ignore', pattern: 'fixtures/' },
      },
    },
  ],
  ['new.ts', { git: { state: 'untracked' } }],
  ['lib/Config.ts', { git: { modified: true } }],
  ['dist/a.js', { search: { reason: 'generated' } }],
  ['.ignore', { search: { reason: 'hidden' } }],
  ['image.png', { encoding: { binary: true }, search: { reason: 'binary' } }],
  [
    'korean.txt',
    { encoding: { decode_success: false, candidates: expect.arrayContaining(['cp949']) } },
  ],
  ['src', { kind: 'directory', rules: [{}, {}] }],
  ['.', { kind: 'directory', git: { state: 'tracked' } }],
  [
    'src/not/config.ts',
    {
      exists: false,
      git: { state: 'missing' },
      rules: [{}, {}],
      basename_candidates: ['lib/Config.ts', 'src/config.ts'],
    },
  ],
  [':(top)x.log', { git: { state: 'ignored' } }],
  [
    'inner',
    {
      kind: 'symlink',
      resolved_path: 'src/config.ts',
      resolved_kind: 'file',
      search: { reason: 'links' },
    },
  ],
])('explains %s', async (path, facts) => {
  expect(await explain(path)).toMatchObject(facts);
});

it('follows no link out of the project, and reads no metadata', async () => {
  const facts = await explain('outer');
  expect([facts.links.leaves_project, facts.size, facts.content_hash]).toEqual([
    true,
    undefined,
    undefined,
  ]);
  await expect(explain('../home')).rejects.toMatchObject({ code: 'workspace_escape' });
  await expect(explain('.git/config')).rejects.toMatchObject({ code: 'invalid_argument' });
});
