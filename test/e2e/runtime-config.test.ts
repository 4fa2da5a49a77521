import { beforeAll, describe, expect, it } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { entry } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const api = sandbox.folder({ 'api.txt': '', 'RULES.md': '', tags: 'Cart\tapi.txt\t1\n' }, 'api');
const web = sandbox.folder({ 'web.txt': '' }, 'web');
let hub;
let agent;
let admin;

async function connect() {
  [agent, admin] = [await hub.connect(), await hub.connect(hub.secret('admin-token'))];
}

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', api, '--workspace', web]);
  await connect();
});

describe('selecting a project', () => {
  const select = (values, session) =>
    callTool(agent, 'runtime_config', { action: 'select', target: 'workspace', values, session });
  const aliasFor = async (input) =>
    (await callTool(agent, 'status', { kind: 'index', ...input })).alias;

  it('holds for that session and its subagents, below project and cwd, and across a restart', async () => {
    expect(await select([web], 'one')).toMatchObject({
      changed: true,
      configuration: { workspace: [web] },
    });
    await hub.stop();
    hub = await sandbox.restart(hub);
    await connect();
    expect(await aliasFor({ session: 'one' })).toBe('web');
    expect(await aliasFor({ session: 'child', parent_session: 'one' })).toBe('web');
    expect(await aliasFor({ session: 'one', cwd: api })).toBe('api');
    await expect(aliasFor({ session: 'two' })).rejects.toMatchObject({ code: 'scope_required' });
    await select([], 'one');
    await expect(aliasFor({ session: 'one' })).rejects.toMatchObject({ code: 'scope_required' });
  });

  it('registers nothing for an agent, and never slides to another project', async () => {
    const folder = sandbox.folder();
    await expect(select([folder], 'three')).rejects.toMatchObject({
      code: 'project_not_registered',
    });
    await select([await hub.add(folder)], 'three');
    await hub.post('/admin/project.remove', { project: folder });
    await expect(aliasFor({ session: 'three' })).rejects.toThrow(/selected is gone/);
  });
});

describe('changing a list', () => {
  const change = (action, target, values, client = admin) =>
    callTool(client, 'runtime_config', { project: 'api', action, target, values });
  const call = (tool, input) => callTool(agent, tool, { project: 'api', ...input });

  it('takes effect in the next call, for that project alone', async () => {
    const folder = `${sandbox.folder(entry('deploy', ['true']))}/catalog`;
    await call('catalog_query', { mode: 'list' });
    await change('add', 'catalog_root', [folder]);
    expect((await call('catalog_query', { mode: 'list' })).items).toMatchObject([{ id: 'deploy' }]);
    expect((await call('catalog_query', { mode: 'list', project: 'web' })).items).toEqual([]);
    await change('remove', 'catalog_root', [`${folder}/`]);
    expect((await call('catalog_query', { mode: 'list' })).items).toEqual([]);

    await change('add', 'rule_file', ['RULES.md']);
    expect((await call('path_explain', { path: 'api.txt' })).items[0].rules).toMatchObject([
      { path: 'RULES.md' },
    ]);
    await change('replace', 'symbol_index', [`${api}/tags`]);
    expect(
      (await call('workspace_search', { mode: 'symbol', pattern: 'Cart' })).items,
    ).toHaveLength(1);
    expect((await change('replace', 'symbol_index', [])).configuration.symbol_index).toEqual([]);
  });

  it('is refused whole, and changes nothing', async () => {
    const before = await call('runtime_config', { action: 'status' });
    for (const [args, code] of [
      [['add', 'rule_file', ['A.md'], agent], 'permission_denied'],
      [['replace', 'candidate_root', undefined], 'invalid_argument'],
      [['add', 'candidate_root', [web, 'nowhere']], 'source_not_found'],
      [['add', 'catalog_root', [hub.options.stateDirectory]], 'workspace_state_overlap'],
      [['add', 'symbol_index', [`${web}/web.txt`]], 'workspace_escape'],
      [['add', 'rule_file', ['../A.md']], 'invalid_argument'],
      [['select', 'state_dir', [web]], 'unsupported_operation'],
      [['start', 'http_transport', undefined], 'unsupported_operation'],
    ]) {
      await expect(change(...args)).rejects.toMatchObject({ code });
    }
    expect(await call('runtime_config', { action: 'status' })).toEqual(before);
  });
});

it('reports a project that holds the state directory as blocked', async () => {
  const root = sandbox.folder();
  const own = await sandbox.start(['--workspace', root], { stateDirectory: `${root}/state` });
  expect(await callTool(await own.connect(), 'runtime_config', { action: 'status' })).toMatchObject(
    {
      status: 'blocked',
      warnings: [{ code: 'workspace_state_overlap' }],
    },
  );
});
