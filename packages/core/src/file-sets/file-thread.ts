/** The thread that lists and hashes files. Its jobs take turns, and each stops at its deadline. */
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { HubError } from '../errors.ts';
import { type FileStamp, stampOf } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { resolveLinks } from '../safe-paths.ts';
import { callParent, serveJobs } from '../threads/index.ts';
import type { FileSet } from './listing.ts';
import type { Snapshot } from './snapshot.ts';
import {
  feedHash,
  listFiles,
  type SnapshotJob,
  SnapshotTaker,
  type VersionedSnapshot,
} from './snapshot-taker.ts';

type Stamps = Map<string, FileStamp & { mode: number; birthtimeMs: number; isFile: boolean }>;

/** The files of a set with their stamps, for when their contents do not matter yet. */
export interface StampedFiles extends Pick<Snapshot, 'unseen' | 'unmatchedGlobs'> {
  files: Stamps;
  /** Only for a set that `listsFolders`. */
  folders: Stamps;
}

const taker = new SnapshotTaker((question) => callParent('askWatcher', question));

const jobs = {
  /** Gives nothing if the caller already has this version. */
  async snapshot(
    job: SnapshotJob & { knownVersion?: string },
  ): Promise<VersionedSnapshot | undefined> {
    const snapshot = await taker.take(job);
    return snapshot.version === job.knownVersion ? undefined : snapshot;
  },

  async stamps({ set, deadline }: { set: FileSet; deadline: number }): Promise<StampedFiles> {
    const { listing, paths } = await listFiles(set, deadline);
    const pacer = new Pacer();
    const stampAll = async (listed: Iterable<string>): Promise<Stamps> => {
      const stamps: Stamps = new Map();
      for (const path of listed) {
        const stats = lstatSync(`${set.root}/${path}`, { throwIfNoEntry: false });
        if (!stats) continue;
        const { mode, birthtimeMs } = stats;
        stamps.set(path, { ...stampOf(stats), mode, birthtimeMs, isFile: stats.isFile() });
        if (pacer.isDue()) await pacer.rest();
      }
      return stamps;
    };
    const { unseen, unmatchedGlobs } = listing;
    return {
      files: await stampAll(paths),
      folders: await stampAll(listing.folders),
      unseen,
      unmatchedGlobs,
    };
  },

  async contentHash({
    file,
    deadline,
  }: {
    file: string;
    deadline: number;
  }): Promise<string | undefined> {
    const hash = createHash('sha256');
    try {
      await feedHash(hash, resolveLinks(file), deadline);
    } catch (error) {
      if (error instanceof HubError) throw error;
      return undefined;
    }
    return `sha256:${hash.digest('hex')}`;
  },
};

export type FileJobs = typeof jobs;
export default serveJobs(jobs);
