import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

const FILLER = Array.from(
  { length: 60 },
  (_, at) => `word${String.fromCharCode(97 + (at % 26), 97 + (at >> 2))}x`,
).join(' ');
const stepOf = (name) => `def ${name}(order):\n    return order.total\n`;

describe('a long question', () => {
  let code;
  beforeAll(async () => {
    const refunding = 'def refund_order(order):\n    """Gives a refund for a cancelled order."""\n';
    const root = sandbox.repository({
      'src/shop/refunds.py': refunding,
      'testing/helpers.py': `${refunding}    # A refund for a cancelled order.\n`,
      CHANGES: 'Gives a refund for a cancelled order. A cancelled order gets its refund.\n',
      'src/shop/static/money-3.5.1.js':
        'function refundOrder(order) {} // Gives a refund for a cancelled order.\n',
      'src/shop/gate.py':
        'def admit(guest):\n    raise ValueError(f"turnstile is jammed for {guest}")\n',
      ...Object.fromEntries(
        ['north', 'south', 'east', 'west', 'up', 'down'].map((name) => [
          `src/shop/${name}.py`,
          stepOf('first') + stepOf('second'),
        ]),
      ),
    });
    code = new Code(client, await hub.add(root));
  });

  it('counts its last words, and takes 32,000 characters', async () => {
    const query = `${`${FILLER} `.repeat(70).slice(0, 31_980)} turnstile`;
    expect((await code.ids(query))[0]).toBe('src/shop/gate.py#admit');
    await expect(code.search(query.padEnd(32_001, '.'))).rejects.toThrow('32000');
  });

  it('is not led to tests, a changelog or a copied library by stray words', async () => {
    const reply = await code.search(
      'A cancelled order gets no refund\nI wrote a test from the docs, and the example in the changelog fails too.',
    );
    expect(reply.results[0].chunk_id).toBe('src/shop/refunds.py#refund_order');
    expect(reply.low_confidence).toBeUndefined();
  });

  it("goes to the innermost frame that is the project's own", async () => {
    const ids = await code.ids(`The order total is wrong
Traceback (most recent call last):
  File "/venv/site-packages/shop/north.py", line 200, in first
  File "/venv/site-packages/shop/west.py", line 400, in second
  File "/venv/site-packages/other/east.py", line 1, in first`);
    expect(ids[0]).toBe('src/shop/west.py#second');
    expect(ids.indexOf('src/shop/north.py#first')).toBeLessThan(
      ids.indexOf('src/shop/east.py#first'),
    );
  });

  it('has low confidence where many files fit alike', async () => {
    const reply = await code.search(`The first and second total are wrong\n${FILLER}`);
    expect(reply).toMatchObject({
      low_confidence: true,
      note: expect.stringContaining('many files'),
    });
  });
});

describe('a project with more code than a question can wait for', () => {
  it('ranks the files that the text index names, wherever they lie, and says what it has not ranked', async () => {
    const prose = 'Nothing of interest is written on this line of the manual.\n'.repeat(15_000);
    const root = sandbox.folder({
      ...Object.fromEntries(
        Array.from({ length: 34 }, (_, at) => [`Documentation/part${at}.txt`, prose]),
      ),
      'zone/net/window.c':
        '/* Shrinks the congestion window after a loss. */\nint shrink_window(int size) { return size / 2; }\n',
    });
    const code = new Code(client, await hub.add(root));
    await waitUntilIndexed(client, root);
    const none = await code.call('search', { query: 'zqxjv wvkq' });
    expect(none.note).not.toContain('Nothing matches');
    expect(none.warnings).toContainEqual(expect.objectContaining({ code: 'index_lagging' }));

    const first = async (input) =>
      (await code.call('search', { query: 'congestion window after a loss', ...input })).results[0]
        ?.chunk_id;
    expect(await first({})).toBe('zone/net/window.c#shrink_window');
    expect(await first({ filter_path: 'zone/net' })).toBe('zone/net/window.c#shrink_window');
  });
});

