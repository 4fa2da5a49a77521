import { posix } from 'node:path';
import { isRecord } from '@repohub/core';
import { Globs } from '@repohub/core/file-sets';
import { yamlExcess } from '@repohub/core/yaml';
import { parse as parseYaml } from 'yaml';
import type { BuildFolder } from '../build-folder.ts';

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

/** A package.json. `place` is its folder, from the build file's. One that cannot be read is empty. */
export class NodePackage {
  private readonly fields: Record<string, unknown>;
  readonly scripts: Map<string, string>;

  constructor(
    readonly folder: BuildFolder,
    readonly place = '.',
  ) {
    this.fields = fieldsIn(this.read('package.json'), JSON.parse);
    const scripts = Object.entries(isRecord(this.fields.scripts) ? this.fields.scripts : {});
    this.scripts = new Map(scripts.map(([name, line]) => [name, String(line)]));
  }

  at(path: string): NodePackage {
    return new NodePackage(this.folder, posix.join(this.place, path));
  }

  dependsOn(name: string): boolean {
    const lists = [this.fields.devDependencies, this.fields.dependencies];
    return lists.some((list) => isRecord(list) && name in list);
  }

  /** The package manager that it names, or whose lock file it has. */
  get manager(): string | undefined {
    const named = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(this.fields.packageManager))?.[0];
    const hasFile = ([file]: [string, string]): boolean => this.folder.has(`${this.place}/${file}`);
    return named ?? Object.entries(LOCK_FILES).find(hasFile)?.[1];
  }

  /** The other packages of the workspace whose root it is. */
  get members(): NodePackage[] {
    const globs = this.memberGlobs;
    return this.folder.paths
      .filter((file) => file.endsWith('/package.json') && globs.covers(file))
      .map((file) => new NodePackage(this.folder, posix.dirname(file)));
  }

  /** They cover each member's package.json, from the build file's folder. */
  get memberGlobs(): Globs {
    const { workspaces } = this.fields;
    const readYaml = (text: string): unknown => (yamlExcess(text) ? {} : parseYaml(text));
    const listed = [
      isRecord(workspaces) ? workspaces.packages : workspaces,
      fieldsIn(this.read('pnpm-workspace.yaml'), readYaml).packages,
      fieldsIn(this.read('lerna.json'), JSON.parse).packages,
    ].flatMap((list) => (Array.isArray(list) ? list.map(String) : []));
    const globs = listed.map((glob) => {
      const file = posix.join(this.place, glob.replace(/^!/, ''), 'package.json');
      return glob.startsWith('!') ? `!${file}` : file;
    });
    return new Globs(globs.filter((glob) => !/^!?\.\.\//.test(glob)));
  }

  private read(file: string): string | undefined {
    return this.folder.read(posix.join(this.place, file));
  }
}

function fieldsIn(
  text: string | undefined,
  parse: (text: string) => unknown,
): Record<string, unknown> {
  try {
    const fields = parse(text ?? '{}');
    return isRecord(fields) ? fields : {};
  } catch {
    return {};
  }
}
