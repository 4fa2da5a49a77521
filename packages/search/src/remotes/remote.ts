/** One remote, as the remote thread holds it. */

import { HubError, printable, type RemoteFile, unlessRefused } from '@repohub/core';
import { IgnoreFiles } from './ignore-files.ts';
import { SHARDS_MISSING, TOO_LATE } from './problems.ts';
import { namesOf, Repositories } from './repositories.ts';
import { type RemoteSettings, ZoektClient } from './zoekt-client.ts';
import { FILES_ONLY, NOT_INDEXED, oneOf, queryOf } from './zoekt-query.ts';

/** A listing this old is renewed behind the search that uses it, and one ten times as old before it. */
const LISTING_AGE_MS = 60_000;
const LISTING_TIME_MS = 30_000;
const LONGEST_MARKER = 64;

export class Remote {
  readonly name: string;
  readonly client: ZoektClient;
  readonly ignoreFiles: IgnoreFiles;
  private latest: { repositories: Repositories; time: number } | undefined;
  private listing: Promise<Repositories> | undefined;

  constructor(settings: RemoteSettings) {
    this.name = settings.name;
    this.client = new ZoektClient(settings);
    this.ignoreFiles = new IgnoreFiles(this.client);
  }

  async repositories(): Promise<Repositories> {
    const age = Date.now() - (this.latest?.time ?? 0);
    if (!this.latest || age > 10 * LISTING_AGE_MS) return this.listAgain();
    if (age > LISTING_AGE_MS) this.listAgain().catch(() => undefined);
    return this.latest.repositories;
  }

  /** A repository that the listing lacks may be newer than the listing. */
  async repositoriesWith(rest: string): Promise<Repositories> {
    const known = await this.repositories();
    return unlessRefused(() => known.locate(rest)) ? known : this.listAgain();
  }

  /** Reads the first of `spellings` that is a file. They differ only in where the path ends. */
  async read(spellings: string[], deadline: number): Promise<RemoteFile & { spelling: number }> {
    const repositories = await this.repositoriesWith(spellings[0] ?? '');
    const { repository, commit } = repositories.locate(spellings[0] ?? '');
    const paths = spellings.map(
      (rest) => unlessRefused(() => repositories.locate(rest).path) ?? '',
    );
    const clauses = [oneOf('repo', [repository]), oneOf('file', paths)];
    const query = queryOf(FILES_ONLY, ...clauses, ...repositories.branchClauses);
    const options = { limit: paths.length, isWhole: true, deadline };
    const { files, cutBy } = await this.client.search(query, options);

    const byPath = new Map(files.map((each) => [each.FileName, each]));
    const spelling = paths.findIndex((path) => byPath.has(path));
    const file = byPath.get(paths[spelling] ?? '');
    if (!file) {
      if (cutBy)
        throw new HubError('backend_unavailable', cutBy === 'time' ? TOO_LATE : SHARDS_MISSING);
      const message = `${this.name} has no file ${JSON.stringify(paths.at(-1))} in ${printable(repository)}. workspace_search with mode=filename lists its files.`;
      throw new HubError('source_not_found', message);
    }
    const names = namesOf(this.name, file);
    if (commit && !file.Version?.startsWith(commit)) {
      const message = `${this.name} has indexed another commit since ${commit}, so lines may have moved. Search again, or read ${printable(names.path)}.`;
      throw new HubError('source_changed', message);
    }
    const bytes = Buffer.from(file.Content, 'base64');
    const reason = NOT_INDEXED.exec(bytes.toString('latin1', 0, LONGEST_MARKER))?.[1];
    if (reason) {
      const message = `${this.name} did not index ${printable(names.path)}, which ${reason}. Read it from a checkout.`;
      throw new HubError('source_not_found', message);
    }
    return { ...names, bytes: new Uint8Array(bytes), spelling };
  }

  /** Calls share one listing, which goes on when they give up, so that a later call finds it done. */
  private listAgain(): Promise<Repositories> {
    this.listing ??= this.client
      .list(Date.now() + LISTING_TIME_MS)
      .then((listed) => {
        const repositories = new Repositories(this.name, listed);
        // A server that is still loading has not listed everything.
        this.latest = listed.Crashes > 0 ? undefined : { repositories, time: Date.now() };
        return repositories;
      })
      .finally(() => {
        this.listing = undefined;
      });
    return this.listing;
  }
}
