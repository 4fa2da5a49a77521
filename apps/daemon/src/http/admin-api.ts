import { type Group, HubError, type Scope } from '@repohub/core';
import { HOSTS } from '@repohub/core/hub';
import * as z from 'zod';
import type { ToolUsage } from '../activity/usage-counter.ts';
import { parseScope } from '../auth/principal.ts';
import { addPlace, removePlace } from '../hosts/host-tokens.ts';
import type { ProjectRow } from '../projects/project-store.ts';
import type { Services } from '../services.ts';
import { absolutePath, name, operation } from './admin-operation.ts';
import { bridgeOperations } from './bridge-operations.ts';
import { memoryOperations } from './memory-operations.ts';
import { runnerOperations } from './runner-operations.ts';

export interface ProjectListing {
  alias: string;
  path: string;
  id: string;
  repository_id: string;
  encoding: string;
  linked_worktree: boolean;
  /** Why it cannot be served now. */
  problem?: string;
}

export interface TokenListing {
  name: string;
  scopes: Scope[];
  /** Null if it may reach every project. */
  projects: string[] | null;
  created_at: string;
  expires_at: string | null;
}

const names = z.array(name).max(1000);
const hostPlace = { host: z.enum(HOSTS), project: absolutePath.nullable() };

function listProject(row: ProjectRow, { projects }: Services): ProjectListing {
  return {
    alias: row.alias,
    path: row.root,
    id: row.id,
    repository_id: row.repositoryId,
    encoding: row.encoding,
    linked_worktree: row.isLinked,
    problem: projects.registry.problemWith(row)?.message,
  };
}

function listGroup(group: string, { projects }: Services): Group {
  return { name: group, members: projects.groups.members(group).map((row) => row.alias) };
}

/** What the command line asks of a running hub, at `POST /admin/NAME`. It needs `hub.admin`. */
export const adminOperations = {
  'project.add': operation(
    { path: absolutePath, alias: name.optional(), encoding: name.optional() },
    (input, services) => {
      const row = services.projects.registry.add(input.path, input);
      const warnings = services.projects.earlier.warningsFor(row);
      return { ...listProject(row, services), ...(warnings.length > 0 && { warnings }) };
    },
  ),
  'project.move': operation({ project: name, path: absolutePath }, (input, services) =>
    listProject(services.projects.registry.move(input.project, input.path), services),
  ),
  'project.remove': operation({ project: name }, (input, services) =>
    listProject(services.projects.registry.remove(input.project), services),
  ),
  'project.progress': operation({ project: name }, async (input, { projects, indexing }) => {
    const nothingToDo = { isBuilding: false, done: 0, total: 0, problems: [] };
    return (await indexing?.progressOf([projects.registry.named(input.project)])) ?? nothingToDo;
  }),
  'project.list': operation({}, (_input, services): ProjectListing[] => {
    const { registry } = services.projects;
    registry.dropVanishedWorktrees();
    return registry.store.active.map((row) => listProject(row, services));
  }),

  'group.add': operation({ name, projects: names.min(1) }, (input, services) => {
    services.projects.groups.add(input.name, input.projects);
    return listGroup(input.name, services);
  }),
  'group.remove': operation({ name, projects: names }, (input, services) => {
    services.projects.groups.remove(input.name, input.projects);
    return listGroup(input.name, services);
  }),
  'group.list': operation({}, (_input, services): Group[] =>
    services.projects.groups.names().map((group) => listGroup(group, services)),
  ),

  'token.create': operation(
    { name, scopes: names.min(1), projects: names, expires_at: z.iso.datetime().optional() },
    (input, { projects, tokens }) => {
      const repositoryIds = input.projects.map(
        (project) => projects.registry.named(project).repositoryId,
      );
      const limit = repositoryIds.length > 0 ? repositoryIds : null;
      return {
        name: input.name,
        token: tokens.create(input.name, input.scopes.map(parseScope), limit, input.expires_at),
        expires_at: input.expires_at,
      };
    },
  ),
  'token.revoke': operation({ name }, (input, { tokens }) => ({
    name: input.name,
    renewed_in: tokens.revoke(input.name),
  })),
  'token.list': operation({}, (_input, { projects, tokens }): TokenListing[] =>
    tokens.list().map((row) => ({
      name: row.name,
      scopes: row.scopes,
      projects:
        row.repositoryIds?.map((id) => projects.registry.addedCheckoutOf(id)?.alias ?? id) ?? null,
      created_at: row.createdAt,
      expires_at: row.expiresAt,
    })),
  ),

  'host.connect': operation(hostPlace, ({ host, project }, { tokens }) => ({
    token: addPlace(tokens, host, project),
  })),
  'host.disconnect': operation(hostPlace, ({ host, project }, { tokens }) => ({
    token: removePlace(tokens, host, project),
  })),

  'dashboard.link': operation({}, (_input, { signIns }, principal) => {
    if (principal && signIns.isServed) return signIns.makeLink(principal);
    throw new HubError('unsupported_operation', "The hub's profile switches the dashboard off.");
  }),

  ...bridgeOperations,
  ...memoryOperations,
  ...runnerOperations,

  'plan.recover': operation({ plan: name.optional() }, (input, { capabilities }) => {
    if (capabilities.workplan) return capabilities.workplan.run('recover', input.plan);
    throw new HubError('unsupported_operation', "The hub's profile switches the workplan off.");
  }),

  usage: operation(
    { days: z.int().min(1).max(36_500).optional() },
    (input, { activity }): ToolUsage[] => activity.usage.report(input.days),
  ),
};

export type AdminOperations = typeof adminOperations;
