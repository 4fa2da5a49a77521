/** How the code tools read their arguments about place, and name what they found. */
import {
  HubError,
  hasCode,
  type Project,
  resolveInProject,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import type { Chunk } from '../symbols/outline.ts';

/** With these, another project of a group may still have the path. */
const ELSEWHERE_CODES = ['source_not_found', 'workspace_escape', 'permission_denied'] as const;

export interface Located {
  /** In a group's results it starts with the project's alias. */
  path: string;
  /** Only in a group's results. */
  project?: string;
}

/** One project of a call, and the folder or file in it that the call is limited to. */
export interface Place {
  project: Project;
  root: string;
}

export function locate(target: Target, { alias }: Project, path: string): Located {
  return target.group ? { path: `${alias}/${path}`, project: alias } : { path };
}

export function chunkIdOf(
  target: Target,
  { alias }: Project,
  path: string,
  { key }: Chunk,
): string {
  return `${target.group ? `${alias}:` : ''}${path}#${key}`;
}

/** In a group, a path may start with an alias, as results do. Else it is meant wherever it exists. */
export function placesOf(target: Target, given: string | undefined, field: string): Place[] {
  const { projects, group } = target;
  if (given === undefined) return projects.map((project) => ({ project, root: '' }));
  const [first, ...rest] = given.split('/');
  const named = group ? projects.find(({ alias }) => alias === first) : undefined;
  const attempts = projects.map((project) => ({ project, path: given }));
  if (named) attempts.unshift({ project: named, path: rest.join('/') || '.' });

  const places: Place[] = [];
  let refusal: unknown = new HubError(
    'source_not_found',
    `No project of ${group} can be searched now.`,
  );
  for (const [at, { project, path }] of attempts.entries()) {
    try {
      places.push({ project, root: resolveInProject(project, path, field) });
      if (named && at === 0) break;
    } catch (error) {
      if (!ELSEWHERE_CODES.some((code) => hasCode(error, code))) throw error;
      refusal = error;
    }
  }
  if (places.length === 0) throw refusal;
  return places;
}

/** For a path that must be one file of one project. */
export function onePlaceOf(target: Target, given: string, field: string): Place {
  const places = placesOf(target, given, field);
  if (places.length === 1) return places[0] as Place;
  const aliases = places.map(({ project }) => project.alias);
  const message = `${field} ${JSON.stringify(given)} is in ${aliases.join(' and ')}. Pass project.`;
  throw new HubError('scope_required', message, { available_projects: aliases });
}

/** An id from a group's results names its project, and needs no other argument. */
export async function resolveChunkId(
  given: string,
  field: string,
  call: ToolCall,
): Promise<{ project: Project; id: string; namesProject: boolean }> {
  const [, alias, id = ''] = /^([^/#:]+):(.+)$/s.exec(given) ?? [];
  const named = alias && call.everyProject().projects.find((project) => project.alias === alias);
  if (named) return { project: named, id, namesProject: true };

  const target = await call.target();
  if (!target.group)
    return { project: target.projects[0] as Project, id: given, namesProject: false };
  const [path = '', ...key] = given.split('#');
  const { project, root } = onePlaceOf(target, path, field);
  return { project, id: [root, ...key].join('#'), namesProject: true };
}

export function unavailableWarnings({ unavailable }: Target): Warning[] {
  return unavailable.map(({ project, reason }) => ({
    code: 'project_unavailable',
    message: `${project.alias} was not searched. ${reason}`,
  }));
}

/** What was asked with an alias is answered with one, as in a group. */
export function targetOf(project: Project, namesProject: boolean): Target {
  return { projects: [project], unavailable: [], group: namesProject ? project.alias : undefined };
}
