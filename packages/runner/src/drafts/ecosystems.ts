import { existsSync } from 'node:fs';
import { preview } from '@repohub/core';
import { parse as parseToml } from 'smol-toml';

/** What never ends, or what changes the machine or the world rather than checks the code. */
const NOT_A_CHECK =
  /^(?:start|dev|serve|server|preview|run|prepare|help)(?:$|[:_.-])|(?:^|[:_.-])(?:watch|publish|deploy|release|(?:un)?install|\w*clean)(?:$|[:_.-])/i;
const NOT_A_CHECK_COMMAND =
  /\s--(?:watch|watchAll|ui|open|force)(?=\s|$)|\s(?:dev|serve|watch|publish|deploy|migrate|reset)(?=\s|$)|\bnodemon\b/;
const LIFECYCLE_SCRIPT = /^(?:pre|post)(?:install|pack|publish(?:Only)?|version|prepare)$/;
const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const MAKE_RULE = /^([A-Za-z0-9][\w.\- \t]*)::?(?![:=])/gm;
const PHONY_RULE = /^\.PHONY[ \t]*:(.*)$/gm;

/** A command that a build file suggests. */
export interface Proposal {
  name: string;
  summary: string;
  command: [program: string, ...argv: string[]];
  env?: string[];
}

/** One kind of build file. */
export interface Ecosystem {
  /** Goes before an id that another ecosystem has taken. */
  name: string;
  /** The names that the build file may have. */
  files: string[];
  /** Those of its source files. */
  extensions: string[];
  /** Globs for what its tools find wherever it is put. */
  anywhere?: string[];
  /** Folders that its tools write among the sources. */
  generated: string[];
  /** Throws where the file cannot be read. `paths` are the project's files. */
  propose(text: string, paths: string[], root: string): Proposal[];
}

function proposal(name: string, summary: string, line: string): Proposal {
  return { name, summary, command: line.split(' ') as Proposal['command'] };
}

const node: Ecosystem = {
  name: 'npm',
  files: ['package.json'],
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'vue', 'svelte', 'astro'],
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
      .filter((name) => !NOT_A_CHECK_COMMAND.test(String(scripts[name])))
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
  extensions: ['c', 'cc', 'cpp', 'h', 'hpp', 'go', 'rs', 'py', 'js', 'ts', 'java', 'rb', 'sh'],
  generated: ['node_modules', 'target', 'build', '__pycache__'],
  propose(text) {
    const joined = text.replace(/\\\n/g, ' ');
    const namesIn = (rule: RegExp): string[] =>
      [...joined.matchAll(rule)].flatMap(([, names = '']) => names.trim().split(/\s+/));
    const phony = new Set(namesIn(PHONY_RULE));
    // Many tasks are not marked phony, and only a dot then tells a file from a task.
    const isTask = (target: string): boolean => phony.has(target) || !target.includes('.');
    return [...new Set(namesIn(MAKE_RULE))]
      .filter((target) => isTask(target) && !NOT_A_CHECK.test(target))
      .map((target) => proposal(target, `The Makefile's ${target} target`, `make ${target}`));
  },
};

const cargo: Ecosystem = {
  name: 'cargo',
  files: ['Cargo.toml'],
  extensions: ['rs'],
  anywhere: ['**/*.rs', '**/Cargo.{toml,lock}'],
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
  extensions: ['go'],
  anywhere: ['**/*.go', '**/go.{mod,sum,work}'],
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
  extensions: ['py', 'pyi'],
  anywhere: ['**/*.{py,pyi}'],
  generated: ['__pycache__', '.venv', 'venv', '.tox', '.nox', 'build', 'node_modules'],
  propose(text, paths, root) {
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
    const run = (name: string, summary: string, line: string): Proposal => {
      const program = line.split(' ')[0];
      const own = ['.venv', 'venv'].find((folder) =>
        existsSync(`${root}/${folder}/bin/${program}`),
      );
      if (manager) return proposal(name, summary, `${manager} run ${line}`);
      if (!own) return proposal(name, summary, `python3 -m ${line}`);
      // As with `python -m`, the project's own modules can be imported.
      return { ...proposal(name, summary, `${own}/bin/${line}`), env: ['PYTHONPATH=.'] };
    };
    const hasTests = paths.some((path) => /(?:^|\/)test_[^/]*\.py$|_test\.py$/.test(path));
    return [
      (uses('pytest') || hasTests) && run('test', 'Run the tests with pytest', 'pytest'),
      uses('ruff') && run('lint', 'Check the code with Ruff', 'ruff check'),
      uses('mypy') && run('typecheck', 'Check the types with mypy', 'mypy .'),
      uses('black') && run('format.check', 'Check the formatting with Black', 'black --check .'),
    ].filter((found) => found !== false);
  },
};

export const ECOSYSTEMS: Ecosystem[] = [node, cargo, go, python, make];
