import type { Project } from '@repohub/core';
import type { ProjectPolicy } from '@repohub/runner';
import type { Policies } from '../settings/runner-settings.ts';
import type { SearchSources } from '../settings/search-settings.ts';
import type { Settings } from '../settings/settings.ts';
import type { ProjectStore } from './project-store.ts';

export type Sources = ProjectPolicy & SearchSources;

/** What the operator has said of each repository: at the start, and since then until the hub stops. */
export class ProjectSources {
  private readonly changes = new Map<string, Partial<Sources>>();

  constructor(
    private readonly settings: Pick<Settings, 'policies' | 'searchSources'>,
    private readonly store: ProjectStore,
  ) {}

  of(project: Project): Sources {
    const { policies, searchSources } = this.settings;
    return {
      ...searchSources,
      ...policyOf(project, policies, this.store),
      ...this.changes.get(project.repositoryId),
    };
  }

  /** Lists are replaced whole and never edited, so a call in progress keeps those that it began with. */
  change({ repositoryId }: Project, change: Partial<Sources>): void {
    this.changes.set(repositoryId, { ...this.changes.get(repositoryId), ...change });
  }
}

/** What the operator says about one checkout holds for every worktree of its repository. */
function policyOf(
  project: Project,
  { usual, special }: Policies,
  store: ProjectStore,
): ProjectPolicy {
  return special
    .filter(({ root }) => store.byRoot(root)?.repositoryId === project.repositoryId)
    .reduce<ProjectPolicy>(
      (policy, more) => ({
        isTrusted: more.isTrusted ?? policy.isTrusted,
        catalogRoots: more.catalogRoots ?? policy.catalogRoots,
        candidateRoots: more.candidateRoots ?? policy.candidateRoots,
      }),
      usual,
    );
}
