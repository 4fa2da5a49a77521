import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { callTool, textOf, waitUntilIndexed, waitUntilRanked } from '../support/hub-process.ts';
import { kernelWatches } from '../support/processes.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();

function segmentFiles(hub) {
  const folder = path.join(hub.options.stateDirectory, 'index');
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    name.endsWith('.segment'),
  );
  return names.map((name) => path.join(folder, name));
}

async function indexedHub(project, args = []) {
  const hub = await sandbox.start(['--workspace', project, ...args]);
  const client = await hub.connect();
  return { hub, client, status: await waitUntilIndexed(client) };
}

it('reports its layers and progress', async () => {
  const { client, status } = await indexedHub(sandbox.folder({ 'a.ts': 'a', 'b.ts': 'b' }, 'pair'));
  expect(status).toMatchObject({
    alias: 'pair',
    indexed: true,
    total_files: 2,
    layers: { text: 'ready', vectors: 'off' },
    progress: { text: { done: 2, total: 2 } },
    warnings: [],
  });
  expect(await textOf(client, 'status', {})).toMatch(
    /^pair \(.*\): ready, 2 files\nlayers: text ready/,
  );
});

it('uses the stored index after a restart', async () => {
  const { hub } = await indexedHub(sandbox.folder({ 'a.ts': 'needle' }));
  const stored = segmentFiles(hub);
  await hub.stop();
  const client = await (await sandbox.restart(hub)).connect();
  await waitUntilIndexed(client);
  expect(places(await searchAll(client, { pattern: 'needle' }))).toEqual(['a.ts:1']);
  expect(segmentFiles(hub)).toEqual(stored);
  expect(stored).toHaveLength(1);
});

it('sees changes made while it was stopped, in its first answer', async () => {
  const project = sandbox.repository({ 'tax.ts': 'modernTax' });
  sandbox.git(project, 'switch', '--create', 'legacy');
  writeFiles(project, { 'tax.ts': 'legacyTax', 'old.ts': 'legacyTax' });
  sandbox.commit(project);
  const { hub } = await indexedHub(project);
  await hub.stop();

  sandbox.git(project, 'switch', 'main');
  const client = await (await sandbox.restart(hub)).connect();
  expect(places(await searchAll(client, { pattern: 'legacyTax' }))).toEqual([]);
  expect(places(await searchAll(client, { pattern: 'modernTax' }))).toEqual(['tax.ts:1']);
});

describe('a damaged index', { tags: 'stress' }, () => {
  const damages = {
    'zeroed signatures': (file) => writeFileSync(file, readFileSync(file).fill(0, 16, 200)),
    'a cut file': (file) => truncateSync(file, 10),
    'a file in place of its folder': (file) => {
      rmSync(path.dirname(file), { recursive: true });
      writeFileSync(path.dirname(file), 'junk');
    },
    'a file in place of the whole index': (file) => {
      const index = path.resolve(file, '../../..');
      rmSync(index, { recursive: true });
      writeFileSync(index, 'junk');
    },
  };

  it.each(Object.keys(damages))('is rebuilt after %s', async (damage) => {
    const { hub } = await indexedHub(sandbox.folder({ 'a.ts': 'needle' }));
    await hub.stop();
    const [before] = segmentFiles(hub);
    damages[damage](before);

    const client = await (await sandbox.restart(hub)).connect();
    expect(places(await searchAll(client, { pattern: 'needle' }))).toEqual(['a.ts:1']);
    expect((await waitUntilIndexed(client)).warnings).toEqual([]);
    expect(segmentFiles(hub)).toEqual([expect.not.stringContaining(before)]);
  });

  it('does not disturb a running hub when it is deleted', async () => {
    const project = sandbox.folder({ 'a.ts': 'needle' });
    const { hub, client } = await indexedHub(project);
    // A save that the deletion cuts short is rightly warned of.
    await waitUntilRanked(client);
    const index = path.join(hub.options.stateDirectory, 'index');
    hub.whileSuspended(() => rmSync(index, { recursive: true }));
    writeFiles(project, { 'b.ts': 'needle' });
    expect(places(await searchAll(client, { pattern: 'needle' }))).toEqual(['a.ts:1', 'b.ts:1']);
    expect((await waitUntilIndexed(client)).warnings).toEqual([]);
  });
});

it('stays compact under churn', { tags: 'stress' }, async () => {
  const version = (file, round) =>
    Array.from({ length: 3000 }, (_, line) => `name_${(file * 7919 + line * round) % 99_991}`).join(
      '\n',
    );
  const project = sandbox.folder(
    Object.fromEntries(
      Array.from({ length: 100 }, (_, file) => [`${file}.ts`, version(file, 101)]),
    ),
  );
  const { hub, client, status: fresh } = await indexedHub(project);

  for (let round = 1; round <= 40; round++) {
    for (let step = 0; step < 7; step++) {
      const file = (round * 13 + step * 17) % 100;
      writeFiles(project, { [`${file}.ts`]: version(file, 101 + round) });
    }
    await searchAll(client, { pattern: 'absent' });
    await waitUntilIndexed(client);
  }
  const bytesOnDisk = () => segmentFiles(hub).reduce((sum, file) => sum + statSync(file).size, 0);
  await expect.poll(bytesOnDisk).toBeLessThan(fresh.index.bytes * 2.5);
  expect((await waitUntilIndexed(client)).index.segments).toBeLessThanOrEqual(4);
});

describe.runIf(process.platform === 'linux')('watches', () => {
  const files = { '.gitignore': 'cache/\n' };
  for (let index = 0; index < 2000; index++) files[`cache/${index}/a.txt`] = 'cached';
  for (let index = 0; index < 5; index++) files[`src${index}/a.ts`] = 'source';

  it.each(['native', 'chokidar'])('%s spends none on ignored folders', async (watcher) => {
    const { hub } = await indexedHub(sandbox.repository(files), ['--watcher', watcher]);
    await expect.poll(() => kernelWatches(hub.pid)).toBeGreaterThanOrEqual(6);
    expect(kernelWatches(hub.pid)).toBeLessThan(20);
  });

  it("counts the folders beyond the operator's limit, and does not warn of them", async () => {
    const { client } = await indexedHub(
      sandbox.repository(files),
      sandbox.profile('search: {max_watches: 2}'),
    );
    expect(await callTool(client, 'status', {})).toMatchObject({
      watcher: { folders: 6, unwatched: 4 },
      warnings: [],
    });
  });

  it('ends them, and deletes the index, when a project is removed', async () => {
    const project = sandbox.folder({ 'src/a.ts': 'source' });
    const { hub } = await indexedHub(project);
    await hub.post('/admin/project.remove', { project });
    await expect.poll(() => [kernelWatches(hub.pid), segmentFiles(hub)]).toEqual([0, []]);
  });
});
