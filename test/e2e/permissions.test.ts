import { chmodSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { PROGRAM, waitUntilIndexed } from '../support/hub-process.ts';
import { asOwner } from '../support/processes.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const files = { 'a.txt': 'needle', 'locked\n.txt': 'needle', 'src/in/b.txt': 'needle' };
const [closed, open] = [sandbox.folder(files, 'closed'), sandbox.folder(files, 'open')];
const locked = ['locked\n.txt', 'src'].map((name) => path.join(closed, name));
let hub;
let client;

function setMode(mode) {
  for (const file of locked) chmodSync(file, mode);
}

beforeAll(async () => {
  setMode(0o000);
  const command = asOwner([process.execPath, PROGRAM]);
  hub = await sandbox.start(['--workspace', closed, '--workspace', open], { command });
  client = await hub.connect();
  await waitUntilIndexed(client, closed);
});
afterAll(() => setMode(0o700));

it.each([{ pattern: 'needle' }, { pattern: 'needle\\n?', mode: 'regex', multiline: true }])(
  'names what %j could not read, as a partial scan',
  async (query) => {
    const reply = await searchAll(client, { project: closed, ...query });
    expect([reply.status, ...places(reply)]).toEqual(['partial', 'a.txt:1']);
    expect(reply.warnings).toEqual([
      { code: 'unreadable', message: expect.stringMatching(/src\/.*locked/) },
    ]);
  },
);

it("does not pass over a group's member whose root cannot be reached", async () => {
  const reply = await searchAll(client, { group: 'all', root: 'src/in', pattern: 'needle' });
  expect([reply.status, ...places(reply)]).toEqual(['partial', 'open/src/in/b.txt:1']);
  expect(reply.warnings[0].message).toContain('closed/src/');
});

it('searches them as soon as they can be read', async () => {
  setMode(0o700);
  expect(await searchAll(client, { project: closed, pattern: 'needle' })).toMatchObject({
    status: 'ok',
    counts: { matched: 3 },
  });
});
