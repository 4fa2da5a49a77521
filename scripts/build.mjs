// Builds dist/: the program, its threads, the dashboard, the OpenCode plugin, the WASM kernels and the migrations.
// It needs only the root's dependencies, so it also works where npm installs from a Git URL.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = path.join(root, 'dist');

try {
  import.meta.resolve('esbuild');
} catch {
  await import('./install.mjs');
}
const { build } = await import('esbuild');
const { default: loadWabt } = await import('wabt');

/**
 * Finds our own packages by their folder, since npm does not link a pnpm workspace.
 * @type {import('esbuild').Plugin}
 */
const workspacePackages = {
  name: 'workspace-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^@repohub\// }, ({ path: specifier }) => {
      const [, name = '', ...rest] = specifier.split('/');
      const folder = path.join(root, name === 'daemon' ? 'apps' : 'packages', name);
      const { exports } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
      const part = rest.join('/');
      const file = exports[part ? `./${part}` : '.'] ?? exports['./*'];
      return { path: path.join(folder, file.replace('*', part)), sideEffects: false };
    });
  },
};

/** These need to know where their own files are, so Node loads them. */
const INSTALLED_LIBRARIES =
  /^(?:@vscode\/ripgrep|better-sqlite3|iconv-lite|koffi|open|oxc-resolver|piscina|undici|web-tree-sitter|write-file-atomic)$/;

/**
 * The other libraries are bundled, since loading their files one by one took most of a start.
 * @type {import('esbuild').Plugin}
 */
const installedLibraries = {
  name: 'installed-libraries',
  setup(bundler) {
    // A thread need not load a library whose only user was left out of its bundle.
    bundler.onResolve({ filter: INSTALLED_LIBRARIES }, () => ({
      external: true,
      sideEffects: false,
    }));
  },
};

/** @type {import('esbuild').BuildOptions} */
const standalone = {
  absWorkingDir: root,
  entryNames: '[name]',
  outdir: dist,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  plugins: [workspacePackages],
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: 'warning',
};

/** @type {import('esbuild').BuildOptions} */
const common = {
  ...standalone,
  plugins: [workspacePackages, installedLibraries],
  // Bundled CommonJS calls `require`, which a module does not have.
  banner: {
    js: `import { createRequire as makeRequire } from 'node:module';
const require = makeRequire(import.meta.url);`,
  },
};

/** The OpenCode plugin needs these before it can reach a hub, so they are built into it. */
async function readToolNames() {
  await build({ ...common, entryPoints: ['scripts/tool-definitions.ts'] });
  const file = path.join(dist, 'tool-definitions.js');
  /** @type {typeof import('./tool-definitions.ts')} */
  const { toolDefinitions } = await import(pathToFileURL(file).href);
  rmSync(file);
  const tools = await toolDefinitions();
  return tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);
}

rmSync(dist, { recursive: true, force: true });
await build({ ...common, entryPoints: ['apps/cli/src/repohub.ts'], splitting: true });
// Threads share no chunks, so each loads only the libraries that it uses.
const threads = [
  ...[
    'service/index',
    'text/scan/scan',
    'text/index/build',
    'code/code',
    'remotes/remote',
    'code/parsing/locator',
  ].map((name) => `packages/search/src/${name}-thread.ts`),
  'packages/inspect/src/inspect-thread.ts',
  'packages/records/src/imported-reports/report-thread.ts',
  'packages/runner/src/results/results-thread.ts',
  'packages/core/src/file-sets/file-thread.ts',
  'packages/core/src/file-sets/stamp-thread.ts',
  'apps/daemon/src/state/helper-process.ts',
];
await build({ ...common, entryPoints: threads });
await build({
  ...standalone,
  entryPoints: ['packages/runner/src/test-runners/ctest-process.ts'],
  outdir: path.join(dist, 'test-runners'),
  outExtension: { '.js': '.mjs' },
});
// These two load a capability's parts only when they are needed.
for (const thread of ['state/state', 'backup/backup']) {
  const entryPoints = [`apps/daemon/src/${thread}-thread.ts`];
  await build({ ...common, entryPoints, splitting: true });
}

// These run inside an agent's host, so they bring their libraries along.
await build({ ...standalone, entryPoints: ['apps/cli/src/repohub-claude-hook.ts'] });
const plugin = path.join(dist, 'repohub-opencode');
await build({
  ...standalone,
  entryPoints: ['server', 'tui'].map((name) => `apps/opencode-plugin/src/${name}.ts`),
  outdir: plugin,
  external: ['@opentui/solid', 'solid-js'],
  define: { HUB_READ_TOOLS: JSON.stringify(await readToolNames()) },
});
const { name, type, exports } = JSON.parse(
  readFileSync(path.join(root, 'apps/opencode-plugin/package.json'), 'utf8'),
);
writeFileSync(path.join(plugin, 'package.json'), JSON.stringify({ name, type, exports }, null, 2));

const web = 'apps/dashboard/src';
await build({
  ...standalone,
  entryPoints: [`${web}/app.tsx`, `${web}/signed-out.ts`, `${web}/icon.svg`],
  outdir: path.join(dist, 'dashboard'),
  platform: 'browser',
  target: 'es2023',
  loader: { '.svg': 'copy' },
  minify: true,
});
const webLicences = [
  'preact/LICENSE',
  'lowlight/license',
  'highlight.js/LICENSE',
  'strip-ansi/license',
];
writeFileSync(
  path.join(dist, 'dashboard/app.LICENSE'),
  webLicences.map((each) => readFileSync(path.join(root, 'node_modules', each), 'utf8')).join('\n'),
);

const wabt = await loadWabt();
for (const source of ['text/scan/kernel.wat', 'code/ranking/dot.wat']) {
  const text = readFileSync(path.join(root, 'packages/search/src', source), 'utf8');
  const kernel = wabt.parseWat(source, text, { simd: true });
  kernel.validate();
  const target = path.join(dist, `${path.basename(source, '.wat')}.wasm`);
  writeFileSync(target, kernel.toBinary({}).buffer);
}

// Each of these packages has over 20 MB, so users get a copy of its one grammar and not the package.
const grammars = [
  {
    file: '@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm',
    licences: [
      'packages/search/tree-sitter-bash.LICENSE',
      'node_modules/@vscode/tree-sitter-wasm/LICENSE',
    ],
  },
  {
    file: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
    licences: ['node_modules/@tree-sitter-grammars/tree-sitter-kotlin/LICENSE'],
  },
];
for (const { file, licences } of grammars) {
  const copy = path.join(dist, path.basename(file, '.wasm'));
  cpSync(path.join(root, 'node_modules', file), `${copy}.wasm`);
  const texts = licences.map((each) => readFileSync(path.join(root, each), 'utf8'));
  writeFileSync(`${copy}.LICENSE`, texts.join('\n'));
}

cpSync(path.join(root, 'apps/daemon/migrations'), path.join(dist, 'migrations'), {
  recursive: true,
});
// Test runners load these reporters themselves.
cpSync(
  path.join(root, 'packages/runner/src/test-runners/support'),
  path.join(dist, 'test-runners'),
  {
    recursive: true,
  },
);
