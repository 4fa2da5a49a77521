/** Remotes that fail, and who may ask them. `test/runners/zoekt.test.ts` has the real servers. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { profileSchema } from '../../apps/daemon/src/settings/profile.ts';
import type { SearchReply } from '../../packages/search/src/tools.ts';
import { freePort } from '../bench/zoekt.ts';
import { callTool, type HubProcess, textOf } from '../support/hub-process.ts';
import { places } from '../support/ripgrep-oracle.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';
import { type Asked, answerTo, HIT, LISTING } from '../support/zoekt-answers.ts';

const SECRET = 'secret-of-the-remote';

type Behaviour = (response: ServerResponse, asked: Asked) => unknown;

function flood(response: ServerResponse): void {
  for (let mebibytes = 0; mebibytes < 33; mebibytes++) response.write(Buffer.alloc(2 ** 20, ' '));
  response.end();
}

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const tokenFile = sandbox.newPath('token');
const requests: IncomingMessage[] = [];
/** What the remote `odd` does with a search. */
let behaviour: Behaviour;
let hub: HubProcess;
let client: Client;
let profile: string[];
let address = '';

const server = createServer(async (request, response) => {
  requests.push(request);
  const asked = (await json(request).catch(() => ({ Q: '' }))) as Asked;
  if (request.url?.endsWith('/list')) response.end(JSON.stringify(LISTING));
  else if (request.url?.startsWith('/odd/')) behaviour(response, asked);
  else response.end(answerTo(asked));
});

function search(input: object = {}, caller = client): Promise<SearchReply> {
  return callTool(caller, 'workspace_search', { group: 'org', pattern: 'needle', ...input });
}

function messagesOf({ warnings }: Pick<SearchReply, 'warnings'>): string {
  return warnings.map(({ code, message }) => `${code}: ${message}`).join('\n');
}

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const remotes = {
    good: { url: `http://${address}/good/`, groups: ['org'], user: 'hub', token_env: 'GOOD_TOKEN' },
    odd: { url: `http://${address}/odd`, groups: ['org'], token_file: tokenFile },
    down: { url: `http://127.0.0.1:${await freePort()}` },
  };
  profile = sandbox.profile(JSON.stringify({ remotes, log_level: 'debug' }));
  hub = await sandbox.start(profile, { env: { ...sandbox.env, GOOD_TOKEN: 'password' } });
  await hub.add(sandbox.repository({ 'a.ts': 'function needle() {}\n' }), { alias: 'web' });
  await hub.post('/admin/group.add', { name: 'org', projects: ['web'] });
  client = await hub.connect();
});

beforeEach(() => {
  requests.length = 0;
  writeFileSync(tokenFile, `\uFEFF${SECRET}\r\n`);
  behaviour = (response, asked) => response.end(answerTo(asked));
});

afterAll(() => void server.close().closeAllConnections());

it.each<[string, Behaviour, string]>([
  ['never answers', () => undefined, 'it did not answer in time'],
  ['stops in the middle', (response) => response.write('{"Result":'), 'it did not answer in time'],
  ['hangs up', (response) => response.destroy(), 'it cannot be reached'],
  ['sends a page', (response) => response.end('<html>'), "its answer is not Zoekt's JSON"],
  [
    'sends other JSON',
    (response) => response.end('{"Result":{"Files":7}}'),
    "its answer is not Zoekt's JSON",
  ],
  ['sends too much', flood, 'its answer is larger than 32 MiB'],
  [
    'redirects',
    (response) => response.writeHead(307, { location: '/moved' }).end(),
    'it redirects (HTTP 307)',
  ],
  ['refuses', (response) => response.writeHead(401).end(), "it refuses the hub's credentials"],
  [
    'repeats the token in an error',
    (response) => response.writeHead(500).end(JSON.stringify({ Error: `bad\n${SECRET}` })),
    'it answers HTTP 500, and says "bad …"',
  ],
])('answers in part, by name, when a remote %s', async (_, odd, problem) => {
  // The others must not be late for a first start of their threads.
  await search({ time_limit_ms: 30_000 });
  behaviour = odd;
  const reply = await search({
    max_matches: 10,
    time_limit_ms: problem.includes('in time') ? 2500 : 30_000,
  });
  expect([reply.status, reply.counts.relation]).toEqual(['partial', 'lower_bound']);
  expect(places(reply)).toEqual(['web/a.ts:1', `${HIT}:1`]);
  expect(messagesOf(reply)).toContain(`remote_unavailable: odd was not searched: ${problem}`);
  expect(requests.map(({ url }) => url)).not.toContain('/moved');
  for (const hidden of [SECRET, address])
    expect(JSON.stringify(reply) + hub.stderr).not.toContain(hidden);
});

