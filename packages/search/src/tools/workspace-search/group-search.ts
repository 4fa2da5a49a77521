/** A search for text or file names in a call's projects and, at the same time, in its remotes. */
import path from 'node:path';
import {
  HubError,
  hasCode,
  type PagedResult,
  type Project,
  remotePlaceOf,
  type Target,
  type ToolCall,
} from '@repohub/core';
import { parseEncoding, UTF8 } from '@repohub/core/text';
import type { SearchService } from '../../service/search-service.ts';
import { truncateBatch } from '../../text/scan/match-batch.ts';
import { DEFAULT_MAX_MATCHES, filtersOf, type SearchInput, sidesOf } from './input.ts';
import { ONE_REPOSITORY, type RemoteOutcome, SnapshotWithRemotes } from './remote-snapshot.ts';
import type { SearchItem, SearchMetadata } from './reply.ts';
import { type ProjectResult, patternOf, searchProjects } from './text-modes.ts';
import { SearchSnapshot } from './text-snapshot.ts';

/** A `root` on a remote, or a remote's name as `project`, needs no group. */
export async function searchTargetOf(input: SearchInput, call: ToolCall): Promise<Target> {
  const remote =
    remotePlaceOf(input.root, call)?.remote ??
    call.remotes().find((name) => name === input.project && !input.group);
  if (!remote) return call.targetWithRemotes();
  return { projects: [], unavailable: [], group: remote, remotes: [remote] };
}

export async function searchTarget(
  service: SearchService,
  target: Target,
  input: SearchInput,
  call: ToolCall,
): Promise<PagedResult<SearchItem, SearchMetadata>> {
  if (target.remotes) return new GroupSearch(service, target, input, call).run(target.remotes);
  const results = await searchProjects(service, target.projects, input, call);
  return new SearchSnapshot(service, target, input, results, call.session);
}

class GroupSearch {
  /** The projects that can stand in for a remote's repository. The group's own come first. */
  private readonly checkouts: Project[];
  private readonly claimed = new Set<string>();
  /** What follows the remote's name, if `root` is on one. */
  private readonly rest: string | undefined;
  private readonly maxMatches: number;

  constructor(
    private readonly service: SearchService,
    private readonly target: Target,
    private readonly input: SearchInput,
    private readonly call: ToolCall,
  ) {
    const { projects } = target;
    const others = call.checkouts().filter(({ id }) => projects.every((own) => own.id !== id));
    this.checkouts = [...projects, ...others];
    this.rest = remotePlaceOf(input.root, call)?.rest;
    this.maxMatches = input.max_matches || DEFAULT_MAX_MATCHES;
  }

  async run(remotes: string[]): Promise<SnapshotWithRemotes> {
    const { service, target, input, call } = this;
    const refusal = this.refusal();
    const [own, ...asked] = await Promise.all([
      this.searchOnce(target.projects, input.root),
      ...remotes.map(async (remote) => this.ask(remote, await refusal)),
    ]);
    const outcomes = asked.map(({ outcome }) => outcome);
    const results = withinLimit(
      [...own, ...asked.flatMap((each) => each.results)],
      this.maxMatches,
    );
    const hasNoFile = outcomes.every((outcome) => 'hits' in outcome && !outcome.hasFiles);
    if (results.length === 0 && hasNoFile && input.root !== '.' && !input.include?.length) {
      const message = `root ${JSON.stringify(input.root)} has no file to search in ${target.group}. ${ONE_REPOSITORY}`;
      throw new HubError('source_not_found', message);
    }
    const local = new SearchSnapshot(service, target, input, results, call.session);
    const isNews = (remark: unknown): boolean => service.reminders.isDue(call.session, remark);
    return new SnapshotWithRemotes(local, outcomes, input, isNews);
  }

