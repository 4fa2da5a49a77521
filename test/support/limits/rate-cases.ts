/** The limits that a profile sets. They have a hub of their own, in which they are far lower. */
import { once } from 'node:events';
import { request } from 'node:http';
import { stringify } from 'yaml';
import { entry, Runs } from '../runs.ts';
import { type Attempt, bodyOf, type LimitCases, type Site } from './limit-case.ts';

const LOWERED = {
  limits: {
    body_bytes: 4096,
    requests_per_minute: 60,
    per_principal: 4,
    concurrent_requests: 6,
    sessions: 3,
  },
  runner: { max_concurrent: 1, max_queued: 2 },
};

export const LOWERED_PROFILE = stringify({ ...LOWERED, capabilities: { search: false } });

const ROUTE = '/tools/runtime_config';
const BODY = '{"action":"status"}';
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'a', version: '0' },
  },
};

type Headers = Record<string, string>;

let tokensMade = 0;
let failedAuthentications = 0;

async function newToken({ hub }: Site): Promise<Headers> {
  const input = { name: `caller-${++tokensMade}`, scopes: ['hub.read'], projects: [] };
  const { token } = (await bodyOf(hub.post('/admin/token.create', input))) as { token: string };
  return { authorization: `Bearer ${token}` };
}

function callWith(site: Site, token: Headers, body = BODY): Attempt {
  return () => bodyOf(site.hub.post(ROUTE, body, token));
}

/** A call whose body is sent only when the site is tidied. */
async function holdCall(site: Site, token: Headers): Promise<void> {
  const headers = { ...token, 'content-type': 'application/json', expect: '100-continue' };
  const held = request(new URL(ROUTE, site.hub.url), { method: 'POST', headers });
  await once(held, 'continue');
  site.leftovers.push(async () => {
    const [response] = await once(held.end(BODY), 'response');
    await once(response.resume(), 'end');
  });
}

/** Gives the headers of a request within the session. */
async function openSession(site: Site, token: Headers): Promise<Headers> {
  const opening = site.hub.post('/mcp', INITIALIZE, token);
  await bodyOf(opening);
  const session = (await opening).headers.get('mcp-session-id') ?? '';
  const headers = { ...token, 'mcp-session-id': session, accept: 'text/event-stream' };
  site.leftovers.push(() => fetch(site.hub.url, { method: 'DELETE', headers }));
  return headers;
}

export const rateCases: LimitCases = {
  "A request's body": {
    prepare: async (site, bytes) => callWith(site, await newToken(site), BODY.padEnd(bytes)),
    loweredTo: LOWERED.limits.body_bytes,
  },
  "A token's requests in a minute": {
    async prepare(site, count) {
      const call = callWith(site, await newToken(site));
      for (let made = 1; made < count; made++) await call();
      return call;
    },
    loweredTo: LOWERED.limits.requests_per_minute,
  },
  "A token's calls in progress": {
    async prepare(site, count) {
      const token = await newToken(site);
      for (let held = 1; held < count; held++) await holdCall(site, token);
      return callWith(site, token);
    },
    loweredTo: LOWERED.limits.per_principal,
  },
  'All calls in progress': {
    async prepare(site, count) {
      const last = await newToken(site);
      for (let held = 1; held < count; held++) await holdCall(site, await newToken(site));
      return callWith(site, last);
    },
    loweredTo: LOWERED.limits.concurrent_requests,
  },
  "An address's failed authentications in a minute": {
    async prepare(site, count) {
      const fail = async (): Promise<void> => {
        failedAuthentications++;
        const reply = site.hub.post(ROUTE, BODY, { authorization: 'Bearer wrong' });
        if ((await reply).status !== 401) await bodyOf(reply);
      };
      while (failedAuthentications < count - 1) await fail();
      return fail;
    },
  },
  'Sessions in use': {
    async prepare(site, count) {
      const token = await newToken(site);
      // The site's own client has the first.
      for (let held = 2; held < count; held++) {
        const stream = await fetch(site.hub.url, { headers: await openSession(site, token) });
        site.leftovers.push(() => stream.text());
      }
      return () => openSession(site, token);
    },
    loweredTo: LOWERED.limits.sessions,
  },
  'Runs that wait': {
    async prepare(site, count) {
      const [[file, manifest] = ['', '']] = Object.entries(entry('slow', ['sleep', '600']));
      site.write(file, manifest);
      const runs = new Runs(site.client, site.root);
      const last = await runs.prepare('slow');
      const start = async (plan: typeof last): Promise<void> => {
        const { run_id } = await runs.execute(plan, 0);
        site.leftovers.unshift(() => runs.inspect(run_id, { action: 'cancel' }));
      };
      for (let started = 0; started < count; started++) await start(await runs.prepare('slow'));
      return () => start(last);
    },
    loweredTo: LOWERED.runner.max_queued,
  },
};