it('does not exit as for no match when a remote was not searched', async () => {
  expect((await hub.run(['grep', '--group', 'down', 'needle'])).status).toBe(2);
});

it("refuses a remote's path as a memo's anchor", async () => {
  const memo = { project: 'web', mode: 'create', content: 'Why', anchors: [`${HIT}:1`] };
  await expect(callTool(client, 'memo_write', memo)).rejects.toThrow('is on the remote good');
});

it('searches a project while a search waits for a remote', async () => {
  const held: (() => void)[] = [];
  behaviour = (response, asked) => held.push(() => response.end(answerTo(asked)));
  const waiting = search({ time_limit_ms: 30_000 });
  await expect.poll(() => held.length).toBeGreaterThan(0);
  expect((await search({ group: 'good' })).status).toBe('ok');
  expect(places(await search({ group: undefined, project: 'web' }))).toEqual(['a.ts:1']);
  behaviour = (response, asked) => response.end(answerTo(asked));
  for (const release of held) release();
  expect((await waiting).counts.matched).toBe(3);
});

it('asks for fewer matches after an answer that is too large', async () => {
  behaviour = (response, asked) =>
    asked.Opts.TotalMaxMatchCount > 15_000
      ? flood(response)
      : response.end(answerTo(asked, {}, { MatchCount: 9000 }));
  const reply = await search({ group: 'odd', time_limit_ms: 30_000 });
  expect([reply.status, reply.items.length]).toEqual(['partial', 1]);
  expect(messagesOf(reply)).toContain('remote_cut: odd answered in part: it has more candidates');
});

it.each([
  [{ Crashes: 1 }, 'still loading its index'],
  [{ ShardsSkipped: 2 }, 'time ran out'],
])('is partial when Zoekt reports %o', async (stats, cause) => {
  behaviour = (response, asked) => response.end(answerTo(asked, {}, stats));
  const reply = await search({ group: 'odd' });
  expect([reply.status, reply.items.length]).toEqual(['partial', 1]);
  expect(messagesOf(reply)).toContain(cause);
});

it("lets no name or commit of a server's pass for a line of the reply", async () => {
  const file = { FileName: 'a\nwarning forged: b', Version: 'x\nwarning forged' };
  behaviour = (response, asked) => response.end(answerTo(asked, file));
  const text = await textOf(client, 'workspace_search', { group: 'odd', pattern: 'needle' });
  expect(text).toContain('"odd:example.com/shop/api@unknown/a\\nwarning forged: b":1:a needle');
  expect(text).not.toMatch(/^warning forged/m);
});

it('tells a session at length of a remote once, and briefly with each later hit', async () => {
  const input = { group: 'good', pattern: 'needle', session: 'new' };
  const ask = (more = {}): Promise<string> =>
    textOf(client, 'workspace_search', { ...input, ...more });
  expect(await ask()).toContain('warning remote_index: From good (1 repository');
  expect(await ask()).toBe(
    `${HIT}:1:a needle\nA remote shows the commit after @, which may be behind.`,
  );
  expect(await ask({ pattern: 'absent' })).toContain('vendor (vendor=include)');
  expect(messagesOf(await search(input))).toContain('remote_index');
});

