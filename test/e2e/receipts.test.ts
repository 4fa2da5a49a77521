import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { lineIn, waitAt } from '../support/processes.ts';
import { codesOf, Records } from '../support/records.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const trusted = Array.from({ length: 20 }, () => sandbox.newPath());
const trusting = (more = '') =>
  sandbox.profile(
    `runner: {projects: ${JSON.stringify(trusted.map((folder) => ({ path: folder, trusted: true })))}, ${more}}`,
  );
let hub;
let used = 0;
beforeAll(async () => {
  hub = await sandbox.start(trusting());
});

async function project(files, on = hub) {
  const root = sandbox.repository(files, path.basename(trusted[used++]));
  return new Runs(await on.connect(), await on.add(root));
}

describe('proof', () => {
  it('follows the bytes: failed, passed, outdated by named files, and passed again on a revert', async () => {
    const runs = await project({
      ...entry('unit', ['grep', '-q', 'good', 'src/a'], { inputs: ['src/**'] }),
      'src/a': 'bad',
    });
    expect((await runs.proof('unit')).standing).toBe('missing');
    await runs.run('unit');
    expect((await runs.proof('unit')).standing).toBe('failed');

    writeFiles(runs.root, { 'src/a': 'good', 'src/gone': '' });
    const { run_id } = await runs.run('unit');
    writeFiles(runs.root, { 'README.md': 'not an input' });
    expect(await runs.proof('unit')).toMatchObject({ standing: 'passed', run_id });

    writeFiles(runs.root, { 'src/a': 'GOOD', 'src/new/b': '' });
    rmSync(path.join(runs.root, 'src/gone'));
    expect(await runs.proof('unit')).toMatchObject({
      standing: 'outdated',
      run_id,
      changed_files: ['src/a', 'src/gone', 'src/new/b'],
    });
    expect(await runs.text('run_inspect', { run_id })).toContain(
      'run_outdated: This run was on other bytes. Changed: src/a, src/gone, src/new/b.',
    );

    rmSync(path.join(runs.root, 'src/new'), { recursive: true });
    writeFiles(runs.root, { 'src/a': 'good', 'src/gone': '' });
    expect(await runs.proof('unit')).toMatchObject({ standing: 'passed', run_id });
  });

  it('is decided by the latest run with the same arguments and configuration', async () => {
    const flag = sandbox.newPath('flag');
    const fields = { arguments: { name: { type: 'string', default: 'a' } } };
    const runs = await project(entry('flaky', shell(`test ! -e ${flag}`, '{name}'), fields));
    const pass = await runs.run('flaky');
    writeFileSync(flag, '');
    await runs.run('flaky', { arguments: { name: 'b' } });
    await runs.run('flaky', { configuration: 'release' });
    expect((await runs.prepare('flaky', { arguments: { name: 'a' } })).plan.proof.standing).toBe(
      'passed',
    );

    const failure = await runs.run('flaky');
    expect(await runs.proof('flaky')).toMatchObject({ standing: 'failed', run_id: failure.run_id });
    expect(codesOf(await runs.inspect(pass.run_id))).toEqual(['run_superseded']);
  });

  it('with no inputs declared, covers all that Git does not ignore, less the outputs', async () => {
    const runs = await project({
      ...entry('all', shell('date > report.txt; mkdir -p tmp; date > tmp/x'), {
        outputs: ['report.txt'],
      }),
      '.gitignore': 'tmp\n*.log\n',
      'forced.log': '',
    });
    const inner = sandbox.repository({ 'lib.c': '' }, `${path.basename(runs.root)}/vendor`);
    sandbox.git(runs.root, 'add', '--force', 'forced.log');
    writeFiles(runs.root, { 'logs/deep/a.log': '' });
    mkdirSync(path.join(runs.root, 'empty/deeper'), { recursive: true });
    expect(codesOf(await runs.run('all'))).toEqual([]);

    const changedBy = async (files) => {
      // Once the folders have been still for a moment, their listing is kept for the next look.
      await waitUntilFilesSettle();
      expect((await runs.proof('all')).standing).toBe('passed');
      writeFiles(runs.root, files);
      const { changed_files } = await runs.proof('all');
      await runs.run('all');
      return changed_files;
    };
    expect(await changedBy({ 'tmp/y': '', 'b.log': '', 'report.txt': '' })).toBeUndefined();
    for (const file of [
      'forced.log',
      'empty/deeper/new',
      'logs/deep/new',
      path.relative(runs.root, `${inner}/lib.c`),
    ]) {
      expect(await changedBy({ [file]: 'x' })).toEqual([file]);
    }
    expect(await changedBy({ '.git/info/exclude': 'logs\n' })).toEqual(['logs/deep/new']);
  });

  it('takes declared globs as they are: ignored files, brackets and links count, and ! takes away', async () => {
    const inputs = ['app/[id]/**', 'src/**', '!**/cache/**', 'typo/**'];
    const runs = await project({
      ...entry('unit', ['true'], { inputs }),
      '.gitignore': '*.gen\n',
      'app/[id]/a': '',
      'shared/x': '',
      'src/a': '',
    });
    symlinkSync('../shared/x', path.join(runs.root, 'src/link'));
    symlinkSync(sandbox.home, path.join(runs.root, 'src/away'));
    symlinkSync('.', path.join(runs.root, 'src/loop'));
    const prepared = await runs.prepare('unit');
    expect(codesOf(prepared)).toEqual(['inputs_unmatched', 'inputs_unseen']);
    await runs.execute(prepared);
    rmSync(path.join(runs.root, 'src/loop'));
    await runs.run('unit');
    writeFiles(runs.root, {
      'app/[id]/a': 'x',
      'src/b.gen': '',
      'src/cache/c': '',
      'shared/x': 'x',
    });
    expect((await runs.proof('unit')).changed_files).toEqual([
      'app/[id]/a',
      'shared/x',
      'src/b.gen',
    ]);
  });

  it('covers the file that a path argument names, and what links lead to', async () => {
    const fields = {
      inputs: ['pk/{a/*.js,b/*.css}'],
      arguments: { file: { type: 'project_path', default: 'data/x' } },
    };
    const files = {
      '.gitignore': 'local',
      'data/x': '',
      'local/x': '',
      'pk/keep': '',
      'shared/a.js': '',
      'shared/b.css': '',
    };
    const runs = await project({
      ...entry('some', ['true', '{file}'], fields),
      ...entry('all', ['true']),
      ...files,
    });
    const links = {
      'pk/a': '../shared',
      'pk/b': '../shared',
      config: 'local/x',
      away: sandbox.home,
    };
    for (const [link, target] of Object.entries(links))
      symlinkSync(target, path.join(runs.root, link));
    expect(codesOf(await runs.prepare('some', { arguments: { file: 'data' } }))).toEqual([
      'inputs_unseen',
    ]);
    expect((await runs.prepare('all')).warnings).toMatchObject([
      { message: expect.stringContaining('behind away would') },
    ]);

    for (const id of ['some', 'all']) await runs.run(id);
    writeFiles(runs.root, { 'local/x': 'x' });
    expect((await runs.proof('all')).changed_files).toEqual(['local/x']);
    writeFiles(runs.root, { 'data/x': 'x', 'shared/b.css': 'x' });
    expect((await runs.proof('some')).detail).toBe('Changed: file data/x; pk/b/b.css.');
  });

  it('covers the value of a named variable, secret or not', async () => {
    const root = sandbox.repository(entry('unit', ['true'], { execution: { env: ['API_KEY'] } }));
    const stateDirectory = sandbox.newPath('state');
    const standings = [];
    for (const API_KEY of ['first', 'first', 'second']) {
      const own = await sandbox.start(['--workspace', root, '--enable-runner'], {
        stateDirectory,
        env: { ...sandbox.env, API_KEY },
      });
      const runs = new Runs(await own.connect(), root);
      standings.push((await runs.proof('unit')).standing);
      await runs.run('unit');
      await own.stop();
    }
    expect(standings).toEqual(['missing', 'passed', 'outdated']);
  });

  it.each([
    ['edited', ['new']],
    ['edited and put back', ['new', 'old']],
  ])('is not given by a run whose input was %s meanwhile', async (_how, versions) => {
    const gate = sandbox.newPath('gate');
    const runs = await project({ ...entry('unit', shell(waitAt(gate))), a: 'old' });
    const runId = await runs.start('unit');
    await lineIn(`${gate}.reached`);
    for (const a of versions) writeFiles(runs.root, { a });
    writeFileSync(gate, '');
    const reply = await runs.end(runId);
    expect([reply.state, reply.warnings]).toEqual([
      'completed',
      [{ code: 'inputs_changed', message: expect.stringMatching(/^a changed during/) }],
    ]);
    expect((await runs.proof('unit')).standing).toBe('missing');
    writeFiles(runs.root, { a: 'old' });
    expect((await runs.proof('unit')).standing).toBe('missing');
  });
});

