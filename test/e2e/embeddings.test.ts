import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { serve } from '../support/loopback-server.ts';
import { DIMENSIONS, tinyModel, vectorOf } from '../support/models.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const FILES = {
  'a.ts': 'function startAutomobile(automobile) {}\n\nfunction feedPuppy(puppy) {}\n',
  'b.py': 'def count_cash():\n    pass\n',
};
const PINNED = '/minishlab/potion-code-16M-v2/resolve/e9d2a44ca6a05ac6685f3b23709ea57eb7352d5b/';

async function start(args, env = {}, options = {}) {
  const hub = await sandbox.start(args, { env: { ...sandbox.env, ...env }, ...options });
  return {
    hub,
    code: new Code(await hub.connect(), await hub.add(options.root ?? sandbox.repository(FILES))),
  };
}

it('finds by meaning what words alone miss, with a model from a folder', async () => {
  const { code } = await start(['--embeddings', sandbox.folder(tinyModel(), 'tiny')]);
  expect(await code.ready()).toMatchObject({
    model: 'tiny',
    dimensions: DIMENSIONS,
    layers: { vectors: 'ready' },
  });
  expect(await code.ids('dog', { semantic_mode: 'lexical' })).toEqual([]);
  expect((await code.ids('dog'))[0]).toBe('a.ts#feedPuppy');
  expect((await code.ids('money', { semantic_mode: 'semantic' }))[0]).toBe('b.py#count_cash');

  code.write({ 'c.go': 'package c\nfunc ParkVehicle(vehicle int) {}' });
  expect(await code.search('car', { limit: 2 })).toMatchObject({ ranked_by: 'hybrid' });
  expect((await code.ids('car', { limit: 2 })).sort()).toEqual([
    'a.ts#startAutomobile',
    'c.go#ParkVehicle',
  ]);
});

it.each([
  [
    'is cut short',
    (files) => ({ ...files, 'model.safetensors': files['model.safetensors'].subarray(0, 200) }),
    /cut short/,
  ],
  [
    'lacks a file',
    (files) => ({ 'model.safetensors': files['model.safetensors'] }),
    /tokenizer.json/,
  ],
  ['has a broken tokenizer', (files) => ({ ...files, 'tokenizer.json': '{}' }), /tokenizer.json/],
])(
  'ranks by words, and says why, when the model %s',
  { tags: 'stress' },
  async (_, damage, cause) => {
    const { code } = await start(['--embeddings', sandbox.folder(damage(tinyModel()))]);
    expect(await code.ready()).toMatchObject({
      layers: { ranking: 'ready', vectors: 'error' },
      warnings: [{ code: 'embeddings_unavailable', message: expect.stringMatching(cause) }],
    });
    expect(await code.search('feed')).toMatchObject({
      ranked_by: 'lexical',
      results: [{}],
      warnings: [{ code: 'no_vectors' }],
    });
  },
);

describe('a model by name', () => {
  async function modelServer(released = Promise.resolve()) {
    const asked = [];
    const HF_ENDPOINT = await serve(async (request, response) => {
      asked.push(request.url);
      const bytes = tinyModel()[request.url.replace(PINNED, '')];
      if (!bytes) return void response.writeHead(404).end();
      response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 100));
      await released;
      response.end(bytes.subarray(100));
    });
    return { asked, env: { HF_ENDPOINT, REPOHUB_EMBEDDINGS: '' } };
  }

  it('is fetched once, with a notice and progress, while search goes by words', async () => {
    let release;
    const { asked, env } = await modelServer(new Promise((resolve) => (release = resolve)));
    const { hub, code } = await start([], env);
    await expect.poll(async () => (await code.call('status', {})).progress.model?.done).toBe(100);
    expect(hub.stderr).toMatch(
      /Fetching the embedding model minishlab\/potion-code-16M-v2 from 127.0.0.1/,
    );
    expect(await code.search('feed')).toMatchObject({
      results: [{ chunk_id: 'a.ts#feedPuppy' }],
      warnings: [{ message: expect.stringMatching(/still loading/) }],
    });
    release();
    await code.ready();
    expect((await code.ids('dog'))[0]).toBe('a.ts#feedPuppy');

    await hub.stop();
    const again = await start([], env, {
      stateDirectory: hub.options.stateDirectory,
      root: code.root,
    });
    expect((await again.code.ready()).layers.vectors).toBe('ready');
    expect(asked).toHaveLength(2);
  });

  it('is not asked for when embeddings are off', async () => {
    const { asked, env } = await modelServer();
    const { code } = await start(sandbox.profile('search: {embeddings: off}'), env);
    expect((await code.ready()).layers.vectors).toBe('off');
    expect([(await code.search('feed')).ranked_by, asked]).toEqual(['lexical', []]);
  });

  it('is reported when the server lacks it', async () => {
    const { code } = await start(['--embeddings', 'nobody/nothing'], (await modelServer()).env);
    expect((await code.ready()).warnings).toMatchObject([
      { message: expect.stringMatching(/nobody\/nothing.*404/) },
    ]);
  });
});

