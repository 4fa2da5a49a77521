/** Resolves the paths and chunk ids that callers give, and spells those in results. */
import {
  HubError,
  hasCode,
  nameSome,
  type Project,
  resolveInProject,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import type { Chunk } from '../../code/symbols/outline.ts';
import type { Tally } from '../../text/scan/traits.ts';

/** After these errors, another project of the group may still have the path. */
const ELSEWHERE_CODES = ['source_not_found', 'workspace_escape', 'permission_denied'] as const;

export interface Located {
  /** In a group's results it starts with the project's alias. */
  path: string;
  /** Only in a group's results. */
  project?: string;
}

/** One project of a call, and the folder or file in it that the call is limited to. */
export interface SearchRoot {
  project: Project;
  root: string;
}

export function locate(target: Target, { alias }: Project, path: string): Located {
  return target.group ? { path: `${alias}/${path}`, project: alias } : { path };
}

export function nameFiles(target: Target, project: Project, { count, examples }: Tally): string {
  const names = examples.map((path) => locate(target, project, path).path);
  return nameSome(names, count);
}

export function chunkIdOf(target: Target, { alias }: Project, path: string, chunk: Chunk): string {
  return `${target.group ? `${alias}:` : ''}${path}${placeOf(chunk)}`;
}

/** What follows the path in a chunk's id. */
export function placeOf({ key, startLine, endLine }: Chunk): string {
  return key ? `#${key}` : `:${startLine}-${endLine}`;
}

/**
 * In a group, a path may start with an alias, as those in results do. Any other path is searched in
 * every project that has it.
 */
export function rootsOf(target: Target, given: string | undefined, field: string): SearchRoot[] {
  const { projects, group } = target;
  if (given === undefined) return projects.map((project) => ({ project, root: '' }));
  const [first, ...rest] = given.split('/');
  const named = group ? projects.find(({ alias }) => alias === first) : undefined;
  const attempts = projects.map((project) => ({ project, path: given }));
  if (named) attempts.unshift({ project: named, path: rest.join('/') || '.' });

  const roots: SearchRoot[] = [];
  let refusal: unknown = new HubError(
    'source_not_found',
    `No project of ${group} can be searched now.`,
  );
  for (const [at, { project, path }] of attempts.entries()) {
    try {
      roots.push({ project, root: resolveInProject(project, path, field) });
      if (named && at === 0) break;
    } catch (error) {
      if (!ELSEWHERE_CODES.some((code) => hasCode(error, code))) throw error;
      refusal = error;
    }
  }
  if (roots.length === 0) throw refusal;
  return roots;
}

/** For a path that must be one file of one project. */
export function oneRootOf(target: Target, given: string, field: string): SearchRoot {
  const roots = rootsOf(target, given, field);
  if (roots.length === 1) return roots[0] as SearchRoot;
  const aliases = roots.map(({ project }) => project.alias);
  const message = `${field} ${JSON.stringify(given)} is in ${aliases.join(' and ')}. Pass project.`;
  throw new HubError('scope_required', message, { available_projects: aliases });
}

/**
 * An id from a group's results names its project, and needs no other argument. The `target` that
 * comes back then has results name the project too, as they do in a group.
 */
export async function resolveChunkId(
  given: string,
  field: string,
  call: ToolCall,
): Promise<{ project: Project; id: string; target: Target }> {
  const [, alias, id = ''] = /^([^/#:]+):(.+)$/s.exec(given) ?? [];
  const named = alias && call.everyProject().projects.find((project) => project.alias === alias);
  if (named) return { project: named, id, target: groupOfOne(named) };

  const target = await call.target();
  if (!target.group) return { project: target.projects[0] as Project, id: given, target };
  const [path = '', ...key] = given.split('#');
  const { project, root } = oneRootOf(target, path, field);
  return { project, id: [root, ...key].join('#'), target: groupOfOne(project) };
}

export function unavailableWarnings({ unavailable }: Target): Warning[] {
  return unavailable.map(({ project, reason }) => ({
    code: 'project_unavailable',
    message: `${project.alias} was not searched. ${reason}`,
    project: project.alias,
  }));
}

function groupOfOne(project: Project): Target {
  return { projects: [project], unavailable: [], group: project.alias };
}
