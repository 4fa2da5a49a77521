/** What every operation of the dashboard has: the hub, under the person's own scopes and projects. */

import { DEFAULT_TIME_LIMIT_MS, HubError, type Project, type Scope } from '@repohub/core';
import * as z from 'zod';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import { TargetResolver } from '../projects/target-resolver.ts';
import type { Services } from '../services.ts';

export const APPROVING: Scope[] = ['hub.elicit', 'hub.admin'];
export const RUNNING: Scope[] = ['hub.run', 'hub.admin'];
/** A person sees the runs and grants of every agent in their projects. */
export const OVERSEER = {
  owner: 'dashboard',
  tokenName: 'dashboard',
  session: undefined,
  isAdmin: true,
};

export const text = z.string().max(4096);
export const position = z.int().min(0);
export const pageFields = { offset: position.max(1_000_000), count: z.int().min(1).max(200) };

export interface PageContext {
  services: Services;
  dispatcher: Dispatcher;
  caller: Caller;
}

export function callTool<Reply>(
  { dispatcher, caller }: PageContext,
  tool: string,
  input: object,
): Promise<Reply> {
  return dispatcher.callUncounted(tool, input, caller);
}

export function nextDeadline(): number {
  return Date.now() + DEFAULT_TIME_LIMIT_MS;
}

export function projectsOf(context: PageContext): Project[] {
  return resolverFor(context).everyProject().projects;
}

export function remotesOf(context: PageContext): string[] {
  return resolverFor(context).remotes();
}

export function projectNamed(context: PageContext, alias: string): Project {
  const project = projectsOf(context).find((each) => each.alias === alias);
  if (project) return project;
  throw new HubError(
    'project_not_registered',
    `The hub does not serve you a project named ${JSON.stringify(alias)}.`,
  );
}

/** One worktree of each repository, its main one if that is registered. */
export function repositoriesOf(context: PageContext): Project[] {
  const projects = [...resolverFor(context).checkouts(undefined), ...projectsOf(context)];
  return projects.filter(
    ({ repositoryId }, at) =>
      projects.findIndex((other) => other.repositoryId === repositoryId) === at,
  );
}

function resolverFor({ services, caller }: PageContext): TargetResolver {
  return new TargetResolver(services.projects, caller.principal, []);
}
