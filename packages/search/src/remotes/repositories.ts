/** What a remote has indexed, how its files are spelled, and which of them are checked out here. */
import path from 'node:path';
import { HubError, nameSome, type Project } from '@repohub/core';
import { findGitLayout, statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { FileMatch, Listing } from './zoekt-client.ts';
import { either, oneOf } from './zoekt-query.ts';

const SHORT_COMMIT_LENGTH = 8;
/** It stands for the commit of a folder that was indexed without Git. */
const NO_COMMIT = 'unknown';
const COMMIT_AND_PATH = /^(?:@([0-9a-f]{7,64}|unknown))?(?:\/(.*))?$/s;

/** By a repository's configuration file and its time of change. */
const addressesByConfig = new LRUCache<string, string[]>({ max: 1000, ttl: 10 * 60_000 });

/** A project that is a checkout of an indexed repository, or of one folder of it. */
export interface LocalCopy {
  repository: string;
  folder: string;
  projectId: string;
}

export class Repositories {
  readonly names: string[];
  readonly files: number;
  readonly oldestIndexedAt: string | undefined;
  /** Keeps a search to each repository's first branch. A folder that was indexed without Git has none. */
  readonly branchClauses: string[];
  private readonly namesByAddress = new Map<string, string[]>();

  constructor(
    private readonly remote: string,
    { Repos }: Listing,
  ) {
    this.names = Repos.map(({ Repository }) => Repository.Name);
    this.files = Repos.reduce((sum, { Stats }) => sum + Stats.Documents, 0);
    const oldest = Repos.reduce(
      (time, { IndexMetadata }) => Math.min(time, IndexMetadata.IndexTime),
      Date.now(),
    );
    this.oldestIndexedAt = Repos.length > 0 ? new Date(oldest).toISOString() : undefined;

    const branchless: string[] = [];
    for (const { Repository } of Repos) {
      const { Name, URL, Source, Branches } = Repository;
      if (Branches.length === 0) branchless.push(Name);
      for (const address of new Set([Name, URL, Source].flatMap(addressOf)))
        this.namesByAddress.set(address, [...(this.namesByAddress.get(address) ?? []), Name]);
    }
    const others = branchless.length > 0 ? [oneOf('repo', branchless)] : [];
    const hasSeveral = Repos.some(({ Repository }) => Repository.Branches.length > 1);
    this.branchClauses = hasSeveral ? [either(['branch:HEAD', ...others])] : [];
  }

  /** Takes apart what follows the remote's name in a path. */
  locate(rest: string): { repository: string; commit?: string; path: string } {
    const fitting = this.names.filter(
      (name) => rest.startsWith(name) && COMMIT_AND_PATH.test(rest.slice(name.length)),
    );
    const [repository] = fitting.sort((left, right) => right.length - left.length);
    if (repository === undefined) {
      const lastName = rest.replace(/@.*/s, '').split('/').findLast(Boolean) ?? '';
      const near = this.names.filter((name) => name.includes(lastName));
      const choices = nameSome(near.length > 0 ? near : this.names);
      const message = `${this.remote} has no repository that ${JSON.stringify(rest)} starts with. It has ${choices || 'none'}.`;
      throw new HubError('source_not_found', message);
    }
    const [, commit, file = ''] = COMMIT_AND_PATH.exec(rest.slice(repository.length)) ?? [];
    return { repository, commit: commit === NO_COMMIT ? undefined : commit, path: file };
  }

  /** Of several projects that have the same files, the first stands for them. */
  async copiesAmong(projects: Project[], deadline: number): Promise<LocalCopy[]> {
    const copies: LocalCopy[] = [];
    for (const { id: projectId, root } of projects) {
      const layout = findGitLayout(root);
      if (!layout) continue;
      const folder = path.relative(layout.top, root);
      const addresses = await addressesOf(root, layout.commonDir, deadline);
      for (const repository of addresses.flatMap((each) => this.namesByAddress.get(each) ?? [])) {
        if (!copies.some((copy) => holds(copy, repository, folder)))
          copies.push({ repository, folder, projectId });
      }
    }
    return copies;
  }
}

export function holds(copy: LocalCopy, repository: string, file: string): boolean {
  const isInFolder = copy.folder === '' || `${file}/`.startsWith(`${copy.folder}/`);
  return copy.repository === repository && isInFolder;
}

/** A path has the commit in it, so that no line from a remote can be taken for a present one. */
export function namesOf(
  remote: string,
  { Repository, Version, FileName }: FileMatch,
): { path: string; source_ref: string; revision: string | undefined } {
  const spell = (commit = NO_COMMIT): string => `${remote}:${Repository}@${commit}/${FileName}`;
  return {
    path: spell(Version?.slice(0, SHORT_COMMIT_LENGTH)),
    source_ref: `remote:${spell(Version)}`,
    revision: Version,
  };
}

async function addressesOf(root: string, gitFolder: string, deadline: number): Promise<string[]> {
  const key = `${gitFolder}\0${statIfPresent(path.join(gitFolder, 'config'))?.ctimeMs}`;
  const known = addressesByConfig.get(key);
  if (known) return known;
  const addresses = (await new Checkout(root, deadline).remoteUrls()).flatMap(addressOf);
  addressesByConfig.set(key, addresses);
  return addresses;
}

/** The host and path that all spellings of a repository's URL share. A bare name is no address. */
function addressOf(url: string): string[] {
  const address = url
    .slice(0, 2048)
    .toLowerCase()
    .replace(/^([^/:]+):(?!\/\/|\d+\/)\/?/, '$1/')
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/^(?:www\.|ssh\.|altssh\.)?([^/:]+)(?::\d+)?/, '$1')
    // Bitbucket Server and Azure DevOps add a folder to the path for one protocol.
    .replace(/^([^/]+)\/(?:scm|v3)(?=\/.+\/)|\/_git(?=\/)/, '$1')
    .replace(/(?:\/?\.git)?\/?$/, '');
  return address.includes('/') ? [address] : [];
}
