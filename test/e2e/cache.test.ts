import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cached, entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const trusted = Array.from({ length: 45 }, () => sandbox.newPath());
const COPY = 'mkdir -p out; cat src/* > out/all; chmod +x out/all';
let hub;
let used = 0;
beforeAll(async () => {
  const projects = trusted.map((folder) => ({ path: folder, trusted: true }));
  hub = await sandbox.start([
    '--enable-cache',
    ...sandbox.profile(JSON.stringify({ runner: { projects } })),
  ]);
});

/** A project whose `build` is cached, and has been qualified. */
async function project({ script = COPY, cache = {}, fields = {}, files = {} } = {}) {
  const [log, version] = [sandbox.newPath('log'), sandbox.newPath('version')];
  writeFileSync(version, '1');
  writeFileSync(log, '');
  const manifest = { ...cached(['src/**'], ['out/**'], cache, ['cat', version]), ...fields };
  const root = sandbox.repository(
    {
      ...entry('build', shell(`printf x >> ${log}; ${script}`), manifest),
      ...entry('qualify', ['grep', '-q', 'yes', 'trial'], { inputs: ['trial'] }),
      '.gitignore': 'out\n',
      'src/a': `source ${used}`,
      trial: 'yes',
      ...files,
    },
    path.basename(trusted[used++]),
  );
  const runs = new Runs(await hub.connect(), await hub.add(root));
  await runs.run('qualify');
  return Object.assign(runs, {
    version,
    file: (name) => path.join(root, name),
    realRuns: () => readFileSync(log, 'utf8').length,
    clean: () => rmSync(path.join(root, 'out'), { recursive: true, force: true }),
    decision: async (input) => (await runs.prepare('build', input)).plan.cache,
  });
}

describe('a verified entry', () => {
  it('is restored byte for byte with no command, as proof, and in another worktree too', async () => {
    const runs = await project();
    const first = await runs.run('build');
    expect(first.cache).toMatchObject({ status: 'observed', reason: 'entry_recorded' });
    const built = readFileSync(runs.file('out/all'));
    runs.clean();

    const prepared = await runs.prepare('build');
    expect(prepared.plan.cache).toMatchObject({
      status: 'hit',
      source_run_ref: `record:${first.run_id}`,
    });
    const reused = await runs.execute(prepared);
    expect(reused).toMatchObject({
      state: 'reused',
      exit_code: 0,
      termination_reason: 'cache_hit',
      artifacts: [{ path: 'out/all' }],
    });
    expect([
      readFileSync(runs.file('out/all')),
      statSync(runs.file('out/all')).mode & 0o100,
    ]).toEqual([built, 0o100]);
    expect(await runs.proof('build')).toMatchObject({ standing: 'passed', run_id: reused.run_id });

    const worktree = new Runs(runs.client, sandbox.newPath());
    sandbox.git(runs.root, 'worktree', 'add', worktree.root);
    await worktree.run('qualify');
    expect((await worktree.run('build')).state).toBe('reused');
    expect(runs.realRuns()).toBe(1);
  });

  it('misses with the names of the inputs and tools that differ', async () => {
    const runs = await project();
    expect(await runs.decision()).toMatchObject({
      status: 'miss',
      detail: 'No run of it has been stored.',
    });
    await runs.run('build');
    expect((await runs.decision({ configuration: 'other' })).reason).toBe(
      'qualification_not_current',
    );
    writeFiles(runs.root, { 'src/b': 'new' });
    writeFileSync(runs.version, '2');
    expect(await runs.decision()).toMatchObject({
      status: 'miss',
      reason: 'entry_not_found',
      changed_files: ['src/b'],
      other_changes: ['answer of tool'],
    });
    expect(await runs.text('run_prepare', { capability_id: 'build' })).toContain(
      'cache miss (entry_not_found): Changed: answer of tool; src/b.',
    );
  });

  it('makes the plan stale if a key check answers otherwise by the time it is executed', async () => {
    const runs = await project();
    await runs.run('build');
    const prepared = await runs.prepare('build');
    writeFileSync(runs.version, '2');
    await expect(runs.execute(prepared)).rejects.toMatchObject({
      code: 'plan_stale',
      message: expect.stringContaining('answer of tool'),
    });
  });

  it('overwrites nothing, and writes through no link', async () => {
    const runs = await project();
    await runs.run('build');
    const prepared = await runs.prepare('build');
    writeFiles(runs.root, { 'out/all': 'my edit' });
    await expect(runs.execute(prepared)).rejects.toMatchObject({ code: 'plan_stale' });
    expect(readFileSync(runs.file('out/all'), 'utf8')).toBe('my edit');
    expect(await runs.decision()).toMatchObject({ status: 'miss', reason: 'output_conflict' });
    runs.clean();
    symlinkSync(sandbox.folder(), runs.file('out'));
    expect((await runs.decision()).reason).toBe('output_conflict');
  });

  it('replaces an isolated root whole, unless it holds a tracked file', async () => {
    const runs = await project({
      cache: { restore_policy: 'replace_isolated_root', isolated_root: 'out' },
    });
    await runs.run('build');
    writeFiles(runs.root, { 'out/all': 'other', 'out/stray': '' });
    expect((await runs.run('build')).state).toBe('reused');
    expect(readdirSync(runs.file('out'))).toEqual(['all']);
    expect(readFileSync(runs.file('out/all'))).toEqual(readFileSync(runs.file('src/a')));
    expect(sandbox.git(runs.root, 'status', '--short')).toBe('');
    sandbox.git(runs.root, 'add', '--force', 'out/all');
    expect(await runs.decision()).toMatchObject({
      status: 'rejected',
      reason: 'isolated_root_unproven',
    });
  });
});