  /** Why no remote can be asked this, if that is so. A pattern that is wrong anywhere is thrown. */
  private async refusal(): Promise<string | undefined> {
    const { input, service, call } = this;
    if (this.rest === undefined && /^(?:\/|\.\.(?:\/|$))/.test(path.posix.normalize(input.root)))
      return 'root is no path within a repository';
    if (input.mode === 'filename') return undefined;
    if (input.encoding && parseEncoding(input.encoding) !== UTF8)
      return 'Zoekt reads every file as UTF-8, so it cannot honour encoding';
    const job = { pattern: patternOf(input), deadline: call.deadline };
    const { needsRipgrep } = await service.run('strategyFor', job);
    return needsRipgrep
      ? 'a pattern of raw bytes, or one this large, cannot be put to Zoekt'
      : undefined;
  }

  private async ask(
    remote: string,
    refusal: string | undefined,
  ): Promise<{ outcome: RemoteOutcome; results: ProjectResult[] }> {
    if (refusal) return { outcome: { remote, problem: refusal, isRefusal: true }, results: [] };
    const { service, input, checkouts, maxMatches } = this;
    const { deadline } = this.call;
    const question = { remote, projects: checkouts, rest: this.rest ?? '', deadline };
    const survey = await service.remotes.ask('survey', question);
    if ('problem' in survey) return { outcome: { remote, ...survey }, results: [] };

    const { extent, copies, place } = survey;
    const root = normalRoot(this.rest === undefined ? input.root : (place?.path ?? ''));
    const standIns = copies.map((copy) => ({
      ...copy,
      project: checkouts.find(({ id }) => id === copy.projectId) as Project,
    }));
    const [found, ...results] = await Promise.all([
      service.remotes.ask('search', {
        remote,
        subject: input.mode === 'filename' ? 'path' : 'text',
        pattern: patternOf(input),
        filters: { ...filtersOf(input), root },
        repository: place?.repository,
        copies,
        sides: input.output === 'lines' ? sidesOf(input) : undefined,
        maxMatches,
        deadline,
      }),
      ...standIns.map(({ project, folder }) => this.searchOnce([project], rootIn(folder, root))),
    ]);
    const local = standIns.map(({ repository, folder, project }) => ({
      name: path.posix.join(repository, folder),
      alias: project.alias,
    }));
    const searched = place ? { ...extent, repositories: 1 } : extent;
    return { outcome: { remote, ...searched, local, ...found }, results: results.flat() };
  }

  /** A project can stand in on several remotes, and be in the group as well. */
  private async searchOnce(
    projects: Project[],
    root: string | undefined,
  ): Promise<ProjectResult[]> {
    if (root === undefined) return [];
    const fresh = projects.filter(({ id }) => !this.claimed.has(id));
    for (const { id } of fresh) this.claimed.add(id);
    try {
      return await searchProjects(this.service, fresh, { ...this.input, root }, this.call);
    } catch (error) {
      if (!hasCode(error, 'source_not_found')) throw error;
      return [];
    }
  }
}

function normalRoot(given: string): string {
  return path.posix.normalize(given).replace(/^\.\/?$|\/$/, '');
}

/** A repository's `root`, for a project that is its `folder`. Undefined if the two do not meet. */
function rootIn(folder: string, root: string): string | undefined {
  const isWithin = (outer: string, inner: string): boolean =>
    outer === '' || `${inner}/`.startsWith(`${outer}/`);
  if (isWithin(root, folder)) return '.';
  return isWithin(folder, root) ? path.posix.relative(`/${folder}`, `/${root}`) : undefined;
}

/** Projects that were searched at the same time have each had all of `max_matches`. */
function withinLimit(results: ProjectResult[], maxMatches: number): ProjectResult[] {
  let room = maxMatches;
  return results.map((result) => {
    let { stoppedBy } = result;
    const batches = result.batches.flatMap((batch) => {
      const kept = Math.min(room, batch.matchCount);
      room -= kept;
      if (kept === batch.matchCount) return batch;
      stoppedBy ??= 'max_matches';
      return kept > 0 ? truncateBatch(batch, kept) : [];
    });
    return { ...result, batches, stoppedBy };
  });
}
