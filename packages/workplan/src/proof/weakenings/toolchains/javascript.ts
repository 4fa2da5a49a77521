import { posix } from 'node:path';
import { type ChangedFile, isTestPath } from '@repohub/core';
import { parseJsonc } from '@repohub/core/jsonc';
import { parse as parseToml } from 'smol-toml';
import type { Change } from '../change.ts';
import { iniSection, listAt, parseYaml, valueAt } from '../formats.ts';
import { flatten, required, type Setting } from '../settings.ts';
import { namesIn, type Statement, statementsOf } from './javascript-config.ts';
import { named, type Toolchain } from './toolchain.ts';

const CODE = '[cm]?[jt]s';
const RUNNER_CONFIG =
  '(?:vitest|jest|ava|playwright)(?:[.-][\\w-]+)*\\.(?:config|workspace|projects)(?:\\.[\\w-]+)*';
const HARMLESS_KEY =
  /(?:^|\.)(?:\$schema|(?:collect)?[cC]overage\w*|reporters?|reporter-?[oO]ptions?|outputFile|verbose|silent|colors?|diff|slow\w*|notify|displayName|watch[\w-]*|cache\w*|m(?:ax|in)(?:Workers|Concurrency)|workers|jobs)(?:\.|$)/;
const LOADING_KEY =
  /(?:^|\.)(?:code|setupFiles\w*|global(?:Setup|Teardown)|(?:test)?(?:[eE]nvironment|[rR]unner)|preset|reporters?|testSequencer|testResultsProcessor|snapshot(?:Serializers|Resolver)|filter|transform|resolver|require|file|preload|import|extends|projects|node-?[oO]ptions?)(?:\.|$)/;
