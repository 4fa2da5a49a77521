/** For each language server, a small project in which only a compiler knows some receivers' types. */
import type { Files } from './sandbox.ts';

export interface ServerSample {
  /** A comment at a line's end says whether it uses the method: yes or no. */
  files: Files;
  method: string;
  /** The file that defines it, and an edit there that breaks its callers. */
  home: string;
  breakingEdit: [from: string, to: string];
  /** A file with `yes` and `no` calls in the given order. `others` are the names of the files like it. */
  userOf(name: string, calls: ('yes' | 'no')[], others: string[]): Files;
  /** It must pass after a rename. */
  build: string[];
  /** A name that the project uses and its toolchain defines. */
  foreign?: string;
}

const receivers = (calls: string[], line: (receiver: string, word: string) => string): string =>
  calls.map((word) => `${line(word === 'yes' ? 'cart' : 'shelf', word)}\n`).join('');

const RUST_TYPES = `pub struct Cart;
pub struct Shelf;
impl Cart {
    pub fn store(&self, _item: i32) {}
}
impl Shelf {
    pub fn store(&self, _item: i32) {}
}
pub trait Source {
    type Made;
    fn make(&self) -> Self::Made;
}
impl Source for u8 {
    type Made = Cart;
    fn make(&self) -> Cart { Cart }
}
`;

export const SERVER_SAMPLES: Record<string, ServerSample> = {
  typescript: {
    files: {
      'tsconfig.json': '{"compilerOptions":{"strict":true,"noEmit":true,"types":[]}}\n',
      'src/cart.ts':
        'export class Cart {\n  store(item: number): void {}\n}\nexport class Shelf {\n  store(item: number): void {}\n}\n',
      'src/order.ts': `import { Cart, Shelf } from './cart';
type Chosen<Kind> = Kind extends 'cart' ? Cart : Shelf;
export function fill(cart: Chosen<'cart'>, shelf: Chosen<'shelf'>) {
  cart.store(parseInt('1')); // yes
  shelf.store(2); // no
}
`,
    },
    method: 'Cart.store',
    home: 'src/cart.ts',
    breakingEdit: ['store(item: number)', 'store(item: number, count: number)'],
    userOf: (name, calls) => ({
      [`src/${name}.ts`]: `import { Cart, Shelf } from './cart';\nexport function use(cart: Cart, shelf: Shelf) {\n${receivers(calls, (to, word) => `  ${to}.store(1); // ${word}`)}}\n`,
    }),
    build: ['tsc'],
  },
  python: {
    files: {
      'cart.py':
        'class Cart:\n    def store(self, item):\n        pass\n\n\nclass Shelf:\n    def store(self, item):\n        pass\n',
      'order.py': `import copy
import textwrap
from cart import Cart, Shelf


def fill():
    copy.deepcopy(Cart()).store(textwrap.dedent("a"))  # yes
    copy.deepcopy(Shelf()).store(2)  # no
`,
    },
    method: 'Cart.store',
    home: 'cart.py',
    breakingEdit: ['store(self, item)', 'store(self, item, count)'],
    userOf: (name, calls) => ({
      [`${name}.py`]: `from cart import Cart, Shelf\n\n\ndef use(cart: Cart, shelf: Shelf):\n    pass\n${receivers(calls, (to, word) => `    ${to}.store(1)  # ${word}`)}`,
    }),
    build: ['python3', '-B', '-c', 'import order; order.fill()'],
    foreign: 'textwrap.dedent',
  },
  go: {
    files: {
      'go.mod': 'module example.test/shop\n\ngo 1.21\n',
      'cart.go':
        'package shop\n\ntype Cart struct{}\n\nfunc (c *Cart) Store(item int) {}\n\ntype Shelf struct{}\n\nfunc (s *Shelf) Store(item int) {}\n',
      'order.go': `package shop

import (
	"math/bits"
	"sync/atomic"
)

func Fill(cart *atomic.Pointer[Cart], shelf *atomic.Pointer[Shelf]) {
	cart.Load().Store(bits.OnesCount(1)) // yes
	shelf.Load().Store(2)                // no
}
`,
    },
    method: 'Cart.Store',
    home: 'cart.go',
    breakingEdit: ['Store(item int)', 'Store(item, count int)'],
    userOf: (name, calls) => ({
      [`${name}.go`]: `package shop\n\nfunc use${name}(cart *Cart, shelf *Shelf) {\n${receivers(calls, (to, word) => `\t${to}.Store(1) // ${word}`)}}\n`,
    }),
    build: ['go', 'build', './...'],
    foreign: 'bits.OnesCount',
  },
  rust: {
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub mod cart;\npub mod order;\n',
      'src/cart.rs': RUST_TYPES,
      'src/order.rs': `use crate::cart::{Shelf, Source};

fn made<S: Source>(source: S) -> S::Made { source.make() }

pub fn fill(shelf: Shelf) {
    made(1u8).store(1); // yes
    shelf.store(2); // no
}
`,
    },
    method: 'Cart::store',
    home: 'src/cart.rs',
    breakingEdit: ['_item: i32', '_item: i32, _count: i32'],
    userOf: (name, calls, others) => ({
      'src/lib.rs': ['cart', 'order', ...others].map((each) => `pub mod ${each};\n`).join(''),
      [`src/${name}.rs`]: `use crate::cart::{Cart, Shelf};\npub fn fill(cart: Cart, shelf: Shelf) {\n${receivers(calls, (to, word) => `    ${to}.store(1); // ${word}`)}}\n`,
    }),
    build: ['cargo', 'check', '--offline', '--quiet'],
  },
  c: {
    files: {
      'compile_flags.txt': '-xc++\n',
      'cart.hpp':
        '#pragma once\nstruct Cart {\n  void store(int item) {}\n};\nstruct Shelf {\n  void store(int item) {}\n};\n',
      'order.cpp': `#include "cart.hpp"
void fill(Cart cart, Shelf shelf) {
  cart.store(1); // yes
  shelf.store(2); // no
}
`,
    },
    method: 'Cart::store',
    home: 'cart.hpp',
    breakingEdit: ['store(int item)', 'store(int item, int count)'],
    userOf: (name, calls) => ({
      [`${name}.cpp`]: `#include "cart.hpp"\nvoid use_${name}(Cart cart, Shelf shelf) {\n${receivers(calls, (to, word) => `  ${to}.store(1); // ${word}`)}}\n`,
    }),
    build: ['c++', '-fsyntax-only', 'order.cpp'],
  },
};
