import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { textOf } from '../support/hub-process.ts';
import { entry } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, WITHOUT_SERVERS } from '../support/sandbox.ts';

const sandbox = new Sandbox({ ...TEXT_INDEX_ONLY, ...WITHOUT_SERVERS });
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

const testOf = (title, imports, body) => `import assert from 'node:assert';
import { test } from 'node:test';
${imports}
test('${title}', () => {
  assert.ok(${body});
});
`;

const SHOP = {
  'src/cart.mjs': `// The basket.
export class Cart {
  constructor() {
    this.items = [];
  }

  add(item) {
    const kept = item;
    return this.items.push(kept);
  }

  toString() {
    return 'cart';
  }
}

export function discount(price) {
  return price / 2;
}
`,
  'src/order.mjs': `import { Cart, discount } from './cart.mjs';
export function order(item) {
  return new Cart().add(item) + discount(2);
}
`,
  'src/shelf.mjs': `export class Shelf {
  add(item) {
    return item;
  }
}
function discount() {}
discount(new Shelf().add(1));
`,
  'test/basket.test.mjs': testOf(
    'adds',
    "import { Cart } from '../src/cart.mjs';",
    'new Cart().add(1)',
  ),
  'test/order.test.mjs': testOf('orders', "import { order } from '../src/order.mjs';", 'order(1)'),
  'test/shelf.test.mjs': testOf(
    'shelves',
    "import { Shelf } from '../src/shelf.mjs';",
    "new Shelf().add('prices.json')",
  ),
  'prices.json': '{}\n',
  ...entry('test', ['node', '--test'], { execution: { test_runner: 'node' } }),
};

async function codeOf(files = SHOP) {
  const code = new Code(client, await hub.add(sandbox.repository(files)));
  const textOf = (file) => readFileSync(`${code.root}/${file}`, 'utf8');
  const edit = (file, from, to) => code.write({ [file]: textOf(file).replace(from, to) });
  return Object.assign(code, {
    textOf,
    edit,
    impact: (input = {}) => code.call('find_impact', input),
  });
}

const changesOf = ({ changed }) =>
  changed.map(({ file, symbol = '', change }) => `${file}#${symbol} ${change}`);
const testsOf = ({ tests }) => tests.map(({ file }) => file);
const placesOf = ({ references }) =>
  references.map(({ file, start_line }) => `${file}:${start_line}`);

