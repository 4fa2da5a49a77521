/** In the samples, a comment at a line's end says what `find` must make of it: yes, maybe or no. */
import { rmSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { REFERENCE_SAMPLES } from '../support/reference-samples.ts';
import { Sandbox, TEXT_INDEX_ONLY, WITHOUT_SERVERS } from '../support/sandbox.ts';

const sandbox = new Sandbox({ ...TEXT_INDEX_ONLY, ...WITHOUT_SERVERS });
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

const codeOf = async (files) => new Code(client, await hub.add(sandbox.repository(files)));
const marked = (files, word) =>
  Object.entries(files)
    .flatMap(([path, text]) =>
      text
        .split('\n')
        .flatMap((line, at) =>
          new RegExp(`(?://|#).* ${word}\\b`).test(line) ? `${path}:${at + 1}` : [],
        ),
    )
    .sort();
const placesOf = ({ results }, basis) =>
  results.flatMap((hit) => (hit.basis === basis ? `${hit.path}:${hit.line}` : [])).sort();
const dependentsOf = async (code, symbol) =>
  (await code.places(symbol, { kind: 'dependents' })).map((place) => place.split(':')[0]).sort();

describe.each(Object.entries(REFERENCE_SAMPLES))(
  'in %s',
  (_language, { files, method, contract }) => {
    let code;
    beforeAll(async () => {
      code = await codeOf(files);
    });

    it("tells a method's callers from its namesakes", async () => {
      const reply = await code.call('find', { symbol: method, kind: 'callers', limit: 100 });
      expect({ yes: placesOf(reply, 'resolved'), maybe: placesOf(reply, 'name') }).toEqual({
        yes: marked(files, 'yes'),
        maybe: marked(files, 'maybe'),
      });
      expect(reply.totals).toMatchObject({ namesakes: marked(files, 'no').length, relation: 'eq' });
    });

    it('finds what implements an interface, and its method', async () => {
      for (const [symbol, word] of [
        [contract, 'implements'],
        [`${contract}.${method.split('.')[1]}`, 'overrides'],
      ]) {
        const reply = await code.call('find', { symbol, kind: 'implementations' });
        expect(placesOf(reply, 'resolved')).toEqual(marked(files, word));
      }
    });
  },
);

const CART = 'export class Cart {\n  add() {}\n}\nexport function total() {}\n';

describe('a name', () => {
  it('is followed through aliases, barrels, default exports and CommonJS', async () => {
    const files = {
      'cart.js': `${CART}export default total; // yes`,
      'index.js': "export { total as sum } from './cart.js'; // yes",
      'a.js':
        "import { sum as amount } from './index.js'; // yes\namount(); // yes\nconst total = 1;\nuse(total); // no",
      'b.js': "import price from './cart'; // yes\nprice(); // yes",
      'c.cjs': "const shop = require('./index');\nshop.sum(); // yes\nshop.$total();",
      'd.js': "import { total } from 'a-library'; // maybe\nconst sum = 1;\nuse(sum);",
    };
    const reply = await (await codeOf(files)).call('find', {
      symbol: 'cart.total',
      kind: 'usages',
    });
    expect([placesOf(reply, 'resolved'), placesOf(reply, 'name')]).toEqual([
      marked(files, 'yes'),
      marked(files, 'maybe'),
    ]);
  });

  it('is called through call, a renamed export and a variable that was given it', async () => {
    const files = {
      'a.js':
        'function addItem() {}\naddItem.call(this); // yes\nmodule.exports = { add: addItem };',
      'b.js':
        "const shop = require('./a');\nshop.add(); // yes\nfunction use({ addItem }) {\n  addItem(); // maybe\n}",
    };
    const reply = await (await codeOf(files)).call('find', { symbol: 'addItem', kind: 'callers' });
    expect([placesOf(reply, 'resolved'), placesOf(reply, 'name')]).toEqual([
      marked(files, 'yes'),
      marked(files, 'maybe'),
    ]);
  });

  it('stands for all its overloads, whichever id is given', async () => {
    const code = await codeOf({
      'a.py':
        'class A:\n    def run(self, a): ...\n    def run(self): ...\n    def run(self, *a):\n        pass\nclass B(A): pass\nB().run()\n',
    });
    for (const { chunk_id: symbol } of (await code.call('find', { symbol: 'A.run' })).results) {
      expect(await code.places(symbol, { kind: 'usages' })).toEqual(['a.py:7']);
      expect((await code.call('find', { symbol })).results).toMatchObject([{ chunk_id: symbol }]);
    }
    expect((await code.call('find', { symbol: 'A.run', kind: 'usages' })).note).toBeUndefined();
    expect((await code.call('find', { symbol: 'A.ran', kind: 'usages' })).note).toContain(
      'spelling',
    );
  });

  it("includes its declaration where that is only an object's key", async () => {
    const code = await codeOf({
      'codes.js': 'module.exports = {\n  NOT_FOUND: make(),\n};',
      'a.js': "const { NOT_FOUND } = require('./codes');",
    });
    expect(
      placesOf(await code.call('find', { symbol: 'NOT_FOUND', kind: 'usages' }), 'resolved'),
    ).toEqual(['a.js:1', 'codes.js:2']);
  });

  it('may have a module, an heir or a chunk id before it, and no unknown qualifier', async () => {
    const code = await codeOf({
      'shop/cart.ts': `${CART}export class Basket extends Cart {\n  constructor(readonly size: number) { super(); }\n}`,
      'a.ts':
        "import { Basket, total } from './shop/cart';\nnew Basket(1).add();\nuse(new Basket(1).size);",
    });
    const usages = (symbol) => code.places(symbol, { kind: 'usages' });
    for (const symbol of [
      'Basket.add',
      'shop.cart.Cart.add',
      'shop/cart.ts#Cart.add',
      'shop/cart.ts:2',
    ])
      expect(await usages(symbol)).toEqual(['a.ts:2']);
    expect([await usages('cart.total'), await usages('Basket.size')]).toEqual([
      ['a.ts:1'],
      ['a.ts:3', 'shop/cart.ts:6'],
    ]);
    await expect(usages('Trolley.add')).rejects.toMatchObject({
      code: 'source_not_found',
      details: { candidates: ['shop/cart.ts#Cart.add'] },
    });
  });

  it('is shown by file, with its resolved hits first, and for callers with their symbols', async () => {
    const code = await codeOf({
      'cart.ts': CART,
      'a.ts': 'export function guess(it) {\n  it.add();\n  new Set().add(1);\n}',
      'b.ts':
        "import { Cart } from './cart';\nfunction fill(cart: Cart) {\n  cart.add();\n  cart.add();\n}",
    });
    expect((await code.text('find', { symbol: 'Cart.add', kind: 'usages' })).split('\n')).toEqual([
      'b.ts',
      '3:cart.add();',
      '4:cart.add();',
      'By name only, so these may mean something else:',
      'a.ts:2:it.add();',
      'Left out: 1 line with a namesake.',
    ]);
    const callers = await code.text('find', { symbol: 'Cart.add', kind: 'callers' });
    expect(callers.split('\n').slice(0, 3)).toEqual([
      'b.ts',
      '3 #fill: cart.add();',
      '4:cart.add();',
    ]);
  });

  it('means what the files say now, though its own file is unchanged', async () => {
    const code = await codeOf({
      'cart.ts': `${CART}export class Bag {\n  add() {}\n}`,
      'make.ts': "export { Cart as Made } from './cart';",
      'a.ts': "import { Made } from './make';\nnew Made().add();",
    });
    const totals = async () =>
      (await code.call('find', { symbol: 'Cart.add', kind: 'usages' })).totals;
    expect(await totals()).toMatchObject({ resolved: 1, namesakes: 0 });
    code.write({ 'make.ts': "export { Bag  as Made } from './cart';" });
    expect(await totals()).toMatchObject({ resolved: 0, namesakes: 1 });
    rmSync(`${code.root}/make.ts`);
    expect(await totals()).toMatchObject({ resolved: 0, name: 1 });
  });

  it('survives types and imports that are defined by themselves, and very deep code', async () => {
    const code = await codeOf({
      'cart.ts': `${CART}export * from './a';`,
      'a.ts':
        "export * from './cart';\nimport { lost } from './cart';\ntype A<T> = A<A<T>>;\nclass B extends B {}\nconst c = c.d;\nfunction f(a: A<B>, b: B) {\n  a.add();\n  b.add();\n  c.add();\n  lost.add();\n}",
      'deep.ts': `${'[\n'.repeat(3000)}it.add()${']\n'.repeat(3000)}`,
      'long.ts': `it${'\n.next()'.repeat(3000)}.add();`,
    });
    expect((await code.call('find', { symbol: 'Cart.add', kind: 'usages' })).totals).toMatchObject({
      resolved: 0,
      name: 6,
    });
  });
});

it('names the tests that reach a function, the nearest first', async () => {
  const code = await codeOf({
    'shop.py':
      'def tax():\n    pass\n\nclass Bill:\n    def __init__(self):\n        self.tax = tax()\n\ndef checkout():\n    return Bill()\n',
    'test_a.py':
      'import shop\n\ndef test_checkout():\n    def inner():\n        shop.checkout()\n\ndef test_other():\n    assert shop\n',
    'test_b.py': 'from shop import tax\n\ndef test_tax():\n    tax()\n',
  });
  expect((await code.call('find', { symbol: 'shop.py#tax', kind: 'tests' })).results).toMatchObject(
    [
      { chunk_id: 'test_b.py#test_tax', basis: 'resolved' },
      { chunk_id: 'test_a.py#test_checkout', through: ['checkout', 'Bill'] },
    ],
  );
});

describe('dependents', () => {
  const paths = (mapping) => JSON.stringify({ compilerOptions: { paths: mapping } });

  it("go by the paths of each folder's tsconfig, and of the one that it extends", async () => {
    const code = await codeOf({
      'tsconfig.base.json': paths({ '@shared/*': ['./shared/*'] }),
      'tsconfig.json': '\uFEFF// Settings\r\n{ "extends": "./tsconfig.base.json", }',
      'shared/cart.ts': CART,
      'main.ts': "import '@shared/cart';",
      ...Object.fromEntries(
        ['web', 'admin'].flatMap((app) => [
          [`${app}/tsconfig.json`, paths({ '@/*': ['./src/*'] })],
          [`${app}/src/cart.ts`, CART],
          [`${app}/src/page.ts`, "import { Cart } from '@/cart';"],
        ]),
      ),
    });
    expect(await dependentsOf(code, 'shared/cart.ts')).toEqual(['main.ts']);
    expect(await dependentsOf(code, 'web/src/cart.ts')).toEqual(['web/src/page.ts']);
  });

  it("go through a workspace package's exports and barrel, built or not", async () => {
    const code = await codeOf({
      'core/package.json': JSON.stringify({
        name: '@shop/core',
        exports: { '.': { import: './dist/index.js' } },
      }),
      'core/src/index.ts': "export * from './cart.js';\nexport * from './tax.js';",
      'core/src/cart.ts': CART,
      'core/src/tax.ts': 'export const tax = 1;',
      'app/a.ts': "import { Cart } from '@shop/core';",
      'app/b.ts': "import * as core from '@shop/core';\ncore.total();",
      'app/c.ts': "import { tax } from '@shop/core';\nconst total = tax;",
    });
    expect(await dependentsOf(code, 'core/src/cart.ts')).toEqual([
      'app/a.ts',
      'app/b.ts',
      'core/src/index.ts',
    ]);
  });

  it.each([
    [
      'Go',
      'cart.go',
      {
        'cart.go': 'package shop\nfunc Total() {}',
        'a.go': 'package shop\nfunc a() { Total() }',
        'x.go': 'package shop\nfunc x(Total func()) { Total() }',
      },
    ],
    [
      'Java',
      'Cart.java',
      {
        'Cart.java': 'package shop;\nclass Cart {}',
        'a.java': 'package shop;\nclass A { Cart cart; }',
        'x.java': 'package other;\nclass X { Cart cart; }',
      },
    ],
  ])(
    'in %s include the files of the same package that use it',
    async (_language, symbol, files) => {
      const { results } = await (await codeOf(files)).call('find', { symbol, kind: 'dependents' });
      expect(results).toMatchObject([
        { path: expect.stringMatching(/^a\./), line: 2, indirect: true },
      ]);
    },
  );
});
