import {
  appendFileSync,
  cpSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { countStaleAnswers } from '../bench/hub-run.ts';
import { callTool, waitUntilIndexed } from '../support/hub-process.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';
import { HAS_WATCHMAN, Watchman, waitUntilWatched } from '../support/watchman.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const watchman = new Watchman(sandbox.newPath('watchman'));
Object.assign(sandbox.env, watchman.env);
beforeAll(() => HAS_WATCHMAN && watchman.start());
afterAll(() => watchman.stop());

describe.each([
  ['the native watcher', 'search: {watcher: native}'],
  ...(HAS_WATCHMAN ? [['Watchman', 'search: {watcher: watchman}']] : []),
  ['the chokidar watcher', 'search: {watcher: chokidar}'],
  ['chokidar polling', 'search: {watcher: polling}'],
  ['no watches left', 'search: {watcher: native, max_watches: 1}'],
])('the very next search, with %s', (_, profile) => {
  let hub;
  let client;
  beforeAll(async () => {
    hub = await sandbox.start(sandbox.profile(profile));
    client = await hub.connect();
  });

  async function open(files, folder = sandbox.repository(files)) {
    await waitUntilIndexed(client, await hub.add(folder));
    if (profile.includes('watchman')) await waitUntilWatched(client, folder);
    const find = async (pattern = 'needle') =>
      places(await searchAll(client, { project: folder, pattern }));
    return { folder, find, at: (name) => path.join(folder, name) };
  }

  it('sees a write, an append and a delete', async () => {
    const { folder, find, at } = await open({ 'src/a.ts': 'needle\n', 'src/b.ts': 'other\n' });
    writeFiles(folder, { 'src/a.ts': 'first\nneedle\n' });
    expect(await find()).toEqual(['src/a.ts:2']);
    appendFileSync(at('src/b.ts'), 'needle\n');
    expect(await find()).toEqual(['src/a.ts:2', 'src/b.ts:2']);
    rmSync(at('src/a.ts'));
    expect(await find()).toEqual(['src/b.ts:2']);
  });

  it('sees an edit that keeps the size and the modification time', async () => {
    const folder = sandbox.folder({ 'a.ts': 'before' });
    utimesSync(path.join(folder, 'a.ts'), 1000, 1000);
    const { find, at } = await open({}, folder);
    writeFiles(folder, { 'a.ts': 'needle' });
    utimesSync(at('a.ts'), 1000, 1000);
    expect(statSync(at('a.ts'))).toMatchObject({ size: 6, mtimeMs: 1_000_000 });
    expect(await find()).toEqual(['a.ts:1']);
  });

  it('follows a renamed folder, and later edits in it', async () => {
    const { folder, find, at } = await open({ 'old/deep/a.ts': 'needle' });
    renameSync(at('old'), at('new'));
    expect(await find()).toEqual(['new/deep/a.ts:1']);
    writeFiles(folder, { 'new/deep/b.ts': 'needle' });
    expect(await find()).toEqual(['new/deep/a.ts:1', 'new/deep/b.ts:1']);
  });

  it('keeps watching a folder that was empty, or deleted and made again', async () => {
    const { folder, find, at } = await open({ 'src/a.ts': 'needle' });
    rmSync(at('src'), { recursive: true });
    mkdirSync(at('src/empty'), { recursive: true });
    expect(await find()).toEqual([]);
    writeFiles(folder, { 'src/b.ts': 'needle', 'src/empty/c.ts': 'needle' });
    expect(await find()).toEqual(['src/b.ts:1', 'src/empty/c.ts:1']);
  });

  it('follows a folder that another has replaced, with the same names in it', async () => {
    const { folder, find, at } = await open({ 'src/deep/a.ts': 'before' });
    const other = sandbox.folder({ 'deep/a.ts': 'needle' });
    renameSync(at('src'), sandbox.newPath());
    renameSync(other, at('src'));
    expect(await find()).toEqual(['src/deep/a.ts:1']);
    writeFiles(folder, { 'src/deep/a.ts': 'first\nneedle' });
    expect(await find()).toEqual(['src/deep/a.ts:2']);
  });

  it('sees what lay outside the search before it, also when both are asked at once', async () => {
    const { folder } = await open({ 'a/x/1.ts': '', 'a/2.md': '', 'b/3.ts': '', '.c/4.ts': '' });
    const searches = [
      [{ root: 'a/x/1.ts' }, ['a/x/1.ts']],
      [{ root: 'a/x' }, ['a/x/1.ts']],
      [{ include: ['*.md'] }, ['a/2.md']],
      [{ root: 'b' }, ['b/3.ts']],
      [{ hidden: true }, ['.c/4.ts', 'a/2.md', 'a/x/1.ts', 'b/3.ts']],
    ];
    for (const pattern of ['in turn', 'at once']) {
      await waitUntilIndexed(client, folder);
      for (const file of searches.at(-1)[1]) writeFiles(folder, { [file]: pattern });
      const asking = searches.map(([filters, files]) => async () => {
        const reply = await searchAll(client, { project: folder, pattern, ...filters });
        expect(places(reply)).toEqual(files.map((file) => `${file}:1`));
      });
      if (pattern === 'at once') await Promise.all(asking.map((ask) => ask()));
      else for (const ask of asking) await ask();
    }
  });

  it('obeys new rules above the folder that is searched', async () => {
    const { folder } = await open({
      '.gitignore': '# None\n',
      'a/b/c.ts': 'needle',
      'a/b/d.ts': 'needle',
    });
    writeFiles(folder, { '.gitignore': 'c.ts\n' });
    const reply = await searchAll(client, { project: folder, pattern: 'needle', root: 'a/b' });
    expect(places(reply)).toEqual(['a/b/d.ts:1']);
  });

  it('does not enter a link that has replaced a folder', async () => {
    const { find, at } = await open({ 'src/a.ts': 'needle' });
    rmSync(at('src'), { recursive: true });
    symlinkSync(sandbox.folder({ 'a.ts': 'needle outside' }), at('src'));
    expect(await find()).toEqual([]);
  });

  it("follows the project's own folder being swapped for a copy", async () => {
    const { folder, find } = await open({ 'src/a.ts': 'other' });
    cpSync(folder, `${folder}-copy`, { recursive: true });
    rmSync(folder, { recursive: true });
    renameSync(`${folder}-copy`, folder);
    expect(await find()).toEqual([]);
    writeFiles(folder, { 'src/a.ts': 'needle', 'b.ts': 'needle' });
    expect(await find()).toEqual(['b.ts:1', 'src/a.ts:1']);
  });

  it.each(['.gitignore', 'src/.gitignore', '.ignore', '.git/info/exclude', '../.ignore'])(
    'obeys an edit of %s',
    async (name) => {
      const parent = path.basename(sandbox.folder());
      const { folder, find, at } = await open(
        {},
        sandbox.repository({ 'src/gen/a.ts': 'needle' }, `${parent}/inner`),
      );
      writeFiles(folder, { [name]: 'gen/\n' });
      expect(await find()).toEqual([]);
      writeFiles(folder, { 'src/gen/b.ts': 'needle' });
      rmSync(at(name));
      expect(await find()).toEqual(['src/gen/a.ts:1', 'src/gen/b.ts:1']);
    },
  );

  it("obeys an edit of the user's own ignore file", async () => {
    const { find } = await open({ 'mine.private': 'needle' });
    writeFiles(sandbox.home, {
      '.gitconfig': '[core]\n\texcludesFile = ~/excludes\n',
      excludes: '*.private',
    });
    expect(await find()).toEqual([]);
    writeFiles(sandbox.home, { excludes: '' });
    expect(await find()).toEqual(['mine.private:1']);
  });

  it('sees a branch switch', async () => {
    const { folder, find, at } = await open({ 'src/a.ts': 'needle' });
    sandbox.git(folder, 'switch', '--create', 'other');
    rmSync(at('src'), { recursive: true });
    writeFiles(folder, { 'lib/b.ts': 'needle' });
    sandbox.commit(folder);
    await waitUntilIndexed(client, folder);
    for (const [branch, expected] of [
      ['main', 'src/a.ts:1'],
      ['other', 'lib/b.ts:1'],
      ['main', 'src/a.ts:1'],
    ]) {
      sandbox.git(folder, 'switch', branch);
      expect(await find()).toEqual([expected]);
    }
  });

  it('sees a write through another name of a hard-linked file', async () => {
    const outside = sandbox.folder({ 'a.ts': 'before' });
    const folder = sandbox.folder({ 'b.ts': 'before' });
    linkSync(path.join(outside, 'a.ts'), path.join(folder, 'a.ts'));
    const { find, at } = await open({}, folder);
    writeFiles(outside, { 'a.ts': 'needle' });
    linkSync(at('b.ts'), at('c.ts'));
    writeFiles(folder, { 'c.ts': 'needle' });
    expect(await find()).toEqual(['a.ts:1', 'b.ts:1', 'c.ts:1']);
  });

  it('is never stale over many rounds of edits', { tags: 'stress' }, async () => {
    const { folder } = await open({ 'a.ts': 'other' });
    const own = await sandbox.start([...sandbox.profile(profile), '--workspace', folder]);
    expect((await countStaleAnswers(await own.connect(), folder, 200)).stale).toBe(0);
  });

  it('finds 20,000 files made while the hub was suspended', { tags: 'stress' }, async () => {
    const { folder } = await open({ 'src/a.ts': 'other' });
    hub.whileSuspended(() => {
      // Most are empty, since a disk can take milliseconds to free the block of each file.
      for (let index = 0; index < 20_000; index++)
        writeFiles(folder, { [`src/new${index}.ts`]: index % 100 === 99 ? 'needle' : '' });
    });
    const limits = { project: folder, max_matches: 100_000, time_limit_ms: 30_000 };
    const count = async (input) =>
      (await callTool(client, 'workspace_search', { ...limits, ...input })).counts;
    expect(await count({ pattern: 'needle' })).toMatchObject({ matched: 200, relation: 'exact' });
    expect(await count({ pattern: 'new', mode: 'filename' })).toMatchObject({
      matched: 20_000,
      relation: 'exact',
    });
    // So many files are checked by several threads.
    await waitUntilIndexed(client, folder);
    for (const index of [0, 7777, 19_998]) writeFiles(folder, { [`src/new${index}.ts`]: 'needle' });
    expect(await count({ pattern: 'needle' })).toMatchObject({ matched: 203 });
    await hub.stop('SIGKILL');
  });
});
