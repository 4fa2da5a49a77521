import { execFileSync, spawnSync } from 'node:child_process';
import { beforeAll, expect, it } from 'vitest';
import { waitUntilPast } from '../support/clock.ts';
import { PROGRAM } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { promptingClient } from '../support/prompts.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const WORD = { arguments: { word: { type: 'string', default: 'hi' } } };
const SAY = entry('say', ['echo', '{word}'], WORD);
const REASON = 'Not "now": it writes to <staging>';
const TOLD_NO = {
  code: 'approval_required',
  message: expect.stringMatching(/^The person declined: (?!.*(needs a person|repeat))/),
  details: { declined: true },
};
const ASKS = { details: { request_id: expect.any(String) } };
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

const project = async () => new Runs(client, await hub.add(sandbox.repository(SAY)));
const requestOf = async (attempt) => (await attempt.catch((error) => error)).details.request_id;
const refuse = async (attempt) =>
  hub.run(['approve', await requestOf(attempt), '--deny', '--reason', REASON]);
const waitingIn = async ({ root }) =>
  JSON.parse((await hub.run(['approve', '--list', '--json'])).stdout).filter(({ prompt }) =>
    prompt.includes(root),
  );
const commandLine = (...words) => [PROGRAM, '--state-dir', hub.options.stateDirectory, ...words];

