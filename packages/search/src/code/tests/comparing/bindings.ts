/** Finds what a name means in a scope, as far as the changed files of one side show it. */
import { posix } from 'node:path';
import { chainOf, type Scope, type TestFile } from '../reading/test-file.ts';
import type { Support } from '../reading/test-rules.ts';
import { freeNamesIn } from '../syntax/names.ts';

export interface Binding {
  scope: Scope;
  supports: Support[];
}

const FOLDER_ENTRY = /^(?:index|mod|__init__)$/;

export class Bindings {
  private readonly definers = new Map<string, Scope[]>();
  private readonly reads = new Map<TestFile, Set<string>>();

  constructor(files: TestFile[]) {
    for (const scope of files.flatMap(({ scopes }) => scopes.slice(0, 1))) {
      for (const [name, supports] of scope.byName) {
        if (supports.every(({ origin }) => origin)) continue;
        if (!this.definers.get(name)?.push(scope)) this.definers.set(name, [scope]);
      }
    }
  }

  /** It follows an import into a changed file. Undefined for a name from anywhere else. */
  of(name: string, from: Scope): Binding | undefined {
    const chain = chainOf(from);
    const scope = chain.find(({ byName }) => byName.has(name));
    const supports = scope?.byName.get(name) ?? [];
    const last = supports.at(-1);
    const wildcards = chain.flatMap(({ byName }) => byName.get('*') ?? []);
    for (const { origin, node } of wildcards.toReversed()) {
      const found =
        origin && node.start > (last?.node.start ?? -1) && this.inModule(origin.module, name, from);
      if (found) return found;
    }
    if (scope)
      return (
        (last?.origin && this.inModule(last.origin.module, last.origin.name, from)) || {
          scope,
          supports,
        }
      );
    const { rules, path } = from.file;
    return this.definedIn(
      name,
      (file) => file !== from.file && (rules.sees?.(path, file.path) ?? false),
    );
  }

  /** Every name that a file's test code mentions, but for those that it only imports. */
  readIn(file: TestFile): ReadonlySet<string> {
    let names = this.reads.get(file);
    if (!names) {
      const supports = file.scopes
        .flatMap((scope) => scope.supports)
        .filter(({ origin }) => !origin);
      const inTests = file.tests
        .filter(({ parent }) => !parent)
        .flatMap(({ node, needs = [] }) => [...freeNamesIn(node), ...needs]);
      names = new Set([...inTests, ...supports.flatMap(needsOf)]);
      this.reads.set(file, names);
    }
    return names;
  }

  private inModule(module: string, name: string, from: Scope): Binding | undefined {
    const wanted = module
      .replace(/\.[cm]?[jt]sx?$/, '')
      .split(/[/.:\\]+/)
      .at(-1);
    return this.definedIn(name, (file) => file !== from.file && moduleNameOf(file.path) === wanted);
  }

  private definedIn(name: string, isMeant: (file: TestFile) => boolean): Binding | undefined {
    const scopes = this.definers.get(name)?.filter(({ file }) => isMeant(file)) ?? [];
    // Of several conftest.py, the innermost wins.
    const [scope] = scopes.sort((left, right) => right.file.path.length - left.file.path.length);
    return scope && { scope, supports: scope.byName.get(name) ?? [] };
  }
}

export function moduleNameOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return FOLDER_ENTRY.test(name) ? posix.basename(dir) : name;
}

export function needsOf({ node, needs = [], origin }: Support): string[] {
  return origin ? [] : [...freeNamesIn(node), ...needs];
}
