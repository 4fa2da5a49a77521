import path from 'node:path';
import {
  type Group,
  HubError,
  isInside,
  type Project,
  refuseRemotePath,
  resolveLinks,
  type Target,
  unlessRefused,
} from '@repohub/core';
import { suggestOrList } from '@repohub/core/schemas';
import { idOfRemote, mayReach, type Principal } from '../auth/principal.ts';
import type { EarlierProjects } from './earlier-projects.ts';
import { ALL_GROUP, type Groups } from './groups.ts';
import type { PathLocator } from './path-locator.ts';
import type { PathMap } from './path-map.ts';
import { type ProjectRegistry, toProject } from './project-registry.ts';
import type { ProjectSources } from './project-sources.ts';
import type { ProjectRow } from './project-store.ts';
import type { Selections } from './selections.ts';

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;

export interface TargetArguments {
  project?: string;
  group?: string;
  cwd?: string;
  /** The file or folder that the call is about. It decides where nothing else does. */
  place?: string;
}

export interface ProjectServices {
  registry: ProjectRegistry;
  groups: Groups;
  locator: PathLocator;
  selections: Selections;
  sources: ProjectSources;
  pathMap: PathMap;
  earlier: EarlierProjects;
}

/** Decides which projects one call is about. What the token may not reach is never named. */
export class TargetResolver {
  constructor(
    private readonly services: ProjectServices,
    private readonly principal: Principal,
    /** The caller's agent session, then that of its root. */
    private readonly sessions: (string | undefined)[],
  ) {}

  async resolve(
    { project, group, cwd: givenFolder, place = '' }: TargetArguments,
    clientFolders: () => Promise<string[]>,
  ): Promise<Target> {
    if (project && group)
      throw new HubError('invalid_argument', 'Pass project or group, not both.');
    refuseRemotePath(place, this.remotes());
    // A remote caller's `C:\code` is no folder of the hub's, which matters only if it has to decide.
    const isForeign = WINDOWS_PATH.test(givenFolder ?? '');
    const cwd = isForeign && (project || group) ? undefined : givenFolder;
    if (isForeign && cwd)
      throw new HubError('scope_required', 'cwd is a Windows path. Pass project.', this.choices());
    if (cwd && !path.isAbsolute(cwd))
      throw new HubError('invalid_argument', 'cwd must be an absolute path.');

    if (group) {
      const remotes = this.remotes(this.services.groups.remotes(group));
      const target = { ...this.split(this.membersOf(group, remotes), cwd), group };
      return remotes.length > 0 ? { ...target, remotes } : target;
    }
    let row: ProjectRow | undefined;
    if (project) row = this.inWorktreeAt(cwd, this.named(project));
    else if (cwd) row = this.atPath(cwd);
    row ??= this.selected() ?? this.fromClient(await clientFolders());
    row ??= (path.isAbsolute(place) && this.locateIfPossible(place)) || this.onlyProject();
    return { projects: [this.served(row)], unavailable: [] };
  }

  /** Whether a folder is in a project that the token may reach. */
  knows(folder: string): boolean {
    return path.isAbsolute(folder) && this.locateIfPossible(folder) !== undefined;
  }

  everyProject(): Target {
    this.services.registry.dropVanishedWorktrees();
    return this.split(this.reachable());
  }

  groups(): Group[] {
    const { groups } = this.services;
    const visible = groups.names().map((name) => {
      const aliases = this.reachable(groups.members(name)).map((row) => row.alias);
      return { name, members: [...aliases, ...this.remotes(groups.remotes(name))] };
    });
    return visible.filter((group) => group.members.length > 0);
  }

  remotes(names = this.services.registry.remotes): string[] {
    return names.filter((name) => mayReach(this.principal, idOfRemote(name)));
  }

  checkouts(cwd: string | undefined): Project[] {
    const rows = this.reachable(this.services.groups.members(ALL_GROUP));
    return this.split(rows, cwd && path.isAbsolute(cwd) ? cwd : undefined).projects;
  }

  private reachable(rows = this.services.registry.store.active): ProjectRow[] {
    return rows.filter((row) => mayReach(this.principal, row.repositoryId));
  }

  private served(row: ProjectRow): Project {
    const problem = this.services.registry.problemWith(row);
    if (problem) throw problem;
    const offLimits = this.principal.repositoryIds ? this.unreachableIn(row) : [];
    return { ...toProject(row), ...(offLimits.length > 0 && { offLimits }) };
  }

  /** A nested project's files are in every worktree of the repository around it. */
  private unreachableIn({ repositoryId }: ProjectRow): string[] {
    const { active } = this.services.registry.store;
    const unreachable = active.filter((row) => !mayReach(this.principal, row.repositoryId));
    const folders = active
      .filter((checkout) => checkout.repositoryId === repositoryId)
      .flatMap(({ root }) =>
        unreachable
          .filter((row) => isInside(root, row.root))
          .map((row) => path.relative(root, row.root)),
      );
    return [...new Set(folders)];
  }

  private split(rows: ProjectRow[], cwd?: string): Target {
    const target: Target = { projects: [], unavailable: [] };
    for (const row of rows) {
      try {
        const project = this.served(this.inWorktreeAt(cwd, row));
        if (!target.projects.some(({ id }) => id === project.id)) target.projects.push(project);
      } catch (error) {
        if (!(error instanceof HubError)) throw error;
        target.unavailable.push({ project: toProject(row), reason: error.message });
      }
    }
    return target;
  }