describe("the impact of a worktree's changes", () => {
  it('has the changed symbol, its users, the nearest tests, outdated checks and memos', async () => {
    const code = await codeOf();
    await hub.run(['approve', 'test', '--always'], code.root);
    await code.call('run_execute', { capability_id: 'test', wait_ms: 50_000 });
    const memoOn = (anchor) =>
      code.call('memo_write', {
        mode: 'create',
        title: anchor,
        content: 'Why.',
        anchors: [anchor],
      });
    await memoOn('src/cart.mjs#Cart.add');
    await memoOn('src/cart.mjs#discount');
    expect(await code.text('find_impact', {})).toMatch(/^Nothing differs from HEAD/);

    code.edit('src/cart.mjs', 'const kept = item', 'const held = item, kept = held');
    const reply = await code.impact();
    expect(reply).toMatchObject({
      changed: [{ file: 'src/cart.mjs', symbol: 'Cart.add', change: 'body', uses: 2 }],
      references: [
        { file: 'src/order.mjs', start_line: 3, kind: 'call', basis: 'resolved', within: 'order' },
      ],
      tests: [
        { file: 'test/basket.test.mjs', names: ['adds'] },
        { file: 'test/order.test.mjs', through: ['order'] },
      ],
      checks: [{ check: 'test', standing: 'outdated' }],
      memos: [{ title: 'src/cart.mjs#Cart.add', freshness: 'stale' }],
    });

    // Running the chosen tests proves nothing about the whole check.
    const run = await code.call('run_execute', { ...reply.tests[0].run, wait_ms: 50_000 });
    expect(run.tests).toMatchObject({ passed: 1, failed: 0 });
    expect((await code.impact()).checks).toEqual([{ check: 'test', standing: 'outdated' }]);
  });

  it('shows the lines that a new signature or a removal may break, and no namesakes', async () => {
    const code = await codeOf();
    code.edit('src/cart.mjs', 'add(item)', 'add(item, count)');
    code.edit('src/cart.mjs', /export function discount[^}]*}/, '');
    const text = await code.text('find_impact', {});
    expect(text).toContain('#discount: removed; 2 lines may still use it');
    expect(text).toContain('#Cart.add: signature changed; 2 uses');
    expect(text).toContain('src/order.mjs:3 #order: return new Cart().add(item) + discount(2);');
    expect(text).not.toContain('shelf');
  });

  it('takes comments, imports and line ends for no change to a symbol', async () => {
    const code = await codeOf();
    code.edit('src/cart.mjs', 'return price / 2;', 'return price / 2; // Half.\n');
    code.edit('src/order.mjs', /^/, "import 'node:os';\n");
    code.write({ 'src/shelf.mjs': `\uFEFF${SHOP['src/shelf.mjs'].replaceAll('\n', '\r\n')}` });
    expect(changesOf(await code.impact())).toEqual(['src/cart.mjs# other', 'src/order.mjs# other']);
  });

  it.each([
    ['a constructor', 'src/cart.mjs', '= []', '= [0]', 'test/basket.test.mjs'],
    [
      'a method that the language calls',
      'src/cart.mjs',
      "'cart'",
      "'basket'",
      'test/basket.test.mjs',
    ],
    ['code outside every symbol', 'src/shelf.mjs', 'add(1)', 'add(2)', 'test/shelf.test.mjs'],
    ['a data file', 'prices.json', '{}', '[]', 'test/shelf.test.mjs'],
    ['a test', 'test/order.test.mjs', 'order(1)', 'order(2)', 'test/order.test.mjs'],
  ])('finds the tests of %s', async (_kind, file, from, to, nearest) => {
    const code = await codeOf();
    code.edit(file, from, to);
    expect(testsOf(await code.impact())[0]).toBe(nearest);
  });

  it('finds by its words a test that no name leads to', async () => {
    const code = await codeOf({
      ...SHOP,
      'src/routes.mjs': "globalThis.route('refund', () => {\n  return 1;\n});\n",
      'test/served.test.mjs': testOf('gives a refund', '', "fetch('/refund')"),
    });
    await code.search('refund');
    code.edit('src/routes.mjs', '1', '2');
    expect((await code.impact()).tests).toMatchObject([
      { file: 'test/served.test.mjs', reason: 'words' },
    ]);
  });

  it('follows new and deleted files, and what was committed since a branch was left', async () => {
    const code = await codeOf();
    const git = (...words) => sandbox.git(code.root, ...words);
    git('branch', 'work');
    code.write({ 'src/later.mjs': 'export const later = 1;\n' });
    sandbox.commit(code.root);
    git('checkout', 'work');
    rmSync(`${code.root}/src/order.mjs`);
    sandbox.commit(code.root);
    code.write({ 'src/tax.mjs': 'export function tax() {}\n' });

    expect(changesOf(await code.impact())).toEqual(['src/tax.mjs#tax added']);
    const reply = await code.impact({ base: 'main' });
    expect(changesOf(reply)).toEqual(['src/order.mjs#order removed', 'src/tax.mjs#tax added']);
    expect(placesOf(reply)).toEqual(['test/order.test.mjs:3', 'test/order.test.mjs:5']);
    expect(testsOf(reply)).toEqual(['test/order.test.mjs']);
  });

  it('takes a withdrawn re-export, and a removed override, for removals that leave users', async () => {
    const code = await codeOf({
      'index.mjs': "export { discount, Cart as Basket } from './src/cart.mjs';\n",
      'src/cart.mjs': SHOP['src/cart.mjs'],
      'use.mjs': "import { discount } from './index.mjs';\n",
      'shop/__init__.py': 'from .doors import Door as Door, Gate as Gate\n',
      'shop/doors.py':
        'class Door:\n    def swing(self): ...\nclass Gate(Door):\n    size = 1\n    def swing(self): ...\n',
      'use.py': 'import shop\nshop.Gate\nshop.Door().swing()\n',
    });
    code.edit('index.mjs', 'discount, ', '');
    code.edit('shop/__init__.py', ', Gate as Gate', '');
    code.edit('shop/doors.py', / {4}def swing.*\n$/, '');
    const reply = await code.impact();
    expect(changesOf(reply).sort()).toEqual([
      'index.mjs#discount removed',
      'shop/__init__.py#Gate removed',
      'shop/doors.py#Gate.swing removed',
    ]);
    expect(placesOf(reply).sort()).toEqual(['use.mjs:1', 'use.py:2', 'use.py:3']);
  });

  it('tells a moved file by the imports to mend, and passes over an environment that is not ignored', async () => {
    const code = await codeOf();
    sandbox.git(code.root, 'mv', 'src/order.mjs', 'src/buy.mjs');
    code.write({ '.venv/lib/site.py': 'def main(): ...\n' });
    const reply = await code.impact();
    expect(reply.changed).toMatchObject([
      { symbol: 'order', moved_to: 'src/buy.mjs' },
      { file: 'src/buy.mjs', change: 'added' },
    ]);
    expect(placesOf(reply)).toEqual(['test/order.test.mjs:3']);
  });

  it('looks for the users of a static function of C in its own file alone', async () => {
    const own = 'static int step(void) { return 1; }\nint run(void) { return step(); }\n';
    const code = await codeOf({ 'a.c': own, 'b.c': own });
    code.edit('a.c', 'return 1', 'return 2');
    expect(placesOf(await code.impact())).toEqual(['a.c:2']);
  });

  it('says what it leaves out of a large change', async () => {
    const code = await codeOf();
    code.write(
      Object.fromEntries(
        Array.from({ length: 110 }, (_, at) => [
          `src/part${at}.mjs`,
          `export const part${at} = 1;\n`,
        ]),
      ),
    );
    const { changed, note, warnings } = await code.impact();
    expect(changed).toHaveLength(30);
    expect(note).toContain('70 more changed symbols');
    expect(warnings).toMatchObject([
      { code: 'change_too_large', message: expect.stringContaining('10 files') },
    ]);
  });
});

