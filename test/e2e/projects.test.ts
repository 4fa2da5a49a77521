import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, describe, expect, it } from 'vitest';
import { callTool, waitUntilIndexed } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);

/** Each project has a file `name` that says which it is. */
async function answeredBy(client, where) {
  const reply = await callTool(client, 'workspace_search', {
    pattern: 'I am',
    include: ['/name'],
    ...where,
  });
  return reply.items.map((item) => item.text.slice('I am '.length)).join();
}
const named = (name) => sandbox.repository({ name: `I am ${name}`, 'src/a.ts': '' }, name);
const listed = async (hub) => (await hub.post('/admin/project.list', {})).json();
const idOf = async (hub, folder) =>
  (await listed(hub)).find((project) => project.path === folder).repository_id;

function addWorktree(repository, folder, name) {
  sandbox.git(repository, 'worktree', 'add', '-b', name, folder);
  writeFiles(folder, { name: `I am ${name}` });
  return folder;
}

describe('which project answers', () => {
  let hub;
  let client;
  let api;
  let web;
  beforeAll(async () => {
    [api, web] = [named('api'), named('web')];
    hub = await sandbox.start(['--workspace', api, '--workspace', web]);
    client = await hub.connect();
  });

  it('takes an alias, any path inside, a link to it, or cwd', async () => {
    symlinkSync(web, path.join(sandbox.root, 'link'));
    expect(await answeredBy(client, { project: 'web' })).toBe('web');
    expect(await answeredBy(client, { project: path.join(api, 'src/a.ts') })).toBe('api');
    expect(await answeredBy(client, { project: path.join(sandbox.root, 'link/src') })).toBe('web');
    expect(await answeredBy(client, { cwd: path.join(web, 'src') })).toBe('web');
    expect(await answeredBy(client, { group: 'all' })).toBe('api,web');
  });

  it('answers a caller on Windows who names the project, and says whose files it saw', async () => {
    const input = { project: 'api', cwd: 'C:\\code\\api' };
    const { warnings } = await callTool(client, 'status', input);
    expect(warnings).toContainEqual(expect.objectContaining({ code: 'other_checkout' }));
  });

  it('lets project win over cwd', async () => {
    expect(await answeredBy(client, { project: 'api', cwd: web })).toBe('api');
    expect(await answeredBy(client, { project: 'api', cwd: sandbox.home })).toBe('api');
  });

  it('gives the choices when nothing decides, and lists them in status', async () => {
    await expect(answeredBy(client, {})).rejects.toMatchObject({
      code: 'scope_required',
      details: { available_projects: ['api', 'web'], available_groups: ['all'] },
    });
    expect((await callTool(client, 'status', {})).repos).toMatchObject([
      { alias: 'api' },
      { alias: 'web' },
    ]);
  });

  it.each([
    [{ project: 'apu' }, 'project_not_registered', /nearest is "api"/],
    [{ cwd: 'relative' }, 'invalid_argument', /absolute/],
    [{ cwd: 'C:\\code' }, 'scope_required', /Windows path/],
    [{ project: 'api', group: 'all' }, 'invalid_argument', /not both/],
    [{ group: 'none' }, 'invalid_argument', /No group/],
  ])('refuses %j', async (where, code, message) => {
    await expect(answeredBy(client, where)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  it("follows the client's roots as they change", async () => {
    let root = web;
    const rooted = new Client(
      { name: 'test', version: '0' },
      { capabilities: { roots: { listChanged: true } } },
    );
    rooted.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: [{ uri: pathToFileURL(root).href }],
    }));
    await hub.connect(undefined, rooted);
    expect(await answeredBy(rooted, {})).toBe('web');
    root = sandbox.home;
    await rooted.sendRootsListChanged();
    await expect(answeredBy(rooted, {})).rejects.toMatchObject({ code: 'project_not_registered' });
  });

  it("reads Codex's workspace from the call", async () => {
    const _meta = { 'x-codex-turn-metadata': { workspaces: { [api]: {} } } };
    const result = await client.callTool({ name: 'status', arguments: {}, _meta });
    expect(result.structuredContent.alias).toBe('api');
  });
});

