import { preview } from '@repohub/core';
import { parse as parseToml } from 'smol-toml';
import type { Ecosystem, Proposal } from './proposal.ts';

/** What never ends, or what changes the machine or the world rather than checks the code. */
const NOT_A_CHECK =
  /(?:^|[:_.-])(?:start|dev|serve|server|watch|preview|run|publish|deploy|release|install|uninstall|prepare|clean|help)(?:$|[:_.-])/i;
const LIFECYCLE_SCRIPT = /^(?:pre|post)(?:install|pack|publish(?:Only)?|version|prepare)$/;
const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const MAKE_RULE = /^([A-Za-z0-9][\w.\- ]*?)[ \t]*::?(?![:=])/gm;
const PHONY_RULE = /^\.PHONY[ \t]*:(.*)$/gm;

function proposal(name: string, summary: string, line: string): Proposal {
  return { name, summary, command: line.split(' ') as Proposal['command'] };
}

const node: Ecosystem = {
  name: 'npm',
  files: ['package.json'],
  source: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  settings: /\.(?:jsonc?|ya?ml|lockb?)$|^\.[\w-]+(?:rc|ignore)$/,
  generated: ['node_modules', 'dist', 'coverage'],
  propose(text, paths) {
    const { scripts = {}, packageManager } = JSON.parse(text);
    const locked = Object.entries(LOCK_FILES).find(([file]) => paths.includes(file))?.[1];
    const manager =
      /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(packageManager))?.[0] ?? locked ?? 'npm';
    const isHook = (name: string): boolean =>
      LIFECYCLE_SCRIPT.test(name) ||
      (/^(?:pre|post)/.test(name) && Object.hasOwn(scripts, name.replace(/^pre|^post/, '')));
    return Object.keys(scripts)
      .filter((name) => /^\w[^{}]*$/.test(name) && !NOT_A_CHECK.test(name) && !isHook(name))
      .map((name) => ({
        name,
        summary: `The ${preview(name, 60)} script: ${preview(String(scripts[name]), 120)}`,
        command: [manager, 'run', name],
      }));
  },
};

const make: Ecosystem = {
  name: 'make',
  files: ['GNUmakefile', 'makefile', 'Makefile'],
  source: /\.(?:c|cc|cpp|cxx|h|hpp|s|S|go|rs|py|[cm]?[jt]sx?|java|rb|sh|mk|proto)$/,
  settings: /^(?:GNUmakefile|[Mm]akefile|go\.mod|go\.sum)$|\.(?:toml|json|cfg|ini|lock|in)$/,
  generated: ['node_modules', 'target', 'build', '__pycache__'],
  propose(text) {
    const joined = text.replace(/\\\n/g, ' ');
    const namesIn = (rule: RegExp): string[] =>
      [...joined.matchAll(rule)].flatMap(([, names = '']) => names.trim().split(/\s+/));
    const phony = new Set(namesIn(PHONY_RULE));
    // Without .PHONY, only a dot tells a file from a task.
    const isTask = (target: string): boolean =>
      phony.size > 0 ? phony.has(target) : !target.includes('.');
    return [...new Set(namesIn(MAKE_RULE))]
      .filter((target) => isTask(target) && !NOT_A_CHECK.test(target))
      .map((target) => proposal(target, `The Makefile's ${target} target`, `make ${target}`));
  },
};

const cargo: Ecosystem = {
  name: 'cargo',
  files: ['Cargo.toml'],
  source: /\.rs$/,
  settings: /\.toml$|^Cargo\.lock$|^rust-toolchain$/,
  generated: ['target'],
  propose: () => [
    proposal('test', 'Run the Rust tests', 'cargo test --workspace'),
    proposal('build', 'Compile the Rust crates', 'cargo build --workspace'),
    proposal('lint', 'Check the Rust code with Clippy', 'cargo clippy --workspace -- -D warnings'),
    proposal('format.check', 'Check the Rust formatting', 'cargo fmt --all --check'),
  ],
};

const go: Ecosystem = {
  name: 'go',
  files: ['go.mod'],
  source: /\.go$|(?:^|\/)testdata\//,
  settings: /^go\.(?:mod|sum|work|work\.sum)$/,
  generated: [],
  propose: () => [
    proposal('test', 'Run the Go tests', 'go test ./...'),
    proposal('build', 'Compile the Go packages', 'go build ./...'),
    proposal('lint', 'Check the Go code with vet', 'go vet ./...'),
  ],
};

const python: Ecosystem = {
  name: 'python',
  files: ['pyproject.toml'],
  source: /\.pyi?$/,
  settings: /\.(?:toml|cfg|ini|lock)$|^requirements.*\.txt$/,
  generated: ['__pycache__'],
  propose(text, paths) {
    const {
      tool = {},
      project = {},
      ...rest
    } = parseToml(text) as Record<string, Record<string, unknown>>;
    const dependencies = JSON.stringify([
      project.dependencies,
      project['optional-dependencies'],
      rest['dependency-groups'],
      tool.poetry,
    ]);
    const uses = (name: string): boolean =>
      name in tool || new RegExp(`"${name}\\b`).test(dependencies);
    const manager = ['uv', 'poetry'].find((name) => paths.includes(`${name}.lock`));
    const start = manager ? `${manager} run` : 'python3 -m';
    const hasTests = paths.some((path) => /(?:^|\/)test_[^/]*\.py$|_test\.py$/.test(path));
    return [
      (uses('pytest') || hasTests) &&
        proposal('test', 'Run the tests with pytest', `${start} pytest`),
      uses('ruff') && proposal('lint', 'Check the code with Ruff', `${start} ruff check`),
      uses('mypy') && proposal('typecheck', 'Check the types with mypy', `${start} mypy .`),
      uses('black') &&
        proposal('format.check', 'Check the formatting with Black', `${start} black --check .`),
    ].filter((found) => found !== false);
  },
};

export const ECOSYSTEMS: Ecosystem[] = [node, cargo, go, python, make];