it('has low confidence when time runs out before the likeliest files are parsed', async () => {
  // Parsing waits for the model, which here cannot be read until the test lets it.
  const model = sandbox.folder({ 'tokenizer.json': '{}' });
  const weights = path.join(model, 'model.safetensors');
  execFileSync('mkfifo', [weights]);
  const root = sandbox.folder({ 'levy.py': stepOf('levy') });
  const held = await sandbox.start(['--embeddings', model, '--workspace', root]);
  const code = new Code(await held.connect(), root);

  const reply = await code.call('search', { query: 'levy', semantic_mode: 'lexical' });
  await writeFile(weights, '');
  expect(reply).toMatchObject({
    low_confidence: true,
    note: expect.stringContaining('time ran out'),
  });
  expect(await code.ids('levy')).toEqual(['levy.py#levy']);
});

describe('in a monorepo', () => {
  let code;
  const entry = 'export function start(options) {\n  return connect(options);\n}\n';
  const ruleOf = (name) => `def check(value):\n    return settings.${name}\n`;
  beforeAll(async () => {
    const root = sandbox.repository({
      'packages/alpha/src/index.ts': entry,
      'packages/mailer/src/index.ts': entry,
      'packages/alpha/src/a/b/c/retry.ts': entry,
      'packages/mailer/src/a/b/c/retry.ts': entry,
      'packages/alpha/src/banner.ts': 'export function stamp() {}\n',
      'packages/alpha/src/formatter.ts': 'export function stamp() {}\n',
      'deps/bits/hex.c': 'int to_hex(int bits) {\n  return bits;\n}\n',
      'core/eval.c': 'int eval_bits(int bits) {\n  return dispatch(bits);\n}\n',
      'core/eval.h': 'int eval_bits(int bits);\n',
      'core/main.c': 'int main(void) {\n  return eval_bits(1);\n}\n',
      'rules/apart.py': ruleOf('run.dry'),
      'rules/joined.py': ruleOf('dry_run'),
      'rules/a_table.py': `"""\nThis code is automatically generated.\nNever edit it.\n"""\n${stepOf('levy')}`,
      'rules/written.py': stepOf('levy'),
    });
    code = new Code(client, await hub.add(root));
  });

  it.for([
    ['start the mailer', 'packages/mailer/src/index.ts#start'],
    ['mailer retry', 'packages/mailer/src/a/b/c/retry.ts#start'],
    ['stamp formatting', 'packages/alpha/src/formatter.ts#stamp'],
    [`The option --dry-run does nothing\n${FILLER}`, 'rules/joined.py#check'],
  ])('answers question %# by a package, a doer or an option', async ([query, id]) => {
    expect((await code.ids(query))[0]).toBe(id);
  });

  it('follows a trace into a copy of another project', async () => {
    const [first] = await code.ids(`Crash with negative bits
    #0 0x55 in to_hex /build/deps/bits/hex.c:2:3
    #1 0x56 in eval_bits /build/core/eval.c:2:3`);
    expect(first).toBe('deps/bits/hex.c#to_hex');
  });

  it('follows a frame that names only its function', async () => {
    const [first] = await code.ids(`BUG: a page fault with negative bits
RIP: 0010:to_hex+0x1a4/0x3c0
Call Trace:
 eval_bits+0x80/0x5b0`);
    expect(first).toBe('deps/bits/hex.c#to_hex');
  });

  it("reads a frame that gives only its path's end, unless several files fit", async () => {
    const read = (chunk_id) => code.call('get_chunk', { chunk_id });
    expect((await read('hex.c:2')).chunk_id).toBe('deps/bits/hex.c#to_hex');
    await expect(read('retry.ts:2')).rejects.toThrow('packages/mailer/src/a/b/c/retry.ts:2');
  });

  it('does not count a prototype as another definition', async () => {
    const reply = await code.call('find', { symbol: 'eval_bits', kind: 'callers' });
    expect(reply.results).toMatchObject([{ path: 'core/main.c' }]);
    expect(reply.note ?? '').not.toContain('definitions');
  });

  it('takes a warning over two lines for the mark of generated code', async () => {
    const [written, generated] = (await code.search('levy')).results;
    expect(written.path).toBe('rules/written.py');
    expect(generated.score).toBeLessThan(written.score / 2);
  });
});
