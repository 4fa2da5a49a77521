import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jumbleOf, runs } from '../../../../../test/support/fuzzing.ts';
import { resolveCitations, stemOfPath } from './citations.ts';
import { readLongText } from './long-text.ts';
import { parseQuery } from './query.ts';

const framesOf = (text) =>
  readLongText(text)
    .citations.filter(({ trace }) => trace)
    .map(({ file = '', line = '', name = '' }) => `${file}:${line} ${name}`);

it.each([
  [
    'Python',
    'Traceback (most recent call last):\n  File "/a/run.py", line 3, in main\n    pay()\n  File "C:\\a\\cart.py", line 9, in pay\n    1 / 0',
    ['C:/a/cart.py:9 pay', '/a/run.py:3 main'],
  ],
  [
    'pytest',
    'tests/test_a.py:4: in test_pay\n    pay()\nshop/cart.py:9: in pay',
    ['shop/cart.py:9 pay', 'tests/test_a.py:4 test_pay'],
  ],
  ['IPython', '~/shop/cart.py in pay(self)\n----> 9 return 1 / 0', ['~/shop/cart.py: pay']],
  [
    'Node',
    '    at Cart.pay (/a/src/cart.ts:9:3)\n    at async file:///a/run.mjs:2:1',
    ['/a/src/cart.ts:9 pay', 'file:///a/run.mjs:2 '],
  ],
  ['the JVM', '\tat app//org.shop.Cart$Line.pay(Cart.java:9)', ['org/shop/Cart.java:9 pay']],
  ['.NET', '   at Shop.Cart.Pay(Int32 sum) in /a/Cart.cs:line 9', ['/a/Cart.cs:9 Pay']],
  [
    'Go',
    'goroutine 1 [running]:\nexample.test/shop.(*Cart).Pay.func1(0xc0, {0x1})\n\t/a/shop/cart.go:9 +0x1d',
    ['/a/shop/cart.go:9 Pay'],
  ],
  [
    'Rust',
    'stack backtrace:\n   3: shop::cart::Cart::pay\n             at ./src/cart.rs:9:5',
    ['./src/cart.rs:9 pay'],
  ],
  [
    'Ruby',
    "lib/cart.rb:9:in `block in pay'\n\tfrom run.rb:2:in 'Cart#total'",
    ['lib/cart.rb:9 pay', 'run.rb:2 total'],
  ],
  ['PHP', '#0 /a/src/Cart.php(9): Cart->pay()', ['/a/src/Cart.php:9 ']],
  ['a sanitizer', '    #0 0x55d3 in cart_pay /a/src/cart.c:9:3', ['/a/src/cart.c:9 cart_pay']],
  [
    'C++ with templates',
    '#2 0x55 in void shop::(anonymous namespace)::Cart<std::pair<int, int> >::pay<int>(int) /a/cart.cc:9:3',
    ['/a/cart.cc:9 pay'],
  ],
  ['gdb', '#1  0x00005555 in Cart::pay (this=0x0) at cart.cc:9', ['cart.cc:9 pay']],
  [
    'Linux',
    '[  12.5] cart_pay.isra.0+0x1d/0x40 net/cart.c:9\n cart_open+0x2/0x9',
    ['net/cart.c:9 cart_pay', ': cart_open'],
  ],
])('reads the frames of %s, the innermost first, with either line end', (_name, trace, frames) => {
  expect(framesOf(`It fails\n${trace}`)).toEqual(frames);
  expect(framesOf(`It fails\n${trace}`.replaceAll('\n', '\r\n'))).toEqual(frames);
});

it('leaves out a template and a list of versions, and keeps messages and linked files', () => {
  const { lines, messages, citations } = readLongText(`Refunds vanish
<!-- Please describe
your problem -->
### Steps to reproduce
- [x] I have searched the issues
It says "the basket is closed" at https://example.test/o/r/blob/main/src/cart.py#L9
ValueError: no such refund 7
numpy: 1.21.0
2026-01-02 10:00:01 starting worker`);
  expect(lines.map(({ kind }) => kind)).toEqual(['title', 'prose', 'error', 'log']);
  expect(messages).toEqual(['the basket is closed', 'no such refund 7']);
  expect(citations).toEqual([{ file: 'src/cart.py', line: 9 }]);
});

it.each([
  ['/venv/site-packages/shop/cart.py', ['src/shop/cart.py']],
  ['/venv/site-packages/other/cart.py', []],
  ['/home/a/work/tools/cart.py', ['tools/cart.py']],
  ['cart.py', ['src/shop/cart.py', 'tools/cart.py']],
  ['shop.cart.Cart.pay', ['src/shop/cart.py']],
  ['src/shop/__init__.py', ['src/shop/__init__.py']],
])('takes %s for %j', (file, paths) => {
  const files = ['src/shop/cart.py', 'src/shop/__init__.py', 'tools/cart.py'].map((path) => ({
    path,
  }));
  const cited = resolveCitations([{ file }], (stem) =>
    files.filter(({ path }) => stemOfPath(path) === stem),
  );
  expect(cited.map(({ found }) => found.path)).toEqual(paths);
});

it('gives finite weights for any text', () => {
  const pieces = [
    '\n',
    '```',
    '<!--',
    'at ',
    'File "',
    'a.py',
    ':9',
    ' in ',
    '#0 ',
    'Error: ',
    'payCart',
    'http://a/blob/b/',
    '"',
  ];
  fc.assert(
    fc.property(jumbleOf(pieces, 60), (text) => {
      const { terms, mentions } = parseQuery(text);
      expect(
        [...terms, ...mentions].every(
          ({ weight }) => weight > 0 && weight < Number.POSITIVE_INFINITY,
        ),
      ).toBe(true);
    }),
    runs(200),
  );
});
