import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { callTool, textOf } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
let hub;
let client;
let shop;

function commit(root, message, files, day = '2026-03-01') {
  writeFiles(root, files);
  sandbox.git(root, 'add', '--all');
  const identity = ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.invalid'];
  const env = { ...sandbox.env, GIT_COMMITTER_DATE: `${day}T12:00:00Z` };
  execFileSync('git', [...identity, 'commit', '--allow-empty', '-m', message], { cwd: root, env });
}

function emptyRepository() {
  const root = sandbox.folder();
  sandbox.git(root, 'init', '--initial-branch=main');
  return root;
}

const history = (input, project = shop) =>
  callTool(client, 'workspace_search', { mode: 'git_history', project, ...input });
const subjectsOf = ({ items }) => items.map((item) => item.subject);

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
  shop = emptyRepository();
  commit(
    shop,
    'Start',
    { 'src/tax é.ts': 'one\n++ legacyTax\n', 'docs/a.md': 'a\n' },
    '2026-01-10',
  );
  sandbox.git(shop, 'tag', 'v1');
  commit(
    shop,
    'Tidy\n\ndiff --git a/x b/x\n+Drops legacyTax.',
    { 'src/tax é.ts': 'one\n' },
    '2026-02-10',
  );
  rmSync(`${shop}/docs`, { recursive: true });
  commit(shop, 'Drop the docs', {}, '2026-03-10');
  await hub.add(shop);
});

it('finds messages, paths and changed lines, with refs that open where they point', async () => {
  const { items, counts } = await history({ pattern: 'legacytax' });
  expect(counts).toMatchObject({ matched: 3, relation: 'exact' });
  expect(items).toMatchObject([
    {
      channel: 'commit',
      subject: 'Tidy',
      text: '+Drops legacyTax.',
      basis: 'git_revision',
      author: 'Ann',
    },
    { channel: 'diff', change: 'removed', path: 'src/tax é.ts', line: 2 },
    { channel: 'diff', change: 'added', subject: 'Start', text: '++ legacyTax' },
  ]);
  const open = (ref, input = {}) => textOf(client, 'data_query', { project: shop, ref, ...input });
  for (const { source_ref, line } of items.slice(1)) {
    expect(await open(source_ref, { line_start: line })).toBe('2:++ legacyTax\n1 line.');
  }
  expect(await open(items[0].source_ref)).toMatch(/Tidy.*:-\+\+ legacyTax/s);

  const text = await textOf(client, 'workspace_search', {
    mode: 'git_history',
    project: shop,
    pattern: 'a.md',
  });
  expect(await open(/removed (git:\S+)/.exec(text)[1])).toBe('1:a\n1 line.');
});

it.each([
  [{}, ['Drop the docs', 'Tidy', 'Start']],
  [{ revision: 'v1' }, ['Start']],
  [{ revision: 'v1..' }, ['Drop the docs', 'Tidy']],
  [{ since: '2026-02-10', until: '2026-02-10' }, ['Tidy']],
  [{ root: 'docs' }, ['Drop the docs', 'Start']],
  [{ include: ['*.ts'] }, ['Tidy', 'Start']],
  [{ pattern: '^(start|tidy)$', pattern_syntax: 'regex' }, ['Tidy', 'Start']],
])('lists for %j the commits %j', async (input, subjects) => {
  expect(subjectsOf(await history(input))).toEqual(subjects);
});

it('counts as git log does', async () => {
  const words = ['red', 'green', 'blue'];
  const word = fc.constantFrom(...words);
  const root = await hub.add(emptyRepository());
  for (const [message, name, lines] of fc.sample(
    fc.tuple(word, word, fc.array(word, { maxLength: 3 })),
    { seed: 3, numRuns: 25 },
  )) {
    commit(root, `About ${message}`, {
      [`${name}.txt`]: lines.map((line) => `${line}\n`).join(''),
    });
  }
  for (const pattern of words) {
    const oracles = {
      commit: [`--grep=${pattern}`],
      diff: [`-G${pattern}`],
      path: ['--', `*${pattern}*`],
    };
    for (const [match_kind, args] of Object.entries(oracles)) {
      const { items } = await history({ pattern, match_kind }, root);
      expect(items.map((item) => item.revision)).toEqual(
        sandbox
          .git(root, 'log', '--format=%H', ...args)
          .trim()
          .split('\n'),
      );
    }
  }
  const all = await history({}, root);
  expect((await history({ exclude: ['*.none'] }, root)).counts).toEqual(all.counts);
  expect(await history({ max_matches: 2 }, root)).toMatchObject({
    status: 'partial',
    counts: { matched: 2, relation: 'lower_bound' },
  });
});

