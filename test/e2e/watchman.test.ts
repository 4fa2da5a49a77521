import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { callTool, waitUntilIndexed } from '../support/hub-process.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';
import { HAS_WATCHMAN, Watchman, waitUntilWatched } from '../support/watchman.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);

describe.runIf(HAS_WATCHMAN)('a hub that uses Watchman', () => {
  const watchman = new Watchman(sandbox.folder({ 'watchman.json': '{"ignore_dirs": ["global"]}' }));
  let hub;
  let client;
  beforeAll(async () => {
    await watchman.start();
    const bin = sandbox.folder({ watchman: watchman.script });
    chmodSync(path.join(bin, 'watchman'), 0o755);
    const { WATCHMAN_CONFIG_FILE } = watchman.env;
    const env = { ...sandbox.env, WATCHMAN_CONFIG_FILE, PATH: `${bin}:${sandbox.env.PATH}` };
    hub = await sandbox.start(sandbox.profile('search: {watcher: watchman}'), { env });
    client = await hub.connect();
  });
  afterAll(() => watchman.stop());

  const statusOf = (project) => callTool(client, 'status', { project, kind: 'index' });
  const withConfig = (config, files = { 'src/a.ts': '' }) =>
    sandbox.repository({ ...files, '.watchmanconfig': JSON.stringify(config) });

  async function open(project = sandbox.repository({ 'src/a.ts': '' })) {
    await waitUntilIndexed(client, await hub.add(project));
    await waitUntilWatched(client, project);
    return project;
  }

  let edits = 0;
  /** The index rules the new text out, so only a hub that knows of the edit finds it. */
  async function expectEditSeen(project, file = 'src/a.ts') {
    await waitUntilIndexed(client, project);
    const pattern = `needle ${++edits} here`;
    writeFiles(project, { [file]: pattern });
    const reply = await searchAll(client, { project, pattern, hidden: true });
    expect(places(reply)).toEqual([`${file}:1`]);
  }

  it.each([
    { ignore_dirs: ['src'] },
    { ignore_dirs: ['src/deep'] },
    { ignore_dirs: ['src/deep/a.ts', 'src/deep/new'] },
    { ignore_dirs: ['./src/', 'link'] },
    { ignore_vcs: ['.git', 'src'], settle: 60_000 },
  ])('sees edits that %j hides from Watchman, without a sweep', async (config) => {
    const project = withConfig(config, { 'src/deep/a.ts': '' });
    symlinkSync('src', path.join(project, 'link'));
    await open(project);
    for (const file of ['src/deep/a.ts', 'src/deep/new/b.ts', 'src/deep/new/b.ts'])
      await expectEditSeen(project, file);
    expect(await statusOf(project)).toMatchObject({
      watcher: { is_sweeping: false },
      warnings: [],
    });
  });

  it.each(['.hg/store/deep/a', 'global/a'])(
    'sees an edit of %s, which Watchman ignores everywhere',
    async (file) => {
      await expectEditSeen(await open(sandbox.repository({ [file]: '' })), file);
    },
  );

  it('goes by the configuration that a watch began with, and not by the file', async () => {
    const project = withConfig({ ignore_dirs: ['src'] });
    await watchman.ask('watch', project);
    rmSync(path.join(project, '.watchmanconfig'));
    await expectEditSeen(await open(project));
  });

  it('notices when another program watches anew with another configuration', async () => {
    const project = await open();
    await watchman.ask('watch-del', project);
    writeFiles(project, { '.watchmanconfig': '{"ignore_dirs": ["src"]}' });
    await watchman.ask('watch', project);
    await expectEditSeen(project);
    await waitUntilWatched(client, project);
    await expectEditSeen(project);
  });

  it('sweeps, and says why, under a setting that might hide edits', async () => {
    const project = withConfig({ fsevents_try_resync: true });
    await hub.add(project);
    await expect
      .poll(async () => (await statusOf(project)).warnings)
      .toMatchObject([
        { code: 'watchman_unavailable', message: expect.stringContaining('fsevents_try_resync') },
      ]);
    await expectEditSeen(project);
  });

  it('sees an edit across a recrawl', async () => {
    const project = await open();
    await watchman.ask('debug-recrawl', project);
    await expectEditSeen(project);
    await waitUntilWatched(client, project);
    await expectEditSeen(project);
  });

  it("does not list Watchman's cookies", async () => {
    const project = await open(
      sandbox.folder({ '.watchman-cookie-host-1-1': '', '.watchful': '' }),
    );
    const input = { project, pattern: 'watch', mode: 'filename', hidden: true };
    expect((await callTool(client, 'workspace_search', input)).counts.matched).toBe(1);
  });

  it('sweeps while Watchman hangs, and misses nothing outside those searches', async () => {
    const project = await open(sandbox.repository({ 'src/a.ts': '', 'lib/b.ts': '' }));
    watchman.signal('SIGSTOP');
    await expectEditSeen(project);
    expect((await statusOf(project)).watcher.is_sweeping).toBe(true);
    writeFiles(project, { 'lib/b.ts': 'elsewhere' });
    await searchAll(client, { project, pattern: 'elsewhere', root: 'src' });
    watchman.signal('SIGCONT');
    expect(places(await searchAll(client, { project, pattern: 'elsewhere' }))).toEqual([
      'lib/b.ts:1',
    ]);
    await waitUntilWatched(client, project);
  });

  it('sweeps once Watchman has died, and returns to the next one', async () => {
    const project = await open();
    await watchman.stop();
    await expectEditSeen(project);
    expect((await statusOf(project)).warnings).toMatchObject([{ code: 'watchman_unavailable' }]);
    await watchman.start();
    await expectEditSeen(project);
    await waitUntilWatched(client, project);
    await expectEditSeen(project);
    expect((await statusOf(project)).warnings).toEqual([]);
  });
});
