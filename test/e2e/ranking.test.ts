import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { callTool } from '../support/hub-process.ts';
import { tinyModel } from '../support/models.ts';
import { Records } from '../support/records.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const APP = {
  'src/upload.ts': `/** Sends it again after a pause. */
export function retryFailedUpload(job) {
  return schedule(job, backoffDelay(job.attempts));
}

export function backoffDelay(attempts) {
  return 2 ** attempts;
}
`,
  'src/download.ts':
    'export function resumeDownload(job) {\n  return schedule(job, backoffDelay(job.attempts));\n}\n',
  'src/config.py':
    'def load_cfg(path):\n    raise Failure("E_BAD_SETTING")\n\ndef bad_setting(e):\n    return e\n',
  'test/upload.test.ts': "it('retries a failed upload', () => retryFailedUpload(failedUpload));\n",
  'dist/upload.js': 'function retryFailedUpload() {}',
};
let hub;
let client;
let app;

async function codeOf(files, name?) {
  return new Code(client, await hub.add(sandbox.folder(files, name)));
}

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
  app = await codeOf(APP, 'app');
});

describe('ranked search', () => {
  it.each([
    ['where are failed uploads retried', 'src/upload.ts#retryFailedUpload'],
    ['backoffDelay', 'src/upload.ts#backoffDelay'],
    ['loading the configuration', 'src/config.py#load_cfg'],
    ['E_BAD_SETTING', 'src/config.py#load_cfg'],
  ])('answers "%s" with %s', async (query, id) => {
    expect((await app.ids(query))[0]).toBe(id);
  });

  it('is compact', async () => {
    await app.ready();
    expect(await app.text('search', { query: 'backoffDelay', limit: 1 })).toBe(
      'src/upload.ts#backoffDelay (6-8) export function backoffDelay(attempts)',
    );
    expect(
      await app.search('backoffDelay', { limit: 1, compact: false, semantic_mode: 'lexical' }),
    ).toEqual({
      results: [expect.objectContaining({ content: expect.stringContaining('2 ** attempts') })],
      ranked_by: 'lexical',
    });
  });

  it('says when its confidence is low, and scores such results lower', async () => {
    const sure = await app.search('retry failed upload');
    const unsure = await app.search('kubernetes ingress certificate upload');
    expect([sure.low_confidence, unsure.low_confidence]).toEqual([undefined, true]);
    expect(
      await app.ids('kubernetes ingress certificate upload', { min_score: sure.results[0].score }),
    ).toEqual([]);
    expect(await app.search('zebra')).toMatchObject({ results: [], low_confidence: true });
  });

  it('keeps to a folder, a glob or a language, and names files that it does not rank', async () => {
    const pathsOf = async (input) =>
      new Set((await app.search('upload load', input)).results.map((hit) => hit.path));
    expect(await pathsOf({ filter_path: 'test/' })).toEqual(new Set(['test/upload.test.ts']));
    expect(await pathsOf({ file_glob: '*.test.ts' })).toEqual(new Set(['test/upload.test.ts']));
    expect(await pathsOf({ language: 'python' })).toEqual(new Set(['src/config.py']));
    expect((await app.search('upload', { filter_path: 'dist' })).note).toMatch(
      /workspace_search covers dist\/upload.js/,
    );
    await expect(app.search('upload', { filter_path: 'nowhere' })).rejects.toThrow(
      /filter_path "nowhere" does not exist/,
    );
  });

  it('ranks a group as one corpus', async () => {
    await (
      await codeOf({ 'pay.go': 'package p\nfunc RetryFailedPayment() {}' }, 'billing')
    ).ready();
    const { results } = await callTool(client, 'search', {
      group: 'all',
      query: 'retry failed payment',
    });
    expect(results.slice(0, 2)).toMatchObject([
      { path: 'billing/pay.go', chunk_id: 'billing:pay.go#RetryFailedPayment' },
      { project: 'app' },
    ]);
  });

  it('finds similar code, without the chunk itself', async () => {
    await app.ready();
    const { results } = await app.call('explore', {
      target: 'src/download.ts#resumeDownload',
      kind: 'similar',
      limit: 1,
    });
    expect(results).toMatchObject([{ chunk_id: 'src/upload.ts#retryFailedUpload' }]);
  });

  it('names the memos that cite a result', async () => {
    const code = await codeOf(APP);
    const id = await new Records(client, code.root).save('Doubles.', {
      anchors: ['src/upload.ts#backoffDelay'],
    });
    expect((await code.search('backoffDelay')).results[0].memos).toMatchObject([
      { id, freshness: 'fresh' },
    ]);
  });

  it('ranks an edit in the very next call, or names the file as lagging', async () => {
    const code = await codeOf({ 'a.ts': '' });
    await code.ready();
    let lagging = 0;
    for (let round = 10; round < 50; round++) {
      code.write({ 'a.ts': `function version${round}() {}` });
      const { results, warnings = [] } = await code.call('search', { query: 'version' });
      const isLagging = warnings.some(({ message }) => message.startsWith('Not ranked yet: a.ts'));
      expect(results.map((result) => result.chunk_id)).toEqual(
        isLagging ? [] : [`a.ts#version${round}`],
      );
      lagging += Number(isLagging);
    }
    expect(lagging).toBeLessThan(40);
  });
});

