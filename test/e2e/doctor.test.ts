import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { PROGRAM, runCommand, waitUntilRanked } from '../support/hub-process.ts';
import { serve } from '../support/loopback-server.ts';
import { tinyModel } from '../support/models.ts';
import { shell } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const FEW_WATCHES = [
  'unshare',
  '--map-root-user',
  ...shell('echo 1 > /proc/sys/user/max_inotify_watches && exec "$@"'),
];
const sandbox = new Sandbox();

async function doctor(state: string, args: string[] = [], env: object = {}) {
  const command = [process.execPath, PROGRAM, '--state-dir', state, 'doctor', '--json', ...args];
  const { status, stdout } = await runCommand(command, { env: { ...sandbox.env, ...env } });
  const findings: { check: string; status: string; detail: string; remedy?: string }[] =
    JSON.parse(stdout);
  for (const finding of findings)
    expect(Boolean(finding.remedy), finding.check).toBe(finding.status !== 'ok');
  // The limit of watches is the machine's own.
  const troubles = findings.filter((each) => each.status !== 'ok' && !/^Only/.test(each.detail));
  return {
    status,
    findings,
    troubles: Object.fromEntries(
      troubles.map((each) => [each.check, `${each.status}: ${each.detail}`]),
    ),
  };
}

it('finds nothing wrong with a connected hub, and then each thing that is broken', async () => {
  const project = sandbox.repository({ 'a/b/c.ts': 'let a;\n' });
  const hub = await sandbox.start([
    '--workspace',
    project,
    '--embeddings',
    sandbox.folder(tinyModel()),
  ]);
  const state = hub.options.stateDirectory;
  await waitUntilRanked(await hub.connect());
  await hub.run(['connect', 'opencode'], project);
  const well = await doctor(state);
  expect([well.status, well.troubles]).toEqual([0, {}]);
  expect(well.findings.map(({ check }) => check).join(' ')).toBe(
    'node git ripgrep watches state database port version model servers hosts',
  );

  await hub.run(['token', 'revoke', 'host-opencode']);
  expect((await doctor(state)).troubles.hosts).toMatch(/^fail.*revoked/);
  writeFiles(sandbox.home, { '.config/opencode/opencode.json': '{}' });
  chmodSync(path.join(state, 'token'), 0o644);
  const ill = await doctor(state, sandbox.profile('search: {ripgrep_path: /missing}'), {
    PATH: '/missing',
  });
  expect(ill).toMatchObject({
    status: 1,
    troubles: {
      git: expect.stringContaining('not found'),
      ripgrep: expect.stringContaining('/missing'),
      state: expect.stringMatching(/^fail.*\/token/),
      hosts: expect.stringMatching(/^warn.*opencode.json/),
    },
  });

  const profileWith = async (keys: string) => {
    const yaml = `auth: {mode: oauth, authorization_servers: [https://a.example], ${keys}}`;
    return (await doctor(state, sandbox.profile(yaml))).troubles.profile;
  };
  expect(await profileWith('client_id: a, client_secret_file: gone')).toMatch(/^fail.*gone/);
  expect(await profileWith('subjects: [{subject: ci, projects: [typo]}]')).toMatch(/^warn.*typo/);
});

it.runIf(spawnSync(FEW_WATCHES[0], [...FEW_WATCHES.slice(1), 'true']).status === 0)(
  "finds folders that the system's watches do not reach",
  async () => {
    const project = sandbox.repository({ 'a/b/c.ts': 'let a;\n' });
    const command = [...FEW_WATCHES, process.execPath, PROGRAM];
    const hub = await sandbox.start(['--workspace', project], { command });
    await waitUntilRanked(await hub.connect());
    const { troubles } = await doctor(hub.options.stateDirectory);
    expect(troubles.watches).toContain('without a watch');
  },
);

it('finds hooks that are not trusted, a port in use, a bad model and a damaged database, and changes nothing', async () => {
  const project = sandbox.repository({ 'a/b/c.ts': 'let a;\n' });
  const hub = await sandbox.start([
    ...sandbox.profile('search: {max_watches: 1}'),
    '--workspace',
    project,
  ]);
  const state = hub.options.stateDirectory;
  await waitUntilRanked(await hub.connect());
  await hub.run(['connect', 'codex'], project);
  expect((await doctor(state)).troubles).toEqual({
    hosts: expect.stringContaining('not finished'),
  });

  const fresh = sandbox.newPath();
  const { troubles } = await doctor(fresh, [
    '--port',
    new URL(hub.url).port,
    '--embeddings',
    sandbox.folder(),
  ]);
  expect(troubles).toMatchObject({
    port: expect.stringMatching(/^fail/),
    model: expect.stringContaining('cannot be loaded'),
  });
  expect(existsSync(fresh)).toBe(false);

  await hub.stop();
  expect((await doctor(state)).troubles).toMatchObject({
    port: expect.stringContaining(new URL(hub.url).host),
    hosts: expect.stringContaining('not finished'),
  });
  const file = path.join(state, 'hub.db');
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(8192, 0xff), 0, 8192, 8192);
  closeSync(descriptor);
  const damaged = readFileSync(file);
  expect((await doctor(state)).troubles.database).toMatch(/^fail.*hub.db/);
  expect(readFileSync(file).equals(damaged)).toBe(true);
});

it('says so when an upgrade has left the hub of another release running', async () => {
  const hub = await sandbox.start();
  const state = hub.options.stateDirectory;
  const noSuchRoute = await fetch(new URL('/admin/unknown', hub.url), {
    method: 'POST',
    headers: {
      authorization: `Bearer ${readFileSync(path.join(state, 'admin-token'), 'utf8').trim()}`,
    },
  });
  const refusal = await noSuchRoute.text();
  const answers: Record<string, object> = { '/admin/group.list': [] };
  const otherHub = await serve((request, response) => {
    const answer = answers[request.url ?? ''];
    response.writeHead(answer ? 200 : noSuchRoute.status);
    response.end(answer ? JSON.stringify(answer) : refusal);
  });
  writeFiles(state, { local_url: `${otherHub}/mcp` });

  expect((await doctor(state)).troubles.version).toMatch(/^warn: The hub is an older release/);
  expect(await hub.run(['stop'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The running hub is of another release'),
  });

  answers['/admin/hub.version'] = { version: '99.0.0' };
  expect((await doctor(state)).troubles.version).toMatch(/^warn: The hub is 99\.0\.0/);
  answers['/admin/project.list'] = [];
  const init = await hub.run(['init', '--print', '--no-connect'], sandbox.repository({ a: '' }));
  expect(init.stdout).toMatch(/The hub is 99\.0\.0, and this command is .* start it again/);
});
