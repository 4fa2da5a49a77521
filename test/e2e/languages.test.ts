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
  {
    file: 'Cart.kt',
    text: `import shop.Item
class Cart(val items: List<Item>, size: Int) {
  constructor() : this(listOf(), 0)
  // total
  @Deprecated("total")
  fun total(): Int = 1
  companion object {
    const val LIMIT = 3
  }
}
enum class State { OPEN }
object Shop
fun Cart.checkout() = "\${total()}"`,
    outline: [
      'Class Cart 2-10',
      'Field Cart.items 2-2',
      'Method Cart.constructor 3-3',
      'Method Cart.total 5-6',
      'Class Cart.Companion 7-9',
      'Const Cart.LIMIT 8-8',
      'Enum State 11-11',
      'Const State.OPEN 11-11',
      'Class Shop 12-12',
      'Function Cart.checkout 13-13',
    ],
    imports: ['shop.Item'],
  },
  {
    file: 'Cart.swift',
    text: `import Foundation
protocol Priced { var price: Int { get } }
struct Cart {
  init() {}
  #if os(iOS)
  /// total
  func total() -> String { "total" }
  #endif
}
enum State { case open, paid }
extension Cart: Priced {
  func checkout() { if #available(iOS 15, *) { print(total(), #fileID) } }
}`,
    outline: [
      'Interface Priced 2-2',
      'Field Priced.price 2-2',
      'Struct Cart 3-9',
      'Method Cart.init 4-4',
      'Method Cart.total 7-7',
      'Enum State 10-10',
      'Const State.open 10-10',
      'Const State.paid 10-10',
      'Impl extension Cart 11-13',
      'Method Cart.checkout 12-12',
    ],
    imports: ['Foundation'],
  },
  {
    file: 'cart.dart',
    text: `import 'package:shop/item.dart';
mixin Priced {}
class Cart with Priced {
  final int size;
  Cart.empty() : size = 0;
  /// total
  @override
  String get total {
    return 'total';
  }
}
extension Paying on Cart {
  String checkout() => 'is $total';
}
const limit = 3;`,
    outline: [
      'Trait Priced 2-2',
      'Class Cart 3-11',
      'Field Cart.size 4-4',
      'Method Cart.empty 5-5',
      'Method Cart.total 7-10',
      'Class Paying 12-14',
      'Method Paying.checkout 13-13',
      'Const limit 15-15',
    ],
    imports: ['package:shop/item.dart'],
  },
  {
    file: 'Cart.vue',
    text: `<template><p title="total">total</p></template>
<!-- <script>function total() {}</script> -->
<script>import './a'</script>
<script setup lang="ts" generic="T extends Array<string>">
import Item from './Item.vue';
function total(): string { return 'total'; }
const checkout = () => total();
</script>
<style>.total { color: red }</style>`,
    outline: ['Function total 6-6', 'Function checkout 7-7'],
    imports: ['./a', './Item.vue'],
  },
  {
    file: 'Cart.svelte',
    text: `<script module>export function total() {}</script>
<script lang="ts">
  import Item from './Item.svelte';
  export let size: number;
  const checkout = () => total();
  $: size = 1;
  $: double = size * 2;
</script>
<svelte:head><script type="application/ld+json">{"total": 1}</script></svelte:head>
{#if size < 3}<p class="total {size}">total</p>{/if}`,
    outline: [
      'Function total 1-1',
      'Variable size 4-4',
      'Function checkout 5-5',
      'Variable double 7-7',
    ],
    imports: ['./Item.svelte'],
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
  [
    'order.rb',
    'class Order\n  attr_accessor :coupon\n  attr_reader :id, "size"\n  alias_method :code, :coupon\n  alias :key :id\n  define_method(:paid?) do\n  end\n  Line = Struct.new(:item) do\n    def cost; end\n  end\n  def a = scope(:b)\nend',
    [
      'Class Order 1-12',
      'Method Order.coupon 2-2',
      'Method Order.coupon= 2-2',
      'Method Order.id 3-3',
      'Method Order.size 3-3',
      'Method Order.code 4-4',
      'Method Order.key 5-5',
      'Method Order.paid? 6-7',
      'Struct Order.Line 8-10',
      'Field Order.Line.item 8-8',
      'Method Order.Line.cost 9-9',
      'Method Order.a 11-11',
    ],
  ],
  [
    'branches.rs',
    "cfg_if::cfg_if! {\n  if #[cfg(unix)] {\n    fn a<'x>(b: &'x u8) { if b { '}' } else { \"}\" } }\n  } else if #[cfg(windows)] {\n    cfg_if! { if #[cfg(x)] { struct B; } }\n  } else {\n    mod c { fn d() {} }\n  }\n}\nfn e() {}",
    ['Function a 3-3', 'Struct B 5-5', 'Module c 7-7', 'Function c.d 7-7', 'Function e 10-10'],
  ],
  [
    'statics.rs',
    'lazy_static! {\n  static ref A: u8 = 1;\n}\nthread_local!(static B: u8 = 2);\nbitflags! {\n  pub struct Mode: u32 {\n    const READ = 1;\n  }\n}\nfn c() {}',
    ['Variable A 2-2', 'Variable B 4-4', 'Struct Mode 6-6', 'Const READ 7-7', 'Function c 10-10'],
  ],
  [
    'Branches.cs',
    'class A {\n  enum E {\n    X,\n#if N\n    Y,\n#endif\n  }\n#if N\n  void B(int a)\n#else\n  void B(long a)\n#endif\n  {}\n#if N\n  void C() {\n#else\n  async void C() {\n#endif\n  }\n  void D() {}\n}',
    [
      'Class A 1-21',
      'Enum A.E 2-7',
      'Const A.E.X 3-3',
      'Const A.E.Y 5-5',
      'Method A.B 9-13',
      'Method A.C 15-19',
      'Method A.D 20-20',
    ],
  ],
  [
    'actor.hpp',
    'UCLASS(Blueprintable)\nclass GAME_API Hero : public Actor {\n  GENERATED_BODY()\n  Q_PROPERTY(int size READ size)\npublic slots:\n  UPROPERTY(EditAnywhere,\n    meta = (Min = "0"))\n  float health;\n  int level GUARDED_BY(lock);\n  UFUNCTION() void heal();\nsignals:\n  Q_INVOKABLE void died();\n  Q_DISABLE_COPY(Hero);\n};\nLIB_API(int) count(void);',
    ['Class Hero 2-14', 'Method Hero.heal 10-10', 'Method Hero.died 12-12', 'Function count 15-15'],
  ],
  [
    'provider.ts',
    'interface Provider {\n  close: () => void;\n  size: number;\n}',
    ['Interface Provider 1-4', 'Method Provider.close 2-2'],
  ],
  [
    'Idioms.kt',
    'class A\n@Inject\nconstructor(val b: B) {\n  fun c() = list {\n    inline = $$"$d"\n  }\n  object E { val f = 1 }\n}',
    ['Class A 1-8', 'Field A.b 3-3', 'Method A.c 4-6', 'Class A.E 7-7', 'Field A.E.f 7-7'],
  ],
  [
    'Clauses.cs',
    'class A {\n  void B() {\n    if (a) { }\n#if N\n    else if (b) { }\n#endif\n    else if (c) { }\n  }\n}',
    ['Class A 1-9', 'Method A.B 2-8'],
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
    'Cart.scala': 'class Cart {\n  def applyCoupon() = 1\n}\n',
    'b.kt': 'val a = 1',
  });
  const [chunk_id] = await code.ids('apply a coupon');
  expect(await code.call('get_chunk', { chunk_id })).toMatchObject({
    path: 'Cart.scala',
    kind: 'Block',
    end_line: 3,
  });
  expect((await code.call('explore', { target: 'Cart.scala' })).note).toMatch(/no parser/);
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