describe('literal search', () => {
  const literal = (query, input = {}) => app.call('search', { query, mode: 'literal', ...input });

  it('gives lines, within a limit, a glob and a language', async () => {
    expect(await literal('2 ** attempts')).toEqual({
      results: [
        {
          path: 'src/upload.ts',
          start_line: 7,
          end_line: 7,
          snippet: '  return 2 ** attempts;',
          score: 1,
        },
      ],
    });
    expect(await literal('return', { limit: 2 })).toMatchObject({
      results: [{}, {}],
      has_more: true,
    });
    expect((await literal('return', { file_glob: 'src/*', language: 'py' })).results).toMatchObject(
      [{ path: 'src/config.py' }],
    );
  });

  it('loosens a query that finds nothing, unless it is a phrase, and says how', async () => {
    expect(await literal('def \\w+_cfg')).toMatchObject({
      results: [{ start_line: 1 }],
      auto_promoted_to_regex: true,
    });
    expect(await literal('pause sends')).toMatchObject({
      results: [{ start_line: 1 }],
      relaxed_fallback: true,
    });
    expect((await literal('pause sends', { phrase: true })).results).toEqual([]);
    expect((await literal('(\\w')).results).toEqual([]);
    await expect(literal('(\\w', { regex: true })).rejects.toMatchObject({
      code: 'invalid_argument',
    });
  });
});

it('prints ranked results at the command line, and ends with 1 if there are none', async () => {
  await app.ready();
  const found = await hub.run(['search', '-n', '1', 'backoff', 'delay'], app.root);
  expect(found.stdout).toMatch(
    /^ 1\. src\/upload.ts:6-8 {2}Function, [\d.]+\n {4}export function backoffDelay\(attempts\)\n$/,
  );
  expect((await hub.run(['search', 'zebra'], app.root)).status).toBe(1);
});

it('answers alike after a restart, also one with a damaged cache or edits in between', {
  tags: 'stress',
}, async () => {
  const root = sandbox.folder(APP);
  let own = await sandbox.start(['--workspace', root]);
  const idsNow = async () => {
    const code = new Code(await own.connect(), root);
    expect((await code.ready()).warnings).toEqual([]);
    return code.ids('retry upload delay');
  };
  const before = await idsNow();
  await own.stop();
  const indexes = path.join(own.options.stateDirectory, 'index');
  const [cache] = readdirSync(indexes, { recursive: true }).filter((name) =>
    name.endsWith('code.sqlite'),
  );
  writeFileSync(path.join(indexes, cache), 'no database '.repeat(1000));
  own = await sandbox.restart(own);
  expect(await idsNow()).toEqual(before);

  await own.stop();
  writeFileSync(
    `${root}/src/upload.ts`,
    APP['src/upload.ts'].replaceAll('retryFailed', 'retryEvery'),
  );
  own = await sandbox.restart(own);
  expect((await idsNow())[0]).toBe('src/upload.ts#retryEveryUpload');
});

it('answers from an index that followed many edits just as from a new one', {
  tags: 'stress',
}, async () => {
  const words = [
    'car',
    'dog',
    'cash',
    'parse',
    'header',
    'retry',
    'queue',
    'flush',
    'vehicle',
    'token',
  ];
  const word = fc.constantFrom(...words);
  const file = fc
    .tuple(
      fc.constantFrom('src', 'test', 'src/net'),
      fc.constantFrom(...words.slice(0, 5)),
      fc.constantFrom('ts', 'txt'),
    )
    .map(([folder, name, ending]) => `${folder}/${name}.${ending}`);
  const text = fc
    .array(fc.tuple(word, word, fc.array(word, { maxLength: 8 })), { maxLength: 5 })
    .map((all) =>
      all
        .map(([verb, noun, body]) => `function ${verb}_${noun}() {\n${body.join(';\n')}\n}\n`)
        .join('\n'),
    );
  const action = fc.constantFrom('write', 'write', 'write', 'write', 'delete', 'rename', 'ignore');
  const steps = fc.sample(fc.record({ action, file, other: file, text, word }), {
    seed: 6,
    numRuns: 160,
  });

  const args = ['--embeddings', sandbox.folder(tinyModel())];
  const own = await sandbox.start(args);
  const live = new Code(await own.connect(), await own.add(sandbox.repository()));
  const answersOf = async (code) => {
    await code.ready();
    const answers = [];
    for (const [at, each] of words.entries()) {
      const next = words[(at + 3) % words.length];
      answers.push(await code.search(`${each} ${next}`), await code.search(`${each}_${next}`));
      answers.push((await code.call('workspace_search', { mode: 'symbol', pattern: each })).items);
    }
    return answers;
  };

  for (const [at, step] of steps.entries()) {
    const [place, other] = [step.file, step.other].map((name) => path.join(live.root, name));
    if (step.action === 'ignore') live.write({ '.gitignore': `${step.word}.*` });
    else live.write({ [step.file]: step.text });
    // Most steps are ranked at once, each into a segment of its own; the rest pile up.
    if (at % 4 > 0) await live.search(step.word);
    if (step.action === 'delete') rmSync(place);
    if (step.action === 'rename') {
      mkdirSync(path.dirname(other), { recursive: true });
      renameSync(place, other);
    }
    if (at % 80 < 79) continue;

    const copy = sandbox.newPath();
    cpSync(live.root, copy, { recursive: true });
    const fresh = await sandbox.start([...args, '--workspace', copy]);
    const expected = await answersOf(new Code(await fresh.connect(), copy));
    expect(expected[0]).toMatchObject({ ranked_by: 'hybrid', results: { length: 10 } });
    expect(await answersOf(live)).toEqual(expected);
    await fresh.stop();
  }
});
