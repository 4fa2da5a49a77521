/** For each language: a method, an interface that it implements, and code whose comments say what it means. */

interface Sample {
  method: string;
  contract: string;
  files: Record<string, string>;
}

const typescript = {
  'cart.ts': `export interface Sink { add(n: number): void }
export class Cart implements Sink { // implements
  add(n: number): this { return this; } // overrides
  fill() { this.add(1); } // yes
}
export class Tally { add() {} }
export class Shelf<T> {
  constructor(readonly first: T, private all: Map<string, Cart>) {}
  async load(): Promise<Cart[]> {
    this.all.get('a')?.add(1); // yes
    return [];
  }
}`,
  'use.ts': `import { Cart, Shelf, type Sink, Tally } from './cart.js';
interface Route {
  <T>(only: T): Promise<T>
  <T>(path: string, ...handlers: ((cart: Cart) => T)[]): void
}
async function use(sink: Sink, shelf: Shelf<Cart>, { cart }: { cart: Cart }, get: Route, other) {
  sink.add(1); // yes
  shelf.first.add(1); // yes
  cart.fill;
  (await shelf.load()).forEach((each) => each.add(1)); // yes
  for (const each of await shelf.load()) each.add(1); // yes
  get('/', noop, (given) => given.add(1)); // yes
  if (other instanceof Cart) other.add(1); // yes
  other.add(1); // maybe
  { const cart = new Tally(); cart.add(); } // no
  cart.add(1); // yes
}
let later;
beforeEach(() => { later = new Cart(); });
later.add(1); // yes`,
};

const python = {
  'src/shop/__init__.py': 'from .cart import Cart as Cart, Sink, Tally',
  'src/shop/cart.py': `class Sink:
    def add(self, n): ...

class Cart(Sink):  # implements
    def add(self, n):  # overrides
        super().add(n)  # maybe

    @classmethod
    def empty(cls):
        return cls()

class Tally:
    def __init__(self, cart: "Cart | None"):
        self.cart = cart

    def add(self):
        self.cart.add(1)  # yes

    @property
    def carts(self) -> dict[str, Cart]: ...`,
  'tests/test_cart.py': `import shop
from shop import Tally

def test_it(other, tally: Tally):
    other.add(1)  # maybe
    shop.Cart.empty().add(1)  # yes
    for name, cart in tally.carts.items():
        cart.add(1)  # yes
    tally.add()  # no
    if isinstance(other, shop.Cart):
        other.add(1)  # yes`,
};

const go = {
  'go.mod': 'module example.test/shop',
  'cart/cart.go': `package cart
type Sink interface { Add(n int) }
type Cart struct{} // implements
type Tally struct{ Carts map[string]*Cart }
func New() (*Cart, error) { return nil, nil }`,
  'cart/methods.go': `package cart
func (c *Cart) Add(n int) {} // overrides
func (t Tally) Add() {}`,
  'main.go': `package main
import "example.test/shop/cart"
type Big struct{ *cart.Cart }
func use(sink cart.Sink, tally cart.Tally, big Big, other http.Header) {
	sink.Add(1) // yes
	made, err := cart.New()
	made.Add(1) // yes
	err.Add(1) // maybe
	for _, each := range tally.Carts { each.Add(1) } // yes
	big.Add(1) // yes
	tally.Add() // no
	other.Add(1) // maybe
	Add := func() {}
	Add() // no
}`,
};

const rust = {
  'shop/Cargo.toml': '[package]\nname = "my-shop"\n',
  'shop/src/lib.rs':
    'mod cart;\nmod sinks;\npub use crate::cart::{Cart, Tally};\npub trait Sink { fn add(&self); }',
  'shop/src/cart.rs': `pub struct Cart { add: u8 }
pub struct Tally { pub carts: Vec<Cart> }
impl Cart { pub fn new() -> Result<Self, ()> { todo!() } }
impl Tally { pub fn add(&self) {} }`,
  'shop/src/sinks.rs': `use super::*;
impl Sink for Cart { // implements
    fn add(&self) {} // overrides
}`,
  'app/Cargo.toml': '[package]\nname = "app"\n',
  'app/src/main.rs': `use my_shop::{Cart, Sink, Tally};
fn run<S: Sink>(sink: S, tally: Arc<Tally>, maybe: Option<&Cart>) {
    let cart = Cart::new()?;
    cart.add(); // yes
    assert_eq!(cart.add(), ()); // yes
    Cart::add(&cart); // yes
    tally.carts.iter().for_each(|each| each.add()); // yes
    if let Some(found) = maybe { found.add(); } // yes
    let cart = tally;
    cart.add(); // no
    sink.add(); // maybe
    (1, 2).add(); // maybe
}`,
};

const java = {
  'src/main/java/shop/Sink.java': 'package shop;\npublic interface Sink { void add(int n); }',
  'src/main/java/shop/Cart.java': `package shop;
public class Cart implements Sink { // implements
  public void add(int n) {} // overrides
  void fill(int add) { add(1); } // yes
}`,
  'src/test/java/app/Use.java': `package app;
import shop.*;
class Use {
  private List<Cart> carts;
  void add() {}
  void use(Sink sink, Unknown other) {
    sink.add(1); // yes
    var cart = new Cart();
    cart.add(1); // yes
    for (var each : this.carts) each.add(1); // yes
    carts.forEach(each -> each.add(1)); // yes
    add(); // no
    other.first().add(1); // maybe
  }
}`,
};

const csharp = {
  'Shop/ISink.cs': 'namespace Acme.Shop;\npublic interface ISink { void Add(int n); }',
  'Shop/Cart.cs': `namespace Acme.Shop {
  public class Cart : ISink { // implements
    public void Add(int n) {} // overrides
    void Fill() => this.Add(1); // yes
  }
}`,
  'App/Use.cs': `using Acme.Shop;
namespace Acme.App;
class Use {
  List<Cart> Carts { get; }
  void Add() {}
  async Task Run(ISink sink, Task<Cart> later, Unknown other) {
    sink?.Add(1); // yes
    var cart = new Cart();
    cart.Add(1); // yes
    (await later).Add(1); // yes
    foreach (var each in Carts) each.Add(1); // yes
    Add(); // no
    other.Value.Add(1); // maybe
  }
}`,
};

export const REFERENCE_SAMPLES: Record<string, Sample> = {
  TypeScript: { method: 'Cart.add', contract: 'Sink', files: typescript },
  Python: { method: 'Cart.add', contract: 'Sink', files: python },
  Go: { method: 'Cart.Add', contract: 'Sink', files: go },
  Rust: { method: 'Cart.add', contract: 'Sink', files: rust },
  Java: { method: 'Cart.add', contract: 'Sink', files: java },
  'C#': { method: 'Cart.Add', contract: 'ISink', files: csharp },
};
