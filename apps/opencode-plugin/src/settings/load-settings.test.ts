import { expect, it } from 'vitest';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { discover } from '../hub/discovery.ts';
import { loadSettings } from './load-settings.ts';

const sandbox = new Sandbox();
const homeWith = (text: string): string =>
  sandbox.folder({ '.config/opencode/repohub.json': text });

it('lets the environment beat the file, and the file the options, key by key', () => {
  const HOME = homeWith(
    '\uFEFF// Mine\r\n{"guards": {"mode": "prune", "rescueLimit": 2,}, "token": "{env:KEY}", "url": "{env:UNSET}"}',
  );
  const options = {
    guards: { mode: 'off', rescueLimit: 9, tools: ['grep'] },
    url: 'http://localhost:1/',
  };
  const settings = loadSettings(options, {
    HOME,
    KEY: 'a"b',
    REPOHUB_PLUGIN_GUARDS: 'Block',
    REPOHUB_PLUGIN_RESCUE: '0',
  });
  expect(settings).toMatchObject({
    guards: {
      mode: 'block',
      rescueLimit: 2,
      tools: ['grep'],
      rescue: false,
      rescueTimeoutMs: 1500,
    },
    token: 'a"b',
    url: 'http://localhost:1/mcp',
  });
});

it.each([
  [{ gaurds: {} }, '', {}, /plugin's options.*nearest is "guards"/],
  [{}, '{"recall":{"limit":0}}', {}, /repohub.json.*recall.limit/],
  [{}, '{"url":', {}, /repohub.json/],
  [{}, '', { REPOHUB_PLUGIN_RECALL: 'maybe' }, /REPOHUB_PLUGIN_RECALL/],
  [{}, '', { REPOHUB_CONFIG: '/missing.json' }, /missing.json does not exist/],
  [{ url: 'localhost:1' }, '', {}, /not a hub's URL/],
])('names the mistake in %j, %j and %j', (options, file, env, message) => {
  expect(loadSettings(options, { HOME: homeWith(file), ...env }).mistake).toMatch(message);
});

it("finds the hub in a fixed order, and sends a state directory's token to no other machine", () => {
  const stateDir = sandbox.folder({
    serve_url: 'http://127.0.0.1:4/mcp\n',
    token: 'agents\n',
    'hosts/opencode.json': '{"Authorization":"Bearer own"}',
  });
  const first = (env: object, entry?: object) =>
    discover(loadSettings({ stateDir }, { HOME: sandbox.home, ...env }), entry)[0];
  const entry = { url: 'http://127.0.0.1:3/mcp', headers: { authorization: 'Bearer entrys' } };
  const server = { REPOHUB_SERVER: 'http://127.0.0.1:2' };

  expect(
    first({ ...server, REPOHUB_URL: 'http://127.0.0.1:1', REPOHUB_TOKEN: 'set' }, entry),
  ).toEqual({ url: 'http://127.0.0.1:1/mcp', token: 'set' });
  expect(first(server, entry)).toEqual({ url: 'http://127.0.0.1:2/mcp', token: 'own' });
  expect(first({}, entry)).toEqual({ url: entry.url, token: 'entrys' });
  expect(first({})).toEqual({ url: 'http://127.0.0.1:4/mcp', token: 'own' });
  expect(first({}, { type: 'local' })?.token).toBe('agents');
  expect(first({ REPOHUB_STATE_DIR: sandbox.newPath() })?.url).toBe('http://127.0.0.1:39730/mcp');
  expect(first({}, { url: 'https://hub.example.invalid/mcp' })?.token).toBeUndefined();
});
