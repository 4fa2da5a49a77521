import { rmSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const BODY = Array.from(
  { length: 400 },
  (_, at) => `    order.total += order.rate * ${at * 7919}\n`,
).join('');
const stepOf = (name) => `def ${name}(order):\n${BODY}`;
let hub;
let main;
let linked;

const grep = async ({ client, root }, pattern) =>
  places(await searchAll(client, { project: root, pattern }));

async function expectSharing() {
  const [own, borrowed] = [(await main.ready()).index, (await linked.ready()).index];
  const [most, least] = own.bytes > borrowed.bytes ? [own, borrowed] : [borrowed, own];
  expect(least.bytes).toBeLessThan(most.bytes / 2);
  expect(least.code_bytes).toBeLessThan(most.code_bytes / 4);
}

beforeAll(async () => {
  const files = Object.fromEntries(
    Array.from({ length: 100 }, (_, at) => [`step${at}.py`, stepOf(`step_${at}`)]),
  );
  const root = sandbox.repository({ ...files, 'levy.py': stepOf('levy_north') });
  const worktree = sandbox.newPath('linked');
  sandbox.git(root, 'worktree', 'add', worktree);
  // Only its text tells this file from the other worktree's.
  writeFiles(worktree, { 'levy.py': stepOf('levy_south') });
  hub = await sandbox.start(['--workspace', root]);
  const client = await hub.connect();
  [main, linked] = [new Code(client, root), new Code(client, worktree)];
});

it("holds a further worktree's unchanged files only once, and answers from its own text", async () => {
  await expectSharing();
  expect(await grep(linked, 'levy_south')).toEqual(['levy.py:1']);
  expect(await grep(linked, 'levy_north')).toEqual([]);
  expect(await linked.ids('levy')).toEqual(['levy.py#levy_south']);
  expect(await main.ids('levy')).toEqual(['levy.py#levy_north']);
});

it('keeps an edit to the worktree in which it was made', async () => {
  writeFiles(main.root, { 'step1.py': stepOf('refund') });
  writeFiles(linked.root, { 'step2.py': stepOf('rebate') });
  expect([await grep(main, 'def step_1('), await grep(linked, 'def step_1(')]).toEqual([
    [],
    ['step1.py:1'],
  ]);
  expect([await main.ids('rebate'), await linked.ids('rebate')]).toEqual([[], ['step2.py#rebate']]);
  expect([await main.ids('refund'), await linked.ids('refund')]).toEqual([['step1.py#refund'], []]);
});

it('shares again after a restart', async () => {
  await hub.stop();
  hub = await sandbox.restart(hub);
  const client = await hub.connect();
  [main, linked] = [new Code(client, main.root), new Code(client, linked.root)];
  await expectSharing();
});

it('still answers when the lender has lost its files', async () => {
  for (let at = 0; at < 100; at++) rmSync(`${main.root}/step${at}.py`);
  expect(await grep(main, 'def step_7(')).toEqual([]);
  await main.ready();
  expect(await grep(linked, 'def step_7(')).toEqual(['step7.py:1']);
  expect((await linked.ids('step_7'))[0]).toBe('step7.py#step_7');
});