describe('the impact of one symbol', () => {
  let code;
  beforeAll(async () => {
    code = await codeOf();
  });

  it.each([
    { symbol_name: 'Cart.add' },
    { symbol_key: 'src/cart.mjs#Cart.add' },
    { file: 'src/cart.mjs', line: 8 },
    { symbol_name: 'add', file: 'src/cart.mjs', language: 'javascript' },
  ])('is found from %j', async (input) => {
    const reply = await code.impact(input);
    expect(reply.resolved_symbol).toBe('src/cart.mjs#Cart.add');
    expect(placesOf(reply)).toEqual(['src/order.mjs:3', 'test/basket.test.mjs:5']);
    expect(testsOf(reply)).toEqual(['test/basket.test.mjs', 'test/order.test.mjs']);
  });

  it('lists the candidates of an ambiguous name, and covers a whole file', async () => {
    expect(await code.impact({ symbol_name: 'add' })).toMatchObject({
      ambiguous: true,
      candidates: ['src/cart.mjs#Cart.add', 'src/shelf.mjs#Shelf.add'],
    });
    expect(placesOf(await code.impact({ file: 'src/order.mjs' }))).toEqual([
      'test/order.test.mjs:3',
      'test/order.test.mjs:5',
    ]);
  });

  it.each([
    [{ line: 3 }, 'line needs file'],
    [{ rename_to: 'put' }, 'rename_to needs symbol_name'],
    [{ symbol_name: 'Cart.add', rename_to: 'Cart.put' }, 'one name'],
    [{ file: 'src/cart.mjs', rename_to: 'put' }, 'needs one symbol'],
    [{ symbol_name: 'Cart.add', rename_to: 'toString' }, 'exists already'],
    [{ base: '--output=x' }, 'is no commit'],
    [{ symbol_name: 'unheardOf' }, 'No definition'],
    [{ file: '../outside.mjs' }, 'outside'],
  ])('refuses %j', async (input, cause) => {
    await expect(code.impact(input)).rejects.toThrow(cause);
  });

  it('needs Git only for changes', async () => {
    const plain = new Code(client, await hub.add(sandbox.folder(SHOP)));
    await expect(plain.call('find_impact', {})).rejects.toThrow('It is no repository');
    expect((await plain.call('find_impact', { symbol_name: 'order' })).references).toHaveLength(2);
  });
});