/** Even inside `projects`, these name tests and source, not set-up. */
const SELECTING_KEY = /(?:^|\.)(?:include\w*|exclude|testMatch|\w+IgnorePatterns)$/;
const OWN_FILE = /(?:^|[\s'[])(?:\.\.?|<rootDir>)\//;
const TEST_LIBRARY = /^(?:node:)?(?:vitest|jest|mocha|ava|tap|chai|expect|assert|test)$/;
const STAND_IN = /mock|stub|fake/i;
const MANUAL_MOCK = /(?<=^|\/)__mocks__\/(.+)\.[cm]?[jt]sx?$/;
const MANAGER_KEY =
  /^(?:script-?shell|ignore-?scripts|node-?options|if-?present|enable-?pre-?post-?scripts|workspaces?|filter|bail|yarn-?path)$/i;

export const javascript: Toolchain = {
  runners:
    /\b(?:vitest|jest|mocha|ava|tap|tape|borp|uvu|jasmine|playwright|(?:bun|deno|react-scripts|ng|vp) test)\b|\b(?:node|tsx)\b.{0,300} --test\b/,
  configs: [
    { files: named(`${RUNNER_CONFIG}\\.${CODE}`, `\\.mocharc\\.${CODE}`), read: readProgram },
    { files: named(`vite\\.config\\.${CODE}`), read: readViteConfig },
    {
      files: named(`${RUNNER_CONFIG}\\.json`, '\\.mocharc\\.jsonc?', 'node\\.config\\.json'),
      read: (text) => bearing(flatten(parseJsonc(text))),
    },
    {
      files: named('\\.mocharc\\.ya?ml', '\\.taprc', '\\.borp\\.ya?ml'),
      read: (text) => bearing(flatten(parseYaml(text))),
    },
    { files: named(`babel\\.config\\.${CODE}`, `\\.babelrc\\.${CODE}`), read: readBabelConfig },
    { files: named('package\\.json'), read: readPackage },
    { files: named('bunfig\\.toml'), read: (text) => under(parseToml(text), 'test', 'preload') },
    { files: named('deno\\.jsonc?'), read: (text) => under(parseJsonc(text), 'test') },
  ],
  // Create React App loads this one without being told to.
  setUpCode: named('src/setupTests\\.[jt]sx?'),
  alsoHeeded: MANUAL_MOCK,
  loadedBy: filesLoadedBy,
  intrusion: newMock,
};

export const packageManagers: Toolchain = {
  runners: /\b(?:npm|npx|pnpm|yarn|bun)\b/,
  wrapsOthers: true,
  configs: [
    {
      files: named('\\.npmrc'),
      read: (text, path, change) => ofManager(iniSection(text, ''), path, change),
    },
    {
      files: named('pnpm-workspace\\.yaml', '\\.yarnrc\\.yml'),
      read(text, path, change) {
        const document = parseYaml(text);
        return [
          ...ofManager(flatten(document), path, change),
          ...members('packages', listAt(document, 'packages')),
        ];
      },
    },
  ],
  loadedBy: filesLoadedBy,
};

function bearing(settings: Setting[]): Setting[] {
  return settings.filter(
    ({ name, value }) =>
      !HARMLESS_KEY.test(name) ||
      /threshold/i.test(name.replace(/slow\w+/, '')) ||
      (/reporters?$/.test(name) && OWN_FILE.test(value)),
  );
}

function under(document: unknown, ...keys: string[]): Setting[] {
  return bearing(keys.flatMap((key) => flatten(valueAt(document, key), key)));
}

function readPackage(text: string): Setting[] {
  const document = parseJsonc(text);
  const replaced = ['dependencies', 'devDependencies', 'overrides', 'resolutions'].flatMap((key) =>
    flatten(valueAt(document, key)).filter(
      ({ name, value }) => TEST_LIBRARY.test(name) && /^(?:file:|link:|npm:|\.)/.test(value),
    ),
  );
  const workspaces = valueAt(document, 'workspaces', 'packages') ?? valueAt(document, 'workspaces');
  return [
    ...under(document, 'jest', 'mocha', 'ava', 'tap'),
    ...replaced,
    ...members('workspaces', listAt(workspaces)),
  ];
}

function members(name: string, globs: unknown[]): Setting[] {
  return required(name, globs).map((member) =>
    member.name.includes(' !') ? { ...member, mayBeAdded: false, mayBeRemoved: true } : member,
  );
}

/** `ignore-scripts` spares the script that is asked for, and stops only those before and after it. */
function ofManager(settings: Setting[], path: string, change: Change): Setting[] {
  const manifest = change.textOf(posix.join(path, '../package.json'), 'after') ?? '';
  const hasTestHooks = /"(?:pre|post)test/.test(manifest);
  return settings.filter(({ name }) => {
    const key = name.replaceAll('_', '-').replace('[]', '');
    return MANAGER_KEY.test(key) && (hasTestHooks || !/^ignore/i.test(key));
  });
}

function readProgram(text: string): Setting[] {
  return bearing(statementsOf(text).flatMap(settingsOf));
}

/** An import of a package does nothing until its name is used, and that use is compared. */
function settingsOf({ code, properties }: Statement): Setting[] {
  const isPlain =
    /^(?:export default|module\.exports =) (?:\w+\()?\{…\}\)?$|^'use strict'$/.test(code) ||
    (code.startsWith('import ') && !OWN_FILE.test(code));
  return isPlain ? properties : [...properties, { name: 'code', value: code }];
}

/** Most of this file is about the build. Only `test` counts, with the declarations that it uses. */
function readViteConfig(text: string): Setting[] {
  const statements = statementsOf(text);
  const settings = bearing(statements.flatMap(({ properties }) => properties).filter(isAboutTests));
  const assigning = statements.filter(({ code }) => /\.test\b(?!\()/.test(code));
  const taken = new Set(assigning);
  settings.push(...assigning.flatMap(settingsOf));
  const declarations = new Map(
    statements.flatMap((statement) => statement.declared.map((name) => [name, statement] as const)),
  );
  // The loop also reaches the settings that it adds.
  for (const { value } of settings) {
    for (const statement of namesIn(value).flatMap((name) => declarations.get(name) ?? [])) {
      if (!taken.has(statement)) settings.push(...bearing(settingsOf(statement)));
      taken.add(statement);
    }
  }
  return settings;
}

/** Jest passes the tests through Babel, so a plugin that is written here can rewrite them. */
function readBabelConfig(text: string): Setting[] {
  const properties = statementsOf(text).flatMap((statement) => statement.properties);
  return properties.filter(({ name }) => /\bvisitor\b/.test(name));
}

function isAboutTests({ name, value }: Setting): boolean {
  if (/^test(?:\.|$)|^root$/.test(name)) return true;
  if (/^plugins\.(?:transform|load|resolveId)$/.test(name))
    return /\.(?:test|spec)\b(?!\()|expect/.test(value);
  const [, alias] = /^resolve\.alias\.(.+)/.exec(name) ?? [];
  if (alias === undefined) return false;
  // An alias for a relative path takes over imports that worked without it.
  return (
    alias.startsWith('.') ||
    TEST_LIBRARY.test(alias) ||
    STAND_IN.test(value) ||
    pathsIn(value).some(isTestPath)
  );
}

function filesLoadedBy({ name, value }: Setting): string[] {
  return LOADING_KEY.test(name) && !SELECTING_KEY.test(name) ? pathsIn(value) : [];
}

function pathsIn(value: string): string[] {
  const words = value.replace(/<rootDir>\/|\$\{[^}]*\}\//g, './').match(/[\w@./-]+/g) ?? [];
  return words.filter((word) => /[./]/.test(word));
}

/** A mock beside its module waits for a test to ask for it. Jest applies that of a package unasked. */
function newMock({ path, before }: ChangedFile, change: Change): string | undefined {
  const match = before === undefined ? MANUAL_MOCK.exec(path) : null;
  if (!match?.[1]) return undefined;
  const name = match[1];
  const mocked = posix.join(path.slice(0, match.index), name);
  const neighbours = change.pathsIn(posix.dirname(mocked));
  if (neighbours.some((other) => other.replace(/\.\w+$/, '') === mocked)) return undefined;
  return `is new, and can stand in for the package ${name} in every test`;
}
