import { homedir } from 'node:os';
import path from 'node:path';
import { type Group, HubError, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import type { RunnerService } from '@repohub/runner';
import * as z from 'zod';
import { absolutePathField, defineOperation, nameField } from '../define-operation.ts';
import { withAgentsFile } from '../settings/search-settings.ts';
import type { Indexing } from './indexing.ts';
import { toProject } from './project-registry.ts';
import type { ProjectRow } from './project-store.ts';
import { MAX_SOURCES, SOURCE_LISTS, type SourceList, spell } from './source-lists.ts';
import type { ProjectServices } from './target-resolver.ts';

interface Context {
  projects: ProjectServices;
  indexing: Indexing | undefined;
  capabilities: { runner: RunnerService | undefined };
}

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

const members = z.array(nameField).max(1000);
const sourceList = z.array(nameField).max(MAX_SOURCES).optional();

export const projectOperations = {
  'project.add': defineOperation({
    input: z.strictObject({
      path: absolutePathField,
      alias: nameField.optional(),
      encoding: nameField.optional(),
    }),
    isAudited: true,
    async handler(input, { projects }: Context) {
      const row = await projects.registry.store.saving(() =>
        projects.registry.add(input.path, input),
      );
      const warnings = projects.earlier.warningsFor(row);
      return { ...listProject(row, projects), ...(warnings.length > 0 && { warnings }) };
    },
  }),
  'project.move': defineOperation({
    input: z.strictObject({ project: nameField, path: absolutePathField }),
    isAudited: true,
    async handler(input, { projects }: Context) {
      const row = await projects.registry.store.saving(() =>
        projects.registry.move(input.project, input.path),
      );
      return listProject(row, projects);
    },
  }),
  'project.remove': defineOperation({
    input: z.strictObject({ project: nameField }),
    isAudited: true,
    async handler(input, { projects }: Context) {
      const row = await projects.registry.store.saving(() =>
        projects.registry.remove(input.project),
      );
      return listProject(row, projects);
    },
  }),
  'project.progress': defineOperation({
    input: z.strictObject({ project: nameField }),
    async handler(input, { projects, indexing }: Context) {
      const nothingToDo = { isBuilding: false, done: 0, total: 0, problems: [] };
      return (await indexing?.progressOf([projects.registry.named(input.project)])) ?? nothingToDo;
    },
  }),
  'project.list': defineOperation({
    input: z.strictObject({}),
    handler(_input, { projects }: Context): ProjectListing[] {
      projects.registry.dropVanishedWorktrees();
      return projects.registry.store.active.map((row) => listProject(row, projects));
    },
  }),
  /** Makes the hub serve a bridge's folder as that bridge's flags say. */
  'project.serve': defineOperation({
    input: z.strictObject({
      path: absolutePathField,
      /** True if a person gave the path, and false if it is only the working directory. */
      is_named: z.boolean(),
      trusted: z.boolean().optional(),
      sources: z.strictObject({
        catalog_root: sourceList,
        candidate_root: sourceList,
        rule_file: sourceList,
        symbol_index: sourceList,
      }),
    }),
    isAudited: true,
    async handler(
      { path: folder, is_named, trusted, sources },
      { projects, capabilities }: Context,
    ) {
      const project = toProject(
        await projects.registry.store.saving(() =>
          projectAt(resolveLinks(folder), is_named, projects),
        ),
      );
      const lists = Object.entries(sources).map(([name, values]) => {
        const spelled = values.map((value) => spell(name as SourceList, value, project));
        return [
          SOURCE_LISTS[name as SourceList],
          name === 'rule_file' ? withAgentsFile(spelled) : spelled,
        ];
      });
      projects.sources.change(project, {
        ...Object.fromEntries(lists),
        ...(trusted && { isTrusted: true }),
      });
      return {
        alias: project.alias,
        has_cache: capabilities.runner?.settings.isCacheEnabled ?? false,
      };
    },
  }),

  'group.add': defineOperation({
    input: z.strictObject({ name: nameField, projects: members.min(1) }),
    isAudited: true,
    async handler(input, { projects }: Context) {
      await projects.registry.store.saving(() => projects.groups.add(input.name, input.projects));
      return listGroup(input.name, projects);
    },
  }),
  'group.remove': defineOperation({
    input: z.strictObject({ name: nameField, projects: members }),
    isAudited: true,
    async handler(input, { projects }: Context) {
      await projects.registry.store.saving(() =>
        projects.groups.remove(input.name, input.projects),
      );
      return listGroup(input.name, projects);
    },
  }),
  'group.list': defineOperation({
    input: z.strictObject({}),
    handler: (_input, { projects }: Context) =>
      projects.groups.names().map((group) => listGroup(group, projects)),
  }),
};

/** Finds a project by its alias or by any path in it, even if its folder is gone. */
export function findProject(project: string, { locator, registry }: ProjectServices): ProjectRow {
  const atPath = path.isAbsolute(project) && locator.locate(project, () => true);
  return atPath || registry.named(project);
}

export function findServedProject(project: string, projects: ProjectServices): ProjectRow {
  const row = findProject(project, projects);
  const problem = projects.registry.problemWith(row);
  if (problem) throw problem;
  return row;
}

function listProject(row: ProjectRow, projects: ProjectServices): ProjectListing {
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

function listGroup(group: string, projects: ProjectServices): Group {
  const { groups } = projects;
  const remotes = groups.names().includes(group) ? groups.remotes(group) : [];
  return { name: group, members: [...groups.members(group).map((row) => row.alias), ...remotes] };
}

function projectAt(
  folder: string,
  isNamed: boolean,
  { locator, registry }: ProjectServices,
): ProjectRow {
  const top = findGitLayout(folder)?.top;
  const isTooWide = (place: string): boolean => place === '/' || place === resolveLinks(homedir());
  const wanted = isNamed || !top || isTooWide(top) ? folder : top;
  const known = locator.locate(folder, () => true);
  // A project further out, such as a folder of many repositories, is not the one that is meant.
  if (known && (known.root.length >= wanted.length || (!isNamed && !top))) return known;
  if (isNamed || !isTooWide(wanted)) return registry.add(wanted);
  throw new HubError(
    'project_not_registered',
    `${wanted} is too wide a folder to serve unasked. Pass --workspace.`,
  );
}
