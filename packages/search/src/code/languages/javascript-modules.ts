/** Finds modules as TypeScript and bundlers do, and a workspace's packages by their source. */
import { posix as path } from 'node:path';
import { parseJsonc } from '@repohub/core/jsonc';
import { ResolverFactory } from 'oxc-resolver';
import type { Layout, Module, ModuleFinder } from '../references/scope-rules.ts';

const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.json'];
const OPTIONS = {
  extensions: [...ENDINGS, '.vue'],
  extensionAlias: {
    '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
    '.jsx': ['.tsx', '.jsx'],
    '.mjs': ['.mts', '.mjs', '.d.mts'],
    '.cjs': ['.cts', '.cjs', '.d.cts'],
  },
  conditionNames: ['source', 'development', 'import', 'require', 'node'],
  mainFields: ['source', 'module', 'main'],
  // Installed packages are no part of the project, and a workspace's own are found by their manifests.
  modules: [],
  nodePath: false,
};
const PACKAGE_AND_SUBPATH = /^((?:@[^/]+\/)?[^/]+)(.*)$/;
const BUILT = /^(?:\.\/)?(?:dist|build|lib|out)(?:\/(?:es|esm|cjs|types|src))*(?=\/|$)/;
const ENDING = /(?:\.d)?\.[cm]?[jt]sx?$/;

interface Package {
  folder: string;
  manifest: Record<string, unknown>;
}

export function javascriptModules(layout: Layout): ModuleFinder {
  const { root } = layout;
  const plain = new ResolverFactory(OPTIONS);
  const configured = new ResolverFactory({ ...OPTIONS, tsconfig: 'auto' });
  let packages: Map<unknown, Package[]> | undefined;

  const inProject = ({ path: found }: { path?: string }): string | undefined =>
    found?.startsWith(`${root}/`) ? found.slice(root.length + 1).replace(/[?#].*/, '') : undefined;
  const isSource = (file: string | undefined): boolean =>
    file !== undefined && (layout.has(file) || !ENDING.test(file));

  const inWorkspace = (specifier: string, importer: string): string | undefined => {
    const [, name, subpath = ''] = PACKAGE_AND_SUBPATH.exec(specifier) ?? [];
    packages ??= packagesOf(layout);
    const namesakes = packages.get(name) ?? [];
    const own = namesakes.find(({ folder }) => importer.startsWith(`${folder}/`));
    const { folder, manifest } = own ?? namesakes[0] ?? {};
    if (!manifest) return undefined;
    return entriesOf(manifest, `.${subpath}`)
      .map((entry) => inProject(plain.sync(`${root}/${folder}`, entry)))
      .find(isSource);
  };

  /** A bundler's configuration is a program, so only the aliases that most of them set are known. */
  const byUsualAlias = (specifier: string, importer: string): string | undefined => {
    // SvelteKit's `$lib` is `src/lib`.
    const [, rest] = /^(?:(?:@@?|~~?)\/|\$(?=lib(?:\/|$)))(.+)/.exec(specifier) ?? [];
    if (!rest) return undefined;
    let folder = path.dirname(importer);
    while (folder !== '.' && !layout.has(`${folder}/package.json`)) folder = path.dirname(folder);
    return [`./src/${rest}`, `./${rest}`, `./app/${rest}`]
      .map((each) => inProject(plain.sync(`${root}/${folder}`, each)))
      .find(isSource);
  };

  let components: Map<string, string[]> | undefined;
  /** Of several components with a tag's name, those nearest to its user count. */
  const byTag = (tag: string, importer: string): Module | undefined => {
    components ??= componentsOf(layout);
    const all = components.get(tag) ?? [];
    for (let folder = path.dirname(importer); folder !== '.'; folder = path.dirname(folder)) {
      const files = all.filter((file) => file.startsWith(`${folder}/`));
      if (files.length > 0) return { files };
    }
    return all.length > 0 ? { files: all } : undefined;
  };

  return (specifier, importer) => {
    if (specifier.startsWith('<')) return byTag(specifier.slice(1), importer);
    const from = `${root}/${importer}`;
    // A tsconfig that extends a package which is not installed fails every lookup.
    const found =
      [configured, plain]
        .map((each) => inProject(each.resolveFileSync(from, specifier)))
        .find(isSource) ??
      inWorkspace(specifier, importer) ??
      byUsualAlias(specifier, importer);
    return found === undefined ? undefined : { files: [found] };
  };
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[-_/])(\w)/g, (_, first: string) => first.toUpperCase());
}

export function kebabCase(name: string): string {
  return name.replace(/\B[A-Z]/g, '-$&').toLowerCase();
}

/** Vue's components, by the tags that stand for them without an import. Nuxt puts their folders' names in front. */
function componentsOf(layout: Layout): Map<string, string[]> {
  const byTag = new Map<string, string[]>();
  for (const file of layout.filesBelow('.').filter((each) => each.endsWith('.vue'))) {
    const stem = file.replace(/(?:\/index)?(?:\.client|\.server)?\.vue$/, '');
    const inComponents = /(?:^|\/)components\/(.+)/.exec(stem)?.[1] ?? '';
    const tags = [path.basename(stem), inComponents].map(pascalCase);
    for (const tag of new Set(tags)) byTag.set(tag, [...(byTag.get(tag) ?? []), file]);
  }
  return byTag;
}

function packagesOf(layout: Layout): Map<unknown, Package[]> {
  const packages = new Map<unknown, Package[]>();
  for (const file of layout.filesNamed('package.json').sort((a, b) => a.length - b.length)) {
    const manifest = manifestIn(layout.textOf(file));
    const namesakes = packages.get(manifest.name) ?? [];
    packages.set(manifest.name, [...namesakes, { folder: path.dirname(file), manifest }]);
  }
  return packages;
}

function manifestIn(text: string): Record<string, unknown> {
  try {
    return { ...(parseJsonc(text) as object) };
  } catch {
    // A manifest that is being edited names no package.
    return {};
  }
}

/** The files that a package's subpath may mean. What it builds stands for the source of that. */
function entriesOf(
  { exports, source, module, main, types }: Package['manifest'],
  subpath: string,
): string[] {
  const isMap = Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
  const subpaths = Object.entries(isMap ? (exports as object) : { '.': exports });
  const exported = subpaths.flatMap(([pattern, target]) => {
    const [start = '', end] = pattern.split('*');
    const fits =
      end === undefined ? pattern === subpath : subpath.startsWith(start) && subpath.endsWith(end);
    const rest = subpath.slice(start.length, subpath.length - (end?.length ?? 0));
    return fits ? textsIn(target).map((each) => each.replaceAll('*', rest)) : [];
  });
  const named = [...exported, ...(subpath === '.' ? textsIn([source, module, main, types]) : [])];
  const sources = [...named, subpath].flatMap((each) => [
    each.replace(BUILT, './src').replace(ENDING, ''),
    each,
  ]);
  return [...sources, `./src/${subpath}`].map((each) => `./${path.normalize(each)}`);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}
