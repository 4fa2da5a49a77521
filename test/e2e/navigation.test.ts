import { rmSync, symlinkSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { callTool } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const CART = `/** Holds items. */
export class Cart {
  add(item) {
    return item;
  }
}

export function add(left, right) {
  return left + right;
}
`;
const SHOP = {
  'src/cart.ts': CART,
  'src/order.ts':
    "import { add } from './cart.js';\nexport function addTax(sum) {\n  return add(sum, add(1, 2));\n}\n",
  'a/cart.test.ts': "import { add } from '../src/cart';\nfunction readd() { add(1, 1); }\n",
  'README.md': '# add\nCall add.\n',
};
let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start(['--symbol-index', 'tags.jsonl', '--symbol-index', 'build/tags']);
  client = await hub.connect();
});

async function codeOf(files, name?) {
  const code = new Code(client, await hub.add(sandbox.repository(files, name)));
  await code.ready();
  return code;
}

describe('find', () => {
  it('narrows definitions by owner, kind and folder, and forgives letter case last', async () => {
    const code = await codeOf(SHOP);
    expect(await code.places('add')).toEqual(['src/cart.ts:8', 'src/cart.ts:3']);
    expect(await code.places('Cart::add')).toEqual(['src/cart.ts:3']);
    expect(await code.places('shop.Cart')).toEqual(['src/cart.ts:2']);
    expect(await code.places('add', { definition_kind: 'method' })).toEqual(['src/cart.ts:3']);
    expect(await code.places('add', { filter_path: 'a' })).toEqual([]);
    expect(await code.text('find', { symbol: 'addtax' })).toMatch(
      /^src\/order.ts#addTax \(2-4\) .*\n.*letter case/,
    );
  });

  it('sees an edit and a deletion at once', async () => {
    const code = await codeOf(SHOP);
    for (let round = 1; round <= 20; round++) {
      code.write({ 'src/cart.ts': `${'\n'.repeat(round)}function add() {}` });
      expect(await code.places('add')).toEqual([`src/cart.ts:${round + 1}`]);
    }
    rmSync(`${code.root}/src/order.ts`);
    expect(await code.places('addTax')).toEqual([]);
  });

  it('lists usages by line, working code first, and says which definitions they are for', async () => {
    const code = await codeOf(SHOP);
    const kind = 'usages';
    expect(await code.places('add', { kind })).toEqual([
      'src/order.ts:1',
      'src/order.ts:3',
      'a/cart.test.ts:1',
      'a/cart.test.ts:2',
    ]);
    expect(await code.call('find', { symbol: 'add', kind, limit: 2 })).toMatchObject({
      results: [{}, { chunk_id: 'src/order.ts#addTax', text: 'return add(sum, add(1, 2));' }],
      has_more: true,
      note: expect.stringMatching(/all 2 definitions: src\/cart.ts#add, src\/cart.ts#Cart.add/),
    });
  });

  it('names a file that is too large to parse', async () => {
    const code = await codeOf({ 'big.js': 'function huge() {}\n'.repeat(240_000) });
    expect((await code.call('find', { symbol: 'huge' })).warnings).toMatchObject([
      { code: 'not_parsed', message: expect.stringContaining('big.js') },
    ]);
  });

  it.each([
    [
      'src/lib/index.ts',
      {
        'src/a.ts': "import './lib'",
        'src/lib/b.ts': "export * from '.'",
        'c.js': "require('@/lib/index')",
      },
      { 'x.ts': "import './lib'", 'y.ts': "import 'lib'" },
    ],
    [
      'pkg/util.py',
      {
        'a.py': 'import pkg.util',
        'pkg/b.py': 'from . import (x,\n util)',
        'pkg/sub/c.py': 'from ..util import y',
      },
      { 'other/x.py': 'from . import util', 'y.py': 'import utility' },
    ],
    [
      'net/src/tcp/mod.rs',
      {
        'net/src/lib.rs': 'mod tcp;',
        'net/src/udp.rs': 'use crate::{io, tcp::Stream};',
        'app/src/main.rs': 'use net::tcp::Stream;',
      },
      { 'app/src/x.rs': 'use crate::tcp;' },
    ],
    [
      'root.go',
      { 'doc/a.go': 'package d\nimport "example.com/m"' },
      { 'go.mod': 'module example.com/m', 'x/x.go': 'package x\nimport "example.com/m/doc"' },
    ],
    [
      'win/own.h',
      { 'win/a.c': '#include "own.h"\n' },
      { 'unix/own.h': '', 'unix/a.c': '#include "own.h"\n' },
    ],
    ['app/json.py', { 'app/a.py': 'from .json import load' }, { 'app/__init__.py': 'import json' }],
    [
      'internal/db/conn.go',
      { 'main.go': 'package m\nimport "example.com/m/internal/db"' },
      { 'x.go': 'package m\nimport "example.com/m/db"' },
    ],
    [
      'src/org/shop/Cart.java',
      {
        'A.java': 'import org.shop.Cart;',
        'B.java': 'import org.shop.*;',
        'C.java': 'import static org.shop.Cart.of;',
      },
      { 'X.java': 'import org.shop.Item;' },
    ],
    [
      'include/net/tcp.h',
      { 'a.c': '#include <net/tcp.h>\n', 'include/net/b.h': '#include "tcp.h"\n' },
      { 'x.c': '#include <linux/tcp.h>\n' },
    ],
    [
      'lib/shop/cart.rb',
      { 'a.rb': "require 'shop/cart'", 'lib/b.rb': "require_relative 'shop/cart'" },
      { 'x.rb': "require_relative 'cart'" },
    ],
    [
      'src/Shop/Cart.php',
      { 'a.php': '<?php use App\\Shop\\Cart;' },
      { 'x.php': '<?php use App\\Shop\\Item;' },
    ],
    [
      'tools/cart.py',
      { 'tools/run': '#!/usr/bin/env python3\nimport cart' },
      { 'tools/other': '#!/bin/sh\nsource cart' },
    ],
  ])('finds the dependents of %s', async (symbol, dependents, others) => {
    const code = await codeOf({ [symbol]: '\n', ...dependents, ...others });
    const places = await code.places(symbol, { kind: 'dependents' });
    expect(places.map((place) => place.split(':')[0]).sort()).toEqual(
      Object.keys(dependents).sort(),
    );
  });

  it("does not let one file's imports crowd out other dependents", async () => {
    const code = await codeOf({
      'lib.py': '',
      'a.py': 'from lib import x\nfrom lib import y\n',
      'b.py': 'import lib\n',
    });
    const within = (limit) => code.places('lib.py', { kind: 'dependents', limit });
    expect(await within(3)).toEqual(['a.py:1', 'a.py:2', 'b.py:1']);
    expect(await within(2)).toEqual(['a.py:1', 'b.py:1']);
  });

  it('finds dependents by a name that is no file', async () => {
    const code = await codeOf({
      'a.ts': "import fp from 'lodash/fp';\n// import 'lodash'\nlodash();",
    });
    expect(await code.places('lodash', { kind: 'dependents' })).toEqual(['a.ts:1']);
  });
});

describe('get_chunk', () => {
  it('takes a line of a stack trace, or a name that is defined once', async () => {
    const code = await codeOf(SHOP);
    const idOf = async (chunk_id) => (await code.call('get_chunk', { chunk_id })).chunk_id;
    for (const given of ['src/cart.ts:4', `${code.root}/src/cart.ts:4:12`, 'Cart.add'])
      expect(await idOf(given)).toBe('src/cart.ts#Cart.add');
    expect(await idOf('src/cart.ts:1')).toBe('src/cart.ts#Cart');
    expect(await idOf('src/order.ts:1')).toMatch(/^src\/order.ts#@/);

    await expect(idOf('add')).rejects.toThrow(/src\/cart.ts#add, src\/cart.ts#Cart.add/);
    await expect(idOf('addtax')).rejects.toThrow(/must be path#name/);
    await expect(idOf('src/cart.ts:99')).rejects.toThrow(/no code at line 99/);
  });

  it('gives the present text of the same symbol after an edit, or an error', async () => {
    const code = await codeOf(SHOP);
    const read = (chunk_id, input = {}) => code.call('get_chunk', { chunk_id, ...input });
    code.write({ 'src/cart.ts': `// new\n\n${CART.replace('left + right', 'right + left')}` });
    expect(await read('src/cart.ts#add', { context_lines: 99 })).toMatchObject({
      start_line: 10,
      content: 'export function add(left, right) {\n  return right + left;\n}',
      context_before: expect.stringMatching(/^\/\/ new/),
      context_lines_clamped: true,
    });
    expect((await read('src/cart.ts#Cart')).doc_comment).toBe('/** Holds items. */');

    code.write({ 'src/cart.ts': CART.replace('function add', 'function sum') });
    await expect(read('src/cart.ts#add')).rejects.toThrow(
      /has no "add" now.*src\/cart.ts#Cart.add/,
    );
    rmSync(`${code.root}/src/cart.ts`);
    await expect(read('src/cart.ts#Cart')).rejects.toMatchObject({ code: 'source_not_found' });
  });

  it('never gives one overload, or one block, for another', async () => {
    const [byInt, byText] = ['void put(int a) { one(); }', 'void put(String a) { two(); }'];
    const code = await codeOf({
      'A.java': `class A {\n${byInt}\n${byText}\n}`,
      'notes.txt': 'first words',
    });
    const [first, second] = (await code.call('find', { symbol: 'put' })).results;
    const [block] = await code.ids('first words');
    code.write({
      'A.java': `class A {\n${byText}\nvoid put(long a) {}\n}`,
      'notes.txt': 'other words',
    });
    expect((await code.call('get_chunk', { chunk_id: second.chunk_id })).content).toBe(byText);
    for (const chunk_id of [first.chunk_id, block]) {
      await expect(code.call('get_chunk', { chunk_id })).rejects.toMatchObject({
        code: 'source_not_found',
      });
    }
  });

  it.each([
    ['a.ts', 'list', 'const api = router({ users: { list() {} } });', ['users', 'orders']],
    ['a.rs', 'fmt', 'impl Display for E { fn fmt() {} }', ['Display', 'Debug']],
    ['a.md', 'Fixed', '# Changes\n## 1.0\n### Fixed\nA leak.', ['1.0', '2.0']],
  ])(
    'does not give a namesake under another owner in %s',
    async (file, symbol, text, [owner, other]) => {
      const code = await codeOf({ [file]: text });
      const [{ chunk_id }] = (await code.call('find', { symbol })).results;
      await code.call('get_chunk', { chunk_id });
      code.write({ [file]: text.replace(owner, other) });
      await expect(code.call('get_chunk', { chunk_id })).rejects.toMatchObject({
        code: 'source_not_found',
      });
    },
  );

  it('reads several ids in one call, each chunk once, and a bad one loses no other', async () => {
    const code = await codeOf(SHOP);
    const chunk_ids = ['addTax', 'src/cart.ts#gone', 'src/cart.ts:4', 'Cart.add', '../a.ts#b'];
    expect((await code.call('get_chunk', { chunk_ids })).results).toMatchObject([
      { chunk_id: 'src/order.ts#addTax', content: expect.stringContaining('add(sum') },
      { chunk_id: 'src/cart.ts#gone', error: { code: 'source_not_found' } },
      { chunk_id: 'src/cart.ts#Cart.add', start_line: 3 },
      { chunk_id: '../a.ts#b', error: { code: 'workspace_escape' } },
    ]);
    expect(await code.text('get_chunk', { chunk_ids })).toMatch(
      /add\(sum.*\n\nsrc\/cart.ts#gone: source_not_found: .*has no "gone".*return item/s,
    );
    await expect(code.call('get_chunk', { chunk_ids, project: 'none' })).rejects.toThrow(/none/);
  });

  it('shares one budget among several chunks, and cuts only the long ones', async () => {
    const long = (name) => `def ${name}():\n${'    say("größe")\n'.repeat(900)}`;
    const code = await codeOf({ 'a.py': `${long('one')}${long('two')}def three(): pass\n` });
    const read = (byte_limit) =>
      code.call('get_chunk', { chunk_ids: ['one', 'two', 'three'], byte_limit });
    for (const byte_limit of [1000, 2501, 30_000]) {
      const reply = await read(byte_limit);
      const bytes = Buffer.byteLength(JSON.stringify(reply));
      expect([bytes <= byte_limit, bytes > byte_limit - 100]).toEqual([true, true]);
      const [one, two, three] = reply.results.map(({ content }) => content.split('\n'));
      expect(Math.abs(one.length - two.length)).toBeLessThan(3);
      expect(reply.results[0].note).toContain(`from line ${one.length + 1} is left out`);
      expect(three).toEqual(['def three(): pass']);
    }
    await expect(read(100)).rejects.toThrow(/need a byte_limit of \d+/);
  });

  it('cuts a very long symbol, and says where', async () => {
    const code = await codeOf({ 'a.py': `def long():\n${'    step()\n'.repeat(9000)}` });
    const { content, note, end_line } = await code.call('get_chunk', { chunk_id: 'a.py#long' });
    expect([note, end_line]).toEqual([
      expect.stringContaining(`line ${content.split('\n').length}.`),
      9001,
    ]);
  });

  it.each([
    ['7', 'invalid_argument'],
    ['../outside.ts#secret', 'workspace_escape'],
    ['link.ts#secret', 'workspace_escape'],
    ['link.ts:1', 'workspace_escape'],
    ['.git/config#a', 'invalid_argument'],
    ['image.png#a', 'invalid_argument'],
  ])('refuses %s', async (chunk_id, code) => {
    const outside = sandbox.folder({ 'outside.ts': 'function secret() {}' }, '.');
    const own = await codeOf({ 'image.png': Buffer.from([1, 0, 2]) });
    symlinkSync(`${outside}/outside.ts`, `${own.root}/link.ts`);
    await expect(own.call('get_chunk', { chunk_id })).rejects.toMatchObject({ code });
  });
});

it('gives an outline down to a depth, and counts what lies deeper', async () => {
  const code = await codeOf({ 'a.py': 'class A:\n  class B:\n    def c(): pass\ndef d(): pass\n' });
  const outline = async (target, depth) => {
    const { results, note } = await code.call('explore', { target, depth });
    return [results.map((result) => result.chunk_id.slice('a.py#'.length)).join(' '), note];
  };
  expect(await outline('a.py', 1)).toEqual(['A d', 'Left out: 2 deeper symbols.']);
  expect(await outline('a.py', 3)).toEqual(['A A.B A.B.c d', undefined]);
  expect(await outline('a.py#A', 1)).toEqual(['A A.B', 'Left out: 1 deeper symbol.']);
});

it('drops the innermost symbols from an outline that is too long, and opens one by its id', async () => {
  const code = await codeOf(SHOP);
  const idsOf = async (input) =>
    (await code.call('explore', input)).results.map((result) => result.chunk_id);
  expect(await idsOf({ target: 'src/cart.ts', limit: 2 })).toEqual([
    'src/cart.ts#Cart',
    'src/cart.ts#add',
  ]);
  expect(await idsOf({ target: 'src/cart.ts#Cart' })).toEqual([
    'src/cart.ts#Cart',
    'src/cart.ts#Cart.add',
  ]);
});

it('gives ids in a group that need no other argument, and only to a token that may use them', async () => {
  await codeOf({ 'a.ts': 'function sharedName() { west(); }' }, 'west');
  await codeOf({ 'a.ts': 'function sharedName() { east(); }' }, 'east');
  const found = await callTool(client, 'find', {
    symbol: 'sharedName',
    group: 'all',
    filter_path: 'east/a.ts',
  });
  expect(found.results).toMatchObject([
    { path: 'east/a.ts', project: 'east', chunk_id: 'east:a.ts#sharedName' },
  ]);
  const input = { chunk_id: 'east:a.ts#sharedName' };
  expect((await callTool(client, 'get_chunk', input)).content).toContain('east()');
  await expect(callTool(client, 'explore', { target: 'a.ts', group: 'all' })).rejects.toMatchObject(
    { code: 'scope_required' },
  );

  const created = await hub.post('/admin/token.create', {
    name: 'west-only',
    scopes: ['hub.read'],
    projects: ['west'],
  });
  const limited = await hub.connect((await created.json()).token);
  await expect(callTool(limited, 'get_chunk', input)).rejects.toMatchObject({
    code: 'source_not_found',
  });
});

describe('mode symbol', () => {
  const symbols = (code, pattern, input = {}) =>
    code.call('workspace_search', { mode: 'symbol', pattern, ...input });
  const namesOf = ({ items }) => items.map(({ name, channel }) => `${name} ${channel}`);

  it('ranks whole names, then starts, then parts, within the filters', async () => {
    const code = await codeOf({ ...SHOP, 'vendor/v.py': 'def adder(): 1' });
    expect(namesOf(await symbols(code, 'ADD', { language: 'TypeScript' }))).toEqual([
      'add exact',
      'add exact',
      'addTax prefix',
      'readd substring',
    ]);
    expect(namesOf(await symbols(code, 'add', { symbol_kind: 'method' }))).toEqual(['add exact']);
    expect(namesOf(await symbols(code, 'adde', { vendor: 'include' }))).toEqual(['adder prefix']);
    expect(await symbols(code, 'add', { max_matches: 1 })).toMatchObject({
      status: 'partial',
      items: [{ channel: 'exact' }],
    });
  });

  it('reads symbol indexes, and calls a tag current only at its commit in a clean tree', async () => {
    const code = await codeOf({
      '.gitignore': 'tags*',
      'cart.scala': 'class Cart',
      'cart.py': 'class Cart: 1',
    });
    const source_revision = sandbox.git(code.root, 'rev-parse', 'HEAD').trim();
    const lines = [
      { _type: 'ptag', name: 'CartHeader', path: 'x' },
      { name: 'Cart', path: 'cart.scala', line: '1', kind: 'class', source_revision },
      { name: 'Cart', path: 'cart.py', line: 1 },
      { name: 'Cart', path: '../outside.kt', line: 1 },
    ].map((tag) => JSON.stringify(tag));
    code.write({
      'tags.jsonl': `\uFEFF${lines.join('\r\n\r\n')}`,
      'build/tags': '!_TAG_FILE_FORMAT\t2\nCartTotal\t../cart.scala\t/^fun x$/;"\tf\tline:7\n',
    });
    expect(await symbols(code, 'cart')).toMatchObject({
      status: 'ok',
      items: [
        { path: 'cart.py', basis: 'observed', validity: 'current' },
        { path: 'cart.scala', basis: 'generated_index', line: 1, validity: 'current' },
        { path: 'cart.scala', name: 'CartTotal', kind: 'function', line: 7, validity: 'unknown' },
      ],
    });

    code.write({ 'cart.scala': '\nclass Cart', 'build/tags': 'Symbols of the shop\n' });
    expect(await symbols(code, 'cart', { language: 'scala' })).toMatchObject({
      items: [{ validity: 'stale' }],
      metadata: { validity: 'stale' },
      warnings: [
        { code: 'symbol_index_unreadable', message: expect.stringMatching(/build\/tags.*line 1/) },
      ],
    });
  });
});

it('leaves a large project idle until a search, while find and outlines work', async () => {
  const callers = Array.from({ length: 120 }, (_, at) => [
    `use${at}.ts`,
    `function f${at}() {\n  addTax(1);\n}`,
  ]);
  const root = sandbox.folder({ ...SHOP, ...Object.fromEntries(callers) });
  const own = await sandbox.start([
    ...sandbox.profile('search: {eager_files: 100}'),
    '--workspace',
    root,
  ]);
  const code = new Code(await own.connect(), root);
  await code.ready();
  expect(await code.call('find', { symbol: 'addTax' })).toMatchObject({
    results: [{ chunk_id: 'src/order.ts#addTax' }],
    warnings: [{ code: 'files_not_parsed', message: expect.stringContaining('120 more files') }],
  });
  expect(await code.places('addTax', { kind: 'usages', limit: 200 })).toHaveLength(120);
  expect((await code.call('explore', { target: 'src/cart.ts' })).results).toHaveLength(3);
  expect((await code.ready()).layers).toMatchObject({
    text: 'ready',
    symbols: 'idle',
    ranking: 'idle',
  });

  expect((await code.ids('addTax'))[0]).toBe('src/order.ts#addTax');
  expect((await code.ready()).layers).toMatchObject({ symbols: 'ready', ranking: 'ready' });
  expect((await code.call('find', { symbol: 'addTax' })).warnings).toBeUndefined();
});
