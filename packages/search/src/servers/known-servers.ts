/** The language servers that the hub knows, and those that a profile adds. */
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { resolveLinks } from '@repohub/core';
import { readIfPresent, statIfPresent } from '@repohub/core/files';
import {
  environmentWith,
  isProgram,
  programsOnPath,
  type SharedProgram,
} from '@repohub/core/toolchains';

export interface ServerSettings {
  /** For all servers together. */
  memoryBytes: number;
  idleMs: number;
  /** A server that leaves a request unanswered for so long is taken for hung. */
  requestMs: number;
  /** By name. One with a known name changes that server. */
  declared: Record<string, DeclaredServer>;
}

interface DeclaredServer {
  enabled?: boolean;
  command?: string[];
  extensions?: string[];
  language_id?: string;
  initialization_options?: object;
  settings?: object;
}

export interface ServerDefinition {
  name: string;
  /** The protocol's language id for each file ending. */
  languages: Record<string, string>;
  /** A program with a slash starts at the project's top. Any other is looked for on PATH. */
  commands: string[][];
  howToInstall: string;
  /** For a program that may be there and yet be no server. */
  isUsable?(program: string, root: string): boolean;
  /** `scratch` is a folder of the hub's, which keeps the server's files out of the worktree. */
  setUp?(place: { root: string; scratch: string }): ServerSetUp;
  /** A change to a file of such a name restarts it, since servers take those in at their leisure. */
  buildFiles?: RegExp;
  /** So does a change to one of these, which Git ignores and no watcher follows. */
  installs?: string[];
  /** It answers at once while it loads, and says when it is done. */
  reportsLoading?: boolean;
  /** It keeps no index, and knows only the files that it is shown. */
  knowsOnlyOpenFiles?: boolean;
}

export interface ServerSetUp {
  options?: object;
  /** What `workspace/configuration` is answered from. */
  settings?: object;
  variables?: Record<string, string>;
}

const KNOWN_SERVERS: ServerDefinition[] = [
  {
    name: 'typescript',
    languages: {
      ...endingsOf('typescript', 'ts mts cts'),
      ...endingsOf('javascript', 'js mjs cjs'),
      tsx: 'typescriptreact',
      jsx: 'javascriptreact',
    },
    commands: [
      ['node_modules/.bin/tsc', '--lsp', '--stdio'],
      ['node_modules/.bin/tsgo', '--lsp', '--stdio'],
      ['typescript-language-server', '--stdio'],
      ['tsc', '--lsp', '--stdio'],
    ],
    howToInstall: 'npm install --global typescript@7',
    isUsable: isTypescriptServer,
    setUp: () => ({
      // Otherwise it would download types.
      options: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
      settings: { typescript: { disableAutomaticTypeAcquisition: true } },
    }),
    buildFiles: /^(?:[jt]sconfig.*|package)\.json$/,
    installs: ['node_modules'],
  },
  {
    name: 'python',
    languages: endingsOf('python', 'py pyi'),
    commands: [
      ['.venv/bin/basedpyright-langserver', '--stdio'],
      ['basedpyright-langserver', '--stdio'],
      ['pyright-langserver', '--stdio'],
    ],
    howToInstall: 'npm install --global pyright',
    setUp: ({ root }) => {
      const pythonPath = ['.venv', 'venv']
        .map((name) => `${root}/${name}/bin/python`)
        .find(isProgram);
      return { settings: { python: { pythonPath, analysis: { autoSearchPaths: true } } } };
    },
    buildFiles:
      /^(?:pyproject\.toml|pyrightconfig\.json|uv\.lock|poetry\.lock|requirements.*\.txt)$/,
    installs: ['.venv', 'venv'],
  },
  {
    name: 'go',
    languages: { go: 'go' },
    commands: [['gopls']],
    howToInstall: 'go install golang.org/x/tools/gopls@latest',
    setUp: () => ({ options: { pullDiagnostics: true, diagnosticsTrigger: 'Save' } }),
    buildFiles: /^go\.(?:mod|work)$/,
  },
  {
    name: 'rust',
    languages: { rs: 'rust' },
    commands: [['rust-analyzer']],
    howToInstall: 'rustup component add rust-analyzer rust-src',
    isUsable: (program) => !isRustupProxy(program) || hasRustupComponent('rust-analyzer'),
    setUp: ({ scratch }) => ({
      options: {
        checkOnSave: false,
        cachePriming: { enable: false },
        diagnostics: { experimental: { enable: true } },
      },
      variables: { CARGO_TARGET_DIR: scratch },
    }),
    buildFiles: /^(?:Cargo\.toml|build\.rs)$/,
    reportsLoading: true,
  },
  {
    name: 'c',
    languages: { c: 'c', ...endingsOf('cpp', 'cc cpp cxx h hh hpp hxx') },
    // Its index would be written into the worktree, and is not renewed after an edit.
    commands: [
      ['clangd', '--background-index=false', '--use-dirty-headers', '--limit-references=0'],
    ],
    howToInstall: "install clangd with your system's package manager",
    buildFiles: /^(?:compile_commands\.json|compile_flags\.txt)$|\.(?:h|hh|hpp|hxx|inc)$/,
    installs: ['compile_commands.json', 'build/compile_commands.json', '.clangd'],
    knowsOnlyOpenFiles: true,
  },
];

