/** When a language server starts and stops. `test/runners` tries each known server's answers. */
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { isAlive } from '../support/processes.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';
import { SERVER_SAMPLES } from '../support/server-samples.ts';

const TYPESCRIPT = path.resolve(import.meta.dirname, '../../node_modules/typescript');
const { files, method } = SERVER_SAMPLES.typescript;
const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const env = { ...sandbox.env, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` };

/** A project with TypeScript installed. Each start of its server adds a line to `starts`. */
function installedProject() {
  const starts = sandbox.newPath('starts');
  const root = sandbox.repository({
    ...files,
    '.gitignore': 'node_modules\n',
    'node_modules/.bin/tsc': `#!/bin/sh\necho $$ >> ${starts}\nexec node ${TYPESCRIPT}/bin/tsc "$@"\n`,
  });
  chmodSync(`${root}/node_modules/.bin/tsc`, 0o755);
  symlinkSync(TYPESCRIPT, `${root}/node_modules/typescript`);
  const pids = () =>
    existsSync(starts) ? readFileSync(starts, 'utf8').trim().split('\n').map(Number) : [];
  return { root, pids };
}

async function trustingHub(roots, profile = '{}') {
  const workspaces = roots.flatMap((root) => ['--workspace', root]);
  const hub = await sandbox.start([...workspaces, '--enable-runner', ...sandbox.profile(profile)], {
    env,
  });
  const client = await hub.connect();
  return { hub, codes: roots.map((root) => new Code(client, root)) };
}

const callers = (code) => code.call('find', { symbol: method, kind: 'callers' });
const basesOf = async (code) => (await callers(code)).results.map(({ basis }) => basis);
const untilExact = (code) => expect.poll(() => basesOf(code)).toEqual(['compiler']);
const serversOf = async (code) => (await code.call('status', {})).language_servers;

describe('in a repository that the operator does not trust', () => {
  let hub;
  beforeAll(async () => {
    hub = await sandbox.start([], { env });
  });

  it('starts no server until a person approves it, and stops it when that is revoked', async () => {
    const { root, pids } = installedProject();
    const code = new Code(await hub.connect(), await hub.add(root));
    const reply = await callers(code);
    expect(reply.results.map(({ basis }) => basis)).toEqual(['name', 'name']);
    expect(reply.note).toContain('"capability_id":"server:typescript"');
    code.write({ 'src/cart.ts': 'export class Cart {}\n' });
    expect((await code.call('find_impact', {})).diagnostics_scope).toMatch(
      /^Not checked.*approval/,
    );
    await code.call('find', { symbol: 'parseInt' });
    sandbox.git(root, 'checkout', '.');

    const asking = code.call('runtime_access', {
      action: 'grant',
      capability_id: 'server:typescript',
    });
    await expect(asking).rejects.toMatchObject({ code: 'approval_required' });
    expect((await hub.run(['approve', '--list'])).stdout).toContain(
      'node_modules/.bin/tsc --lsp --stdio',
    );
    expect((await hub.run(['approve', 'server:typescript', '--once'], root)).stderr).toContain(
      '--always',
    );
    expect(pids()).toEqual([]);

    await hub.run(['approve', 'server:typescript', '--always'], root);
    await untilExact(code);
    await expect(
      code.call('run_execute', { capability_id: 'server:typescript' }),
    ).rejects.toThrow();
    await hub.run(['approve', 'server:typescript', '--revoke'], root);
    expect(await basesOf(code)).toEqual(['name', 'name']);
    await expect.poll(() => pids().map(isAlive)).toEqual([false]);
  });

  it('has doctor say which server to install', async () => {
    await hub.add(sandbox.repository({ 'a.zig': '', 'a.py': '' }));
    const profile = sandbox.profile(
      'language_servers: {servers: {zig: {command: [no-zls], extensions: [.ZIG]}}}',
    );
    const { stdout } = await hub.run(['doctor', ...profile]);
    expect(stdout).toMatch(/zig has none.*install no-zls/);
    expect(stdout).not.toContain('gopls');
  });
});

