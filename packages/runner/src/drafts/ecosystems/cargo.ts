import { type Ecosystem, proposal } from '../ecosystem.ts';

export const cargo: Ecosystem = {
  name: 'cargo',
  buildFiles: ['Cargo.toml'],
  sources: /\.rs$/,
  generated: ['target'],
  propose: () => [
    proposal('test', 'Run the Rust tests', 'cargo test --workspace'),
    proposal('build', 'Compile the Rust crates', 'cargo build --workspace'),
    proposal('lint', 'Check the Rust code with Clippy', 'cargo clippy --workspace -- -D warnings'),
    proposal('format.check', 'Check the Rust formatting', 'cargo fmt --all --check'),
  ],
};
