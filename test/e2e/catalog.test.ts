import { rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { codesOf } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});
const project = async (files) => new Runs(client, await hub.add(sandbox.repository(files)));
const idsOf = (reply) => reply.items.map((item) => item.id);
const issuesOf = async (runs) =>
  (await runs.catalog({ mode: 'audit' })).items.map(({ issue_code, detail }) => ({
    code: issue_code,
    ...detail,
  }));

const GREET = `id: dev.greet
revision: 3
summary: Greet someone
use_when:
  - a name is known
tags: [demo]
execution:
  kind: cli
  executable_ref: echo
  cwd: repository
  argv_template: [hello, "name={name}", 1.10, true]
  trusted_for_run: yes
  timeout_sec: 0
  artifact_mode: metadata
  preflight:
    - {id: git.version, kind: executable, ref: git, requirement: required, argv: [--version]}
    - {id: git.repository, kind: git, requirement: required}
arguments:
  name: {type: string, default: world}
inputs: [README.md, "docs/**"]
outputs:
checks: [repository.verify]
docs: [README.md]
cache_policy: disabled
`;

describe('manifests', () => {
  const asJson = JSON.stringify({ ...parseYaml(GREET.replace('1.10', '"1.10"')) }, null, '\t');
  it.each([
    ['YAML', 'a.yaml', GREET],
    ['a BOM and CRLF', 'a.yml', `\uFEFF${GREET.replaceAll('\n', '\r\n')}`],
    ['UTF-16', 'A.YAML', Buffer.from(`\uFEFF${GREET}`, 'utf16le')],
    ['JSON with a BOM', 'deep/er/a.json', `\uFEFF${asJson}`],
    ['Markdown with CRLF', 'a.md', `\uFEFF---\n${GREET}---\n# Notes: {\n`.replaceAll('\n', '\r\n')],
  ])("runs one of RepoPlane's saved as %s", async (_kind, file, text) => {
    const runs = await project({ [`catalog/${file}`]: text, 'README.md': '', 'docs/a.md': '' });
    expect(await issuesOf(runs)).toEqual([]);
    await hub.run(['approve', 'dev.greet', '--always'], runs.root);
    const prepared = await runs.prepare('dev.greet', { capability_revision: '3' });
    expect(prepared.plan).toMatchObject({
      cwd: '.',
      input_count: 2,
      timeout_sec: 300,
      ready: true,
    });
    expect(prepared.checks.at(-2).summary).toMatch(/^git version/);
    expect((await runs.execute(prepared)).stdout_tail).toBe('hello name=world 1.10 true\n');
  });

  it.each([
    [
      'an unknown key',
      GREET.replace('timeout_sec', 'timeout'),
      '13',
      /"execution.timeout".*nearest is "timeout_sec"/,
    ],
    ['broken YAML', GREET.replace('tags: [demo]', 'tags: demo: x'), '6', /mapping/i],
    ['a key twice', `${GREET}revision: 4\n`, '25', /revision is there twice/],
    [
      'an alias',
      GREET.replace('[demo]', '&t [demo]').replace('[README.md]\n', '*t\n'),
      '23',
      /aliases/,
    ],
    [
      'an absolute program',
      GREET.replace('ref: echo', 'ref: /bin/echo'),
      '9',
      /must not be absolute/,
    ],
    ['a bare placeholder', GREET.replace('"name={name}"', '{name}'), '11', /quotes around/],
    [
      'a bad pattern',
      GREET.replace('default: world', 'pattern: "a)|(b"'),
      '19',
      /no regular expression/,
    ],
    [
      'a default outside its enum',
      GREET.replace('world', 'world, enum: [a]'),
      '19',
      /must be one of a/,
    ],
    ['a glob out of the project', GREET.replace('docs/**', '../**'), '20', /leads out/],
    ['a cache policy alone', GREET.replace('disabled', 'verified'), '24', /needs a cache section/],
    ['two entries', `${GREET}---\n${GREET}`, '25', /has several/],
    ['deep nesting', `a: ${'['.repeat(200_000)}`, '1', /nests/],
    ['deep block nesting', `a:\n${'- '.repeat(9000)}x`, '2', /nests|stack/i],
    ['a legacy encoding', Buffer.from(GREET.replace('world', 'Zoë'), 'latin1'), '1', /not UTF-8/],
    ['nothing', '', '1', /is a mapping/],
  ])('gives file, line and cause for %s', async (_kind, text, line, cause) => {
    const runs = await project({ 'catalog/bad.yaml': text, ...entry('good', ['true']) });
    expect(await issuesOf(runs)).toEqual([
      {
        code: 'invalid_manifest',
        file: 'catalog/bad.yaml',
        line,
        message: expect.stringMatching(cause),
      },
    ]);
    const listed = await runs.catalog({ mode: 'list' });
    expect([idsOf(listed), codesOf(listed)]).toEqual([['good'], ['catalog_issues_present']]);
    await expect(runs.prepare('dev.greet')).rejects.toMatchObject({
      code: 'capability_not_found',
      message: expect.stringContaining(`catalog/bad.yaml:${line} cannot be used`),
      details: { catalog_issue_count: 1 },
    });
  });

  it('audits duplicates, links out, missing programs, shell holes and scripts with no entry', async () => {
    const outside = sandbox.folder(entry('outside', ['true']));
    const runs = await project({
      ...entry('twin', ['true']),
      'catalog/twin2.yaml': 'id: twin\nrevision: 1\nsummary: x',
      'catalog/README.md': '# Our commands',
      'catalog/x.toml': '',
      'catalog/huge.yaml': '#'.repeat(2 ** 20 + 1),
      ...entry('gone', ['tools/gone.sh']),
      ...entry('hole', ['sh', '-c', 'echo {word}'], { arguments: { word: { type: 'string' } } }),
      ...entry('known', ['sh', 'tools/known.sh']),
      'tools/known.sh': '',
      'scripts/stray.py': '',
      'scripts/notes.txt': '',
    });
    symlinkSync(
      path.join(outside, 'catalog/outside.json'),
      path.join(runs.root, 'catalog/link.json'),
    );
    expect((await issuesOf(runs)).map(({ file, code }) => `${file} ${code}`)).toEqual([
      'catalog/gone.json missing_source',
      'catalog/hole.json needs_review',
      'catalog/huge.yaml invalid_manifest',
      'catalog/link.json source_unavailable',
      'catalog/twin.json duplicate_id',
      'catalog/twin2.yaml duplicate_id',
      'catalog/x.toml unsupported_manifest',
      'scripts/stray.py unregistered_candidate',
    ]);
    expect(idsOf(await runs.catalog())).toEqual(['gone', 'hole', 'known']);

    writeFiles(runs.root, { 'tools/known.sh': 'echo other' });
    expect(await runs.text('catalog_query', { mode: 'audit' })).toContain(
      'catalog/known.json:3: needs_review',
    );
    expect((await hub.run(['catalog', 'audit'], runs.root)).status).toBe(1);
  });
});

