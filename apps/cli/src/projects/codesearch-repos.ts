import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expandHome, type Group, HubError, messageOf, resolveLinks } from '@repohub/core';
import { describeIssues } from '@repohub/core/schemas';
import type { ProjectListing } from '@repohub/daemon/client';
import * as z from 'zod';
import type { HubAdmin } from '../hub-client.ts';

const reposFile = z.object({
  repos: z.record(z.string(), z.string()),
  groups: z.record(z.string(), z.array(z.string())).nullish(),
  remotes: z.record(z.string(), z.unknown()).nullish(),
});

const NO_PEERS = 'a hub does not search other hubs.';

type Repos = z.output<typeof reposFile>;

export interface ImportReport {
  projects: ProjectListing[];
  groups: Group[];
  skipped: { name: string; reason: string }[];
}

/** Relative paths in the file are resolved from its own folder. */
export function readRepos(file: string): Repos {
  try {
    const parsed = reposFile.safeParse(JSON.parse(new TextDecoder().decode(readFileSync(file))), {
      reportInput: true,
    });
    if (!parsed.success) throw new Error(describeIssues(parsed.error, reposFile, 'key'));
    const repos = Object.entries(parsed.data.repos).map(([alias, folder]) => [
      alias,
      path.resolve(path.dirname(file), expandHome(folder)),
    ]);
    return { ...parsed.data, repos: Object.fromEntries(repos) };
  } catch (error) {
    throw new HubError(
      'invalid_argument',
      `${file} cannot be read as codesearch's repos.json: ${messageOf(error)}`,
    );
  }
}

/** Projects and groups that the hub already has are kept, so importing again changes nothing. */
export async function importRepos(
  { repos, groups, remotes }: Repos,
  hub: HubAdmin,
): Promise<ImportReport> {
  const report: ImportReport = { projects: [], groups: [], skipped: [] };
  const skip = (name: string, reason: string): void => void report.skipped.push({ name, reason });
  const orSkip = <Result>(name: string, work: Promise<Result>): Promise<Result | undefined> =>
    work.catch((error: unknown) => {
      if (!(error instanceof HubError)) throw error;
      skip(name, error.message);
      return undefined;
    });

  const known = await hub.admin('project.list', {});
  const aliases = new Map<string, string>();
  for (const [alias, folder] of Object.entries(repos)) {
    const registered = [...known, ...report.projects].find(
      (each) => each.path === resolveLinks(folder),
    );
    const project =
      registered ?? (await orSkip(alias, hub.admin('project.add', { path: folder, alias })));
    if (!project) continue;
    aliases.set(alias, project.alias);
    report.projects.push(project);
  }

  for (const [name, members] of Object.entries(groups ?? {})) {
    for (const member of members.filter((each) => !aliases.has(each))) {
      skip(
        `${member} of group ${name}`,
        member.startsWith('@') ? NO_PEERS : 'it was not registered.',
      );
    }
    const projects = members.flatMap((member) => aliases.get(member) ?? []);
    const group =
      projects.length > 0 &&
      (await orSkip(`group ${name}`, hub.admin('group.add', { name, projects })));
    if (group) report.groups.push(group);
  }
  for (const name of Object.keys(remotes ?? {})) skip(`remote ${name}`, NO_PEERS);
  return report;
}
