import { beforeAll, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();

/** Each has `total` defined once, used once, and named in a comment and a string. */
const SAMPLES = [
  {
    file: 'cart.ts',
    text: `import { Item } from './item';
export interface Priced { price: number }
export type Id = string;
export enum State { Open }
export class Cart {
  // total of all
  total(): number {
    return log('total');
  }
}
export const checkout = (cart: Cart) => cart.total();`,
    outline: [
      'Interface Priced 2-2',
      'TypeAlias Id 3-3',
      'Enum State 4-4',
      'Const State.Open 4-4',
      'Class Cart 5-10',
      'Method Cart.total 7-9',
      'Function checkout 11-11',
    ],
    imports: ['./item'],
  },
  {
    file: 'cart.tsx',
    text: `import React from 'react';
function total(): number { return log('total'); } // total
export function Cart() {
  return <b>total {total()}</b>;
}`,
    outline: ['Function total 2-2', 'Function Cart 3-5'],
    imports: ['react'],
  },
  {
    file: 'cart.js',
    text: `const item = require('./item');
class Cart {}
// total
Cart.prototype.total = function () {
  return 'total';
};
exports.checkout = (cart) => \`\${cart.total()}\`;`,
    outline: ['Class Cart 2-2', 'Method Cart.total 4-6', 'Function checkout 7-7'],
    imports: ['./item'],
  },
  {
    file: 'cart.py',
    text: `from shop.item import Item
LIMIT = 3
class Cart:
    @property
    def total(self):
        """The total."""  # total
def checkout(cart):
    return f"{cart.total}"`,
    outline: [
      'Const LIMIT 2-2',
      'Class Cart 3-6',
      'Method Cart.total 4-6',
      'Function checkout 7-8',
    ],
    imports: ['shop.item'],
  },
  {
    file: 'cart.go',
    text: `package shop
import "fmt"
type Cart struct{}
type Priced interface{}
// total
func (c *Cart) total() string {
	return "total"
}
func Checkout(c Cart) { fmt.Print(c.total()) }`,
    outline: [
      'Struct Cart 3-3',
      'Interface Priced 4-4',
      'Method Cart.total 6-8',
      'Function Checkout 9-9',
    ],
    imports: ['fmt'],
  },
  {
    file: 'cart.rs',
    text: `use crate::item::Item;
pub struct Cart;
pub trait Priced {}
impl Cart {
    /// total
    pub fn total(&self) -> &str { "total" }
}
fn checkout(cart: Cart) { cart.total(); }`,
    outline: [
      'Struct Cart 2-2',
      'Trait Priced 3-3',
      'Impl impl Cart 4-7',
      'Method Cart.total 6-6',
      'Function checkout 8-8',
    ],
    imports: ['crate::item::Item'],
  },
  {
    file: 'Cart.java',
    text: `import java.util.List;
public class Cart {
  /** total */
  @Override
  public String total() { return "total"; }
  enum State {}
  void checkout() { total(); }
}`,
    outline: [
      'Class Cart 2-8',
      'Method Cart.total 4-5',
      'Enum Cart.State 6-6',
      'Method Cart.checkout 7-7',
    ],
    imports: ['java.util.List'],
  },
  {
    file: 'cart.c',
    text: `#include <stdio.h>
#define LIMIT 3
struct cart { int size; };
/* total */
static const char *total(struct cart *cart)
{
	return "total";
}
void checkout(void) { total(NULL); }`,
    outline: ['Macro LIMIT 2-2', 'Struct cart 3-3', 'Function total 5-8', 'Function checkout 9-9'],
    imports: ['stdio.h'],
  },
  {
    file: 'cart.cpp',
    text: `#include "item.h"
namespace shop {
class Cart {
  // total
  auto total() const { return "total"; }
};
void Cart::checkout() { total(); }
}`,
    outline: [
      'Module shop 2-8',
      'Class shop.Cart 3-6',
      'Method shop.Cart.total 5-5',
      'Method shop.Cart.checkout 7-7',
    ],
    imports: ['item.h'],
  },
  {
    file: 'Cart.cs',
    text: `using System.Linq;
public interface IPriced {}
public class Cart {
  // total
  public string total() => "total";
  void Checkout() { Log($"{total()}"); }
}`,
    outline: [
      'Interface IPriced 2-2',
      'Class Cart 3-7',
      'Method Cart.total 5-5',
      'Method Cart.Checkout 6-6',
    ],
    imports: ['System.Linq'],
  },
  {
    file: 'cart.rb',
    text: `require 'json'
module Shop
  class Cart
    # total
    def total
      'total'
    end
    def self.checkout(cart) = cart.total
  end
end`,
    outline: [
      'Module Shop 2-10',
      'Class Shop.Cart 3-9',
      'Method Shop.Cart.total 5-7',
      'Method Shop.Cart.checkout 8-8',
    ],
    imports: ['json'],
  },
  {
    file: 'Cart.php',
    text: `<?php
use Shop\\Item;
class Cart {
  // total
  public function total() { return 'total'; }
}
function checkout($cart) { return $cart->total(); }`,
    outline: ['Class Cart 3-6', 'Method Cart.total 5-5', 'Function checkout 7-7'],
    imports: ['Shop\\Item'],
  },
  {
    file: 'cart.sh',
    text: `source ./item.sh
# total
total() {
  echo 'total'
}
function checkout { echo "$(total)"; }`,
    outline: ['Function total 3-5', 'Function checkout 6-6'],
    imports: ['./item.sh'],
  },
];

let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function codeOf(files) {
  return new Code(client, await hub.add(sandbox.folder(files)));
}

async function outlineOf(code, target) {
  const { results } = await code.call('explore', { target });
  return results.map(
    ({ kind, chunk_id, start_line, end_line }) =>
      `${kind} ${chunk_id.slice(target.length + 1)} ${start_line}-${end_line}`,
  );
}

describe.each(SAMPLES)('$file', ({ file, text, outline, imports }) => {
  it('has its outline and imports, however it was saved', async () => {
    const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const code = await codeOf({
      [file]: text,
      [`crlf/${file}`]: windows,
      [`wide/${file}`]: Buffer.from(windows, 'utf16le'),
    });
    for (const target of [file, `crlf/${file}`, `wide/${file}`]) {
      expect(await outlineOf(code, target)).toEqual(outline);
      const { results, note } = await code.call('find', { symbol: target, kind: 'imports' });
      expect([results.map(({ imported }) => imported), note]).toEqual([imports, undefined]);
    }
  });

  it('tells a definition from a usage, and both from comments and strings', async () => {
    const code = await codeOf({ [file]: text });
    const definitions = await code.call('find', { symbol: 'total' });
    expect(definitions.results).toMatchObject([{ chunk_id: expect.stringMatching(/[#.]total$/) }]);
    expect(text.split('\n')[definitions.results[0].line - 1]).toContain('total');
    const usages = await code.call('find', { symbol: 'total', kind: 'usages' });
    expect(usages.results).toMatchObject([
      { chunk_id: expect.stringMatching(/[#.](checkout|Cart)$/i) },
    ]);
  });
});

it('takes Markdown headings for symbols, but not those in code or front matter', async () => {
  const text =
    '---\n# no\n---\n# Guide\n```sh\n# no\n```\n## C# set-up\ntext\n\nLimits\n------\nend';
  const code = await codeOf({ 'a#b.md': text });
  expect(await outlineOf(code, 'a#b.md')).toEqual([
    'Section Guide 4-13',
    'Section C# set-up 8-9',
    'Section Limits 11-13',
  ]);
  expect(await code.places('Limits')).toEqual(['a#b.md:11']);
  expect((await code.call('get_chunk', { chunk_id: 'a#b.md#C# set-up' })).content).toBe(
    '## C# set-up\ntext',
  );
});

it.each([
  [
    'fields.h',
    'struct a {\n  COMMON_FIELDS\n  MORE_FIELDS\n};\nenum e {\n  ONLY_ONE\n};',
    ['Struct a 1-4', 'Enum e 5-7', 'Const e.ONLY_ONE 6-6'],
  ],
  [
    'attribute.h',
    'static inline __alloc_size(1) void *grab(int size)\n{\n}',
    ['Function grab 1-3'],
  ],
  [
    'branches.c',
    'void a(void) {\n#if X\n  for (;x;) {\n#else\n  for (;;) {\n#endif\n  }\n}\nvoid b(void) {}',
    ['Function a 1-8', 'Function b 9-9'],
  ],
  [
    'point.h',
    'struct Point {\n  int norm() const { return 1; }\n};',
    ['Struct Point 1-3', 'Method Point.norm 2-2'],
  ],
  [
    'card.tsx',
    'export const { useCard } = api;\nexport default memo(function Card() {\n  const send = useCallback(() => 1);\n});',
    ['Const useCard 1-1', 'Function Card 2-4', 'Function Card.send 3-3'],
  ],
  [
    'route.ts',
    'interface Route {\n  <A>(a: A): Box<A>\n\n  // Two\n  <\n    A,\n  >(a: A, b: A): Box<A>\n}\ntype Path = string',
    ['Interface Route 1-8', 'TypeAlias Path 9-9'],
  ],
  ['pair.py', 'LOW, HIGH = 1, 2', ['Const LOW 1-1', 'Const HIGH 1-1']],
])('reads the idioms in %s', async (file, text, outline) => {
  expect(await outlineOf(await codeOf({ [file]: text }), file)).toEqual(outline);
});

it.each([
  ['a.rb', 'save', 'user.save!\nuser.save'],
  ['a.sh', 'build', 'make --build /tmp/build build-all\nbuild'],
  ['a.php', '$email', '<?php class A { public $email;\nfunction f() { $this->email; } }'],
])('knows where a name ends in %s', async (file, name, text) => {
  const code = await codeOf({ [file]: text });
  expect(await code.places(name, { kind: 'usages' })).toEqual([`${file}:2`]);
});

it('gives what can be read of a file with syntax errors, and says so', async () => {
  const code = await codeOf({ 'a.ts': 'function before() {}\nconst = = ;\nfunction after() {}\n' });
  expect(await outlineOf(code, 'a.ts')).toEqual(['Function before 1-1', 'Function after 3-3']);
  expect((await code.call('explore', { target: 'a.ts' })).note).toMatch(/could not read all/);
});

it('chunks and ranks a file in a language with no parser', async () => {
  const code = await codeOf({
    'Cart.kt': 'class Cart {\n  fun applyCoupon() = 1\n}\n',
    'b.kt': 'val a = 1',
  });
  const [chunk_id] = await code.ids('apply a coupon');
  expect(await code.call('get_chunk', { chunk_id })).toMatchObject({
    path: 'Cart.kt',
    kind: 'Block',
    end_line: 3,
  });
  expect((await code.call('explore', { target: 'Cart.kt' })).note).toMatch(/no parser/);
});

it("reads files in the project's encoding", async () => {
  const root = await hub.add(
    sandbox.folder({ 'a.py': Buffer.from('def größe():\n  return "é"\n', 'latin1') }),
    { encoding: 'windows-1252' },
  );
  const code = new Code(client, root);
  expect(await code.ids('größe')).toEqual(['a.py#größe']);
  expect((await code.call('get_chunk', { chunk_id: 'a.py#größe' })).content).toContain('"é"');
});