describe('a hit leaves what a run would', () => {
  const REBUILD = 'rm -rf out; mkdir out; cp src/* out/';
  const ISOLATED = { restore_policy: 'replace_isolated_root', isolated_root: 'out' };
  const treeOf = (runs) =>
    ['', ...readdirSync(runs.file('out'), { recursive: true }).sort()].map(
      (name) => `${name} ${lstatSync(runs.file(`out/${name}`)).mode.toString(8)}`,
    );

  it.each([
    ['a file of another build', (runs) => writeFiles(runs.root, { 'out/debug.js': '' })],
    ['an empty folder', (runs) => mkdirSync(runs.file('out/old'))],
    ['a link', (runs) => symlinkSync('nowhere', runs.file('out/link'))],
    ['a repository', (runs) => mkdirSync(runs.file('out/.git'))],
    ['a file with another mode', (runs) => chmodSync(runs.file('out/a'), 0o604)],
    ['a folder with another mode', (runs) => chmodSync(runs.file('out'), 0o701)],
  ])('so the command runs where it finds %s', async (_what, disturb) => {
    const runs = await project({ script: REBUILD });
    await runs.run('build');
    const built = treeOf(runs);
    disturb(runs);
    expect((await runs.decision()).reason).toBe('output_conflict');
    expect((await runs.run('build')).state).toBe('completed');
    expect(treeOf(runs)).toEqual(built);
    expect((await runs.run('build')).state).toBe('reused');
  });

  it.each([
    ['among the outputs', {}, ['out/**']],
    ['in an isolated root', ISOLATED, ['out/**']],
    ['named one by one', {}, ['out/a', 'out/logs/**', 'out/private']],
  ])('with empty folders and modes %s', async (_where, cache, outputs) => {
    const script = `${REBUILD}; mkdir -p out/logs out/private/new; chmod 640 out/a; chmod 700 out out/private`;
    const runs = await project({ script, cache, fields: { outputs } });
    await runs.run('build');
    const built = treeOf(runs);
    runs.clean();
    expect((await runs.run('build')).state).toBe('reused');
    expect(treeOf(runs)).toEqual(built);
  });

  it('and learns nothing from what a command that does not clean up was left with', async () => {
    const runs = await project({ script: 'mkdir -p out; cat src/a > out/a; chmod -R u+r out' });
    await runs.run('build');
    const built = treeOf(runs);
    for (const disturb of [
      () => mkdirSync(runs.file('out/old')),
      () => writeFiles(runs.root, { 'out/stray': '' }),
      () => chmodSync(runs.file('out/a'), 0o604),
    ]) {
      disturb();
      expect((await runs.run('build')).cache.reason).toBe('outputs_left_over');
      runs.clean();
      expect((await runs.run('build')).state).toBe('reused');
      expect(treeOf(runs)).toEqual(built);
    }
  });
});

describe('quarantine', () => {
  it.each([
    ['other outputs', 'mkdir -p out; echo $$ > out/all', 'output_mismatch'],
    ['a failure', `test -e out && exit 1; ${COPY}`, 'outcome_mismatch'],
  ])(
    'follows %s on the same inputs, until the contract is revised',
    async (_what, script, reason) => {
      const runs = await project({ script });
      await runs.run('build');
      expect((await runs.run('build', { cache_mode: 'bypass' })).cache).toMatchObject({
        status: 'quarantined',
        reason,
      });
      runs.clean();
      expect(await runs.run('build')).toMatchObject({
        state: 'completed',
        cache: { status: 'quarantined' },
      });
      const manifest = runs.file('catalog/build.json');
      writeFileSync(
        manifest,
        readFileSync(manifest, 'utf8').replace('"contract_revision": 1', '"contract_revision": 2'),
      );
      expect(await runs.decision()).toMatchObject({
        status: 'miss',
        other_changes: ['the manifest'],
      });
    },
  );

  it('follows a failure while the qualification had lapsed', async () => {
    const runs = await project({ script: `test -e out && exit 1; ${COPY}` });
    await runs.run('build');
    writeFiles(runs.root, { trial: 'other' });
    expect((await runs.run('build')).state).toBe('failed');
    writeFiles(runs.root, { trial: 'yes' });
    expect(await runs.decision()).toMatchObject({
      status: 'quarantined',
      reason: 'outcome_mismatch',
    });
  });

  it('follows a damaged copy, and the command runs instead', async () => {
    const runs = await project();
    const { run_id } = await runs.run('build');
    const { stream } = await runs.inspect(run_id, { action: 'artifact' });
    const blob = path.join(
      hub.options.stateDirectory,
      'runs/blobs',
      path.basename(stream.file_ref),
    );
    writeFileSync(blob, 'x'.repeat(stream.size_bytes));
    runs.clean();
    expect(await runs.run('build')).toMatchObject({
      state: 'completed',
      cache: { status: 'quarantined', reason: 'artifact_unavailable' },
    });
    expect(readFileSync(runs.file('out/all'))).toEqual(readFileSync(runs.file('src/a')));
  });
});