describe('a server that answers as Hugging Face does', () => {
  const model = tinyModel();
  const flipped = Buffer.from(model['model.safetensors']);
  flipped[flipped.length - 1] ^= 1;
  const hash = (name, ...parts) => createHash(name).update(Buffer.concat(parts)).digest('hex');

  /** The weights come from another origin, the first `badCopies` times with one bit wrong. */
  async function huggingFace(badCopies = 0) {
    const seen = { server: [], storage: [] };
    const storage = await serve(({ headers }, response) => {
      const isBad = seen.storage.push(headers.authorization) <= badCopies;
      response
        .setHeader('etag', `"${'0'.repeat(64)}"`)
        .end(isBad ? flipped : model['model.safetensors']);
    });
    const url = await serve((request, response) => {
      seen.server.push(request.headers.authorization);
      const tokenizer = model['tokenizer.json'];
      const blob = Buffer.from(`blob ${tokenizer.length}\0`);
      if (request.url.endsWith('.json'))
        return void response
          .setHeader('etag', `W/"${hash('sha1', blob, tokenizer)}"`)
          .end(tokenizer);
      const checksum = `"${hash('sha256', model['model.safetensors'])}"`;
      response.writeHead(302, { location: storage, 'x-linked-etag': checksum }).end();
    });
    return { seen, url, env: { HF_ENDPOINT: url, REPOHUB_EMBEDDINGS: '' } };
  }

  it('has a bad copy fetched again, and the token kept from the storage', async () => {
    const { seen, env } = await huggingFace(1);
    const { code } = await start([], { ...env, HF_TOKEN: 'hf_hush' });
    expect((await code.ready()).layers.vectors).toBe('ready');
    expect(seen).toEqual({
      server: Array(3).fill('Bearer hf_hush'),
      storage: [undefined, undefined],
    });
  });

  it('is given up on when every copy is bad', async () => {
    const { code } = await start([], (await huggingFace(Infinity)).env);
    expect((await code.ready()).warnings[0].message).toMatch(/model.safetensors came 3 times/);
  });

  it('is asked only while HF_HUB_OFFLINE is not set, and again for a copy that has gone bad', async () => {
    const { seen, env } = await huggingFace();
    const options = { stateDirectory: sandbox.newPath(), root: sandbox.repository(FILES) };
    const startOnce = async (HF_HUB_OFFLINE) => {
      const { hub, code } = await start([], { ...env, HF_HUB_OFFLINE }, options);
      const { layers, warnings } = await code.ready();
      await hub.stop();
      return [warnings[0]?.message ?? layers.vectors, seen.storage.length];
    };
    expect(await startOnce('1')).toEqual([expect.stringMatching(/not been fetched.*OFFLINE/), 0]);
    expect(await startOnce('0')).toEqual(['ready', 1]);
    expect(await startOnce('1')).toEqual(['ready', 1]);
    const copy = `${options.stateDirectory}/models/minishlab/potion-code-16M-v2`;
    writeFileSync(`${copy}/model.safetensors`, flipped);
    expect(await startOnce('1')).toEqual([expect.stringMatching(/is damaged.*OFFLINE/), 1]);
    expect(await startOnce('')).toEqual(['ready', 2]);
  });

  it('is reached through the proxy that the environment names, unless NO_PROXY has it', async () => {
    const { url, env } = await huggingFace();
    const proxied = [];
    const HTTP_PROXY = await serve((request, response) => {
      proxied.push(request.url);
      response.end(model[request.url.split('/').at(-1)]);
    });
    for (const NO_PROXY of ['', '127.0.0.1']) {
      const { code } = await start([], { ...env, HTTP_PROXY, NO_PROXY });
      expect((await code.ready()).layers.vectors).toBe('ready');
      expect(proxied).toEqual(Object.keys(model).map((file) => `${url}${PINNED}${file}`));
    }
  });
});

