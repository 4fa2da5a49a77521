import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { CART, FIXED, TESTS, testEntry } from '../support/proving.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const trusted = Array.from({ length: 10 }, () => sandbox.newPath());
const TRUSTING = `runner: {projects: ${JSON.stringify(trusted.map((folder) => ({ path: folder, trusted: true })))}}`;
let hub;
let used = 0;
beforeAll(async () => {
  hub = await sandbox.start(sandbox.profile(TRUSTING));
});

async function project(files, on = hub) {
  const root = sandbox.repository(files, path.basename(trusted[used++]));
  return new Runs(await on.connect(), await on.add(root));
}
const standingOf = async (runs, id = 'unit') => (await runs.proof(id)).standing;

it('counts a failure for the bytes that it started on, though it left a file behind', async () => {
  const flag = sandbox.newPath('flag');
  const runs = await project(
    entry('unit', shell(`test ! -e ${flag} || { touch crash.log; exit 1; }`)),
  );
  await runs.check('unit');
  writeFileSync(flag, '');
  const { run_id } = await runs.check('unit');
  rmSync(`${runs.root}/crash.log`);
  expect(await runs.proof('unit')).toMatchObject({ standing: 'failed', run_id });
});

it('lets a newer failure decide after the clock has stepped back', async () => {
  const [flag, preload] = [sandbox.newPath('flag'), `${sandbox.newPath('clock')}.cjs`];
  const tomorrow = `const Real = Date; const now = () => Real.now() + 864e5;
    globalThis.Date = class extends Real { constructor(...given) { super(...(given.length ? given : [now()])); } static now = now; };`;
  writeFileSync(preload, tomorrow);
  const early = await sandbox.start(sandbox.profile(TRUSTING), {
    env: { ...sandbox.env, NODE_OPTIONS: `--require ${preload}` },
  });
  const before = await project(entry('unit', ['test', '!', '-e', flag]), early);
  await before.check('unit');
  expect(Date.parse((await before.proof('unit')).finished_at)).toBeGreaterThan(Date.now());
  await early.stop();

  const runs = new Runs(
    await (await sandbox.restart(early, sandbox.profile(TRUSTING))).connect(),
    before.root,
  );
  writeFileSync(flag, '');
  await runs.check('unit');
  expect(await standingOf(runs)).toBe('failed');
});

it('is outdated while the installed packages are gone, and not by their caches', async () => {
  const installed = { 'node_modules/left-pad/index.js': '' };
  const runs = await project({
    ...entry('unit', ['true']),
    '.gitignore': 'node_modules',
    ...installed,
  });
  await runs.check('unit');
  writeFiles(runs.root, { 'node_modules/.cache/x': '' });
  expect(await standingOf(runs)).toBe('passed');
  rmSync(`${runs.root}/node_modules`, { recursive: true });
  expect(await runs.proof('unit')).toMatchObject({
    standing: 'outdated',
    other_changes: ['what is installed in node_modules'],
  });
  writeFiles(runs.root, installed);
  expect(await standingOf(runs)).toBe('passed');
});

it('is outdated by another interpreter behind a wrapper', async () => {
  const interpreter = `${sandbox.folder({ python3: '#!/bin/sh\n' })}/python3`;
  const runs = await project({
    ...entry('unit', ['./python']),
    python: `#!/bin/sh\nexec ${interpreter} "$@"\n`,
  });
  for (const file of [interpreter, `${runs.root}/python`]) chmodSync(file, 0o755);
  await runs.check('unit');
  expect(await standingOf(runs)).toBe('passed');
  writeFileSync(interpreter, '#!/bin/sh\nexit 1\n');
  expect((await runs.proof('unit')).other_changes).toEqual([`interpreter ${interpreter}`]);
});

it('is outdated by an edit of a test that ran, though the inputs miss it', async () => {
  const runs = await project({ ...CART, ...FIXED, ...testEntry({ inputs: ['cart.js'] }) });
  await runs.check('test');
  writeFiles(runs.root, { [TESTS]: '' });
  expect((await runs.proof('test')).other_changes).toEqual([`test file ${TESTS}`]);
});

it('holds in another worktree with the same bytes, until that one fails', async () => {
  const runs = await project({ ...entry('unit', ['test', '-d', '.git']), a: 'one' });
  const linked = sandbox.newPath();
  sandbox.git(runs.root, 'worktree', 'add', '--quiet', '--detach', linked);
  const there = new Runs(runs.client, linked);
  const { run_id } = await runs.check('unit');
  expect(await there.proof('unit')).toMatchObject({
    standing: 'passed',
    run_id,
    ran_in: path.basename(runs.root),
  });
  await there.check('unit');
  expect([await standingOf(runs), await standingOf(there)]).toEqual(['passed', 'failed']);
});
