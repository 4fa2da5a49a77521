import { chmodSync, existsSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle, waitUntilPast } from '../support/clock.ts';
import { codesOf, Records } from '../support/records.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const counter = sandbox.newPath('count');
const print = ['printf', '<%s>'];
const root = sandbox.repository({
  ...entry('say', [...print, '{word}', '--to={word}'], {
    arguments: { word: { type: 'string', required: true } },
  }),
  ...entry('typed', [...print, '{count}', '{flag}', '{level}', '{name}', '{host}'], {
    arguments: {
      count: { type: 'integer', default: 1 },
      flag: { type: 'bool', default: false },
      level: { type: 'string', enum: ['-q', '-v'], default: '-q' },
      name: { type: 'string', pattern: '[a-z]+', default: 'a' },
      host: { type: 'host_ref', default: 'build-1' },
    },
  }),
  ...entry('path', [...print, '{file}'], {
    execution: { cwd: 'src' },
    arguments: { file: { type: 'project_path' } },
  }),
  ...entry('dash', [...print, '-{n}'], { arguments: { n: { type: 'string' } } }),
  ...entry('count', shell(`echo x >> ${counter}`)),
  ...entry('check', ['tools/check.sh'], { inputs: ['src/*.txt'] }),
  ...entry('unready', ['true'], {
    inputs: ['tools'],
    execution: {
      preflight: [
        { id: 'key', kind: 'environment', ref: 'DEPLOY_KEY', requirement: 'required' },
        { id: 'notes', kind: 'file', ref: 'NOTES' },
        { id: 'probe', kind: 'executable', ref: 'sh', argv: ['-c', 'echo broken; exit 3'] },
      ],
    },
  }),
  ...entry('absent', ['no-such-compiler']),
  'src/a.txt': 'one',
  'tools/check.sh': '#!/bin/sh\n',
});
let hub;
let runs;
beforeAll(async () => {
  chmodSync(path.join(root, 'tools/check.sh'), 0o755);
  symlinkSync(sandbox.home, path.join(root, 'src/out'));
  symlinkSync(path.join(sandbox.home, 'new'), path.join(root, 'src/dangling'));
  hub = await sandbox.start(['--workspace', root, '--enable-runner']);
  runs = new Runs(await hub.connect(), root);
});
const printed = async (id, values) => (await runs.run(id, { arguments: values })).stdout_tail;

describe('arguments', () => {
  it.each(['a b; echo $(id) `id` "x" > y', '{word}', '$&', '*', ''])(
    'passes %j as one word, as it is',
    async (word) => {
      expect(await printed('say', { word })).toBe(`<${word}><--to=${word}>`);
    },
  );

  it('reads values as models write them, and lets an enum choose an option', async () => {
    expect(await printed('typed', { count: '7', flag: 'TRUE', level: '-v', name: null })).toBe(
      '<7><true><-v><a><build-1>',
    );
    expect(await printed('typed', '{"count": 2}')).toBe('<2><false><-q><a><build-1>');
  });

  it.each([
    ['say', { word: '--help' }, /arguments.word would start a word with "-"/],
    ['say', {}, /arguments.word is required/],
    ['say', { wrod: 'a' }, /no argument "wrod". The nearest is "word"/],
    ['say', { word: ['a'] }, /one string value/],
    ['say', { word: 'a\0b' }, /NUL/],
    ['typed', { count: -1 }, /take for an option/],
    ['typed', { count: 1.5 }, /of type integer/],
    ['typed', { level: '-x' }, /one of -q, -v/],
    ['typed', { name: 'a\nb' }, /must match \[a-z\]\+/],
    ['typed', { host: '-oProxyCommand=x' }, /of type host_ref/],
    ['dash', { n: '-output=x' }, /take for an option/],
    ['path', {}, /required by the command/],
    ['path', { file: '-rf' }, /take for an option/],
    ['path', { file: '../.git/config' }, /metadata/],
  ])('refuses %s with %j', async (id, values, message) => {
    const failure = { code: 'invalid_argument', message: expect.stringMatching(message) };
    await expect(runs.prepare(id, { arguments: values })).rejects.toMatchObject(failure);
  });

  it.each(['../..', '/etc/hosts', 'out/file', 'dangling'])(
    'lets no path leave the project by %s',
    async (file) => {
      await expect(runs.prepare('path', { arguments: { file } })).rejects.toMatchObject({
        code: 'workspace_escape',
      });
    },
  );

  it('gives a path from the working folder, so that no program reads it as something else', async () => {
    expect(await printed('path', { file: path.join(root, 'tools') })).toBe('<../tools>');
    expect(await printed('path', { file: 'out/../new.txt' })).toBe('<new.txt>');
    expect(await printed('path', { file: 'a.py::t[http://x]' })).toBe('<a.py::t[http://x]>');
    expect(await printed('path', { file: '@options' })).toBe('<./@options>');
  });

  it('takes no command from a request', async () => {
    await expect(runs.prepare('count', { argv: ['id'] })).rejects.toThrow(
      /Unknown argument "argv"/,
    );
  });
});