describe('in a trusted repository', () => {
  it('shares one server among eight agents, outlasts its crash, and takes it along when killed', async () => {
    const { root, pids } = installedProject();
    const { hub, codes } = await trustingHub([root]);
    const agents = await Promise.all(
      Array.from({ length: 8 }, async () => new Code(await hub.connect(), root)),
    );
    await Promise.all(agents.map(untilExact));
    expect(pids()).toHaveLength(1);
    expect(await serversOf(codes[0])).toMatchObject([
      { name: 'typescript', state: 'ready', pid: pids()[0] },
    ]);

    process.kill(pids()[0], 'SIGKILL');
    await untilExact(codes[0]);
    expect(pids()).toHaveLength(2);

    // A server that is stopped would never notice its input closing.
    process.kill(pids()[1], 'SIGSTOP');
    await hub.stop('SIGKILL');
    await expect.poll(() => isAlive(pids()[1])).toBe(false);
  });

  it("gives the hub's own answer while a server hangs or keeps crashing, and says so", async () => {
    const root = sandbox.repository({ ...files, ...SERVER_SAMPLES.python.files });
    const profile = `language_servers:
      request_seconds: 1
      servers:
        typescript: {command: [sleep, '600']}
        python: {command: [sh, -c, 'echo no interpreter >&2; exit 3']}`;
    const [code] = (await trustingHub([root], profile)).codes;
    const ask = (symbol) => code.call('find', { symbol, kind: 'callers' });

    const hung = await ask('src/cart.ts#Cart.store');
    expect(hung.results.map(({ line }) => line)).toContain(4);
    expect(hung.warnings).toMatchObject([
      { code: 'server_unavailable', message: expect.stringMatching(/unanswered|loading/) },
    ]);
    await expect
      .poll(() => serversOf(code))
      .toMatchObject([{ state: 'stopped', problem: expect.stringContaining('unanswered') }]);

    for (let attempt = 0; attempt < 3; attempt++) {
      const crashed = await ask('cart.py#Cart.store');
      expect(crashed.results).not.toEqual([]);
      expect(crashed.warnings[0].message).toContain('ended with status 3 (no interpreter)');
    }
  });

  it('stops a server that is idle, and starts it again on need', async () => {
    const { root, pids } = installedProject();
    const [code] = (await trustingHub([root], 'language_servers: {idle_seconds: 0.3}')).codes;
    await untilExact(code);
    await expect.poll(() => pids().some(isAlive)).toBe(false);
    expect(await serversOf(code)).toBeUndefined();
    await untilExact(code);
  });

  it('stops the server that was used longest ago to stay within the budget, and one that exceeds it alone', async () => {
    const hog = (megabytes) =>
      `[node, -e, 'globalThis.kept = Buffer.alloc(${megabytes}e6, 1); setInterval(() => {}, 1e6)']`;
    const [first, second] = [
      sandbox.repository(files),
      sandbox.repository({ ...files, ...SERVER_SAMPLES.python.files }),
    ];
    const profile = `language_servers: {memory_mb: 200, servers: {typescript: {command: ${hog(80)}}, python: {command: ${hog(220)}}}}`;
    const { codes } = await trustingHub([first, second], profile);
    const ask = (code, symbol) => code.call('find', { symbol, kind: 'callers' });
    await ask(codes[0], 'src/cart.ts#Cart.store');
    await ask(codes[1], 'src/cart.ts#Cart.store');
    await expect.poll(() => serversOf(codes[0])).toBeUndefined();

    await ask(codes[1], 'cart.py#Cart.store');
    await expect
      .poll(async () => (await serversOf(codes[1])).at(-1).problem)
      .toContain('memory_mb');
  });

  it("uses a profile's server for endings of its own, and reads a dependency that it points to", async () => {
    const { root } = installedProject();
    mkdirSync(`${root}/node_modules/scales`);
    const profile =
      'language_servers: {servers: {typescript: {enabled: false}, mine: {command: [node_modules/.bin/tsc, --lsp, --stdio], extensions: [ts], language_id: typescript}}}';
    const [code] = (await trustingHub([root], profile)).codes;
    code.write({
      'node_modules/scales/index.d.ts':
        '/** In grams. */\nexport declare function weigh(item: string): number;\n',
      'src/weight.ts': "import * as scales from 'scales';\nscales.weigh('a');\n",
    });
    await untilExact(code);
    expect(await serversOf(code)).toMatchObject([{ name: 'mine' }]);
    expect(await code.text('find', { symbol: 'scales.weigh' })).toContain(
      'node_modules/scales/index.d.ts#weigh',
    );
    expect(
      await code.text('get_chunk', { chunk_id: 'node_modules/scales/index.d.ts#weigh' }),
    ).toContain('In grams');
  });

  it('refuses a profile whose new server lacks its endings', async () => {
    const starting = sandbox.start(
      sandbox.profile('language_servers: {servers: {zig: {command: [zls]}}}'),
    );
    await expect(starting).rejects.toThrow(/zig.*needs command and extensions/);
  });
});
