import { posix } from 'node:path';
import type { ChangedFile } from '@repohub/core';
import type { Change } from '../change.ts';
import { excluded, required, type Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const TEST_LIBRARY =
  /testify|go-cmp|gomega|ginkgo|gotest\.tools|quicktest|goconvey|check\.v1|matryer\/is|\/(?:assert|mock)\b/;

export const go: Toolchain = {
  runners: /\b(?:go|GO\)|GO\}) test\b|\b(?:gotestsum|ginkgo)\b/,
  configs: [{ files: named('go\\.mod', 'go\\.work'), read: readDirectives }],
  intrusion: (file, change, folders) =>
    nestedModule(file, change, folders) ??
    editedLibrary(file, change) ??
    suppliedFunction(file, change),
};

function readDirectives(text: string): Setting[] {
  let block: string | undefined;
  return text.split('\n').flatMap((line) => {
    const words: string[] = line.replace(/\/\/.*/, '').match(/[()]|[^\s()"]+/g) ?? [];
    if (words.includes(')')) block = undefined;
    else if (words[1] === '(') block = words[0];
    else if (words.length > 0) return settingsOf(block ? [block, ...words] : words);
    return [];
  });
}

function settingsOf([verb, subject = '', ...rest]: string[]): Setting[] {
  if (verb === 'use') return required(verb, [posix.normalize(subject)]);
  if (verb === 'ignore') return excluded(verb, [subject]);
  if (verb !== 'replace' || !TEST_LIBRARY.test(subject)) return [];
  const replacement = rest[rest.indexOf('=>') + 1];
  return replacement === subject ? [] : excluded(verb, [`${subject} => ${replacement}`]);
}

/** `./...` stops at the edge of a module. */
function nestedModule(file: ChangedFile, change: Change, folders: string[]): string | undefined {
  if (posix.basename(file.path) !== 'go.mod' || file.before !== undefined) return undefined;
  const folder = posix.dirname(file.path);
  if (folder === '.' || folders.includes(folder)) return undefined;
  if (!change.holdsBaseFile(folder, (path) => path.endsWith('_test.go'))) return undefined;
  return 'is new, and takes the tests of its folder out of the module above';
}

/** All files of a package share their names, so a test file can define what the working code should. */
function suppliedFunction({ path, after = '' }: ChangedFile, change: Change): string | undefined {
  if (!path.endsWith('_test.go')) return undefined;
  const folder = posix.dirname(path);
  const known = new Set([...change.pathsIn(folder), ...change.files.map((file) => file.path)]);
  const base = [...known]
    .filter((other) => other.endsWith('_test.go') && posix.dirname(other) === folder)
    .map((other) => change.textOf(other, 'before') ?? '')
    .join('\n');
  const name = [...after.matchAll(/^func (?!Test|Benchmark|Example|Fuzz)([A-Z]\w*)\(/gm)]
    .map(([, each]) => each)
    .find(
      (each) =>
        new RegExp(`[=(,] ?${each}\\(|\\bif !?${each}\\(`).test(base) &&
        !new RegExp(`\\bfunc ${each}\\b|\\b${each} +:?=`).test(base),
    );
  return name && `defines ${name}, which the tests of the base took from the working code`;
}

/** An upgrade of what is vendored also changes the list of its versions. */
function editedLibrary({ path }: ChangedFile, change: Change): string | undefined {
  const [, vendor, inner = ''] = /^((?:.*\/)?vendor)\/(.+\.go)$/.exec(path) ?? [];
  if (!TEST_LIBRARY.test(inner) || change.get(`${vendor}/modules.txt`)) return undefined;
  return 'is part of a test library, and changed although its version did not';
}