describe('plans', () => {
  it('runs once, however many calls name it', async () => {
    const prepared = await runs.prepare('count');
    const replies = await Promise.all(Array.from({ length: 6 }, () => runs.execute(prepared)));
    replies.push(await runs.execute(prepared));
    for (const reply of replies)
      expect(reply).toMatchObject({ run_id: prepared.plan.id, state: 'completed', exit_code: 0 });
    expect(readFileSync(counter, 'utf8')).toBe('x\n');
  });

  it.each([
    ['an input, at the same size and time', { 'src/a.txt': 'two' }, 'src/a.txt'],
    ['a new input', { 'src/b.txt': '' }, 'src/b.txt'],
    ['the script', { 'tools/check.sh': '#!/bin/sh\n:\n' }, 'program tools/check.sh'],
    [
      'the manifest, at the same revision',
      entry('check', ['tools/check.sh', 'x'], { inputs: ['src/*.txt'] }),
      'the manifest',
    ],
  ])('goes stale with %s', async (_what, files, named) => {
    const input = path.join(root, 'src/a.txt');
    utimesSync(input, 1000, 1000);
    await waitUntilFilesSettle();
    const prepared = await runs.prepare('check');
    writeFiles(root, files);
    utimesSync(input, 1000, 1000);
    await expect(runs.execute(prepared)).rejects.toMatchObject({
      code: 'plan_stale',
      message: expect.stringContaining(`Changed: ${named}.`),
      mutation_state: 'not_applied',
    });
  });

  it('goes stale when a path argument has become a link out', async () => {
    const prepared = await runs.prepare('path', { arguments: { file: 'later' } });
    symlinkSync(sandbox.home, path.join(root, 'src/later'));
    await expect(runs.execute(prepared)).rejects.toMatchObject({ code: 'plan_stale' });
  });

  it('refuses another revision, and a plan that has expired or was cancelled', async () => {
    await expect(runs.prepare('check', { capability_revision: 2 })).rejects.toMatchObject({
      code: 'plan_stale',
    });
    const cancelled = await runs.prepare('check');
    expect((await runs.inspect(cancelled.plan.id)).state).toBe('prepared');
    await runs.inspect(cancelled.plan.id, { action: 'cancel' });
    await expect(runs.execute(cancelled)).rejects.toMatchObject({ code: 'plan_stale' });

    const brief = await sandbox.start([
      '--workspace',
      root,
      '--enable-runner',
      ...sandbox.profile('runner: {plan_seconds: 0.2}'),
    ]);
    const hurried = new Runs(await brief.connect(), root);
    const prepared = await hurried.prepare('check');
    await waitUntilPast(prepared.plan.expires_at);
    await expect(hurried.execute(prepared)).rejects.toMatchObject({ code: 'plan_stale' });
  });

  it('belongs, with its run, to the token that made it', async () => {
    const { stdout } = await hub.run(['token', 'create', 'other', '--scope', 'hub.run']);
    const other = new Runs(await hub.connect(stdout.trim()), root);
    const prepared = await runs.prepare('say', { arguments: { word: 'a' } });
    await expect(other.execute(prepared)).rejects.toMatchObject({ code: 'plan_stale' });
    await runs.execute(prepared);
    await expect(other.inspect(prepared.plan.id)).rejects.toMatchObject({
      code: 'record_not_found',
    });
  });
});

describe('preflight', () => {
  it('says what is lacking, keeps that as a record, and lets only a required check stop the run', async () => {
    const prepared = await runs.prepare('unready');
    expect([prepared.status, prepared.plan.ready]).toEqual(['partial', false]);
    expect(codesOf(prepared)).toEqual([
      'preflight_missing',
      'preflight_missing',
      'preflight_failed',
    ]);
    expect(prepared.checks.at(-1).summary).toBe('sh ended with status 3. broken');
    const record = await new Records(runs.client, root).get(prepared.plan.preflight_record_ref);
    expect(record).toMatchObject({
      kind: 'environment',
      source: 'observed',
      payload: { ready: false },
    });
    await expect(runs.execute(prepared)).rejects.toMatchObject({
      code: 'capability_not_executable',
      message:
        'unready is not ready. key: DEPLOY_KEY is not set for the hub. Mend that, and ask for the run anew.',
    });
  });

  it("names the program and the PATH searched, under a service's bare environment", async () => {
    const planted = path.join(root, 'no-such-compiler');
    writeFiles(root, { 'no-such-compiler': `#!/bin/sh\n: > ${planted}.ran\n` });
    chmodSync(planted, 0o755);
    const bare = await sandbox.start(['--workspace', root, '--enable-runner'], {
      env: { PATH: '.:/usr/bin:/bin' },
      cwd: root,
    });
    const service = new Runs(await bare.connect(), root);
    const cause = "no-such-compiler is not on the hub's PATH, which is /usr/bin:/bin.";
    expect(await service.text('run_prepare', { capability_id: 'absent' })).toContain(cause);
    await expect(service.run('absent')).rejects.toThrow(cause);
    expect(existsSync(`${planted}.ran`)).toBe(false);
  });
});
