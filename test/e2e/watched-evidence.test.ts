import { chmodSync, linkSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';
import { HAS_WATCHMAN, Watchman, waitUntilWatched } from '../support/watchman.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const watchman = new Watchman(sandbox.newPath('watchman'));
beforeAll(() => HAS_WATCHMAN && watchman.start());
afterAll(() => watchman.stop());

/** The watcher is asked only about many files. */
const MANY = Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`data/${at}.txt`, '']));

const INPUTS = {
  'no declared inputs': undefined,
  'declared inputs': ['data/**', 'src/**', 'unsearched/**', 'made/**'],
};

describe.each([
  ['native', 'no declared inputs'],
  ['native', 'declared inputs'],
  ...(HAS_WATCHMAN ? [['watchman', 'no declared inputs']] : []),
])('evidence with the %s watcher and %s', (watcher, label) => {
  const inputs = INPUTS[label];
  const root = sandbox.newPath();
  const at = (name) => path.join(root, name);
  let plans;

  /** Afterwards the hub has checked each file since the watcher last named it. */
  async function pass() {
    await waitUntilFilesSettle();
    await new Runs(plans.client, root).check('unit');
    expect((await plans.read()).evidence?.stale ?? 0).toBe(0);
  }

  beforeAll(async () => {
    writeFiles(root, {
      ...MANY,
      ...entry('unit', ['true'], { inputs }),
      'src/deep/a.txt': 'one',
      'made/b.txt': 'one',
      'unsearched/c.txt': 'one',
      '.gitignore': 'made\n',
      '.ignore': 'unsearched\n',
    });
    symlinkSync('deep/a.txt', at('src/link'));
    sandbox.repository({}, path.basename(root));
    const flags = ['--watcher', watcher, '--workspace', root, '--enable-runner'];
    const hub = await sandbox.start(flags, { env: { ...sandbox.env, ...watchman.env } });
    plans = new Plans(await hub.connect(), root);
    await waitUntilIndexed(plans.client);
    await waitUntilWatched(plans.client);
    await plans.create(numberedTasks(2, { checks: ['unit'] }));
    await pass();
    await plans.complete('T-001');
  });

  const edits = {
    write: () => writeFileSync(at('src/deep/a.txt'), 'two'),
    mode: () => chmodSync(at('src/deep/a.txt'), 0o755),
    'new file': () => writeFiles(root, { 'src/deep/new.txt': '' }),
    removal: () => rmSync(at('data/7.txt')),
    'swapped folder': () => {
      renameSync(at('src/deep'), sandbox.newPath());
      renameSync(sandbox.folder({ 'a.txt': 'six', 'new.txt': '' }), at('src/deep'));
    },
    link: () => {
      rmSync(at('src/link'));
      symlinkSync('deep/new.txt', at('src/link'));
    },
    'unfollowed file': () => writeFileSync(at('unsearched/c.txt'), 'two'),
    'new unfollowed file': () =>
      writeFiles(root, { 'unsearched/d.txt': '', 'unsearched/e.txt': '' }),
    ...(inputs
      ? { 'ignored file': () => writeFileSync(at('made/b.txt'), 'two') }
      : { 'ignore rule': () => writeFileSync(at('.git/info/exclude'), 'e.txt') }),
  };

  it.each(Object.keys(edits))(
    'is stale in the very next read after this edit: %s',
    async (name) => {
      await pass();
      edits[name]();
      expect((await plans.read()).evidence.stale).toBe(1);
    },
  );

  it('asks the disk for a completion, and so sees a write that sent no event', async () => {
    await pass();
    const outside = sandbox.newPath('link');
    linkSync(at('data/1.txt'), outside);
    writeFileSync(outside, 'two');
    await expect(plans.complete('T-002')).rejects.toMatchObject({ code: 'VERIFICATION_REQUIRED' });
    expect((await plans.read()).evidence.stale).toBe(1);
  });
});
