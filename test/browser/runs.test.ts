import path from 'node:path';
import { expect, it } from 'vitest';
import { CART, TESTS, testFile } from '../support/proving.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SERVERS, writeFiles } from '../support/sandbox.ts';
import {
  counts,
  expectSound,
  follow,
  goTo,
  MARKUP,
  openDashboard,
  press,
  shows,
  textsOf,
} from './person.ts';

const sandbox = new Sandbox(WITHOUT_SERVERS);
const gate = sandbox.newPath('gate');
const waiting = (greeting) =>
  entry(
    'wait',
    shell('echo "$1"; until [ -e "$2" ]; do sleep 0.1; done; echo finished', greeting, gate),
    { inputs: ['cart.js'] },
  );
const FAILING = Array.from(
  { length: 30 },
  (_, at) => `test('case ${at}', () => { throw new Error('${'cause '.repeat(at + 1)}'); });`,
);
const api = sandbox.repository(
  {
    ...CART,
    [TESTS]: testFile(...FAILING),
    ...waiting(MARKUP),
    ...entry(
      'flood',
      shell('echo "FAIL: the one line"; seq -f "noise %.0f of the run" 16000 >&2; exit 1'),
    ),
    ...entry('greet', ['echo', '{name}'], {
      arguments: { name: { type: 'string', required: true } },
    }),
  },
  'api',
);
const hub = await sandbox.start(['--workspace', api]);
const agent = await hub.connect();
const runs = new Runs(agent, api);
const asks = (run) => expect(run).rejects.toMatchObject({ code: 'approval_required' });
const allow = (id) => hub.run(['approve', id, '--always'], api);

it('approves a run, says so, and follows its output', async () => {
  const page = await openDashboard(hub);
  await shows(page, 'main', 'Nothing waits');
  await asks(runs.run('wait'));
  await shows(page, '.command', MARKUP);
  await press(page, 'Allow once');
  await shows(page, '.feedback', 'Run wait in api: allowed once');
  await shows(page, '.request .badge', 'allowed once');

  const id = await runs.start('wait');
  await follow(page, /wait in api/);
  await shows(page, '.output', MARKUP);
  await shows(page, '.badge', 'running');
  await press(page, 'Cancel the run');
  await shows(page, '.feedback', 'being stopped');
  await shows(page, '.badge', 'cancelled');
  await runs.end(id);

  await allow('wait');
  await page.goto(new URL(`/#/runs?run=${await runs.start('wait')}`, hub.url).href);
  await shows(page, '.badge', 'running');
  writeFiles(path.dirname(gate), { [path.basename(gate)]: '' });
  await shows(page, '.output', 'finished');
});

it('leaves the card of an edited manifest in its place, and decides the new one by keyboard alone', async () => {
  await allow('wait');
  writeFiles(api, waiting('first'));
  await asks(runs.run('wait'));
  const page = await openDashboard(hub, 'approvals');
  const button = page.getByRole('button', { name: 'Allow once' }).first();
  const place = await button.boundingBox();
  writeFiles(api, waiting('changed\u202e'));
  await asks(runs.run('wait'));
  await shows(page, '.request:not(.over) .added', 'changed\\u{202e}');
  await shows(page, '.request:not(.over) .removed', MARKUP);
  await shows(page, '.over .badge', 'changed, expired or decided elsewhere');
  expect([await button.boundingBox(), await button.isDisabled()]).toEqual([place, true]);
  await expectSound(page, 'approvals');

  const isOnIt = () => page.locator('.request:not(.over) .primary:focus').count();
  for (let presses = 0; !(await isOnIt()); presses++) {
    expect(presses).toBeLessThan(30);
    await page.keyboard.press('Tab');
  }
  await counts(page, ':focus[aria-disabled=false]', 1);
  await page.keyboard.press('Enter');
  await shows(page, 'main', 'Nothing waits');
  expect((await runs.run('wait')).state).toBe('completed');
  await press(page, 'Hide those that no longer wait');
  await counts(page, '.request', 0);
});

