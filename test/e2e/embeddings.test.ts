import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { serve } from '../support/loopback-server.ts';
import { DIMENSIONS, tinyModel, vectorOf } from '../support/models.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const FILES = {
  'a.ts': 'function startAutomobile() {}\n\nfunction feedPuppy() {}\n',
  'b.py': 'def count_cash():\n    pass\n',
};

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

  code.write({ 'c.go': 'package c\nfunc ParkVehicle() {}' });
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
      const bytes =
        tinyModel()[request.url.replace('/minishlab/potion-code-16M-v2/resolve/main/', '')];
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
