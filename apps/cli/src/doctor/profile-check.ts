/** The mistakes in a profile that reading it does not show. */
import { nameSome } from '@repohub/core';
import { resolveAccess } from '@repohub/daemon/settings/access-settings';
import type { Profile } from '@repohub/daemon/settings/profile';
import type { ProjectsReport } from '@repohub/search/tools';
import { type Finding, ok, warn } from './finding.ts';

/** What would stop the hub's start is thrown. Only a running hub tells its projects. */
export function checkProfile(profile: Profile, report: ProjectsReport | undefined): Finding {
  const { oauth, dashboard } = resolveAccess(profile);
  const allowances = [...(oauth?.subjects?.values() ?? []), ...(dashboard?.signIn?.people ?? [])];
  const named = new Set(allowances.flatMap(({ projects = [] }) => projects));
  const unknown = [...named].filter((name) => report?.repos.every(({ alias }) => alias !== name));
  if (unknown.length === 0) return ok('It is valid, and its secrets can be read');
  return warn(
    `It limits someone to ${nameSome(unknown)}, which no project has as its alias`,
    'Correct the name, or add that project.',
  );
}
