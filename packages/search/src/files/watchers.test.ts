import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FSWatcher } from 'chokidar';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { ChokidarWatcher, createWatcher } from './watchers.ts';

const sandbox = new Sandbox();

it('serves every folder, also a later one, from one recursive watch, as on macOS', async () => {
  const root = sandbox.folder({ 'a/b/old': '' });
  const add = vi.spyOn(FSWatcher.prototype, 'add');
  const watcher = new ChokidarWatcher('chokidar', root);
  onTestFinished(() => watcher.close().then(() => add.mockRestore()));
  const reported = new Set();
  const follow = (folder) =>
    watcher.watch(path.join(root, folder), (name) => reported.add(path.join(folder, name)));
  const expectReport = (file) =>
    expect
      .poll(() => {
        writeFileSync(path.join(root, file), String(Date.now()));
        return reported.has(file);
      })
      .toBe(true);

  follow('');
  await expectReport('top');
  for (const folder of ['a', 'a/b']) follow(folder);
  await expectReport('a/b/old');
  mkdirSync(path.join(root, 'a/later'));
  follow('a/later');
  await expectReport('a/later/new');
  expect(add.mock.calls).toEqual([[[root]]]);
  expect(add.mock.contexts[0].options.backendStrategy).toBe('native-recursive-preferred');
});

it.each([
  ['linux', true, 'local', 'native'],
  ['darwin', true, 'local', 'watchman'],
  ['darwin', true, 'foreign', 'chokidar'],
  ['darwin', false, 'local', 'chokidar'],
])(
  'chooses by itself on %s, Watchman being installed: %s, on a %s disk',
  async (platform, isInstalled, disk, backend) => {
    const bin = sandbox.folder(isInstalled ? { watchman: '' } : {});
    if (isInstalled) chmodSync(path.join(bin, 'watchman'), 0o755);
    vi.stubEnv('PATH', bin);
    const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
    const watcher = createWatcher(disk === 'local' ? '/' : '/dev', {
      backend: 'auto',
      maxWatches: 0,
    });
    stub.mockRestore();
    vi.unstubAllEnvs();
    await watcher.close();
    expect(watcher.backend).toBe(backend);
  },
);