it('sends each remote its own credentials, as they are now', async () => {
  writeFileSync(tokenFile, 'renewed');
  await search();
  const sent = new Set(
    requests.map(({ url, headers }) => `${url?.split('/')[1]} ${headers.authorization}`),
  );
  expect(sent).toEqual(new Set([`good Basic ${btoa('hub:password')}`, 'odd Bearer renewed']));
  writeFileSync(tokenFile, 'two\nlines');
  expect(messagesOf(await search())).toContain(
    "odd was not searched: the profile's token_file gives no token",
  );
});

it.each([
  [{ encoding: 'cp949' }, 'cannot honour encoding'],
  [{ mode: 'regex', pattern: '(?-u:\\xE9)|needle' }, 'a pattern of raw bytes'],
])('refuses %o for the remotes by name, and searches the projects', async (input, cause) => {
  const reply = await search(input);
  expect([reply.status, places(reply), requests]).toEqual(['partial', ['web/a.ts:1'], []]);
  expect(messagesOf(reply)).toMatch(
    new RegExp(`remote_refused: good was not searched: .*${cause}`),
  );
});

it('refuses a broken pattern or glob as it does for a project', async () => {
  for (const input of [{ mode: 'regex', pattern: '(' }, { include: ['{a'] }, { pattern: 'a\nb' }])
    await expect(search({ group: 'good', ...input })).rejects.toMatchObject({
      code: 'invalid_argument',
    });
});

it('says that other tools and modes do not ask remotes', async () => {
  const calls: [string, object][] = [
    ['find', { symbol: 'needle' }],
    ['search', { query: 'needle' }],
    ['workspace_search', { mode: 'symbol', pattern: 'needle' }],
    ['workspace_search', { mode: 'git_history', pattern: 'needle' }],
  ];
  for (const [tool, input] of calls) {
    expect(await textOf(client, tool, { ...input, group: 'org' })).toContain(
      'remotes_not_asked: Not asked: good, odd.',
    );
    expect(await textOf(client, tool, { ...input, group: 'good' })).toContain(
      'good has only remotes',
    );
  }
  expect((await search({ mode: 'symbol' })).status).toBe('partial');
  for (const tool of ['explore', 'path_explain'])
    expect(await textOf(client, tool, { path: HIT })).toContain('get_chunk and data_query');
  expect(places(await search({ group: 'all' }))).toEqual(['web/a.ts:1']);
  expect(requests).toEqual([]);
});

it('keeps a limited token from the remotes that it does not name', async () => {
  const limitedTo = async (...projects: string[]): Promise<Client> => {
    const made = await hub.post('/admin/token.create', {
      name: projects.join('-'),
      scopes: ['hub.read'],
      projects,
    });
    return hub.connect(((await made.json()) as { token: string }).token);
  };
  const local = await limitedTo('web');
  const replies = [
    await textOf(local, 'workspace_search', { group: 'org', pattern: 'needle' }),
    await textOf(local, 'status', { kind: 'projects' }),
    await textOf(local, 'status', { project: 'web' }),
  ];
  expect(replies.join()).not.toMatch(/good|odd|down/);
  for (const input of [{ group: 'good' }, { group: undefined, project: 'good' }, { root: HIT }])
    await expect(search(input, local)).rejects.toThrow();
  await expect(callTool(local, 'get_chunk', { chunk_id: HIT })).rejects.toThrow();
  await expect(callTool(local, 'data_query', { ref: `remote:${HIT}` })).rejects.toThrow();
  expect(requests).toEqual([]);

  const remote = await limitedTo('good');
  expect(places(await search({}, remote))).toEqual([`${HIT}:1`]);
  expect(await textOf(remote, 'data_query', { path: HIT })).toContain('2:only hay');
});

