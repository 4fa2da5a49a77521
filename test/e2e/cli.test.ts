import { renameSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { createProgram } from '../../apps/cli/src/program.ts';
import { PROGRAM, runCommand } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
let hub;
let project;

beforeAll(async () => {
  project = sandbox.repository(
    { 'src/a.ts': 'retry(1)\nRetry', 'many.txt': 'line\n'.repeat(1200), 'README.md': 'retry' },
    'app',
  );
  hub = await sandbox.start(['--workspace', project]);
});
const stdoutOf = async (args, cwd = project) => (await hub.run(args, cwd)).stdout;
const repohub = (args, env = {}) =>
  runCommand([process.execPath, PROGRAM, ...args], { env: { ...sandbox.env, ...env } });

it('prints how to connect an agent, and where the token is', () => {
  expect(hub.stdout).toMatch(/repohub .*connect opencode/);
  expect(hub.stdout).not.toContain(hub.secret());
  expect(hub.stdout).toContain(path.join(hub.options.stateDirectory, 'token'));
});

describe('grep', () => {
  it('prints matches on stdout and the totals on stderr', async () => {
    expect(await hub.run(['grep', 'retry'], project)).toEqual({
      status: 0,
      stdout: 'README.md:1:retry\nsrc/a.ts:1:retry(1)\nsrc/a.ts:2:Retry\n',
      stderr: '3 matching lines in 2 files, project app.\n',
    });
  });

  it.each([
    [['-F', 'retry('], 'src/a.ts:1:retry(1)\n'],
    [['-s', 'Retry'], 'src/a.ts:2:Retry\n'],
    [['-l', '-g', '!*.md', 'retry'], 'src/a.ts\n'],
    [['-c', 'retry', 'src'], 'src/a.ts:2\n'],
    [['--filename', 'readme'], 'README.md\n'],
  ])('%j', async (args, expected) => {
    expect(await stdoutOf(['grep', ...args])).toBe(expected);
  });

  it('reads a path from the current folder, and prints every page', async () => {
    expect(await stdoutOf(['grep', '-l', 'retry', '.'], path.join(project, 'src'))).toBe(
      'src/a.ts\n',
    );
    expect(
      JSON.parse(await stdoutOf(['grep', '--json', '-p', 'app', 'line'], sandbox.home)).items,
    ).toHaveLength(1200);
  });

  it('exits with 1 for no match and 2 for an error', async () => {
    expect((await hub.run(['grep', 'absent'], project)).status).toBe(1);
    expect(await hub.run(['grep', '('], project)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('unclosed group'),
    });
  });
});

it('calls a tool, and counts the calls', async () => {
  const input = '{"project":"app","pattern":"retry("}';
  expect(await stdoutOf(['call', 'workspace_search', input])).toMatch(/^src\/a.ts:1:retry\(1\)\n/);
  expect(
    JSON.parse(await stdoutOf(['call', 'workspace_search', input, '--json'])).counts.matched,
  ).toBe(1);
  const failed = await hub.run(['call', 'workspace_search', '{}']);
  expect([failed.status, JSON.parse(failed.stdout).code]).toEqual([1, 'invalid_argument']);
  expect((await hub.run(['call', 'status', '{'])).stderr).toContain('JSON');
  expect(await stdoutOf(['usage'])).toMatch(
    /^TOOL +CALLS +ERRORS.*\nworkspace_search +\d+ +[1-9]/s,
  );
});

it('adds, groups, moves and removes a project', async () => {
  const folder = sandbox.folder({ 'a.txt': 'text' });
  const added = await hub.run(
    ['project', 'add', '.', '--alias', 'lib', '--encoding', 'cp949'],
    folder,
  );
  expect(added).toMatchObject({
    stdout: `Added lib: ${folder}\n`,
    stderr: expect.stringContaining('Indexed 1 file.'),
  });
  expect(await stdoutOf(['group', 'add', 'core', 'app', 'lib'])).toBe('core: app, lib\n');
  expect(await stdoutOf(['status'])).toMatch(
    /\nlib \(.*\): ready, 1 file.*\ngroup core: app, lib\n$/,
  );

  renameSync(folder, `${folder}-moved`);
  expect(await stdoutOf(['project', 'list'])).toContain('is gone');
  await hub.run(['project', 'move', 'lib', `${folder}-moved`]);
  expect(JSON.parse(await stdoutOf(['project', 'list', '--json']))[1]).toMatchObject({
    path: `${folder}-moved`,
    encoding: 'cp949',
  });

  await hub.run(['project', 'remove', 'lib']);
  expect(await stdoutOf(['group', 'list'])).toBe('core: app\n');
  expect(await stdoutOf(['group', 'remove', 'core'])).toBe('Removed the group core.\n');
  expect((await hub.run(['group', 'add', 'all', 'app'])).stderr).toContain('reserved');
});

it('prints only the token when it creates one', async () => {
  const created = await hub.run([
    'token',
    'create',
    'ci',
    '--scope',
    'hub.read',
    '--scope',
    'hub.run',
    '--project',
    'app',
  ]);
  expect(created.stdout).toMatch(/^\S+\n$/);
  await expect((await hub.connect(created.stdout.trim())).ping()).resolves.toEqual({});
  expect(await stdoutOf(['token', 'list'])).toMatch(/\nci +\S+ +never +app +hub.read hub.run\n/);
  expect(await stdoutOf(['token', 'revoke', 'ci'])).toBe('Revoked ci.\n');
  expect((await hub.run(['token', 'create', 'x', '--scope', 'hub.reed'])).stderr).toContain(
    'hub.read',
  );
});

it('takes the state directory after the command, or from the environment', async () => {
  const state = hub.options.stateDirectory;
  expect((await repohub(['project', 'list', '--state-dir', state])).stdout).toContain('app');
  expect((await repohub(['project', 'list'], { REPOHUB_STATE_DIR: state })).stdout).toContain(
    'app',
  );
});

it('says how to start a hub that is down, or has crashed', async () => {
  expect(await repohub(['status'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Start it with: repohub serve \(/),
  });
  const crashed = await sandbox.start();
  await crashed.stop('SIGKILL');
  expect((await crashed.run(['grep', 'x'])).stderr).toContain(
    `repohub serve --state-dir ${crashed.options.stateDirectory}`,
  );
});

it('stops a hub, and waits until another can start in its place', async () => {
  const running = await sandbox.start();
  expect((await running.run(['stop'])).stdout).toBe('The hub has stopped.\n');
  const next = await sandbox.restart(running);
  expect(await running.stop()).toBe(0);
  await next.stop();
  expect(await next.run(['stop'])).toMatchObject({
    status: 0,
    stdout: 'The hub is not running.\n',
  });
});

it('has help with an example for every command', async () => {
  const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];
  const helps = withDescendants(createProgram()).map((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return help;
  });
  helps.push((await repohub(['token', 'create', '--help'])).stdout);
  expect(helps.length).toBeGreaterThan(15);
  for (const help of helps) expect(help).toMatch(/--state-dir.*Example:\n {2}repohub /s);
});

it('lets the current folder choose the project of a call that names none', async () => {
  const own = await sandbox.start();
  const [first] = await Promise.all(
    ['one', 'two'].map((text) => own.add(sandbox.folder({ a: text }))),
  );
  const call = async (cwd) => (await own.run(['call', 'data_query', '{"path":"a"}'], cwd)).stdout;
  expect(await call(first)).toMatch(/^1:one/);
  expect(await call(sandbox.root)).toContain('scope_required');
});
