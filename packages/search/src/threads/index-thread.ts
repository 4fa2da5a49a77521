/**
 * The one thread that holds every project's watches, file tree and indexes. It decides what a
 * question must read, and leaves all but the smallest reads to other threads. Each job names its
 * project in full, so a replacement for a crashed thread needs nothing handed over.
 */
import path from 'node:path';
import type { Project, WrittenFiles } from '@repohub/core';
import { callHost, type HostCaller, handOver, serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { MAX_RANKED_BYTES } from '../code-index/code-site.ts';
import { OpenIndexes } from '../engine/open-indexes.ts';
import type { IndexStatus } from '../engine/project-index.ts';
import { type Ranking, type RankJob, rankCode } from '../engine/rank-code.ts';
import { searchProject } from '../engine/search-project.ts';
import type { SearchRequest, SearchResult } from '../engine/search-request.ts';
import { Workers } from '../engine/workers.ts';
import type { Exclusion } from '../files/exclusion.ts';
import { exclusionOf } from '../files/exclusion.ts';
import { DEFAULT_FILTERS } from '../files/filters.ts';
import { navigationJobs } from '../navigation/navigation-jobs.ts';
import { viewsOf } from '../scan/match-batch.ts';
import type { ContextJob } from '../scan/read-context.ts';
import type { RipgrepStatus } from '../scan/ripgrep.ts';
import type { SearchHost } from '../search-service.ts';
import type { SearchSettings } from '../settings.ts';

export interface PathQuestion {
  project: Project;
  /** Absolute. */
  file: string;
  maxNamesakes: number;
  deadline: number;
}

export interface PathAnswer {
  exclusion: Exclusion | undefined;
  maxRankedBytes: number;
  /** Other searched files of the same name, in any letter case. */
  namesakes: string[];
  hasAllNamesakes: boolean;
}

const settings = workerData as SearchSettings;
const tellHost: HostCaller<SearchHost> = callHost;
const workers = new Workers(settings);
const indexes = new OpenIndexes(settings, workers, (level, message) => {
  void tellHost('notice', { level, message });
});

const jobs = {
  ...navigationJobs(indexes),
  rank(job: RankJob): Promise<Ranking> {
    return rankCode(indexes, job);
  },
  follow(projects: { available: Project[]; registeredIds: string[] }): Promise<void> {
    return indexes.follow(projects.available, projects.registeredIds);
  },
  async search(request: SearchRequest): Promise<SearchResult> {
    const result = await searchProject(indexes.get(request.project), request, workers);
    return handOver(result, result.batches.flatMap(viewsOf));
  },
  readContext(job: ContextJob): Promise<(Map<number, string> | undefined)[]> {
    return workers.readContext(job);
  },
  status(projects: Project[]): IndexStatus[] {
    return projects.map((project) => indexes.get(project).status());
  },
  currentStatus(project: Project): Promise<IndexStatus> {
    return indexes.get(project).currentStatus();
  },
  writtenSince(job: {
    project: Project;
    time: number;
    deadline: number;
  }): Promise<WrittenFiles | undefined> {
    return indexes.get(job.project).writtenSince(job.time, job.deadline);
  },
  async lookUpPath({ project, file, maxNamesakes, deadline }: PathQuestion): Promise<PathAnswer> {
    const name = path.basename(file).toLowerCase();
    const own = path.relative(project.root, file);
    const filters = {
      ...DEFAULT_FILTERS,
      hidden: name.startsWith('.'),
      offLimits: project.offLimits,
    };
    const found =
      own === ''
        ? { paths: [], timedOut: false }
        : await indexes.get(project).withSelection(filters, deadline, ({ files, timedOut }) => ({
            paths: files
              .filter((each) => each.name.toLowerCase() === name && each.path !== own)
              .map((each) => each.path),
            timedOut,
          }));
    return {
      exclusion: exclusionOf(project.root, file),
      maxRankedBytes: MAX_RANKED_BYTES,
      namesakes: found?.paths.slice(0, maxNamesakes) ?? [],
      hasAllNamesakes: found?.timedOut === false && found.paths.length <= maxNamesakes,
    };
  },

  ripgrep(_: null): Promise<RipgrepStatus> {
    return workers.ripgrep;
  },
};

export type IndexJobs = typeof jobs;
export default serveJobs(jobs);