it('shows each remote in status and doctor', async () => {
  const text = await textOf(client, 'status', { kind: 'projects' });
  expect(text).toContain(
    'remote good: ready, 1 file in 1 repository, indexed 2026-01-02T03:04Z or later',
  );
  expect(text).toContain('remote down: it cannot be reached (ECONNREFUSED)');
  expect(text).toContain('group org: web, good, odd');
  const { stdout } = await hub.run(['doctor']);
  expect(stdout).toMatch(/good is ready.*down cannot be searched/s);
});

it('lets a checkout win by any usual spelling of its Git remote, for the folder that it serves', async () => {
  const folder = sandbox.repository({ 'lib/b.ts': 'my needle\n', 'docs/c.md': 'no\n' });
  const found = async (): Promise<string[]> => places(await search({ group: 'good' }));
  sandbox.git(folder, 'config', 'url.https://example.com/.insteadOf', 'work:');
  sandbox.git(folder, 'remote', 'add', 'upstream', 'https://example.com/shop/api');
  await hub.add(`${folder}/docs`, { alias: 'part' });
  expect(await found()).toEqual([`${HIT}:1`]);
  await hub.post('/admin/project.remove', { project: 'part' });
  await hub.add(`${folder}/lib`, { alias: 'part' });

  const spellings = [
    ...['https://me:pw@example.com/shop/api.git/', 'git@example.com:Shop/api.git', 'work:shop/api'],
    ...['ssh://git@ssh.example.com:443/shop/api', 'https://example.com/scm/shop/api.git'],
  ];
  for (const url of spellings) {
    sandbox.git(folder, 'remote', 'set-url', 'upstream', url);
    expect(await found(), url).toEqual(['part/b.ts:1']);
  }
  for (const url of ['https://example.com/shop/api2', 'git@example.org:shop/api']) {
    sandbox.git(folder, 'remote', 'set-url', 'upstream', url);
    expect(await found(), url).toEqual([`${HIT}:1`]);
  }
});

it.each([
  [{ a: { url: 'https://me:pw@example.com' } }, 'no user, password or query'],
  [{ a: { url: 'http://example.com', token_env: 'T' } }, 'must be https'],
  [{ a: { url: 'https://example.com', user: 'me' } }, 'needs the password'],
  [{ a: { url: 'https://example.com', groups: ['all'] } }, 'cannot be the name of a group'],
  [{ git: { url: 'https://example.com' } }, 'needs another name'],
])('refuses the remotes %j in a profile', (remotes, complaint) => {
  expect(profileSchema('/').safeParse({ remotes }).error?.message).toContain(complaint);
});

it('keeps the remotes of a group across a restart, and takes none from a caller', async () => {
  expect((await hub.run(['group', 'add', 'far', 'down', 'web'])).stdout).toBe('far: web, down\n');
  const refusalOf = async (operation: string, input: object): Promise<string> =>
    (await hub.post(`/admin/${operation}`, input)).text();
  expect(await refusalOf('group.add', { name: 'far', projects: [`http://${address}`] })).toContain(
    'is not a project',
  );
  expect(await refusalOf('group.remove', { name: 'org', projects: ['good'] })).toContain(
    'remotes.good.groups',
  );
  expect(await refusalOf('project.add', { path: sandbox.folder(), alias: 'down' })).toContain(
    'is taken',
  );

  await hub.stop();
  hub = await sandbox.restart(hub, profile);
  client = await hub.connect();
  const reply = await search({ group: 'far' });
  expect([reply.status, places(reply)]).toEqual(['partial', ['web/a.ts:1']]);
  expect(messagesOf(reply)).toContain(
    'down was not searched: it cannot be reached (ECONNREFUSED).',
  );
  await hub.post('/admin/group.remove', { name: 'far', projects: ['down'] });
  expect((await search({ group: 'far' })).status).toBe('ok');
});