  private membersOf(group: string, remotes: string[]): ProjectRow[] {
    const members = this.reachable(this.services.groups.members(group));
    if (members.length > 0 || remotes.length > 0) return members;
    if (group === ALL_GROUP) throw this.undecided();
    const choices = this.choices();
    const message = `No group is named "${group}". The groups are: ${choices.available_groups.join(', ')}.`;
    throw new HubError('invalid_argument', message, choices);
  }

  private named(project: string): ProjectRow {
    if (path.isAbsolute(project)) return this.atPath(project);
    const row = this.services.registry.store.byAlias(project);
    if (row && mayReach(this.principal, row.repositoryId)) {
      // A worktree that was made again in the same place registers itself again.
      const successor = row.origin === 'worktree' ? this.locateIfPossible(row.root) : undefined;
      return successor?.root === row.root ? successor : row;
    }
    if (this.remotes().includes(project)) {
      const message = `${project} is a remote, and no project. workspace_search takes it as group.`;
      throw new HubError('invalid_argument', message);
    }
    if (this.principal.repositoryIds) throw this.outOfReach(project);

    const choices = this.choices();
    const aliases = choices.available_projects;
    const advice = aliases.length > 0 ? `${suggestOrList(project, aliases)} ` : '';
    const message = `No project has the alias "${project}". ${advice}Pass an alias or an absolute path.`;
    throw new HubError('project_not_registered', message, choices);
  }

  private locate(given: string): ProjectRow | undefined {
    const row = this.services.locator.locate(given, (id) => mayReach(this.principal, id));
    return row && mayReach(this.principal, row.repositoryId) ? row : undefined;
  }

  private atPath(given: string): ProjectRow {
    const row = this.locate(given);
    if (row) return row;
    if (this.principal.repositoryIds) throw this.outOfReach(given);

    const resolved = resolveLinks(given);
    for (const [root, refusal] of this.services.registry.overlapping) {
      if (isInside(root, resolved)) throw refusal;
    }
    throw new HubError(
      'project_not_registered',
      `${given} is in no registered project. Ask the person to run repohub project add on it, ` +
        'or pass project.',
      this.choices(),
    );
  }

  /** A repository's name means the caller's own worktree of it. A linked worktree's means itself. */
  private inWorktreeAt(cwd: string | undefined, row: ProjectRow): ProjectRow {
    const folder =
      cwd && !row.isLinked ? this.services.locator.counterpartFolder(row, cwd) : undefined;
    if (!folder) return row;
    const counterpart = this.locate(folder);
    if (counterpart?.repositoryId === row.repositoryId) return counterpart;
    throw new HubError(
      'source_not_found',
      `The worktree that cwd is in has no ${folder} to serve as ${row.alias}.`,
    );
  }

  /** A path that does not decide the project is no reason to fail. */
  private locateIfPossible(given: string): ProjectRow | undefined {
    return unlessRefused(() => this.locate(given));
  }

  private selected(): ProjectRow | undefined {
    const { selections, registry } = this.services;
    const id = this.sessions.map((session) => selections.get(session)).find(Boolean);
    const row = id ? registry.store.byId(id) : undefined;
    if (!id || (row?.removedAt === null && mayReach(this.principal, row.repositoryId))) return row;
    const message =
      'The project that this session selected is gone. Pass project, or select another with runtime_config.';
    throw new HubError('project_not_registered', message, this.choices());
  }

  private fromClient(folders: string[]): ProjectRow | undefined {
    const [first] = folders;
    if (first === undefined) return undefined;
    const rows = folders
      .map((folder) => this.locateIfPossible(folder))
      .filter((row) => row !== undefined);
    if (new Set(rows.map((row) => row.id)).size > 1) throw this.undecided();
    return rows[0] ?? this.atPath(first);
  }

  private onlyProject(): ProjectRow {
    const [only, second] = this.reachable(this.services.groups.members(ALL_GROUP));
    if (only && !second) return only;
    const [refusal] = this.services.registry.overlapping.values();
    throw !only && refusal && !this.principal.repositoryIds ? refusal : this.undecided();
  }

  private choices(): { available_projects: string[]; available_groups: string[] } {
    return {
      available_projects: this.reachable().map((row) => row.alias),
      available_groups: [
        ...new Set([...this.groups().map(({ name }) => name), ...this.remotes(), ALL_GROUP]),
      ],
    };
  }

  private undecided(): HubError {
    const choices = this.choices();
    const none = this.principal.repositoryIds
      ? 'This token is limited to projects that the hub does not have. Tell the operator.'
      : 'No project is registered. Ask the person to run repohub project add PATH.';
    const remotes = this.remotes().join(', ');
    const message =
      choices.available_projects.length === 0
        ? (remotes && `There are only remotes. Pass workspace_search one as group: ${remotes}.`) ||
          none
        : `Say where: pass project (${choices.available_projects.join(', ')}) or group ` +
          `(${choices.available_groups.join(', ')}).`;
    return new HubError('scope_required', message, choices);
  }

  /** The same answer whether or not such a project exists. */
  private outOfReach(name: string): HubError {
    const choices = this.choices();
    const message = `This token cannot reach "${name}". It is limited to: ${[...choices.available_projects, ...this.remotes()].join(', ')}.`;
    return new HubError('permission_denied', message, choices);
  }
}