it('tells the agent no and why, however it asks again, and leaves the person alone', async () => {
  const runs = await project();
  const { root } = runs;
  await requestOf(runs.run('say', { arguments: { word: 'earlier' } }));
  const prepared = await runs.prepare('say');
  await refuse(runs.execute(prepared));
  await expect(runs.execute(prepared)).rejects.toMatchObject({
    message: expect.stringContaining(JSON.stringify(REASON)),
    details: { declined: true, reason: REASON },
  });

  const prompts = [];
  const prompting = promptingClient((params) => {
    prompts.push(params);
    return { action: 'accept' };
  });
  const worktree = sandbox.newPath();
  sandbox.git(root, 'worktree', 'add', worktree);
  writeFiles(root, { ...entry('say', ['printf', 'hi']), ...entry('copy', ['echo', 'hi']) });
  const attempts = [
    () => runs.call('runtime_access', { action: 'grant', capability_id: 'say' }),
    () => runs.call('run_execute', { capability_id: 'say' }),
    () => runs.run('copy'),
    () => new Runs(client, worktree).run('say', { arguments: { word: 'other' } }),
    () => new Runs(client, root, { session: 'made-up' }).run('say'),
    async () => new Runs(await hub.connect(undefined, prompting), root).run('say'),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject(TOLD_NO);
  expect(prompts).toEqual([]);
  expect(await waitingIn(runs)).toEqual([]);
});

it('says so in the catalog, in a prepared run and in the status', async () => {
  const runs = await project();
  await refuse(runs.run('say'));
  const refused = { approval: 'refused', refusal: { reason: REASON } };
  expect((await runs.catalog()).items).toMatchObject([refused]);
  expect((await runs.prepare('say')).plan).toMatchObject(refused);
  for (const text of [
    await runs.text('catalog_query', {}),
    await runs.text('run_prepare', { capability_id: 'say' }),
    await runs.text('runtime_access', { action: 'status' }),
  ]) {
    expect(text).toContain(JSON.stringify(REASON));
    expect(text).not.toMatch(/will ask|needs approval/);
  }
});

it('does not cover another entry, or the agents of another token', async () => {
  const runs = await project();
  writeFiles(runs.root, entry('other', ['true']));
  await refuse(runs.run('say'));
  await expect(runs.run('other')).rejects.toMatchObject(ASKS);
  const { stdout } = await hub.run(['token', 'create', 'colleague', '--scope', 'hub.run']);
  const colleague = new Runs(await hub.connect(stdout.trim()), runs.root);
  await expect(colleague.run('say')).rejects.toMatchObject(ASKS);
});

it('takes the reason from the answer at a terminal, and does not ask about what it covers', async () => {
  const own = await sandbox.start();
  const runs = new Runs(await own.connect(), await own.add(sandbox.repository(SAY)));
  for (const word of ['one', 'two']) await requestOf(runs.run('say', { arguments: { word } }));
  const args = [PROGRAM, '--state-dir', own.options.stateDirectory, 'approve'];
  const input = 'No, use Make\n';
  expect(String(execFileSync(process.execPath, args, { input, stdio: 'pipe' }))).toBe('Refused.\n');
  await expect(runs.run('say')).rejects.toMatchObject({ details: { reason: 'use Make' } });
  expect((await own.run(['approve', '--refused'])).stdout).toMatch(/Reason: +"use Make"/);
});

it('lets the person change their mind, also about a manifest that has changed since', async () => {
  const runs = await project();
  await refuse(runs.run('say'));
  await hub.run(['approve', 'say', '--once'], runs.root);
  expect((await runs.run('say')).state).toBe('completed');

  await refuse(runs.run('say'));
  writeFiles(runs.root, entry('say', ['echo', 'mended']));
  await hub.run(['approve', 'say', '--always'], runs.root);
  expect((await runs.run('say')).stdout_tail).toBe('mended\n');
  writeFiles(runs.root, entry('say', ['echo', 'changed again']));
  await expect(runs.run('say')).rejects.toMatchObject(ASKS);
});

it.runIf(process.platform === 'linux')(
  'still asks a person who runs it at a terminal',
  async () => {
    const runs = await project();
    await hub.run(['approve', 'say', '--deny'], runs.root);
    const words = [process.execPath, ...commandLine('run', 'say', 'word=ran')];
    const command = words.map((word) => `'${word}'`).join(' ');
    const answering = (input) =>
      spawnSync('script', ['-qec', command, '/dev/null'], {
        cwd: runs.root,
        input,
        encoding: 'utf8',
      });
    expect(answering('n\n').stdout).toContain('Nothing was run');
    expect(answering('o\n').stdout).toContain('say completed');
    await expect(runs.run('say')).rejects.toMatchObject(TOLD_NO);
  },
);

it('refuses the reading of a file in the same way, until the person allows it by its path', async () => {
  const runs = await project();
  const path = `${sandbox.folder({ 'app.log': 'one\n' })}/app.log`;
  const grant = (agent) => agent.call('runtime_access', { action: 'grant', path });
  await refuse(grant(runs));
  await expect(grant(runs)).rejects.toMatchObject(TOLD_NO);
  await expect(grant(new Runs(client, runs.root, { session: 'b' }))).rejects.toMatchObject(TOLD_NO);
  await expect(runs.call('data_query', { path })).rejects.toThrow(JSON.stringify(REASON));
  expect(await runs.text('runtime_access', { action: 'status' })).toContain(`read "${path}"`);
  expect(await waitingIn({ root: path })).toEqual([]);

  await hub.run(['approve', path, '--session']);
  expect((await runs.call('data_query', { path })).items).toHaveLength(1);
});

it('answers a call that waits at a prompt, and takes no later yes from that prompt', async () => {
  const { root } = await project();
  let accept;
  const late = new Promise((resolve) => {
    accept = () => resolve({ action: 'accept' });
  });
  const runs = new Runs(
    await hub.connect(
      undefined,
      promptingClient(() => late),
    ),
    root,
  );
  const waiting = runs.run('say').catch((error) => error);
  await expect.poll(() => waitingIn(runs)).toHaveLength(1);
  await hub.run(['approve', 'say', '--deny', '--reason', REASON], root);
  expect(await waiting).toMatchObject({ details: { declined: true, reason: REASON } });
  accept();
  await expect(runs.run('say')).rejects.toMatchObject(TOLD_NO);
});

it('lets the agent ask again once the time is over', async () => {
  const own = await sandbox.start(sandbox.profile('runner: {refusal_seconds: 0.2}'));
  const runs = new Runs(await own.connect(), await own.add(sandbox.repository(SAY)));
  const { stdout } = await own.run([
    'approve',
    await requestOf(runs.run('say')),
    '--deny',
    '--json',
  ]);
  await waitUntilPast(JSON.parse(stdout).refusal.until);
  await expect.poll(() => requestOf(runs.run('say'))).toMatch(/^request-/);
});

it('says what becomes of a task whose check was refused', async () => {
  const runs = await project();
  const plans = new Plans(client, runs.root, { session: runs.root });
  await plans.create([{ title: 'Greet', checks: ['say'] }]);
  await refuse(plans.complete('T-001', { run: true }));
  await expect(plans.complete('T-001', { run: true })).rejects.toThrow(
    /declined.*T-001 needs that check/,
  );
});