describe('a service with limits', () => {
  const MANY = Array.from({ length: 70 }, (_, at) => `function step${at}() {}\n`).join('\n');

  async function startWith(refuse) {
    const requests = [];
    const url = await serve(async (request, response) => {
      const { input } = await json(request);
      const [status = 200, headers] = refuse(input, requests) ?? [];
      requests.push({ input, status, at: Date.now() });
      const data = input.map((text) => ({ embedding: vectorOf(text) }));
      response.writeHead(status, headers).end(JSON.stringify(status === 200 ? { data } : {}));
    });
    const root = sandbox.repository({
      'a.ts': `${MANY}\nfunction poisonCash() {}\n\n${FILES['a.ts']}`,
    });
    // A service on this machine is never reached through a proxy.
    const env = { HTTP_PROXY: await serve((_, response) => response.writeHead(502).end()) };
    const { code } = await start(['--embeddings', url, '--embeddings-model', 'tiny'], env, {
      root,
    });
    expect((await code.ready()).layers.vectors).toBe('ready');
    expect((await code.ids('dog', { semantic_mode: 'semantic' }))[0]).toBe('a.ts#feedPuppy');
    return requests;
  }

  it('has a batch split when it refuses it, and is then sent no larger one', async () => {
    const requests = await startWith((input) => (input.length > 8 ? [413] : undefined));
    const refused = requests.filter(({ status }) => status === 413);
    expect(refused.map(({ input }) => input.length)).toEqual([32, 16]);
  });

  it('costs only the passage that it cannot take', async () => {
    const requests = await startWith((input) => (/poison/.test(input) ? [400] : undefined));
    const taken = requests.filter(({ status }) => status === 200).flatMap(({ input }) => input);
    expect(taken.filter((text) => text.includes('function'))).toHaveLength(72);
  });

  it('is not asked again before its Retry-After', async () => {
    const requests = await startWith((_, earlier) =>
      earlier.length === 1 ? [429, { 'retry-after': '3' }] : undefined,
    );
    expect(requests[2].input).toEqual(requests[1].input);
    expect(requests[2].at - requests[1].at).toBeGreaterThanOrEqual(3000);
  });
});

describe('an embeddings service', () => {
  async function withService() {
    const service = { texts: [], isDown: false };
    const url = await serve(async (request, response) => {
      const { model, input } = await json(request);
      const isRight =
        request.url === '/v1/embeddings' &&
        model === 'tiny' &&
        request.headers.authorization === 'Bearer hush';
      if (service.isDown || !isRight)
        return void response.writeHead(503).end('key hush is over its quota');
      service.texts.push(...input);
      response.end(
        JSON.stringify({
          data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
        }),
      );
    });
    const args = ['--embeddings', `${url}/v1`, '--embeddings-model', 'tiny'];
    const env = { REPOHUB_EMBEDDINGS_KEY: 'hush' };
    const { hub, code } = await start(args, env);
    await code.ready();
    const restart = async () => {
      await hub.stop();
      return (
        await start(args, env, { stateDirectory: hub.options.stateDirectory, root: code.root })
      ).code;
    };
    const sent = () => service.texts.filter((text) => /function|def /.test(text));
    return { service, hub, code, restart, sent };
  }

  it('is sent each passage once, across edits, branches, worktrees and restarts', async () => {
    const { hub, code, restart, sent } = await withService();
    expect((await code.ids('dog'))[0]).toBe('a.ts#feedPuppy');
    expect(sent()).toHaveLength(3);

    code.write({ 'a.ts': `function callHound() {}\n\n${FILES['a.ts']}` });
    await code.search('call');
    await code.ready();
    expect(sent().slice(3)).toEqual([expect.stringContaining('callHound')]);

    sandbox.git(code.root, 'checkout', '--', '.');
    const worktree = sandbox.newPath();
    sandbox.git(code.root, 'worktree', 'add', worktree);
    for (const each of [code, new Code(await hub.connect(), worktree)]) {
      await each.search('call');
      expect((await each.ready()).layers.vectors).toBe('ready');
    }
    expect((await (await restart()).ready()).layers.vectors).toBe('ready');
    expect(sent()).toHaveLength(4);
  });

  it('can fail and come back, while search goes by words and the key stays secret', {
    tags: 'stress',
  }, async () => {
    const { service, hub, code } = await withService();
    service.isDown = true;
    const reply = await code.search('feed');
    expect(reply).toMatchObject({
      ranked_by: 'lexical',
      warnings: [{ message: expect.stringMatching(/503.*quota/) }],
    });
    code.write({ 'c.ts': 'function makePayment() {}' });
    await expect.poll(async () => (await code.ready()).layers.vectors).toBe('error');
    expect(JSON.stringify([reply, await code.ready(), hub.stderr])).not.toContain('hush');

    service.isDown = false;
    await expect.poll(async () => (await code.ready()).layers.vectors).toBe('ready');
    expect(await code.ids('money', { limit: 2 })).toContain('c.ts#makePayment');
  });
});

it.each([
  [['--embeddings', 'potion'], /must be off, a Hugging Face name/],
  [['--embeddings', 'http://127.0.0.1:1/v1'], /pass --embeddings-model/],
])('refuses to start with %j', async (args, message) => {
  await expect(sandbox.start(args)).rejects.toThrow(message);
});
