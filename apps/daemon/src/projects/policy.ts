import type { Project } from '@repohub/core';
import type { ProjectPolicy } from '@repohub/runner';
import type { Policies } from '../settings/runner-settings.ts';
import type { ProjectStore } from './project-store.ts';

/** What the operator says about one checkout holds for every worktree of its repository. */
export function policyOf(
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
