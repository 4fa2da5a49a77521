import type { Evaluator } from './evaluator.ts';
import { type Declaration, declared, instanceOf } from './scopes.ts';
import { isOwn, type OwnValue } from './values.ts';

const MAX_ANCESTORS = 64;

/** Which types inherit from which, and which members so stand in for each other. */
export class Hierarchy {
  private readonly ancestors = new Map<Declaration, Set<Declaration>>();

  constructor(private readonly evaluator: Evaluator) {}

  /** An object of a type, or of the type that an extension extends. */
  objectOf(type: Declaration): OwnValue | undefined {
    const value = type.kind === 'extension' ? type.value : instanceOf(declared(type));
    return this.evaluator.valuesOf(value).find(isOwn);
  }

  isSubtype(type: Declaration, ancestor: Declaration): boolean {
    if (type === ancestor) return false;
    if (this.ancestorsOf(type).has(ancestor)) return true;
    const object = ancestor.isInterface === 'byShape' && this.objectOf(type);
    if (!object || object.declaration === ancestor) return false;
    const required = this.requiredBy(ancestor);
    const has = ({ name, parameters }: Declaration): boolean =>
      this.evaluator
        .member(object, name)
        .some((own) => isOwn(own) && own.declaration.parameters?.length === parameters?.length);
    return required.length > 0 && required.every(has);
  }

  /** An interface's members, with those that it inherits. */
  requiredBy(type: Declaration): Declaration[] {
    return [type, ...this.ancestorsOf(type)].flatMap(({ members }) =>
      [...(members?.names.values() ?? [])].flat(),
    );
  }

  overrides(member: Declaration, other: Declaration): boolean {
    if (member.name !== other.name || !member.owner || !other.owner) return false;
    return this.isSubtype(member.owner, other.owner);
  }

  /** Both override one member, so neither is called in the other's place, but both change with it. */
  areSiblings(member: Declaration, other: Declaration): boolean {
    if (member.name !== other.name || !member.owner || !other.owner) return false;
    const theirs = this.ancestorsOf(other.owner);
    return [...this.ancestorsOf(member.owner)].some(
      (each) => theirs.has(each) && each.members?.names.has(member.name),
    );
  }

  /** Those of an extension are only the ones that it gives to its type. */
  private ancestorsOf(type: Declaration): Set<Declaration> {
    const known = this.ancestors.get(type);
    if (known) return known;
    const all = new Set<Declaration>();
    const { evaluator } = this;
    const waiting = type.bases?.flatMap((base) => evaluator.valuesOf(base)) ?? [];
    for (const base of waiting) {
      if (!isOwn(base) || all.has(base.declaration) || all.size >= MAX_ANCESTORS) continue;
      all.add(base.declaration);
      waiting.push(...evaluator.basesOf(base));
    }
    this.ancestors.set(type, all);
    return all;
  }
}
