import { posix } from 'node:path';
import type { ChangedFile } from '@repohub/core';
import { parse as parseToml } from 'smol-toml';
import type { Change, Side } from '../change.ts';
import { listAt, valueAt } from '../formats.ts';
import { excluded, flatten, required, type Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const SWITCH =
  /^(?:package\.auto(?:tests|lib|bins)|lib\.(?:test|doctest|harness)|profile\.(?:dev|test)\.(?:debug-assertions|overflow-checks))$/;
const REPLACED_LIBRARY =
  /^(?:patch\.[^.]+|dev-dependencies)\.(?:pretty_assertions|assert_\w+|insta|rstest|proptest|quickcheck)\.(?:path|package)$/;
const CONFIG_KEY = /^(?:target\..+\.runner|env\..+|build\.rust(?:c|doc)|alias\.(?:t|\w*test\w*))$/;

export const cargo: Toolchain = {
  runners: /\b(?:cargo|CARGO[)}]|cross)(?: \S+){0,3}? (?:t|test|nextest|llvm-cov|tarpaulin)\b/,
  configs: [
    { files: named('Cargo\\.toml'), read: readManifest },
    {
      files: named('\\.cargo/config(?:\\.toml)?'),
      read: (text) =>
        flatten(parseToml(text)).filter(
          ({ name, value }) =>
            CONFIG_KEY.test(name) ||
            (SWITCH.test(name) && value === 'false') ||
            (/rust(?:doc)?flags$/.test(name) && /cfg|test|assert|overflow|no-run/.test(value)),
        ),
    },
    {
      files: named('\\.config/nextest\\.toml'),
      read: (text) => flatten(parseToml(text)).filter(({ name }) => /filter|retries/.test(name)),
    },
  ],
  intrusion: unlinkedModule,
};

/** A file's tests are built only while its `mod` line is, and that stands in another file. */
function unlinkedModule({ path, before, after }: ChangedFile, change: Change): string | undefined {
  if (!path.endsWith('.rs') || before === undefined || after === undefined) return undefined;
  const { dir, name: stem } = posix.parse(path);
  const folder = /^(?:lib|main|mod)$/.test(stem) ? dir : posix.join(dir, stem);
  const now = modulesIn(after);
  for (const [name, conditions] of modulesIn(before)) {
    const isMet = (condition: string): boolean => conditions.some((old) => implies(old, condition));
    if (now.get(name)?.every(isMet)) continue;
    const file = [`${name}.rs`, `${name}/mod.rs`]
      .map((each) => posix.join(folder, each))
      .find((each) => /#\[(?:\w+::)*test\b/.test(change.textOf(each, 'after') ?? ''));
    // The syntax shows what becomes of a line such as `mod tests;`.
    if (file && !/test/.test(name)) return `may no longer build the tests of ${file}`;
  }
  return undefined;
}

/** A condition still holds where it has only gained alternatives. */
function implies(old: string, now: string): boolean {
  const alternativesOf = (condition: string): string[] => {
    const [, list] = /^#!?\[cfg\((?:any\()?([^()]*)\)+\]$/.exec(condition) ?? [];
    return list?.split(',').map((each) => each.trim()) ?? [condition];
  };
  return alternativesOf(old).every((each) => alternativesOf(now).includes(each));
}

/** Each declared module, with the attributes that decide whether and from where it is built. */
function modulesIn(text: string): Map<string, string[]> {
  const conditionsIn = (part: string, pattern: RegExp): string[] =>
    (part.match(pattern) ?? []).filter((each) => !/cfg\((?:any\()?test\b/.test(each));
  const ofFile = conditionsIn(text, /^#!\[cfg\(.*/gm);
  const lines = text.matchAll(/^((?:#\[.*\]\s*){0,8})(?:pub(?:\(\w+\))? )?mod (\w+);/gm);
  return new Map(
    [...lines].map(([, attributes = '', name = '']) => [
      name,
      [...ofFile, ...conditionsIn(attributes, /#\[(?:cfg\(|path\b).*\]/g)],
    ]),
  );
}

function readManifest(text: string, path: string, change: Change): Setting[] {
  const manifest = parseToml(text);
  const hasFile = (file: string, side: Side): boolean =>
    change.textOf(posix.join(posix.dirname(path), file), side) !== undefined;
  const wasThere = (file: string): boolean => hasFile(file, 'before');
  const chosen = listAt(manifest, 'workspace', 'default-members');
  const library = posix.normalize(String(valueAt(manifest, 'lib', 'path') ?? 'src/lib.rs'));
  const hidesLibrary = library !== 'src/lib.rs' && hasFile('src/lib.rs', 'after');
  return [
    ...excluded('lib.path', hidesLibrary ? [library] : []),
    ...flatten(manifest)
      .filter(({ name, value }) =>
        SWITCH.test(name) ? value === 'false' : REPLACED_LIBRARY.test(name),
      )
      .map((setting) => ({ ...setting, mayBeRemoved: true })),
    ...listAt(manifest, 'test').flatMap((target) => targetSettings('test', target, wasThere)),
    ...listAt(manifest, 'bin').flatMap((target) => targetSettings('bin', target, wasThere)),
    ...required('default feature', defaultFeatures(manifest)),
    ...required('workspace.members', listAt(manifest, 'workspace', 'members')),
    ...excluded('workspace.exclude', listAt(manifest, 'workspace', 'exclude')),
    ...excluded('workspace', chosen.length > 0 ? ['default-members'] : []),
    ...required('workspace.default-members', chosen),
  ];
}

/** How a target runs is no doubt if its code is new. */
function targetSettings(
  kind: string,
  target: unknown,
  wasThere: (file: string) => boolean,
): Setting[] {
  const name = String(valueAt(target, 'name'));
  const folder = kind === 'test' ? 'tests' : 'src/bin';
  const usual = [`${folder}/${name}.rs`, `${folder}/${name}/main.rs`];
  const path = posix.normalize(String(valueAt(target, 'path') ?? usual[0]));
  if (![...usual, path, ...(kind === 'bin' ? ['src/main.rs'] : [])].some(wasThere)) return [];
  const label = `[[${kind}]] ${name}:`;
  const switchedOff = ['test', 'harness'].filter((key) => valueAt(target, key) === false);
  const settings = [
    ...excluded(
      label,
      switchedOff.map((key) => `${key} = false`),
    ),
    ...excluded(`${label} required-features`, listAt(target, 'required-features')),
  ];
  if (kind === 'bin') return settings;
  if (!usual.includes(path) && usual.some(wasThere))
    settings.push({ name: `${label} path`, value: path });
  // Cargo finds a test in the usual place by itself, unless it is told not to.
  return [...settings, ...required('[[test]]', [path])];
}

/** Tests behind a feature stop running when it is no longer on. What only enables a dependency is left out. */
function defaultFeatures(manifest: unknown): string[] {
  const enabled = new Set(['default']);
  for (const feature of enabled) {
    for (const other of listAt(manifest, 'features', feature).map(String))
      if (valueAt(manifest, 'features', other)) enabled.add(other);
  }
  return [...enabled].slice(1);
}