describe('receipts', () => {
  const REPORT = `<testsuite name="s"><testcase classname="cart" name="adds"/>
    <testcase classname="cart" name="totals"><failure message="expected 3&#10;got 4">trace</failure></testcase>
    <testcase name="TestGo"><failure message="Failed"><![CDATA[want 1]]></failure></testcase></testsuite>`;

  it('names the failing tests of a report that the run wrote, and of no older one', async () => {
    const script = 'test -e stale && exit 2; mkdir -p out; cp sample out/junit.xml; exit 1';
    const runs = await project({
      ...entry('unit', shell(script), { outputs: ['out/*.xml'] }),
      sample: REPORT,
    });
    const reply = await runs.run('unit');
    expect(reply.tests).toEqual({
      passed: 1,
      failed: 2,
      skipped: 0,
      failures: [
        { name: 'cart::totals', message: 'expected 3 got 4' },
        { name: 'TestGo', message: 'want 1' },
      ],
    });
    expect(await runs.text('run_inspect', { run_id: reply.run_id })).toContain(
      'FAIL cart::totals: expected 3 got 4',
    );
    writeFiles(runs.root, { stale: '' });
    expect(await runs.run('unit')).not.toHaveProperty('tests');
  });

  it('lets the exit status decide, and says so where the report differs or is broken', async () => {
    const runs = await project({
      ...entry('unit', ['cp', 'sample', 'junit.xml'], { outputs: ['junit.xml'] }),
      sample: REPORT,
    });
    expect(await runs.run('unit')).toMatchObject({
      state: 'completed',
      warnings: [{ code: 'report_disagrees' }],
    });
    writeFiles(runs.root, { sample: REPORT.slice(0, 60) });
    expect(await runs.run('unit')).toMatchObject({
      state: 'completed',
      warnings: [{ message: expect.stringContaining('not well-formed') }],
    });
  });

  it('is a record, which does not crowd out a memo, and holds even a huge command', async () => {
    const words = Object.fromEntries(
      [...'abcd'].map((name) => [name, { type: 'string', default: name.repeat(7900) }]),
    );
    const runs = await project(
      entry('lint', ['true', '{a}', '{b}', '{c}', '{d}'], { arguments: words }),
    );
    const records = new Records(runs.client, runs.root);
    const memo = await records.save(
      'The generated folder must stay out of every lint pass, for good reasons.',
    );
    const { run_id } = await runs.run('lint');
    const { payload, ...record } = await records.get(run_id);
    expect(record).toMatchObject({ kind: 'run', source: 'observed' });
    expect(payload).toMatchObject({
      state: 'completed',
      approval: 'operator',
      command_truncated: true,
      fingerprint_after: payload.execution_fingerprint,
    });
    expect(await records.ids({ query: 'lint' })).toEqual([memo, run_id]);
    // The receipt is the newer of the two, and has more of these words.
    expect(await records.ids({ query: 'lint completed operator' })).toEqual([memo, run_id]);
    const first = await records.query({ mode: 'list', item_limit: 1 });
    expect(first.items).toMatchObject([{ id: memo }]);
    expect(await records.ids({ cursor: first.next_cursor, item_limit: 9 })).toContain(run_id);
  });

  const BUILD = entry(
    'build',
    shell('mkdir -p out; echo text > out/a.txt; printf "\\0\\377" > out/b.bin; echo built'),
    {
      outputs: ['out/**'],
      execution: { artifact_mode: 'capture' },
    },
  );

  it('keeps artifacts as they were, and notices a damaged one', async () => {
    const runs = await project({
      ...BUILD,
      ...entry('light', shell('echo x > x'), { outputs: ['x'] }),
    });
    const { run_id, artifacts } = await runs.run('build');
    writeFiles(runs.root, { 'out/a.txt': 'later' });
    const read = (artifact_ref) => runs.inspect(run_id, { action: 'artifact', artifact_ref });
    const { stream } = await read('out/a.txt');
    expect(stream).toMatchObject({ ref: artifacts[0].ref, text: 'text\n', eof: true });
    expect((await read(artifacts[1].ref)).stream.bytes_base64).toBe('AP8=');

    writeFileSync(
      path.join(hub.options.stateDirectory, stream.file_ref.replace('state:', '')),
      'evil\n',
    );
    expect(codesOf(await read('out/a.txt'))).toEqual(['artifact_corrupt']);
    const light = await runs.run('light');
    expect(codesOf(await runs.inspect(light.run_id, { action: 'artifact' }))).toEqual([
      'artifact_not_stored',
    ]);
    await expect(read(light.artifacts[0].ref)).rejects.toMatchObject({ code: 'record_not_found' });
  });

  it('is in export and restore, as evidence and never as proof or approval', async () => {
    const runs = await project(BUILD);
    const { run_id } = await runs.run('build');
    const destination = sandbox.folder();
    await hub.run(['memory', 'export', '--destination', destination], runs.root);
    const second = await sandbox.start(['--workspace', runs.root]);
    await second.run(
      ['memory', 'restore', '--archive', path.join(destination, readdirSync(destination)[0])],
      runs.root,
    );

    const restored = new Runs(await second.connect(), runs.root);
    expect(await restored.inspect(run_id)).toMatchObject({
      state: 'completed',
      stdout_tail: 'built\n',
      warnings: [{ code: 'receipt_imported' }],
    });
    expect(
      (await restored.inspect(run_id, { action: 'artifact', artifact_ref: 'out/a.txt' })).stream
        .text,
    ).toBe('text\n');
    expect((await restored.catalog({ id: 'build' })).items).toMatchObject([
      { approval: 'required', proof: { standing: 'missing' } },
    ]);
  });

  it('goes to the project that adopts its records', async () => {
    const earlier = await project(entry('unit', ['true']));
    const { run_id } = await earlier.run('unit');
    const heir = await project(entry('unit', ['true']));
    await hub.run(['project', 'adopt', earlier.root], heir.root);
    expect(await heir.inspect(run_id)).toMatchObject({
      proof: { standing: 'passed', run_id },
      warnings: [],
    });
  });

  it('loses its bytes in time while the hub runs, unless it is new or cited', async () => {
    const strict = await sandbox.start(trusting('keep_runs: 1, keep_days: 0'));
    const script = 'echo "$1" | tee out';
    const fields = {
      outputs: ['out'],
      execution: { artifact_mode: 'capture' },
      arguments: { n: { type: 'integer' } },
    };
    const runs = await project(entry('build', shell(script, '{n}'), fields), strict);
    const records = new Records(runs.client, runs.root);
    const cited = await runs.run('build', { arguments: { n: 1 } });
    const memo = await records.save('It passed.', { evidence_refs: [`record:${cited.run_id}`] });
    const old = await runs.run('build', { arguments: { n: 2 } });
    const newest = await runs.run('build', { arguments: { n: 3 } });
    const availability = async ({ run_id }, action = 'stdout') =>
      (await runs.inspect(run_id, { action })).stream.availability;

    await expect.poll(() => availability(old, 'artifact')).toBe('deleted');
    expect(await Promise.all([cited, old, newest].map((run) => availability(run)))).toEqual([
      'stored',
      'expired',
      'stored',
    ]);
    expect(await runs.inspect(old.run_id)).toMatchObject({
      run: { streams_retained: false },
      proof: { standing: 'passed' },
    });
    const folder = path.join(strict.options.stateDirectory, 'runs');
    await expect.poll(() => readdirSync(path.join(folder, 'blobs')).length).toBe(2);

    await records.memo({ mode: 'supersede', id: memo, expected_revision: 1 });
    await expect.poll(() => existsSync(path.join(folder, cited.run_id))).toBe(false);
  });
});