describe('with one project', () => {
  let hub;
  let client;
  let main;
  beforeAll(async () => {
    main = named('main');
    hub = await sandbox.start(['--workspace', main]);
    client = await hub.connect();
  });

  it('needs no scope, but never answers for a path outside it', async () => {
    expect(await answeredBy(client, {})).toBe('main');
    const sibling = sandbox.repository({}, 'main-other');
    await expect(answeredBy(client, { cwd: sibling })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
  });

  it('never takes a nested worktree for its parent', async () => {
    writeFiles(main, { '.git/info/exclude': 'wt/' });
    const nested = addWorktree(main, path.join(main, 'wt/a'), 'a');
    writeFiles(nested, { 'only.ts': 'onlyInA' });
    const find = async (where) =>
      (await callTool(client, 'workspace_search', { pattern: 'onlyInA', ...where })).items;

    expect(await find({ cwd: path.join(nested, 'src') })).toMatchObject([{ path: 'only.ts' }]);
    expect(await find({ cwd: main })).toEqual([]);
    expect(await answeredBy(client, { project: 'main', cwd: nested })).toBe('a');
    expect(await answeredBy(client, { group: 'all', cwd: nested })).toBe('a');
    expect(await answeredBy(client, { project: 'main@a', cwd: main })).toBe('a');
    expect(await answeredBy(client, {})).toBe('main');
    expect(await idOf(hub, nested)).toBe(await idOf(hub, main));
  });

  it('drops the index of a worktree that is gone', async () => {
    const worktree = addWorktree(main, sandbox.newPath(), 'brief');
    await waitUntilIndexed(client, worktree);
    const { id } = (await listed(hub)).find((project) => project.path === worktree);
    const index = path.join(hub.options.stateDirectory, 'index', id);
    expect(existsSync(index)).toBe(true);

    sandbox.git(main, 'worktree', 'remove', '--force', worktree);
    expect((await listed(hub)).map((project) => project.path)).not.toContain(worktree);
    await expect.poll(() => existsSync(index)).toBe(false);
  });

  it('does not register a folder that only claims to be a worktree', async () => {
    const real = addWorktree(main, sandbox.newPath(), 'real');
    const fake = sandbox.folder({ name: 'I am fake' });
    cpSync(path.join(real, '.git'), path.join(fake, '.git'));
    await expect(answeredBy(client, { cwd: fake })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
  });

  it('treats a nested repository as part of the project', async () => {
    sandbox.repository({ name: 'I am inner' }, 'main/third/inner');
    expect(await answeredBy(client, { cwd: path.join(main, 'third/inner') })).toBe('main');
  });
});

describe('a project that is a subfolder', () => {
  let hub;
  let client;
  let mono;
  let worktree;
  beforeAll(async () => {
    mono = sandbox.repository({ name: 'I am mono', 'pkg/part/name': 'I am part' }, 'mono');
    worktree = addWorktree(mono, sandbox.newPath(), 'side');
    writeFiles(worktree, { 'pkg/part/name': 'I am side part' });
    hub = await sandbox.start(['--workspace', mono, '--workspace', path.join(mono, 'pkg/part')]);
    client = await hub.connect();
  });

  it("is answered from the caller's worktree, wherever in it the caller is", async () => {
    expect(await answeredBy(client, { project: 'part', cwd: worktree })).toBe('side part');
    expect(
      await answeredBy(client, { project: 'mono', cwd: path.join(worktree, 'pkg/part') }),
    ).toBe('side');
    expect(await answeredBy(client, { group: 'all', cwd: worktree })).toBe('side,side part');
    expect(await answeredBy(client, { project: 'part', cwd: mono })).toBe('part');
  });

  it('is not answered from another checkout when that worktree lacks it', async () => {
    rmSync(path.join(worktree, 'pkg'), { recursive: true });
    await expect(answeredBy(client, { project: 'part', cwd: worktree })).rejects.toMatchObject({
      code: 'source_not_found',
    });
  });

  it('keeps its identity when it is renamed and the hub is told', async () => {
    const id = await idOf(hub, path.join(mono, 'pkg/part'));
    sandbox.git(mono, 'mv', 'pkg/part', 'pkg/renamed');
    await hub.post('/admin/project.move', {
      project: 'part',
      path: path.join(mono, 'pkg/renamed'),
    });
    expect(await idOf(hub, path.join(mono, 'pkg/renamed'))).toBe(id);
    expect(await answeredBy(client, { project: 'part' })).toBe('part');
  });
});

describe('identity', () => {
  let hub;
  let client;
  beforeAll(async () => {
    hub = await sandbox.start();
    client = await hub.connect();
  });

  it('leaves git status clean, also for a subfolder and after git init', async () => {
    const repository = named('clean');
    await hub.add(repository);
    await hub.add(path.join(repository, 'src'));
    expect(sandbox.git(repository, 'status', '--porcelain', '--ignored')).toBe('');
    expect(await idOf(hub, path.join(repository, 'src'))).not.toBe(await idOf(hub, repository));

    const plain = await hub.add(sandbox.folder());
    const id = await idOf(hub, plain);
    sandbox.git(plain, 'init');
    expect(sandbox.git(plain, 'status', '--porcelain')).toBe('');
    await listed(hub);
    sandbox.git(plain, 'clean', '-fdx');
    expect(await idOf(hub, await hub.add(plain))).toBe(id);
  });

  it("does not let a folder's files claim another repository's id", async () => {
    const id = await idOf(hub, await hub.add(named('victim')));
    const claimant = await hub.add(sandbox.repository({ '.repohub/repository-id': id }));
    expect(await idOf(hub, claimant)).not.toBe(id);
    await expect(hub.add(path.join(claimant, '.git'))).rejects.toThrow(/metadata/);
  });

  it.each([
    ['a repository', () => named('moving')],
    ['a plain folder', () => sandbox.folder({ name: 'I am moving' }, 'moving-plain')],
  ])('follows %s that has moved', async (_, make) => {
    const folder = await hub.add(make());
    const [alias, id, moved] = [path.basename(folder), await idOf(hub, folder), sandbox.newPath()];
    renameSync(folder, moved);
    await expect(answeredBy(client, { project: alias })).rejects.toMatchObject({
      code: 'source_not_found',
      message: expect.stringContaining('repohub project move'),
    });
    expect(await answeredBy(client, { cwd: moved })).toBe('moving');
    expect(await answeredBy(client, { project: alias })).toBe('moving');
    expect(await idOf(hub, moved)).toBe(id);
  });

  it('makes a copy, or a fresh clone, a new project', async () => {
    const original = await hub.add(named('original'));
    const [copy, clone] = [sandbox.newPath(), sandbox.newPath()];
    cpSync(original, copy, { recursive: true });
    sandbox.git(sandbox.root, 'clone', original, clone);
    await expect(answeredBy(client, { cwd: copy })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
    expect(
      (await hub.post('/admin/project.move', { project: 'original', path: copy })).status,
    ).toBe(400);

    const ids = [];
    for (const folder of [original, copy, clone]) ids.push(await idOf(hub, await hub.add(folder)));
    expect(new Set(ids).size).toBe(3);
  });

  it('asks for a replaced folder to be added again, and keeps its alias and groups', async () => {
    const folder = await hub.add(named('replaced'), { alias: 'kept' });
    await hub.post('/admin/group.add', { name: 'team', projects: ['kept'] });
    rmSync(folder, { recursive: true });
    named('replaced');
    await expect(answeredBy(client, { project: 'kept' })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
    await hub.add(folder);
    expect(await answeredBy(client, { project: 'kept' })).toBe('replaced');
    expect(await answeredBy(client, { group: 'team' })).toBe('replaced');
  });

  it('numbers an alias that is taken, and refuses one that was asked for', async () => {
    await hub.add(sandbox.folder({}, 'one/my app'));
    await hub.add(sandbox.folder({}, 'two/my app'));
    expect((await listed(hub)).map((project) => project.alias)).toEqual(
      expect.arrayContaining(['my-app', 'my-app-2']),
    );
    await expect(hub.add(sandbox.folder(), { alias: 'my-app' })).rejects.toThrow(/taken/);
  });
});

describe('registering', () => {
  it('registers a repository under auto_register on first use, and nothing else', async () => {
    const repository = sandbox.repository({ name: 'I am auto', 'src/a.ts': '' }, 'code/auto');
    const plain = sandbox.folder({}, 'code/plain');
    const client = await (await sandbox.start(sandbox.profile('auto_register: [code]'))).connect();
    expect(await answeredBy(client, { cwd: path.join(repository, 'src') })).toBe('auto');
    await expect(answeredBy(client, { cwd: plain })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
  });

  it('loses none of eight racing registrations', { tags: 'stress' }, async () => {
    const hub = await sandbox.start();
    const folders = Array.from({ length: 8 }, () => sandbox.folder({ 'a.ts': 'a' }));
    const results = await Promise.all(
      folders.map((folder) => hub.run(['project', 'add', folder, '--no-wait'])),
    );
    expect(results.map((result) => result.status)).toEqual(folders.map(() => 0));
    await hub.stop('SIGKILL');
    const projects = await listed(await sandbox.restart(hub));
    expect(projects.map((project) => project.path).sort()).toEqual(folders.sort());
  });

  it('refuses a project that overlaps the state directory, and stays usable', async () => {
    const outer = named('outer');
    const hub = await sandbox.start(['--workspace', outer], {
      stateDirectory: path.join(outer, 'state'),
    });
    const client = await hub.connect();
    const refusal = { code: 'workspace_state_overlap' };
    await expect(answeredBy(client, {})).rejects.toMatchObject(refusal);
    await expect(hub.add(sandbox.folder({}, 'outer/state/inner'))).rejects.toThrow(refusal.code);
    await expect.poll(() => hub.stderr).toContain(refusal.code);

    await hub.add(named('apart'));
    expect(await answeredBy(client, {})).toBe('apart');
    await expect(answeredBy(client, { cwd: outer })).rejects.toMatchObject(refusal);
  });

  it('serves the repository that it is started in, when nothing is registered', async () => {
    const hub = await sandbox.start([], { cwd: path.join(named('here'), 'src') });
    expect(await answeredBy(await hub.connect(), {})).toBe('here');
  });

  it.each(['outside any repository', 'in a home folder kept in Git'])(
    'indexes nothing when started %s',
    async (where) => {
      const home = where.includes('Git')
        ? sandbox.repository({ 'notes.txt': '' })
        : sandbox.folder({ 'notes.txt': '' });
      const hub = await sandbox.start([], { cwd: home, env: { ...sandbox.env, HOME: home } });
      expect(hub.stdout).toContain('repohub project add');
      expect(await listed(hub)).toEqual([]);
      expect(readdirSync(hub.options.stateDirectory)).not.toContain('index');
      await expect(answeredBy(await hub.connect(), {})).rejects.toMatchObject({
        message: expect.stringContaining('repohub project add'),
      });
    },
  );
});
