import { homedir } from 'node:os';
import { describe } from 'vitest';
import { checkRunner } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const manifest = (name: string): string =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

/** `data::` ends as `ta::` does, and only the start of a name tells the two modules apart. */
const CARGO = {
  'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n',
  'crates/bill/Cargo.toml': manifest('bill'),
  'crates/bill/src/lib.rs': `#[test]
fn totals() {
    assert_eq!(1 + 2, 4);
}
`,
  'crates/shop-cart/Cargo.toml': manifest('shop-cart'),
  'crates/shop-cart/src/lib.rs': `mod data;
mod ta;

/// \`\`\`
/// assert_eq!(shop_cart::add(1, 2), 3);
/// \`\`\`
pub fn add(a: u8, b: u8) -> u8 { a + b }
`,
  'crates/shop-cart/src/data.rs': '#[test]\nfn loads() {}\n',
  'crates/shop-cart/src/ta.rs': '#[test]\nfn rounds() {}\n\n#[test]\n#[ignore]\nfn later() {}\n',
  'crates/shop-cart/tests/api.rs': '#[test]\nfn adds_two() {}\n',
};

const lane = new RunnerLane(() => ({
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
}));

describe.runIf(hasPrograms('cargo', 'cc'))('Cargo', () => {
  const [cart, bill] = ['crates/shop-cart', 'crates/bill'];
  checkRunner(() => lane.project(CARGO), {
    counts: [4, 1, 1],
    files: [
      `${bill}/src/lib.rs`,
      ...['src/lib', 'src/data', 'src/ta', 'tests/api'].map((name) => `${cart}/${name}.rs`),
    ],
    failure: { name: 'bill::totals', message: 'left: 3', location: `${bill}/src/lib.rs:3` },
    filter: 'shop_cart::ta::rounds',
    targets: {
      [bill]: [0, 1, 0],
      [`${cart}/src/ta.rs`]: [1, 0, 1],
      [`${cart}/tests/api.rs`]: [1, 0, 0],
    },
    filters: { loads: [1, 0, 0], [`shop_cart::${cart}/src/lib.rs - add`]: [1, 0, 0] },
    leftovers: ['Cargo.lock'],
    broken: {
      file: `${bill}/src/lib.rs`,
      text: '\nfn x() { nothing }\n',
      shows: `${bill}/src/lib.rs:2`,
    },
  });
});