describe('catalog_query', () => {
  it('says in both channels that a search found nothing because the catalog is empty', async () => {
    const runs = await project({});
    expect(codesOf(await runs.catalog({ query: 'test' }))).toEqual(['catalog_empty']);
    expect(await runs.text('catalog_query', { query: 'test' })).toMatch(/^warning.*catalog init.$/);
  });

  it('ranks by the field that matches, and pages', async () => {
    const runs = await project({
      ...entry('a', ['true'], { use_when: ['before you deploy'] }),
      ...entry('b', ['true'], { summary: 'Deploys the site' }),
      ...entry('deploy.docs', ['true'], { summary: 'Docs', aliases: ['ship'] }),
      ...entry('deploy', ['true'], { summary: 'All' }),
      'catalog/note.yaml': 'id: note\nrevision: 1\nsummary: Only a note',
    });
    const found = await runs.catalog({ query: 'deploy', item_limit: '3' });
    expect(found.items.map((item) => [item.id, item.match_reason])).toEqual([
      ['deploy', 'exact_id'],
      ['deploy.docs', 'lexical'],
      ['b', 'lexical'],
    ]);
    expect(idsOf(await runs.catalog({ cursor: found.next_cursor }))).toEqual(['a']);
    expect((await runs.catalog({ mode: 'get', id: 'ship' })).items).toMatchObject([
      {
        revision: '1',
        execution_available: true,
        approval: 'required',
        manifest: { id: 'deploy.docs' },
      },
    ]);
    expect((await runs.catalog({ mode: 'status' })).items).toMatchObject([
      { kind: 'status', summary: '5 catalog items, 4 runnable', issue_count: 0 },
    ]);
    await expect(runs.prepare('note')).rejects.toMatchObject({ code: 'capability_not_executable' });
    await expect(runs.catalog({ id: 'deplyo' })).rejects.toThrow(/nearest is "deploy"/);
  });

  it('sees each edit at once, also one that keeps the size and the time', async () => {
    const runs = await project({});
    const file = path.join(runs.root, 'catalog/a.json');
    for (let revision = 1; revision <= 9; revision++) {
      writeFiles(runs.root, entry('a', ['true'], { revision }));
      utimesSync(file, 1000, 1000);
      expect((await runs.catalog()).items[0].revision).toBe(String(revision));
      await expect.poll(() => Date.now() - statSync(file).ctimeMs > 30).toBe(true);
      await runs.catalog();
    }
    rmSync(path.dirname(file), { recursive: true });
    expect((await runs.catalog()).items).toEqual([]);
  });

  it("reads a project's private root without saying where it is", async () => {
    const secretPlace = sandbox.folder(entry('deploy', ['echo', 'private']));
    const [own, other] = [
      sandbox.repository({ ...entry('lint', ['true']), '.repoplane/catalog/a.yaml': '' }),
      sandbox.repository(),
    ];
    const profile = `runner:\n  projects:\n    - {path: ${own}, trusted: true, catalog_roots: [catalog, ${secretPlace}/catalog]}`;
    const second = await sandbox.start([
      ...sandbox.profile(profile),
      '--workspace',
      own,
      '--workspace',
      other,
    ]);
    const runs = new Runs(await second.connect(), own);
    const listed = await runs.catalog();
    expect([idsOf(listed), codesOf(listed)]).toEqual([
      ['deploy', 'lint'],
      ['catalog_candidate_unconfigured'],
    ]);
    expect(JSON.stringify([listed, await runs.catalog({ mode: 'status' })])).not.toContain(
      secretPlace,
    );
    expect((await runs.run('deploy')).stdout_tail).toBe('private\n');
    expect((await new Runs(runs.client, other).catalog()).items).toEqual([]);
  });
});

describe('repohub catalog init', () => {
  it('drafts entries that run, and replaces none', async () => {
    const scripts = { test: 'node src/a.js', pretest: 'true', start: 'node .' };
    const runs = await project({
      'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
      'src/a.js': 'console.log("fine")',
    });
    expect((await hub.run(['catalog', 'init'], runs.root)).stdout).toBe(
      'Wrote catalog/test.yaml: npm run test\n',
    );
    await hub.run(['approve', 'test', '--once'], runs.root);
    expect((await runs.run('test')).stdout_tail).toContain('fine');

    const again = await hub.run(['catalog', 'init'], runs.root);
    expect([again.stdout, again.stderr]).toEqual([
      'Nothing to draft.\n',
      'Kept the entry test as it is.\n',
    ]);
  });

  it('names a build file that it cannot read', async () => {
    const { stderr } = await hub.run(['catalog', 'init', sandbox.folder({ 'package.json': '{' })]);
    expect(stderr).toMatch(/^package.json cannot be read: .*JSON/);
  });
});
