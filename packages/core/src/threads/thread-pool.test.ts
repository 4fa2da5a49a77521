import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { ThreadPool } from './thread-pool.ts';

const thread = `export default ({ name }) => {
  while (name === 'spin');
  if (name === 'crash') process.exit(1);
  return { value: name };
};`;
const folder = new Sandbox().folder({ 'thread.mjs': thread });
const entry = pathToFileURL(path.join(folder, 'thread.mjs'));
const pool = new ThreadPool(entry, { minThreads: 1, maxThreads: 1 });
afterAll(() => pool.close());

it('ends a job that ignores its deadline, and frees the only thread', async () => {
  await pool.run('start', null);
  await expect(pool.run('spin', null, Date.now())).rejects.toMatchObject({
    code: 'deadline_exceeded',
  });
  expect(await pool.run('next', null)).toBe('next');
});

it('keeps a waiting job while one job after another overruns its deadline', async () => {
  const resting = new ThreadPool(entry, { minThreads: 0, maxThreads: 1 });
  const overrunning = [500, 2000].map((ms) => resting.run('spin', null, Date.now() + ms));
  const outcomes = await Promise.allSettled([...overrunning, resting.run('next', null)]);
  await resting.close();
  const overdue = { reason: { code: 'deadline_exceeded' } };
  expect(outcomes).toMatchObject([overdue, overdue, { value: 'next' }]);
});

it('replaces a thread that has crashed', async () => {
  await expect(pool.run('crash', null)).rejects.toThrow(/exited with code: 1/);
  expect(await pool.run('next', null)).toBe('next');
});

it('fails a job, and does not hang, when no thread can start', async () => {
  const broken = new ThreadPool(pathToFileURL(path.join(folder, 'absent.mjs')), { minThreads: 0 });
  await expect(broken.run('start', null)).rejects.toThrow(/Terminating worker thread/);
  await broken.close();
});