export const KNOWN_SERVER_NAMES = KNOWN_SERVERS.map(({ name }) => name);

/** Those of the profile come first, so they win an ending that a known one has too. */
export function serversOf({ declared }: Pick<ServerSettings, 'declared'>): ServerDefinition[] {
  const names = new Set([...Object.keys(declared), ...KNOWN_SERVER_NAMES]);
  return [...names].flatMap((name) => {
    const known = KNOWN_SERVERS.find((each) => each.name === name);
    const given = Object.hasOwn(declared, name) ? declared[name] : undefined;
    if (!given) return known ?? [];
    if (given.enabled === false) return [];
    const { command, extensions, language_id = name, initialization_options, settings } = given;
    const own = extensions && endingsOf(language_id, extensions.join(' '));
    const setUp: ServerDefinition['setUp'] = (place) => {
      const usual = known?.setUp?.(place);
      return {
        ...usual,
        options: { ...usual?.options, ...initialization_options },
        settings: { ...usual?.settings, ...settings },
      };
    };
    const program = command && {
      commands: [command],
      howToInstall: `install ${command[0]}, or correct the profile's command`,
      isUsable: undefined,
      // Another program may never say that it has loaded.
      reportsLoading:
        known?.reportsLoading && known.commands[0]?.[0] === path.basename(command[0] ?? ''),
    };
    const languages = { ...(own ?? known?.languages) };
    return { ...(known as ServerDefinition), name, languages, setUp, ...program };
  });
}

export function languageIdOf({ languages }: ServerDefinition, file: string): string | undefined {
  const ending = path.extname(file).slice(1).toLowerCase();
  return Object.hasOwn(languages, ending) ? languages[ending] : undefined;
}

/** What a person approves. */
export function programOf({ name, commands }: ServerDefinition): SharedProgram {
  return { id: `server:${name}`, summary: `The language server for ${name}`, commands };
}

/** Finds it by looking at files, since running a program of the project needs approval. */
export function installedCommandOf(
  { commands, isUsable = () => true }: ServerDefinition,
  root: string,
): string[] | undefined {
  const { PATH } = environmentWith([]);
  for (const [name = '', ...args] of commands) {
    const programs = name.includes('/')
      ? [path.resolve(root, name)].filter(isProgram)
      : programsOnPath(name, PATH);
    const program = programs.find((each) => isUsable(each, root));
    if (program) return [program, ...args];
  }
  return undefined;
}

function endingsOf(languageId: string, endings: string): Record<string, string> {
  return Object.fromEntries(endings.split(' ').map((ending) => [ending, languageId]));
}

/** `tsc` is a server since version 7, and typescript-language-server needs an earlier version. */
function isTypescriptServer(program: string, root: string): boolean {
  const name = path.basename(program);
  if (name === 'tsc') return typescriptVersionOf(program) >= 7;
  const folders = [`${root}/node_modules`, path.resolve(resolveLinks(program), '../../..')];
  return (
    name === 'tsgo' || folders.some((folder) => existsSync(`${folder}/typescript/lib/tsserver.js`))
  );
}

/** npm links the program into its package, and pnpm writes a script beside that. */
function typescriptVersionOf(program: string): number {
  const manifests = [`${program}/../../typescript`, `${resolveLinks(program)}/../..`].map(
    (folder) => readIfPresent(path.resolve(folder, 'package.json')) ?? '',
  );
  return Number(/"version":\s*"(\d+)/.exec(manifests.join(''))?.[1] ?? 0);
}

/** rustup puts the name on PATH, whether or not a toolchain has the program. */
function isRustupProxy(program: string): boolean {
  return statIfPresent(program)?.ino === statIfPresent(`${path.dirname(program)}/rustup`)?.ino;
}

function hasRustupComponent(name: string): boolean {
  const toolchains = path.join(process.env.RUSTUP_HOME || `${homedir()}/.rustup`, 'toolchains');
  return (
    existsSync(toolchains) &&
    readdirSync(toolchains).some((each) => isProgram(`${toolchains}/${each}/bin/${name}`))
  );
}
