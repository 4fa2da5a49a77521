import { rmSync, symlinkSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { promptingClient } from '../support/prompts.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const root = sandbox.folder({ 'a.txt': '' });
const outside = sandbox.folder({ 'app.log': 'one\ntwo\n', 'other.log': 'hush' });
const path = `${outside}/app.log`;
const GRANT = { action: 'grant', kind: 'read_path', path };
const ESCAPE = { code: 'workspace_escape' };
let hub;

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', root]);
});

it('lets one session read one file, once a person has said so, and until it is revoked', async () => {
  const client = await hub.connect();
  await expect(callTool(client, 'data_query', { path })).rejects.toThrow(JSON.stringify(GRANT));
  const { code, details } = await callTool(client, 'runtime_access', GRANT).catch((error) => error);
  expect(code).toBe('approval_required');
  await expect(callTool(client, 'data_query', { path })).rejects.toMatchObject(ESCAPE);
  expect((await hub.run(['approve', details.request_id, '--always'])).stderr).toMatch(
    /only for the session/,
  );
  expect((await hub.run(['approve', details.request_id, '--session'])).stdout).toContain(path);

  const page = await callTool(client, 'data_query', { path, item_limit: 1 });
  expect(page.items).toMatchObject([{ text: 'one' }]);
  expect((await callTool(client, 'path_explain', { path })).items).toMatchObject([{ size: 8 }]);
  await expect(
    callTool(client, 'data_query', { path: `${outside}/other.log` }),
  ).rejects.toMatchObject(ESCAPE);
  await expect(callTool(await hub.connect(), 'data_query', { path })).rejects.toMatchObject(ESCAPE);

  const { grants } = await callTool(client, 'runtime_access', { action: 'status' });
  expect(grants).toMatchObject([{ kind: 'read_path', path, revocable: true }]);
  await callTool(client, 'runtime_access', { action: 'revoke', grant_id: grants[0].id });
  for (const input of [{ path }, { cursor: page.next_cursor }]) {
    await expect(callTool(client, 'data_query', input)).rejects.toMatchObject(ESCAPE);
  }
});

it('shows the person where a link leads, and does not follow it elsewhere later', async () => {
  const prompts = [];
  const accepting = promptingClient(({ message }) => {
    prompts.push(message);
    return { action: 'accept' };
  });
  const client = await hub.connect(undefined, accepting);
  symlinkSync(path, `${root}/link`);
  expect((await callTool(client, 'runtime_access', { ...GRANT, path: 'link' })).status).toBe(
    'granted',
  );
  expect(prompts).toEqual([expect.stringContaining(path)]);
  expect((await callTool(client, 'data_query', { path: 'link' })).items).toHaveLength(2);
  rmSync(`${root}/link`);
  symlinkSync(`${outside}/other.log`, `${root}/link`);
  await expect(callTool(client, 'data_query', { path: 'link' })).rejects.toMatchObject(ESCAPE);
});

it("grants nothing that the person declines, and never the hub's own files", async () => {
  const client = await hub.connect(
    undefined,
    promptingClient(() => ({ action: 'decline' })),
  );
  await expect(callTool(client, 'runtime_access', GRANT)).rejects.toThrow(/declined/);
  await expect(callTool(client, 'data_query', { path })).rejects.toMatchObject(ESCAPE);
  const token = { ...GRANT, path: `${hub.options.stateDirectory}/admin-token` };
  await expect(callTool(client, 'runtime_access', token)).rejects.toMatchObject({
    code: 'permission_denied',
  });
});

it('grants a read in a hub whose runner is off', async () => {
  const profile = sandbox.profile('capabilities: {runner: false}');
  const bare = await sandbox.start([...profile, '--workspace', root]);
  const client = await bare.connect();
  const { details } = await callTool(client, 'runtime_access', GRANT).catch((error) => error);
  await bare.run(['approve', details.request_id, '--session']);
  expect((await callTool(client, 'data_query', { path })).items).toHaveLength(2);
  await expect(
    callTool(client, 'runtime_access', { action: 'grant', capability_id: 'unit' }),
  ).rejects.toThrow('switches the runner off');
});
