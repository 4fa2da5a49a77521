import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { readZip, repoPlaneEntries, sha256, writeZip } from '../support/archives.ts';
import { PROGRAM } from '../support/hub-process.ts';
import { Records } from '../support/records.ts';
import { CHECKLIST, mavenReport } from '../support/reports.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const FILES = { 'src/a.ts': 'const limit = 3;\nuse(limit);\n', 'checks/unit.yaml': CHECKLIST };
const IMPORT = { path: 'report.xml', checklist_path: 'checks/unit.yaml', configuration: 'default' };
let hub;
let admin;
let source;
let archive;

const newProject = async (folder = sandbox.repository(FILES)) =>
  new Records(admin, await hub.add(folder));

async function exportOf(records) {
  const destination = sandbox.folder();
  const reply = await records.call('memory_backup', { destination });
  return { reply, file: `${destination}/${reply.archive_name}` };
}

async function restore(file, records, input = {}) {
  const body = { project: records.root, archive: file, ...input };
  return (await hub.post('/admin/memory.restore', body)).json();
}

/** Every revision of every record. */
async function historyOf(records) {
  const history = [];
  for (const { id, revision: latest } of await records.all()) {
    for (let revision = 1; revision <= latest; revision++)
      history.push(await records.get(id, { revision }));
  }
  return history;
}

beforeAll(async () => {
  hub = await sandbox.start();
  admin = await hub.connect(hub.secret('admin-token'));
  await (await newProject()).save('another project’s secret');
  source = await newProject();
  const topic = { topic_key: 'limit', scope: 'net' };
  const old = await source.save('한도는 3\u0000\ud800', { ...topic, anchors: ['src/a.ts:1'] });
  await source.update(old, 1, { anchors: ['src/a.ts'], evidence_refs: ['e'] });
  await source.save('retryLimit', {
    ...topic,
    supersedes: old,
    expected_revision: 2,
    anchors: ['src/a.ts:1'],
  });
  await source.checkpoint({ goal: 'finish' });
  writeFiles(source.root, { 'report.xml': mavenReport('Cart') });
  await source.call('check_report_import', IMPORT);
  archive = await exportOf(source);
});

describe('export', () => {
  it("holds one project's records, privately, and nothing else", async () => {
    const { reply, file } = archive;
    expect(reply).toEqual({
      status: 'ok',
      archive_name: expect.stringMatching(/^repohub-memory-\d{8}T\d{6}Z\.zip$/),
      archive_bytes: statSync(file).size,
      sha256: `sha256:${sha256(readFileSync(file))}`,
      records: 4,
      revisions: 6,
      files: 0,
      plans: 0,
      counts: { records: 4, revisions: 6, files: 0, plans: 0 },
      portable: true,
    });
    expect(statSync(file).mode & 0o077).toBe(0);
    const everything = Object.values(await readZip(file)).join();
    for (const secret of [hub.secret(), hub.secret('admin-token'), 'secret"', source.root]) {
      expect(everything).not.toContain(secret);
    }
  });

  it('shows one moment while writes go on', async () => {
    const busy = await newProject();
    let id = await busy.save('0');
    let isDone = false;
    const writing = (async () => {
      while (!isDone) id = await busy.save('next', { supersedes: id, expected_revision: 1 });
    })();
    for (let round = 0; round < 4; round++) {
      const { reply } = await exportOf(busy);
      // Every memo but the last has a second revision, written together with its successor.
      expect(reply.revisions).toBe(reply.records * 2 - 1);
    }
    isDone = true;
    await writing;
  });

  it('refuses a bad destination, too small a limit and an agent, leaving no file', async () => {
    for (const destination of [
      'relative',
      sandbox.newPath(),
      `${source.root}/src`,
      hub.options.stateDirectory,
    ]) {
      await expect(source.call('memory_backup', { destination })).rejects.toMatchObject({
        code: 'backup_destination_invalid',
      });
    }
    const destination = sandbox.folder();
    await expect(source.call('memory_backup', { destination, byte_limit: 100 })).rejects.toThrow(
      /byte_limit is 100/,
    );
    const agent = new Records(await hub.connect(), source.root);
    await expect(agent.call('memory_backup', { destination })).rejects.toThrow(/hub.export/);
    expect(readdirSync(destination)).toEqual([]);
  });
});