it("takes an assignment for a use of Ruby's writer, and a read for none", async () => {
  const code = await codeOf({
    'order.rb': 'class Order\n  attr_writer :size\n  def note=(text); end\nend',
    'use.rb': 'order.note = 1\norder.note == 1\nnote = 2\norder.note ||= 3\nsend(:note=, 4)',
  });
  expect(await code.places('Order#size=')).toEqual(['order.rb:2']);
  expect(await code.places('note=', { kind: 'usages' })).toEqual([
    'use.rb:1',
    'use.rb:4',
    'use.rb:5',
  ]);
});

it('follows the modules that the branches of a Rust macro declare', async () => {
  const code = await codeOf({
    'Cargo.toml': '[package]\nname = "a"',
    'src/lib.rs':
      'cfg_if! {\n  if #[cfg(unix)] {\n    mod unix;\n  } else {\n    mod other;\n  }\n}',
    'src/other.rs': 'pub fn run() {}',
  });
  expect(await code.places('src/other.rs', { kind: 'dependents' })).toEqual(['src/lib.rs:5']);
});

it.each([
  [
    'app/lib/src/cart.dart',
    {
      'app/pubspec.yaml': 'name: shop',
      'app/lib/shop.dart': "export 'src/cart.dart';",
      'app/test/a_test.dart':
        "import 'package:other/src/cart.dart';\nimport 'package:shop/src/cart.dart';",
    },
    '',
    ['app/lib/shop.dart:1', 'app/test/a_test.dart:2'],
  ],
  [
    'Sources/Shop/Cart.swift',
    {
      'Sources/Shop/Till.swift': 'struct Till {\n  let cart: Cart\n}',
      'Sources/Golf/Bag.swift': 'struct Cart {}\nlet cart = Cart()',
      'Tests/ShopTests/A.swift': '@testable import Shop\nlet cart = Cart()',
    },
    'struct Cart {}',
    ['Sources/Shop/Till.swift:2', 'Tests/ShopTests/A.swift:2'],
  ],
  [
    'src/shop/Carts.kt',
    {
      'src/shop/Till.kt': 'package shop\nval cart = Cart()',
      'src/web/Page.kt': 'package web\nimport shop.empty',
      'src/golf/Bag.kt': 'package golf\nclass Cart\nval cart = Cart()',
    },
    'package shop\nclass Cart\nfun empty() = Cart()',
    ['src/shop/Till.kt:2', 'src/web/Page.kt:2'],
  ],
])('finds the files that depend on %s', async (file, others, text, expected) => {
  const code = await codeOf({ [file]: text, ...others });
  expect((await code.places(file, { kind: 'dependents' })).sort()).toEqual(expected);
});

