import { rmSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const SHOP = {
  'README.md': '# Shop\n\n[![ci](a.svg)](b)\n\nShop sells [socks](x) by the pair. It is small.\n',
  'package.json': '{\n  "name": "shop"\n}',
  'src/cart.ts': 'export class Cart {}\nexport function total() {}\nexport function unused() {}\n',
  'src/tax/rates.ts': "import { total } from '../cart.js';\nexport const rateOf = () => total();\n",
  'src/main.ts':
    "import { Cart, total } from './cart.ts';\nimport { rateOf } from './tax/rates.ts';\n// unused\n",
  'src/schema.ts': '// @generated\nexport const schema = 1;\n',
  'third_party/pad.ts': 'export const pad = 1;\n',
  'test/helper.ts': 'export const helper = 1;\n',
  ...Object.fromEntries(
    [1, 2, 3].map((at) => [
      `test/${at}.test.ts`,
      "import { helper } from './helper.ts';\nimport { schema } from '../src/schema.ts';\n",
    ]),
  ),
  'node_modules/left/index.js': 'export function leftPad() {}\n',
};
let hub;
let client;
let shop;

beforeAll(async () => {
  hub = await sandbox.start([...sandbox.profile('search: {eager_files: 100}')]);
  client = await hub.connect();
  shop = await codeOf(SHOP);
});

async function codeOf(files) {
  return new Code(client, await hub.add(sandbox.repository(files)));
}

/** On a busy machine parsing can outlast a call. The reply then says so, and is asked for again. */
async function mapOf(code, input = {}) {
  for (;;) {
    const map = await code.call('explore', input);
    if (!map.warnings?.some(({ message }) => message.includes('in only'))) return map;
  }
}

async function usesIn(code, input = {}) {
  return (await mapOf(code, input)).results
    .filter(({ used_by }) => used_by > 0)
    .map(({ path, used_by, symbols = [] }) => [path, used_by, ...symbols].join(' '));
}

it('maps a project, with working code before tests and what is generated or vendored', async () => {
  const map = await mapOf(shop);
  expect(map).toMatchObject({
    path: '.',
    files: 11,
    mostly: 'typescript',
    about: 'Shop sells socks by the pair.',
    names: ['README.md', 'package.json'],
    entry_points: ['src/main.ts'],
    folders: [
      { path: 'src', files: 4 },
      { path: 'test', mostly: 'test' },
      { path: 'third_party', mostly: 'vendored' },
    ],
    note: expect.stringMatching(/^Left out: 4 of 9 files of code.*what is vendored.$/),
  });
  expect(map.results).toEqual([
    { path: 'src/cart.ts', used_by: 2, symbols: ['total', 'Cart'] },
    { path: 'src/tax/rates.ts', used_by: 1, symbols: ['rateOf'] },
    { path: 'src/main.ts', used_by: 0 },
    { path: 'test/helper.ts', used_by: 3, symbols: ['helper'], role: 'test' },
    { path: 'src/schema.ts', used_by: 3, role: 'generated' },
  ]);
  expect(await shop.text('explore', {})).toMatch(
    /^\.\/ \(11 files, typescript\) Shop sells.*\n src\/ \(4\)\n.*\nsrc\/cart.ts \(2\) total Cart\n/s,
  );
});

it('maps a folder with its users elsewhere, and one that searches leave out', async () => {
  for (const target of ['src/tax', 'src/tax/', `${shop.root}/src/tax`])
    expect(await usesIn(shop, { target })).toEqual(['src/tax/rates.ts 1 rateOf']);
  expect((await mapOf(shop, { target: 'node_modules/left' })).results).toEqual([
    { path: 'node_modules/left/index.js', used_by: 0, symbols: ['leftPad'] },
  ]);
  await expect(shop.call('explore', { target: '..' })).rejects.toMatchObject({
    code: 'workspace_escape',
  });
});

it.each([
  [
    'Python',
    {
      'app/__init__.py': 'from .json import dumps\n',
      'app/json.py': 'def dumps(): pass\ndef loads(): pass\n',
      'app/web.py': 'import json\njson.loads("dumps")\n',
      'run.py': 'import app\napp.dumps()\n',
    },
    ['app/json.py 2 dumps', 'app/__init__.py 1'],
  ],
  [
    'Go',
    {
      'go.mod': 'module example.com/shop/v2\n',
      'context.go': 'package shop\ntype Context struct{}\n',
      'near.go': 'package shop\nvar _ Context\n',
      'a/a.go': 'package a\nimport "example.com/shop/v2"\nvar _ shop.Context\n',
      'b/b.go': 'package b\nimport "context"\nvar _ context.Context\n',
    },
    ['context.go 2 Context'],
  ],
  [
    'Rust',
    {
      'io/Cargo.toml': '[package]\nname = "shop-io"\n',
      'io/src/lib.rs': 'pub struct Error;\npub fn read() {}\n',
      'a/src/one.rs': 'use {shop_io::{Error}, std::io};\nfn one() { shop_io::read(); }\n',
      'a/src/two.rs': 'use std::io::Error;\nfn two() { let read = 1; }\n',
    },
    ['io/src/lib.rs 1 Error read'],
  ],
  [
    'Java',
    {
      'shop/Cart.java': 'package shop;\npublic class Cart {}\n',
      'shop/Till.java': 'package shop;\nclass Till { Cart cart; }\n',
      'web/Page.java': 'package web;\nimport shop.Cart;\nclass Page {}\n',
      'web/Other.java': 'package web;\nimport rival.Cart;\nclass Other { Cart cart; }\n',
    },
    ['shop/Cart.java 2 Cart'],
  ],
  [
    'C',
    {
      'list.h': '#define LIST_MAX 3\nint list_add(void);\n',
      'list.c': '#include "list.h"\n#define free(x)\nint list_add(void) { return LIST_MAX; }\n',
      'app.c': '#include "list.h"\n#include <sys/list.h>\nint main() { free(0); list_add(); }\n',
      'other.c': '#include <sys/list.h>\n',
    },
    ['list.h 2 LIST_MAX', 'list.c 1 list_add'],
  ],
])('tells uses from namesakes in %s, however its files are saved', async (_, files, expected) => {
  const saved = Object.entries(files).map(([path, text]) => [
    path,
    `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  ]);
  for (const each of [files, Object.fromEntries(saved)])
    expect(await usesIn(await codeOf(each))).toEqual(expected);
});

it('lists code that it cannot parse by size, and gives it no count', async () => {
  const code = await codeOf({ 'lib/a.ex': 'a', 'lib/b.ex': 'longer', 'logo.png': '' });
  const { mostly, results, note } = await mapOf(code);
  expect([mostly, results]).toEqual(['ex', [{ path: 'lib/b.ex' }, { path: 'lib/a.ex' }]]);
  expect(note).toContain('end in ex, which have no parser');
});

it('has every edit made before it was asked', async () => {
  const code = await codeOf(SHOP);
  await mapOf(code);
  code.write({ 'src/main.ts': "import { unused } from './cart.ts';\n" });
  expect(await usesIn(code, { target: 'src', limit: 2 })).toEqual(['src/cart.ts 2 total unused']);
  rmSync(`${code.root}/src/tax`, { recursive: true });
  expect(await usesIn(code, { limit: 2 })).toEqual(['src/cart.ts 1 unused']);
});

it('keeps to its budget and depth, and counts a sample of a project that is too large to parse', async () => {
  const filler = `/*${' * A long comment.\n'.repeat(2000)}*/\n`;
  const files = Array.from({ length: 300 }, (_, at) => [
    `p${at % 10}/q${at % 3}/größe${at}.c`,
    `#include "base.h"\n${filler}`,
  ]);
  const code = await codeOf({ ...Object.fromEntries(files), 'base.h': '#define BASE 1\n' });
  for (const byte_limit of [700, 1500, 4000]) {
    const map = await code.call('explore', { byte_limit });
    const text = await code.text('explore', { byte_limit });
    for (const each of [JSON.stringify(map), text])
      expect(Buffer.byteLength(each)).toBeLessThanOrEqual(byte_limit);
    expect(map.results[0].path).toBe('base.h');
    expect(map.note).toContain(`Left out: ${301 - map.results.length} of 301 files`);
    expect(text).toMatch(/index_lagging: Uses are counted in only \d+ of 301 files/);
  }
  const { folders } = await code.call('explore', { depth: 1 });
  expect(folders.map(({ path }) => path).join(' ')).toBe('p0 p1 p2 p3 p4 p5 p6 p7 p8 p9');
  expect(await code.text('explore', { target: 'p1/q1' })).toContain('within this folder alone');
  await expect(code.call('explore', { byte_limit: 50 })).rejects.toThrow(/at least \d+/);
});