describe('restore', () => {
  it('gives equal records, whose anchors, evidence and search go on working', async () => {
    const target = await newProject();
    expect(await restore(archive.file, target)).toMatchObject({ ...archive.reply });
    expect(await historyOf(target)).toEqual(await historyOf(source));
    writeFiles(target.root, { 'report.xml': mavenReport('Cart') });
    expect((await target.call('check_report_import', IMPORT)).duplicate).toBe(true);

    target.edit('src/a.ts', (text) => text.replace('3', '5'));
    const [memo] = (await target.query({ query: 'retry', response_view: 'full' })).items;
    expect(memo.anchors[0].diff).toBe('-const limit = 3;\n+const limit = 5;');
    const [evidence] = await target.all({ mode: 'list', kind: 'verification' });
    expect(evidence.validity_reason).toContain('src/a.ts');
    expect((await source.get(memo.id)).freshness).toBe('fresh');
  });

  it('needs a project with no records', async () => {
    expect(await restore(archive.file, source)).toMatchObject({ code: 'invalid_transition' });
  });

  it("takes a second worktree's archive, whose memos are there already", async () => {
    const first = await newProject();
    await restore(archive.file, first);
    const second = new Records(admin, sandbox.newPath());
    sandbox.git(first.root, 'worktree', 'add', second.root);
    expect(await restore(archive.file, second)).toMatchObject({ records: 2 });
    expect(await historyOf(second)).toEqual(await historyOf(source));

    const other = await newProject();
    await other.save('its own');
    expect(await restore(archive.file, other)).toMatchObject({ code: 'invalid_transition' });
  });

  const RECORDS = 'records/records.jsonl';
  /** Changes an entry, and makes the manifest agree. */
  function forged(entries, name, content) {
    const manifest = JSON.parse(entries['manifest.json']);
    manifest.entries = manifest.entries.filter((entry) => entry.name !== name);
    manifest.entries.push({ name, bytes: Buffer.byteLength(content), sha256: sha256(content) });
    return { ...entries, [name]: content, 'manifest.json': JSON.stringify(manifest) };
  }
  const withLines = (change) => (entries) => forged(entries, RECORDS, change(entries[RECORDS]));

  it.each([
    [
      /size and hash/,
      (entries) => ({ ...entries, [RECORDS]: entries[RECORDS].replace('finish', 'vanish') }),
    ],
    [/lacks "records\/records.jsonl"/, ({ [RECORDS]: _lost, ...rest }) => rest],
    [/does not list extra/, (entries) => ({ ...entries, extra: '' })],
    [/no manifest.json/, ({ 'manifest.json': _lost, ...rest }) => rest],
    [
      /version 2/,
      (entries) => ({ ...entries, 'manifest.json': '{"format":"repohub-memory","version":2}' }),
    ],
    [/nothing that this repohub knows/, (entries) => forged(entries, 'later/data', '')],
    [/belongs to no record/, (entries) => forged(entries, 'runs/run_1/stdout.log', '')],
    [/gap before its revision 3/, withLines((text) => text.replace(/\n.*/, ''))],
    [/is there twice/, withLines((text) => text + text)],
    [/line 7 is not usable JSON/, withLines((text) => `${text}{\n`)],
    [/inside a project/, withLines((text) => text.replace('"path":"src', '"path":"../src'))],
    [/cites a text/, (entries) => forged(entries, 'records/cited.jsonl', '')],
  ])('changes nothing for an archive that fails with %s', async (message, alter) => {
    const target = await newProject(sandbox.folder());
    const file = await writeZip(sandbox.newPath(), alter(await readZip(archive.file)));
    expect(await restore(file, target)).toMatchObject({
      code: 'backup_invalid',
      message: expect.stringMatching(message),
    });
    expect(await target.all()).toEqual([]);
    expect(existsSync(`${hub.options.stateDirectory}/scratch`)).toBe(false);
  });

  it('refuses paths that leave, links, damage and more bytes than the limit', async () => {
    const target = await newProject(sandbox.folder());
    const patched = async (entries, from, to) => {
      const file = await writeZip(sandbox.newPath(), entries);
      writeFileSync(file, readFileSync(file, 'latin1').replaceAll(from, to), 'latin1');
      return file;
    };
    const memo = repoPlaneEntries([
      { ID: 'memo_1', Kind: 'memo', payloads: [{ content: 'true' }] },
    ]);
    const cases = [
      [await patched({ 'xx/escaped': '' }, 'xx/', '../'), /invalid relative path/],
      [await writeZip(sandbox.newPath(), { link: '/' }, 0o120777), /not a regular file/],
      [await patched(memo, 'true', 'lies'), /fails its checksum/],
      [`${source.root}/src/a.ts`, /not a zip/],
    ];
    for (const [file, message] of cases)
      expect((await restore(file, target)).message).toMatch(message);
    expect((await restore(archive.file, target, { byte_limit: 100 })).message).toMatch(
      /the limit is 100/,
    );
    expect(existsSync(`${hub.options.stateDirectory}/escaped`)).toBe(false);
  });

  it("reads RepoPlane's archive, takes its observations as imported, and keeps its run files", async () => {
    const target = await newProject();
    const git_commit = sandbox.git(target.root, 'rev-parse', 'HEAD').trim();
    const topic = { memo_kind: 'decision', topic_key: 'build', scope: 'ci', configuration: '' };
    const entries = repoPlaneEntries(
      [
        {
          ID: 'memo_1',
          Kind: 'memo',
          payloads: [
            { ...topic, content: 'make' },
            { ...topic, content: 'ninja' },
          ],
        },
        { ID: 'run_1', Kind: 'run', Source: 'observed', payloads: [{ capability_id: 'unit' }] },
        {
          ID: 'artifact_1',
          Kind: 'artifact',
          payloads: [{ content_hash: `sha256:${sha256('blob')}` }],
        },
        {
          ID: 'verification_1',
          Kind: 'verification',
          payloads: [{ subject: { git_commit, dirty: false }, applies_to: ['src/**'] }],
        },
      ],
      {
        'files/runs/run_1/stdout.log': 'ours',
        'files/runs/run_2/stdout.log': "another workspace's",
        [`files/artifacts/blobs/${sha256('blob')}`]: 'blob',
      },
    );
    expect(await restore(await writeZip(sandbox.newPath(), entries), target)).toMatchObject({
      records: 4,
      revisions: 5,
      files: 2,
      unrelated_files: 1,
    });
    expect((await target.query({ topic_key: 'build' })).items).toMatchObject([
      {
        id: 'memo_1',
        revision: 2,
        created_at: '2026-05-01T00:30:00.123Z',
        payload: { content: 'ninja' },
      },
    ]);
    expect((await target.get('memo_1', { revision: 1 })).payload.content).toBe('make');
    expect((await target.update('memo_1', 2, { content: 'just' })).record.revision).toBe(3);
    expect((await target.get('run_1')).source).toBe('imported');
    expect((await target.get('verification_1')).validity).toBe('current');
    target.edit('src/a.ts', () => '');
    expect((await target.get('verification_1')).validity).toBe('stale');

    expect(await readZip((await exportOf(target)).file)).toMatchObject({
      'runs/run_1/stdout.log': 'ours',
      [`runs/artifact_1/${sha256('blob')}`]: 'blob',
    });
    expect((await exportOf(source)).reply.files).toBe(0);
  });

  it('reads, searches and exports a payload with absent, unknown or wrongly typed fields', async () => {
    const target = await newProject();
    const memo = { content: 'walrus', scope: 7, host: 'none', mood: { is: 'narwhal' } };
    const checkpoint = { title: 'Beluga', goal: null, risks: ['ice', 3], run_refs: 'x', dirty: 1 };
    const entries = repoPlaneEntries([
      { ID: 'memo_1', Kind: 'memo', payloads: [memo] },
      { ID: 'checkpoint_1', Kind: 'checkpoint', payloads: [checkpoint] },
      { ID: 'verification_1', Kind: 'verification', payloads: [{ subject: [], applies_to: {} }] },
    ]);
    await restore(await writeZip(sandbox.newPath(), entries), target);

    expect((await target.get('memo_1')).payload).toEqual(memo);
    expect((await target.query({ query: 'narwhal' })).items).toMatchObject([{ summary: 'walrus' }]);
    expect((await target.query({ query: 'beluga' })).items).toMatchObject([{ title: 'Beluga' }]);
    expect((await target.get('verification_1')).validity).toBe('unknown');
    const [handover] = (await target.query({ mode: 'resume' })).items;
    expect([handover.risks, handover.run_refs, handover.dirty]).toEqual([
      ['ice'],
      undefined,
      undefined,
    ]);

    await target.checkpoint({
      mode: 'update',
      id: 'checkpoint_1',
      expected_revision: 1,
      goal: 'Go',
    });
    const lines = (await readZip((await exportOf(target)).file))['records/records.jsonl'];
    expect(lines).toContain(JSON.stringify(memo));
    expect(lines).toContain(JSON.stringify({ ...checkpoint, goal: 'Go' }));
  });
});