it("tells a Kotlin method's callers from those of its namesakes, and keeps what it cannot tell", async () => {
  const code = await codeOf({
    'shop/Cart.kt': `package shop
class Cart {
  fun close() {}
  companion object {
    fun of(): Cart = Cart()
  }
}
class Door {
  fun close() {}
}
fun Cart.reopen() = close()`,
    'web/Page.kt': `package web
import shop.*
class Page(private val cart: Cart, val door: Door, val all: List<Cart>) {
  fun leave() {
    cart.close()
    door.close()
    Cart.of().also { it.close() }.reopen()
    door.apply { close() }
    all.forEach { each -> each.close() }
    unknown { close() }
  }
}`,
    'shop/Till.java': 'package shop;\nclass Till { void end(Cart cart) { cart.close(); } }',
  });
  const usesOf = async (symbol) => {
    const { results } = await code.call('find', { symbol, kind: 'usages' });
    return results.map(({ path, line, basis }) => `${basis} ${path}:${line}`);
  };
  expect(await usesOf('Cart.close')).toEqual([
    'resolved shop/Cart.kt:11',
    'resolved shop/Till.java:2',
    'resolved web/Page.kt:5',
    'resolved web/Page.kt:7',
    'resolved web/Page.kt:9',
    'name web/Page.kt:10',
  ]);
  expect(await usesOf('Cart.reopen')).toEqual(['resolved web/Page.kt:7']);
});

it.each([
  [
    'src/test/CartTest.kt',
    'class CartTest : FunSpec({\n  context("cart") {\n    test("adds up") {\n    }\n  }\n})',
    'cart > adds up',
    3,
  ],
  [
    'src/test/TaxTest.kt',
    'class TaxTest {\n  @Test\n  fun `rounds down`() {\n  }\n}',
    'rounds down',
    3,
  ],
  [
    'test/cart_test.dart',
    "void main() {\n  group('cart', () {\n    testWidgets('adds up', (t) async {});\n  });\n}",
    'cart adds up',
    3,
  ],
])('finds a test of %s by its title', async (file, text, title, line) => {
  expect(await (await codeOf({ [file]: text })).places(title)).toEqual([`${file}:${line}`]);
});

it('finds the source that Git tracks, whatever its folder is called and whichever rule ignores it', async () => {
  const definitions = (names) =>
    Object.fromEntries(names.map((name) => [name, 'export function plan() {}']));
  const tracked = [
    '.storybook/main.ts',
    'app/vendor/a.ts',
    'late/a.ts',
    'local.ts',
    'tools/build/a.ts',
  ];
  const root = sandbox.repository(
    definitions([...tracked, 'dist/a.js', 'vendor/a.ts', 'unsearched/a.ts']),
  );
  const code = new Code(client, await hub.add(root));
  code.write({
    '.gitignore': 'late/\nlocal.ts\n',
    '.ignore': 'unsearched/\n',
    ...definitions(['late/output.ts', 'build/output.ts', 'src/commands/build/new.ts']),
  });
  const sources = [...tracked, 'src/commands/build/new.ts'].sort();
  const pathsOf = ({ results }) => results.map(({ path }) => path);
  const found = async () => pathsOf(await code.call('find', { symbol: 'plan' }));
  expect(await found()).toEqual([...sources, 'dist/a.js']);
  expect(pathsOf(await code.search('plan')).sort()).toEqual([...sources, 'dist/a.js'].sort());

  code.write({ 'late/a.ts': 'export function renamed() {}' });
  expect(await code.places('renamed')).toEqual(['late/a.ts:1']);
  sandbox.git(root, 'add', '--force', 'late/output.ts');
  sandbox.git(root, 'rm', '--cached', 'local.ts');
  expect(await found()).toContain('late/output.ts');
  expect(await found()).not.toContain('local.ts');
});

it('gives the member that a type inherits, or has as a plain field, and not its namesakes', async () => {
  const code = await codeOf({
    'closable.ts': 'export interface Closable {\n  close(): void;\n  port: number;\n}',
    'provider.ts':
      "import type { Closable } from './closable';\nexport interface Provider extends Closable {}",
    'door.ts': 'class Door {\n  port = 1;\n  close() {}\n}',
    'server.go': 'package a\ntype Server struct {\n\tport int\n}',
    'client.py': 'class Client:\n    def __init__(self):\n        self.port = 1',
  });
  const asked = ['Provider.close', 'Provider.port', 'Server.port', 'Client.port'];
  expect(await Promise.all(asked.map((name) => code.places(name)))).toEqual([
    ['closable.ts:2'],
    ['closable.ts:3'],
    ['server.go:3'],
    ['client.py:3'],
  ]);
});
