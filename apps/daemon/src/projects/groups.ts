import { HubError } from '@repohub/core';
import { checkName } from '../state/names.ts';
import type { ProjectRegistry } from './project-registry.ts';
import type { ProjectRow } from './project-store.ts';

/** The group of every project that a person added. */
export const ALL_GROUP = 'all';

/** Named sets of projects. A group exists while it has members. */
export class Groups {
  constructor(private readonly registry: ProjectRegistry) {}

  names(): string[] {
    return [...new Set(this.registry.store.memberships.map(({ group }) => group))];
  }

  members(name: string): ProjectRow[] {
    const { active, memberships } = this.registry.store;
    if (name === ALL_GROUP) return active.filter((row) => row.origin === 'added');
    const ids = memberships.filter(({ group }) => group === name).map(({ projectId }) => projectId);
    return active.filter((row) => ids.includes(row.id));
  }

  add(name: string, projectNames: string[]): void {
    if (checkName(name, 'group') === ALL_GROUP) {
      throw new HubError(
        'invalid_argument',
        `The name "${ALL_GROUP}" is reserved: it holds every project.`,
      );
    }
    this.registry.store.addMembers(name, this.idsOf(projectNames));
  }

  /** With no projects named, the whole group goes. */
  remove(name: string, projectNames: string[]): void {
    if (!this.names().includes(name)) {
      throw new HubError(
        'invalid_argument',
        `No group is named "${name}". See repohub group list.`,
      );
    }
    const everyMember = this.members(name).map((row) => row.id);
    this.registry.store.removeMembers(
      name,
      projectNames.length > 0 ? this.idsOf(projectNames) : everyMember,
    );
  }

  private idsOf(projectNames: string[]): string[] {
    return projectNames.map((projectName) => this.registry.named(projectName).id);
  }
}
