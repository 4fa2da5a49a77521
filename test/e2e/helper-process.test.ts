// @module-tag stress
import { expect, it } from 'vitest';
import { helperOf, isAlive } from '../support/processes.ts';
import { Records } from '../support/records.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);

it('answers through the helper process when Git is asked often, outlives its death, and takes it along', async () => {
  const root = sandbox.repository({ 'a.ts': 'one\ntwo\n' });
  // The hub remembers a branch's name. Without one, each anchor asks Git.
  sandbox.git(root, 'switch', '--detach');
  const hub = await sandbox.start(['--workspace', root]);
  const records = new Records(await hub.connect(), root);
  const save = () => records.save('x', { anchors: ['a.ts:1'] });
  const saveMany = () => Promise.all(Array.from({ length: 25 }, save));
  await save();
  expect(() => helperOf(hub.pid)).toThrow(/Command failed: pgrep/);

  await saveMany();
  const first = helperOf(hub.pid);
  process.kill(first, 'SIGSTOP');
  const waiting = save();
  await records.ids({ mode: 'list' });
  process.kill(first, 'SIGKILL');
  const id = await waiting;
  await saveMany();
  const second = helperOf(hub.pid);

  // Following a committed rename takes several of Git's answers.
  sandbox.git(root, 'mv', 'a.ts', 'b.ts');
  sandbox.commit(root);
  sandbox.git(root, 'rm', 'b.ts');
  writeFiles(root, { 'b.ts': 'one\n' });
  expect(await records.get(id)).toMatchObject({ freshness: 'fresh', anchors: [{ now: 'b.ts:1' }] });

  await hub.stop('SIGKILL');
  await expect.poll(() => isAlive(second)).toBe(false);
});