it('tells two sessions apart, says which choices cover any arguments, and revokes a grant', async () => {
  const greet = (session, name) =>
    new Runs(agent, api, { session }).run('greet', { arguments: { name } });
  await asks(greet('one', 'Ada'));
  await asks(greet('two', 'Ada'));
  const page = await openDashboard(hub, 'approvals');
  await counts(page, '.request', 2);
  const askers = (await textsOf(page, '.request')).map((text) => /session \w{6}/.exec(text)[0]);
  expect(askers[0]).not.toBe(askers[1]);
  await shows(page, '.reach', 'The other choices cover any arguments');
  await page.getByRole('button', { name: 'Allow for this session' }).first().click();
  await shows(page, '.request .badge', 'allowed for the session');
  expect((await greet('one', 'Grace')).stdout_tail).toBe('Grace\n');

  await goTo(page, 'Grants');
  const grant = page.locator('.grant', { hasText: 'Run greet' });
  expect(await grant.textContent()).toContain(askers[0]);
  await expectSound(page, 'grants');
  await grant.getByRole('button', { name: 'Revoke' }).click();
  await shows(page, '.feedback', 'Revoked: Run greet');
  await asks(greet('one', 'Grace'));
  await allow('greet');
});

it('tells the agent of a refusal and its reason, shows no card again, and lets the person reconsider', async () => {
  const page = await openDashboard(hub, 'approvals');
  writeFiles(api, entry('deploy', ['echo', 'deployed']));
  await asks(runs.run('deploy'));
  await page.getByLabel('Reason for refusing').fill(MARKUP);
  await press(page, 'Refuse');
  await shows(page, '.refusal', MARKUP);
  await expect(runs.run('deploy')).rejects.toMatchObject({
    details: { declined: true, reason: MARKUP },
  });
  await page.reload();
  await shows(page, 'main', 'Nothing waits');
  await shows(page, '.refusal', 'Run deploy in api');
  await counts(page, '.request', 0);

  await press(page, 'Reconsider');
  await expectSound(page, 'refusal');
  await press(page, 'Allow once');
  await counts(page, '.request, .refusal', 0);
  expect((await runs.run('deploy')).stdout_tail).toBe('deployed\n');
});

it('shows stdout beside a flood on stderr, all of which can be reached, and names the project and caller', async () => {
  await allow('flood');
  const { run_id } = await runs.run('flood');
  const page = await openDashboard(hub, `runs?run=${run_id}`);
  await shows(page, '[data-stream=stdout]', 'FAIL: the one line');
  await shows(page, '[data-stream=stderr]', 'noise 16000 of the run');
  await shows(page, '.facts', 'ProjectapiCallerdefault-agent, session');
  await expectSound(page, 'output');
  let whole = '';
  for (const [at, button] of ['Start', 'Later', 'Later'].entries()) {
    await press(page, button);
    await shows(page, '[data-stream=stderr]', `part ${at + 1} of 3`);
    whole += await page.locator('[data-stream=stderr] pre').textContent();
  }
  expect(whole.trimEnd().split('\n')).toEqual(
    Array.from({ length: 16000 }, (_, at) => `noise ${at + 1} of the run`),
  );
});

it('names all 30 failures, says that not all have their message, and opens the code of one', async () => {
  await allow('test');
  const { run_id, tests } = await runs.run('test');
  const page = await openDashboard(hub, `runs?run=${run_id}`);
  await shows(page, 'main', `Those are ${tests.failures.length} of the 30 failures`);
  await counts(page, '.failure, .tests .bad', 30);
  await expectSound(page, 'failures');
  await page.locator('.failure a').first().click();
  await shows(page, '.chosen', "test('case 0'");
});

it('keeps the runs of a worktree that is gone', async () => {
  await allow('flood');
  const root = sandbox.newPath('side');
  sandbox.git(api, 'worktree', 'add', '-b', 'side', root);
  const { run_id } = await new Runs(agent, root).run('flood');
  sandbox.git(api, 'worktree', 'remove', '--force', root);
  const page = await openDashboard(hub, 'runs');
  await expectSound(page, 'runs');
  await page.locator(`.run[href*=${run_id}]`).click();
  await shows(page, '.facts', 'a worktree that is gone');
  await shows(page, '.output', 'FAIL: the one line');
});