describe('a rename with no language server', () => {
  it('keeps aliases, line ends and namesakes, and names the lines that it leaves', async () => {
    const code = await codeOf({
      ...SHOP,
      'src/an alias.mjs':
        "\uFEFFimport { discount as less } from './cart.mjs';\r\nless(1);\r\nexport const loose = (any) => any.discount ?? any['discount'];",
    });
    const { diff, note } = await code.impact({
      symbol_name: 'src/cart.mjs#discount',
      rename_to: 'rebate',
    });
    expect(note).toMatch(
      /^4 edits in 3 files, from the hub's own.*stands in 1 line.*alias.mjs:3 \(string\).*leaves 1 line.*an alias.mjs:3/,
    );
    expect(sandbox.git(code.root, 'status', '--porcelain')).toBe('');

    const patch = sandbox.newPath('patch');
    writeFileSync(patch, diff);
    sandbox.git(code.root, 'apply', patch);
    expect(code.textOf('src/an alias.mjs')).toMatch(
      /^\uFEFFimport { rebate as less }.*\r\nless\(1\)/,
    );
    expect(code.textOf('src/shelf.mjs')).toBe(SHOP['src/shelf.mjs']);
    const { order } = await import(`${code.root}/src/order.mjs`);
    expect(order(1)).toBe(2);
  });

  it("says where the old name stands in text, before and after, and passes over a package's namesake", async () => {
    const code = await codeOf({
      'go.mod': 'module example.com/shop\n',
      'README.md': 'Call Copy. Copying is cheap.\n',
      'cart.go': `package shop

import "io"

type Cart struct{}

// Copy gives another.
func (c Cart) Copy() Cart { return c }

const page = \`
{{.Copy}}\`

func save(c Cart) { c.Copy() }

func send() { io.Copy(nil, nil) }
`,
    });
    const places = 'cart.go:11 (string), cart.go:7, README.md:1';
    const { diff, note } = await code.impact({ symbol_name: 'Cart.Copy', rename_to: 'Detach' });
    expect(note).toContain(`3 lines of strings, comments and other text: ${places}`);
    expect(note).not.toContain('It leaves');

    const patch = sandbox.newPath('patch');
    writeFileSync(patch, diff);
    sandbox.git(code.root, 'apply', patch);
    expect(await textOf(client, 'find_impact', { project: code.root })).toContain(
      `removed; no use is left in code, but the old name still stands in 3 lines of strings, comments and other text: ${places}`,
    );
  });

  it('is refused in a language whose names the hub cannot resolve', async () => {
    const code = await codeOf({ 'cart.rb': 'def total\nend\ntotal\n' });
    await expect(code.impact({ symbol_name: 'total', rename_to: 'sum' })).rejects.toThrow(
      'needs a language server',
    );
  });
});

describe('the text about tests', () => {
  it('puts a file that pytest passes over last, and guesses on one line', async () => {
    const use = 'from cart import total\ndef test_a():\n    total()\n';
    const guess = 'def test_a(shop):\n    shop.total()\n';
    const code = await codeOf({
      'cart.py': 'def total():\n    return 1\n',
      'tests/typing/typing_sum.py': `${use}def test_b():\n    total()\n`,
      'tests/test_sum.py': use,
      'tests/test_x.py': guess,
      'tests/test_y.py': guess,
    });
    expect(await textOf(client, 'find_impact', { project: code.root, symbol: 'total' })).toMatch(
      /:\n tests\/test_sum.py .*\n tests\/typing.*\n Perhaps, by a name alone: tests\/test_x.py, tests\/test_y.py/,
    );
  });

  it('names a subtest with a computed title by its test, and tells a way once', async () => {
    const code = await codeOf({
      'go.mod': 'module example.com/shop\n',
      'cart.go': 'package shop\nfunc a() {}\nfunc b() { a() }\nfunc c() { b() }\n',
      'cart_test.go': `package shop
func TestAll(t *testing.T) {
\tt.Run(fmt.Sprintf("%v", 1), func(t *testing.T) { c() })
}
func TestOne(t *testing.T) { c() }
`,
    });
    expect((await code.impact({ symbol: 'a' })).tests[0].names).toEqual(['TestAll', 'TestOne']);
    const input = { project: code.root, symbol: 'a', kind: 'tests' };
    expect(await textOf(client, 'find', input)).toMatch(/through c, b\n.*through c…/);
  });
});
