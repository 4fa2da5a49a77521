import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jumbleOf, runs } from '../../../../test/support/fuzzing.ts';
import { Sandbox, writeFiles } from '../../../../test/support/sandbox.ts';
import { PathGlob } from '../file-sets/globs.ts';
import { Checkout } from './checkout.ts';
import { Commits } from './commits.ts';
import { executeGit } from './execute-git.ts';

const sandbox = new Sandbox();
const name = jumbleOf(['a', 'A ', ' -> ', '??', ':(top)', '"', '\t', '\n', 'é'], 4)
  .map((text) => Buffer.from(text).toString())
  .filter((text) => /^[^\0]{1,40}$/.test(text) && !/^\.+$/.test(text));

it("reads Git's lists and status whatever the files are called", async () => {
  const names = fc.uniqueArray(name, { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(names, name, async (all, folder) => {
    const filled = (some) => Object.fromEntries(some.map((file) => [`${folder}/${file}`, file]));
    const top = sandbox.repository(filled(all.slice(0, 4)));
    const first = sandbox.git(top, 'rev-parse', 'HEAD').trim();
    writeFiles(top, filled(all.slice(4, 8)));
    sandbox.commit(top);
    writeFiles(top, filled(all.slice(8)));

    const checkout = new Checkout(`${top}/${folder}`, Date.now() + 60_000);
    expect((await checkout.entries()).sort()).toEqual(all.toSorted());
    const added = all.slice(4).map((path) => ({ path, isNew: true }));
    expect(new Set(await checkout.differencesFrom(first))).toEqual(new Set(added));
    expect((await checkout.addedSince(first)).sort()).toEqual(all.slice(4).sort());
    expect(await checkout.isTracked(all[0])).toBe(true);
    expect(await checkout.isTracked(all[8])).toBe(false);
    rmSync(top, { recursive: true });
  });
  await fc.assert(property, runs(1));
});

it('reads names that Git gives composed and the disk has decomposed, as on macOS', async () => {
  const [folder, file] = ['café', 'résumé.ts'].map((name) => name.normalize('NFD'));
  const top = sandbox.repository({ [`${folder}/${file}`]: 'one', [`${folder}/b.ts`]: 'one' });
  const first = sandbox.git(top, 'rev-parse', 'HEAD').trim();
  sandbox.git(`${top}/${folder}`, 'mv', file, 'moved.ts');
  sandbox.commit(top);
  writeFiles(top, { [`${folder}/b.ts`]: 'two' });
  const composing = async (job) => {
    const outcome = await executeGit(job);
    return { ...outcome, output: outcome.output?.normalize('NFC') };
  };
  const checkout = new Checkout(`${top}/${folder}`, Date.now() + 60_000, composing);

  const changed = (await checkout.differencesFrom(first)).map(({ path }) => path);
  expect(changed).toEqual(['moved.ts', file.normalize('NFC'), 'b.ts']);
  expect(changed.filter((path) => new PathGlob(file).covers(path))).toHaveLength(1);
  expect(new PathGlob('**/résumé.*'.normalize('NFC')).covers(`${folder}/${file}`)).toBe(true);
  expect((await checkout.removalOf(file, first)).renamedTo).toBe('moved.ts');
});

it('takes a deadline between two milliseconds, as a share of a call gives', async () => {
  const top = sandbox.repository({ 'a.ts': 'one' });
  expect(await new Checkout(top, Date.now() + 60_000.5).isShallow()).toBe(false);
});

it('asks Git about refs again only when one has moved, however it was moved', async () => {
  const top = sandbox.repository({ 'a.ts': 'one' });
  const linked = `${top}-linked`;
  const git = (...args) => sandbox.git(top, ...args).trim();
  const first = git('rev-parse', 'HEAD');
  const listings = [
    ['for-each-ref', 'refs/heads', 'refs/remotes'],
    ['worktree', 'list', '--porcelain'],
  ];
  let starts = 0;
  const counting = (job) => {
    starts++;
    return executeGit(job);
  };
  const answersIn = (root) => {
    const checkout = new Checkout(root, Date.now() + 60_000, counting);
    const lists = listings.map((args) => checkout.askOfBranches(args));
    return Promise.all([checkout.head(), checkout.branch(), ...lists]);
  };
  const truthIn = (root) => [
    sandbox.git(root, 'rev-parse', 'HEAD').trim(),
    sandbox.git(root, 'branch', '--show-current').trim(),
    ...listings.map((args) => sandbox.git(root, ...args)),
  ];
  git('worktree', 'add', '-b', 'team/linked', linked);
  const commitIn = (root) => sandbox.git(root, 'commit', '--allow-empty', '-m', 'next');
  const moves = [
    () => commitIn(top),
    () => commitIn(linked),
    () => git('switch', '-c', 'team/deep/one'),
    () => git('branch', 'team/deep/two', first),
    () => git('update-ref', 'refs/remotes/origin/team/one', first),
    () => git('update-ref', 'refs/remotes/origin/team/one', 'HEAD'),
    () => writeFileSync(`${top}/.git/refs/heads/team/deep/one`, `${first}\n`),
    () => git('pack-refs', '--all'),
    () => git('branch', '-D', 'team/deep/two'),
    () => git('update-ref', 'refs/heads/team/linked', first),
    () => git('branch', 'spare'),
    () => sandbox.git(linked, 'switch', 'spare'),
    () => git('switch', 'team/linked'),
    () => git('worktree', 'add', '--detach', `${top}-third`),
    () => git('worktree', 'move', `${top}-third`, `${top}-moved`),
    () => git('worktree', 'remove', `${top}-moved`),
  ];

  for (const move of moves) {
    move();
    // An answer is kept only once the clock of the file system has moved on.
    await sleep(40);
    for (const root of [top, linked]) {
      expect(await answersIn(root), String(move)).toEqual(truthIn(root));
      starts = 0;
      expect(await answersIn(root)).toEqual(truthIn(root));
      expect(starts).toBe(0);
    }
  }
});

it('shares one look for untracked files among calls, and never one that began before a call', async () => {
  const top = sandbox.repository({ 'a.ts': 'one' });
  const head = sandbox.git(top, 'rev-parse', 'HEAD').trim();
  let looks = 0;
  let late;
  const ask = () => new Checkout(top, Date.now() + 60_000, counting).addedSince(head);
  const counting = async (job) => {
    const outcome = await executeGit(job);
    if (job.args.includes('--others') && ++looks === 1) {
      writeFiles(top, { 'late.ts': '' });
      late = Promise.all([ask(), ask()]);
    }
    return outcome;
  };

  expect(await Promise.all([ask(), ask(), ask()])).toEqual([[], [], []]);
  expect(await late).toEqual([['late.ts'], ['late.ts']]);
  expect(looks).toBe(2);
});

it('asks once what a commit has, unless that commit has yet to be fetched', async () => {
  const origin = sandbox.repository({ 'a.ts': 'one' });
  const top = sandbox.repository({ 'b.ts': 'two' });
  const commit = sandbox.git(origin, 'rev-parse', 'HEAD').trim();
  let runs = 0;
  const counting = (job) => {
    runs++;
    return executeGit(job);
  };
  const sizesOf = async (...paths) => {
    const commits = new Commits(new Checkout(top, Date.now() + 60_000, counting));
    const blobs = await commits.blobsAt(paths.map((path) => ({ commit, path })));
    return blobs.map((blob) => blob?.size);
  };

  expect(await sizesOf('a.ts')).toEqual([undefined]);
  sandbox.git(top, 'fetch', origin);
  expect(await sizesOf('none.ts', 'a.ts')).toEqual([undefined, 3]);
  expect(await sizesOf('a.ts', 'none.ts')).toEqual([3, undefined]);
  expect(runs).toBe(2);
  expect(await sizesOf('other.ts', 'a.ts')).toEqual([undefined, 3]);
});
