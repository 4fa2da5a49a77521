import path from 'node:path';
import { isInside } from '@repohub/core';
import type { Principal } from '../auth/principal.ts';
import type { PathRule } from '../settings/settings.ts';

/** The arguments, of any tool, that may be an absolute path or a list of them. */
const PATH_ARGUMENTS = [
  'cwd',
  'project',
  'path',
  'root',
  'filter_path',
  'target',
  'file',
  'symbol',
  'chunk_id',
  'chunk_ids',
  'chunk_ref',
  'checklist_path',
  'anchors',
  'values',
];

/** Translates the paths of a container or another machine into the hub's. The longest match decides. */
export class PathMap {
  private readonly rules: PathRule[];

  constructor(rules: PathRule[]) {
    const normal = rules.map((rule) => ({ ...rule, from: path.resolve(rule.from) }));
    this.rules = normal.sort((left, right) => right.from.length - left.from.length);
  }

  toHub(given: string, principal: Principal): string {
    const rule = this.ruleFor(given, principal);
    return rule ? path.join(rule.to, path.relative(rule.from, given)) : given;
  }

  /** A folder of the hub's, as a caller in `cwd` knows it. */
  toCaller(folder: string, cwd: string, principal: Principal): string {
    const rule = this.ruleFor(cwd, principal);
    return rule ? path.join(rule.from, path.relative(rule.to, folder)) : folder;
  }

  translate(given: Record<string, unknown>, principal: Principal): Record<string, unknown> {
    if (this.rules.length === 0) return given;
    const mapped = (value: unknown): unknown =>
      typeof value === 'string' ? this.toHub(value, principal) : value;
    const translated = { ...given };
    for (const name of PATH_ARGUMENTS.filter((each) => each in given)) {
      const value = given[name];
      translated[name] = Array.isArray(value) ? value.map(mapped) : mapped(value);
    }
    return translated;
  }

  private ruleFor(given: string, { name }: Principal): PathRule | undefined {
    if (!path.isAbsolute(given)) return undefined;
    return this.rules.find(
      ({ from, callers }) =>
        isInside(from, path.resolve(given)) && (callers?.includes(name) ?? true),
    );
  }
}
