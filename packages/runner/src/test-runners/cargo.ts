import { posix } from 'node:path';
import { Sources } from './sources.ts';
import type { Target, TestRunner } from './test-runner.ts';

const MANIFEST = /^Cargo\.toml$/;
const PACKAGE_NAME = /^\[package\][^[]*?^name\s*=\s*["']([\w-]+)/m;
/** The hub shows one as its crate, its file, a dash and its item. */
const DOC_TEST = /^(?:\w+::)?(\S*\.rs) -(?: (\S+))?$/;
const PROGRAM_OPTIONS = new Map([
  ['tests', '--test'],
  ['examples', '--example'],
  ['benches', '--bench'],
  ['src/bin', '--bin'],
]);

interface Selection {
  packages: string[];
  /** Options that choose among a package's test programs. */
  programs: string[];
  /** What the names of a module's tests start with. */
  module?: string;
}

export const cargo: TestRunner = {
  invoke(request) {
    const { argv, target, filter = '', folders } = request;
    const { packages, programs, module = '' } = selectionOf(target, new Sources(request));
    const [isDocTest, file, item = file] = DOC_TEST.exec(filter) ?? [];
    // Rustdoc would take each word for a filter of its own, and no other test's name has a space.
    const name = item ?? filter.replace(/\s/g, '_');
    const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
    const [options, testOptions] = [argv.slice(0, dashes), argv.slice(dashes + 1)];
    // A test program knows nothing of its crate's name, and cannot match the start of a test's.
    const needsPicker = !isDocTest && (module !== '' || name.includes('::'));
    const picker = JSON.stringify(['sh', `${folders.support}/cargo-pick.sh`, module, name]);
    return {
      argv: [
        ...options.filter((word) => packages.length === 0 || !/^--(?:workspace|all)$/.test(word)),
        ...(options.includes('--no-fail-fast') ? [] : ['--no-fail-fast']),
        ...packages.map((crate) => `--package=${crate}`),
        ...(isDocTest ? ['--doc'] : programs),
        ...(needsPicker ? ['--config', `target.'cfg(all())'.runner=${picker}`] : []),
        ...(name || testOptions.length > 0 ? ['--', ...testOptions] : []),
        ...(name ? [name] : []),
      ],
      env: { CARGO_TERM_COLOR: 'never' },
    };
  },
};

function selectionOf(target: Target | undefined, sources: Sources): Selection {
  if (!target || target.path === '.') return { packages: [], programs: [] };
  const namesIn = (manifests: string[]): string[] =>
    manifests.flatMap((file) => PACKAGE_NAME.exec(sources.textOf(file))?.[1] ?? []);
  const manifest = sources.nearest(target, MANIFEST) ?? 'Cargo.toml';
  const crate = posix.dirname(manifest);
  const path = posix.relative(crate, target.path).replace(/\.rs$/, '');
  const packages = namesIn([manifest]);
  if (path === '' || path === 'Cargo.toml') return { packages, programs: [] };

  for (const [folder, option] of PROGRAM_OPTIONS) {
    if (packages.length === 0 || !`${path}/`.startsWith(`${folder}/`)) continue;
    const [program = '', ...modules] = path.slice(folder.length + 1).split('/');
    const stem = posix.join(crate, folder, program);
    if (program && (sources.has(`${stem}.rs`) || sources.has(`${stem}/main.rs`)))
      return { packages, programs: [`${option}=${program}`], module: moduleOf(modules) };
    return { packages, programs: [`${option}=*`], module: moduleOf([program, ...modules]) };
  }

  const [top, ...modules] = path.split('/');
  const below = top === 'src' ? [] : namesIn(sources.filesOf(target, MANIFEST));
  if (below.length > 0) return { packages: below, programs: [] };
  const hasLibrary =
    sources.has(`${crate}/src/lib.rs`) || /^\[lib\]/m.test(sources.textOf(manifest));
  const programs = [
    ...(hasLibrary && path !== 'src/main' ? ['--lib'] : []),
    ...(path === 'src/lib' ? [] : ['--bins']),
  ];
  return { packages, programs, module: moduleOf(top === 'src' ? modules : path.split('/')) };
}

function moduleOf(names: string[]): string {
  const modules = names.filter(
    (name, at) => at < names.length - 1 || !/^(?:mod|lib|main|)$/.test(name),
  );
  return modules.map((name) => `${name}::`).join('');
}
