/** The thread that talks to remotes and reads their answers, so that no local search waits for either. */
import { HubError, type Project } from '@repohub/core';
import { serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { SHARDS_MISSING } from './problems.ts';
import { Remote } from './remote.ts';
import type { LocalCopy, Repositories } from './repositories.ts';
import { type RemoteRequest, searchRemote } from './search-remote.ts';
import type { RemoteSettings } from './zoekt-client.ts';
import { atom, queryOf } from './zoekt-query.ts';

const remotes = new Map(
  (workerData as RemoteSettings[]).map((each) => [each.name, new Remote(each)]),
);

export interface RemoteExtent {
  repositories: number;
  total_files: number;
  oldest_indexed_at?: string;
}

interface Survey {
  extent: RemoteExtent;
  copies: LocalCopy[];
  /** The repository and folder that `rest` names. */
  place: { repository: string; path: string } | undefined;
}

interface Job {
  remote: string;
  deadline: number;
}

function remoteOf({ remote }: Job): Remote {
  return remotes.get(remote) as Remote;
}

function extentOf({ names, files, oldestIndexedAt }: Repositories): RemoteExtent {
  return { repositories: names.length, total_files: files, oldest_indexed_at: oldestIndexedAt };
}

const jobs = {
  async survey(job: Job & { projects: Project[]; rest: string }): Promise<Survey> {
    const { projects, rest, deadline } = job;
    const remote = remoteOf(job);
    const repositories = await (rest ? remote.repositoriesWith(rest) : remote.repositories());
    const place = rest ? repositories.locate(rest) : undefined;
    const copies = await repositories.copiesAmong(projects, deadline);
    return {
      extent: extentOf(repositories),
      copies: copies.filter((copy) => !place || copy.repository === place.repository),
      place,
    };
  },

  search: (job: Job & RemoteRequest) => searchRemote(remoteOf(job), job),

  read: (job: Job & { spellings: string[] }) => remoteOf(job).read(job.spellings, job.deadline),

  /** The listing may be a kept one, so a search of no repository shows whether the server is up. */
  async check(job: Job): Promise<RemoteExtent> {
    const remote = remoteOf(job);
    const [repositories, { cutBy }] = await Promise.all([
      remote.repositories(),
      remote.client.search(queryOf(atom('repo', '\\A\\z')), { limit: 1, deadline: job.deadline }),
    ]);
    if (cutBy === 'shards') throw new HubError('backend_unavailable', SHARDS_MISSING);
    return extentOf(repositories);
  },
};

export type RemoteJobs = typeof jobs;
export default serveJobs(jobs);
