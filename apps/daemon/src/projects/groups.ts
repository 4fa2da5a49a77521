import { HubError } from '@repohub/core';
import { checkName } from '../state/names.ts';
import type { ProjectRegistry } from './project-registry.ts';
import type { ProjectRow } from './project-store.ts';

/** The group of every project that a person added. It has no remote. */
export const ALL_GROUP = 'all';

/** Named sets of projects and remotes. A group exists while it has members. */
export class Groups {
  /** `declared` is the profile's remotes, each with the groups that the profile puts it in. */
  constructor(
    private readonly registry: ProjectRegistry,
    private readonly declared: { name: string; groups: string[] }[],
  ) {}

  names(): string[] {
    const { store, remotes } = this.registry;
    const added = store.remoteMemberships.filter(({ remote }) => remotes.includes(remote));
    const names = [
      ...[...store.memberships, ...added].map(({ group }) => group),
      ...this.declared.flatMap(({ groups }) => groups),
    ];
    return [...new Set(names)].sort();
  }

  members(name: string): ProjectRow[] {
    const { active, memberships } = this.registry.store;
    if (name === ALL_GROUP) return active.filter((row) => row.origin === 'added');
    const ids = memberships.filter(({ group }) => group === name).map(({ projectId }) => projectId);
    return active.filter((row) => ids.includes(row.id));
  }

  /** A remote's own name is a group of that remote, unless another group has the name. */
  remotes(name: string): string[] {
    if (this.registry.remotes.includes(name) && !this.names().includes(name)) return [name];
    const added = this.addedRemotes(name);
    return this.declared
      .filter((remote) => remote.groups.includes(name) || added.includes(remote.name))
      .map((remote) => remote.name);
  }

  add(name: string, memberNames: string[]): void {
    if (checkName(name, 'group') === ALL_GROUP) {
      throw new HubError(
        'invalid_argument',
        `The name "${ALL_GROUP}" is reserved: it holds every project.`,
      );
    }
    this.registry.store.addMembers(name, ...this.split(memberNames));
  }

  /** With no members named, the whole group goes. */
  remove(name: string, memberNames: string[]): void {
    if (!this.names().includes(name)) {
      throw new HubError(
        'invalid_argument',
        `No group is named "${name}". See repohub group list.`,
      );
    }
    const isWhole = memberNames.length === 0;
    const fixed = this.declared.find(
      (remote) => remote.groups.includes(name) && (isWhole || memberNames.includes(remote.name)),
    );
    if (fixed) {
      const message = `The profile puts ${fixed.name} in ${name}. Take it out of remotes.${fixed.name}.groups there.`;
      throw new HubError('invalid_argument', message);
    }
    const [projectIds, remotes] = isWhole
      ? [this.members(name).map((row) => row.id), this.addedRemotes(name)]
      : this.split(memberNames);
    this.registry.store.removeMembers(name, projectIds, remotes);
  }

  private addedRemotes(name: string): string[] {
    const { remoteMemberships } = this.registry.store;
    return remoteMemberships.filter(({ group }) => group === name).map(({ remote }) => remote);
  }

  private split(names: string[]): [projectIds: string[], remotes: string[]] {
    const { registry } = this;
    const remotes = names.filter((name) => registry.remotes.includes(name));
    const projects = names.filter((name) => !remotes.includes(name));
    return [projects.map((name) => registry.named(name).id), remotes];
  }
}