describe('what is never reused', () => {
  it.each([
    ['an entry that only observes', { fields: { cache_policy: 'observe' } }, 'entry_recorded'],
    ['a run that moved its inputs', { script: `${COPY}; touch src/a` }, 'inputs_changed'],
    [
      'a run that lacks an output',
      { fields: { outputs: ['out/**', 'other'] } },
      'declared_output_missing',
    ],
    [
      'a run whose output is a link',
      { script: `${COPY}; ln -sf all out/link` },
      'outputs_not_captured',
    ],
    [
      'a run whose outputs are hard links to each other',
      { script: `${COPY}; ln -f out/all out/twin` },
      'outputs_not_captured',
    ],
    [
      'a run that found another file among its outputs',
      { files: { 'out/notes': '' } },
      'outputs_left_over',
    ],
    ['a failure', { script: `${COPY}; exit 1` }, 'entry_not_found'],
    [
      'an entry whose qualification failed',
      { files: { trial: 'no' } },
      'qualification_not_current',
    ],
  ])('%s', async (_what, options, reason) => {
    const runs = await project(options);
    for (const _turn of [1, 2]) expect((await runs.run('build')).cache.reason).toBe(reason);
    expect(runs.realRuns()).toBe(2);
  });

  it('anything, in a hub without --enable-cache', async () => {
    const { root } = await project();
    const plain = await sandbox.start(['--workspace', root, '--enable-runner']);
    expect((await new Runs(await plain.connect(), root).run('build')).cache).toMatchObject({
      status: 'rejected',
      reason: 'host_cache_disabled',
    });
  });
});

describe('qualification', () => {
  it('lapses with its own inputs, and a pass on other bytes needs a new entry', async () => {
    const runs = await project();
    await runs.run('build');
    writeFiles(runs.root, { trial: 'yes, but' });
    expect((await runs.decision()).detail).toBe(
      'qualify has not passed on its present inputs; run it first. Changed: trial.',
    );
    await runs.run('qualify');
    expect((await runs.decision()).reason).toBe('qualification_changed');
    await runs.run('build');
    expect((await runs.decision()).status).toBe('hit');
  });

  it('may come from the entries that list the id among their checks', async () => {
    const files = entry('differential', ['true'], { checks: ['build.same'], inputs: ['trial'] });
    const runs = await project({ cache: { qualification_checks: ['build.same'] }, files });
    expect((await runs.decision()).status).toBe('rejected');
    const { run_id } = await runs.run('differential');
    expect(await runs.decision()).toMatchObject({
      status: 'miss',
      qualification_refs: [`record:${run_id}`],
    });
  });

  it('takes an imported report only if a run of the hub wrote it', async () => {
    const files = {
      'unit.yaml': JSON.stringify({
        schema_version: 'verification-check.v1',
        revision: 1,
        configurations: ['default'],
        success: { minimum_executed_checks: 1 },
        id: 'build.same',
        capability: 'build',
        applies_to: { paths: ['src/**'] },
      }),
      sample: '<testsuite><testcase name="same"/></testsuite>',
      ...entry('report', ['cp', 'sample', 'junit.xml'], { outputs: ['junit.xml'] }),
    };
    const runs = await project({ cache: { qualification_checks: ['build.same'] }, files });
    const report = { path: 'junit.xml', checklist_path: 'unit.yaml', configuration: 'default' };
    writeFiles(runs.root, { 'junit.xml': '<testsuite><testcase name="by hand"/></testsuite>' });
    await runs.call('check_report_import', report);
    expect((await runs.decision()).detail).toContain('is no output of a run of this hub');

    await runs.run('report');
    await runs.call('check_report_import', report);
    await runs.run('build');
    expect((await runs.run('build')).state).toBe('reused');
  });
});