describe('the command line', () => {
  it('exports from a running hub, and restores and exports with none', async () => {
    const destination = sandbox.folder();
    const exported = await hub.run(
      ['memory', 'export', '--destination', destination],
      `${source.root}/src`,
    );
    const [, file] = /^Wrote (\S+) .*4 records, 6 revisions/.exec(exported.stdout);

    const other = await sandbox.start();
    await other.stop();
    const workspace = ['--workspace', sandbox.repository(FILES)];
    expect(
      (await other.run(['memory', 'restore', '--archive', file, ...workspace])).stdout,
    ).toMatch(/^Restored/);
    const again = await other.run([
      'memory',
      'export',
      '--destination',
      destination,
      '--json',
      ...workspace,
    ]);
    expect(JSON.parse(again.stdout).records).toBe(4);

    const restored = new Records(await (await sandbox.restart(other)).connect(), workspace[1]);
    expect(await historyOf(restored)).toEqual(await historyOf(source));
  });
});

describe("a project's records", () => {
  it('follow its folder when it moves, and outlast its removal', async () => {
    const records = await newProject();
    await records.save('x', { anchors: ['src/a.ts:1'] });
    await records.checkpoint({ goal: 'g' });
    const before = await records.all();
    const moved = new Records(admin, sandbox.newPath());
    renameSync(records.root, moved.root);
    expect(await moved.all()).toEqual(before);
    await hub.post('/admin/project.remove', { project: moved.root });
    await hub.add(moved.root);
    expect(await moved.all()).toEqual(before);
  });

  it('pass to a fresh clone when it adopts them', async () => {
    const records = await newProject();
    const id = await records.save('knowledge', { anchors: ['src/a.ts:1'] });
    await records.checkpoint({ goal: 'g' });
    const before = await records.all();
    const clone = sandbox.newPath();
    sandbox.git(sandbox.root, 'clone', records.root, clone);
    rmSync(records.root, { recursive: true });
    renameSync(clone, records.root);
    await hub.add(records.root);
    expect(await records.all()).toEqual([]);

    expect((await hub.run(['project', 'adopt'], records.root)).stdout).toMatch(
      new RegExp(`${records.root} +2 `),
    );
    expect((await hub.run(['project', 'adopt', '.'], records.root)).stdout).toMatch(
      /^Moved 2 records/,
    );
    expect(await records.all()).toEqual(before);
    expect(await records.ids({ query: 'knowledge' })).toEqual([id]);
    expect(await records.text('workspace_search', { pattern: 'limit' })).toContain(id);
    expect((await hub.run(['project', 'adopt', '.'], records.root)).stderr).toMatch(
      /no earlier project/,
    );
  });
});

it('removes the unfinished file of an export that a kill cut short, at the next start', async () => {
  const root = sandbox.folder();
  const destination = sandbox.folder({ 'other.unfinished': '' });
  // It dies where the whole archive would get its name.
  const dying = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
    const { renameSync } = fs;
    fs.renameSync = (from, to) => to.endsWith('.zip') ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to);
    syncBuiltinESMExports();`;
  const preload = `${sandbox.folder({ 'dying.mjs': dying })}/dying.mjs`;
  const command = [process.execPath, '--import', preload, PROGRAM];
  const killed = await sandbox.start(['--workspace', root], { command });
  await new Records(await killed.connect(), root).save('Kept');
  await expect(killed.post('/admin/memory.export', { project: root, destination })).rejects.toThrow(
    'fetch failed',
  );
  await killed.stop();
  expect(readdirSync(destination)).toHaveLength(2);

  await sandbox.restart(killed);
  expect(readdirSync(destination)).toEqual(['other.unfinished']);
});
