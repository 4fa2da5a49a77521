// @module-tag stress
import {
  closeSync,
  cpSync,
  openSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { connectSqlite } from '../../packages/core/src/database/index.ts';
import { callTool } from '../support/hub-process.ts';
import { Plans, tasksNamed } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const root = sandbox.repository({ 'a.ts': 'one\n' });
const PAGE_BYTES = 4096;
let sound;
let archive;
let memoId;
let planID;
let pageOfRevisions;

beforeAll(async () => {
  const hub = await sandbox.start(['--workspace', root]);
  const client = await hub.connect(hub.secret('admin-token'));
  memoId = await new Records(client, root).save('kept');
  ({ planID } = await new Plans(client, root).create(tasksNamed('One')));
  const destination = sandbox.folder();
  archive = `${destination}/${(await callTool(client, 'memory_backup', { destination })).archive_name}`;
  await hub.stop();

  sound = hub.options.stateDirectory;
  const database = connectSqlite(`${sound}/hub.db`);
  const query = "SELECT rootpage FROM sqlite_master WHERE name = 'record_revisions'";
  pageOfRevisions = database.prepare(query).pluck().get();
  database.close();
});

function copyOfState() {
  const stateDirectory = sandbox.newPath('state');
  cpSync(sound, stateDirectory, { recursive: true });
  return { stateDirectory, file: `${stateDirectory}/hub.db` };
}

function overwritePage(file) {
  const descriptor = openSync(file, 'r+');
  writeSync(
    descriptor,
    Buffer.alloc(PAGE_BYTES, 7),
    0,
    PAGE_BYTES,
    (pageOfRevisions - 1) * PAGE_BYTES,
  );
  closeSync(descriptor);
}

const damages = {
  'is no database': (file) => writeFileSync(file, 'not a database'.repeat(100)),
  'has a bad page': overwritePage,
  'is cut short': (file) => truncateSync(file, 3 * PAGE_BYTES),
  'is empty': (file) => truncateSync(file, 0),
};

it.each(Object.keys(damages))(
  'refuses one that %s, untouched, and says what to do',
  async (name) => {
    const { stateDirectory, file } = copyOfState();
    damages[name](file);
    const before = readFileSync(file);
    await expect(sandbox.start([], { stateDirectory })).rejects.toThrow(
      /hub\.db .*left as it is.*memory restore.*plan recover/s,
    );
    expect(readFileSync(file).equals(before)).toBe(true);
  },
);

it('refuses one from a newer repohub, untouched', async () => {
  const { stateDirectory, file } = copyOfState();
  connectSqlite(file)
    .exec("INSERT INTO __drizzle_migrations (hash, created_at) VALUES ('x', 9e12)")
    .close();
  const before = readFileSync(file);
  await expect(sandbox.start([], { stateDirectory })).rejects.toThrow(/newer repohub/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

it('names damage that comes while it runs, and the way that it names brings all back', async () => {
  const { stateDirectory, file } = copyOfState();
  const damaged = await sandbox.start([], { stateDirectory });
  overwritePage(file);
  await expect(new Records(await damaged.connect(), root).get(memoId)).rejects.toMatchObject({
    code: 'storage_failure',
    message: expect.stringMatching(/damaged.*repohub doctor/),
  });
  await damaged.stop();

  renameSync(file, `${file}.damaged`);
  const hub = await sandbox.start(['--workspace', root], { stateDirectory });
  expect(
    (await hub.run(['memory', 'restore', '--workspace', root, '--archive', archive])).status,
  ).toBe(0);
  expect((await hub.run(['plan', 'recover'], root)).status).toBe(0);
  const client = await hub.connect();
  expect((await new Records(client, root).get(memoId)).payload.content).toBe('kept');
  expect((await new Plans(client, root).read({ planID })).revision).toBe(1);
});