it("keeps to a project that is a repository's subfolder", async () => {
  const root = emptyRepository();
  commit(root, 'Both', { 'app/a.txt': 'word\n', 'secret.txt': 'word\n' });
  const project = await hub.add(`${root}/app`);
  const { items } = await history({ pattern: 'word' }, project);
  expect(items).toMatchObject([{ path: 'a.txt' }]);
  const open = (ref) => callTool(client, 'data_query', { project, ref });
  expect(
    JSON.stringify([items, await open('git:HEAD'), await open('git:HEAD:a.txt')]),
  ).not.toContain('secret');
  await expect(open('git:HEAD:../secret.txt')).rejects.toMatchObject({ code: 'workspace_escape' });
});

it('says so when history is cut short, empty or absent', async () => {
  const shallow = sandbox.newPath();
  sandbox.git(sandbox.root, 'clone', '--depth=1', `file://${shop}`, shallow);
  for (const [root, status, code] of [
    [shallow, 'partial', 'shallow_clone'],
    [emptyRepository(), 'ok', 'no_commits'],
    [sandbox.folder(), 'unsupported', 'not_a_repository'],
  ]) {
    expect(await history({ pattern: 'x' }, await hub.add(root))).toMatchObject({
      status,
      warnings: [{ code }],
    });
  }
  const bare = await sandbox.start(['--workspace', shop], {
    env: { ...sandbox.env, PATH: sandbox.home },
  });
  expect(
    await callTool(await bare.connect(), 'workspace_search', { mode: 'git_history' }),
  ).toMatchObject({
    status: 'unsupported',
    warnings: [{ code: 'git_unavailable' }],
  });
});

it('takes no argument for an option, and no text for a date', async () => {
  const output = sandbox.newPath();
  expect((await history({ pattern: `--output=${output}` })).items).toEqual([]);
  expect((await history({ root: '--all' })).items).toEqual([]);
  for (const input of [
    { revision: `--output=${output}` },
    { revision: 'v1..--all' },
    { since: 'soon' },
    { until: '2026-02-30' },
  ]) {
    await expect(history(input)).rejects.toMatchObject({ code: 'invalid_argument' });
  }
  expect(existsSync(output)).toBe(false);
});

it("runs no program that the repository's configuration names", async () => {
  const root = await hub.add(emptyRepository());
  const mark = sandbox.newPath();
  commit(root, 'Start', { 'a.txt': 'word\n', '.gitattributes': '* diff=own filter=own' });
  const keys = [
    'diff.external',
    'diff.own.command',
    'diff.own.textconv',
    'core.pager',
    'core.fsmonitor',
    'gpg.program',
    'filter.own.clean',
    'filter.own.smudge',
  ];
  for (const key of keys) sandbox.git(root, 'config', key, `touch ${mark}; cat`);
  for (const key of ['log.showSignature', 'diff.noprefix', 'log.follow'])
    sandbox.git(root, 'config', key, 'true');
  writeFiles(root, { 'a.txt': 'ward\n' });

  expect((await history({ pattern: 'word' }, root)).items).toMatchObject([
    { path: 'a.txt', line: 1 },
  ]);
  for (const ref of ['git:HEAD', 'git:HEAD:a.txt'])
    await callTool(client, 'data_query', { project: root, ref });
  await callTool(client, 'path_explain', { project: root, path: 'a.txt' });
  expect(existsSync(mark)).toBe(false);
  sandbox.git(root, 'log', '--patch');
  expect(existsSync(mark)).toBe(true);
});
