import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { BuildFolder } from '../build-folder.ts';
import { type Ecosystem, proposal } from '../ecosystem.ts';
import { leavingsOf, missingLock } from '../leavings.ts';

interface CargoManifest {
  workspace?: { exclude?: string[] };
  package?: { metadata?: { 'cargo-fuzz'?: boolean } };
}

export const cargo: Ecosystem = {
  name: 'cargo',
  buildFiles: ['Cargo.toml'],
  sources: /\.rs$/,
  generated: [],
  async propose(folder) {
    const manifest: CargoManifest = parseToml(folder.text);
    // A workspace's entry takes a member as its target.
    if (!manifest.workspace && isMember(folder)) return [];
    if (manifest.package?.metadata?.['cargo-fuzz']) return [];

    const lock = await missingLock(folder, 'Cargo', 'Cargo.lock');
    const target = await leavingsOf(folder, 'cargo build', ['target/']);
    const elsewhere = target.generated.length > 0 ? ' --target-dir {builds}' : '';
    return [
      proposal('test', 'Run the Rust tests', `cargo test --workspace${elsewhere}`, {
        testRunner: 'cargo',
        ...lock,
      }),
      proposal(
        'lint',
        'Check the Rust code with Clippy',
        'cargo clippy --workspace -- -D warnings',
        target,
      ),
      proposal('build', 'Compile the Rust crates', 'cargo build --workspace', target),
      proposal('format.check', 'Check the Rust formatting', 'cargo fmt --all --check'),
    ];
  },
};

function isMember(folder: BuildFolder): boolean {
  return folder.upwards.slice(1).some((above) => {
    const { workspace }: CargoManifest = parseToml(folder.read(`${above}/Cargo.toml`) ?? '');
    const isExcluded = workspace?.exclude?.some((path) =>
      `${folder.path}/`.startsWith(posix.join(folder.path, above, path, '/')),
    );
    return workspace !== undefined && !isExcluded;
  });
}
