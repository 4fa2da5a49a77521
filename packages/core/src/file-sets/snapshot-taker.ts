/** Lists and hashes file sets. It remembers both, and holds each against the disk before it answers. */
import { createHash, type Hash, randomUUID } from 'node:crypto';
import { closeSync, constants, lstatSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { openForReading } from '../contents.ts';
import { checkDeadline } from '../deadline.ts';
import { HubError, isMissingPath, systemCode } from '../errors.ts';
import { type FileStamp, isSettled, StampCache, sameStamp, stampOf } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { sha256Of } from '../ids.ts';
import { listUnignored } from './git-lister.ts';
import { walkGlob } from './glob-walker.ts';
import { Globs } from './globs.ts';
import { type FileSet, Listing } from './listing.ts';
import { listOf, packStamps, type Snapshot } from './snapshot.ts';

const MAX_SETS = 128;
const MAX_LISTED_FILES = 1_000_000;
const REMEMBERED_HASHES = 200_000;
/** 132 bits of SHA-256. A list of many files' hashes is stored, so they are kept short. */
const HASH_LENGTH = 22;
/** Asking the clock for every file would cost a tenth of the time. */
const FILES_PER_PACE = 256;

const chunk = Buffer.allocUnsafeSlow(256 * 1024);

export interface SnapshotJob {
  set: FileSet;
  /** By `process.hrtime`. A file that was seen unchanged after this moment is not looked at again. */
  askedAt: bigint;
  deadline: number;
}

/** `version` stays the same for as long as the snapshot does. */
export type VersionedSnapshot = Snapshot & { version: string };

interface HashedFile {
  hash: string;
  stamp: FileStamp;
  /** Whether the hash holds for as long as the stamp does. */
  isSettled: boolean;
  confirmedAt: bigint;
}

interface Listed {
  listing: Listing;
  paths: string[];
  absolutePaths: string[];
}

interface KnownSet extends Listed {
  /** In the order of `paths`. A file that has just gone has none. */
  files: (HashedFile | undefined)[];
  snapshot: VersionedSnapshot;
}

export async function listFiles(
  set: FileSet,
  deadline: number,
): Promise<{ listing: Listing; paths: string[] }> {
  const globs = new Globs(set.globs);
  const listing = new Listing();
  const walk = { set, globs, listing, pacer: new Pacer(), deadline };
  const matched = set.omitsIgnored ? await listUnignored(walk) : undefined;
  for (const glob of globs.included) {
    // A glob that covers only ignored files can only have meant those.
    if (!matched?.has(glob) && !(await walkGlob(walk, glob)))
      listing.unmatchedGlobs.push(glob.source);
  }
  const except = new Globs(set.except ?? []);
  return { listing, paths: [...listing.paths].filter((path) => !except.covers(path)).sort() };
}

export class SnapshotTaker {
  private readonly hashes = new StampCache<HashedFile>(REMEMBERED_HASHES);
  private readonly sets = new LRUCache<string, KnownSet>({
    max: MAX_SETS,
    maxSize: MAX_LISTED_FILES,
    sizeCalculation: ({ paths }) => paths.length + 1,
  });

  async take(job: SnapshotJob): Promise<VersionedSnapshot> {
    const key = JSON.stringify(job.set);
    const known = this.sets.get(key);
    const listed = known?.listing.holds() ? known : await relist(job, known);
    const { listing, paths } = listed;
    const earlier = known?.paths === paths ? known : undefined;
    const files = await this.hashAll(job, listed, earlier?.files ?? []);

    const { unseen, unmatchedGlobs } = listing;
    const isSame =
      earlier !== undefined &&
      files.every((file, at) => file === earlier.files[at]) &&
      isDeepStrictEqual(
        [unseen, unmatchedGlobs],
        [earlier.listing.unseen, earlier.listing.unmatchedGlobs],
      );
    const snapshot = isSame ? earlier.snapshot : snapshotOf(listed, files);
    this.sets.set(key, { ...listed, files, snapshot });
    return snapshot;
  }

  private async hashAll(
    { set, askedAt, deadline }: SnapshotJob,
    { paths, absolutePaths }: Listed,
    earlier: KnownSet['files'],
  ): Promise<KnownSet['files']> {
    const files: KnownSet['files'] = [];
    const pacer = new Pacer();
    const startedAt = process.hrtime.bigint();
    for (let at = 0; at < paths.length; at++) {
      let file = earlier[at];
      if (!file || file.confirmedAt < askedAt) {
        if (!file || !isUnchanged(file, absolutePaths[at] as string))
          file = await this.hash(set.root, paths[at] as string, deadline);
        if (file) file.confirmedAt = startedAt;
      }
      files.push(file);
      if (at % FILES_PER_PACE !== 0 || !pacer.isDue()) continue;
      await pacer.rest();
      checkDeadline(deadline);
    }
    return files;
  }

  /** A link stands for where it points, and is not followed. Undefined if there is no such file. */
  private async hash(
    root: string,
    path: string,
    deadline: number,
  ): Promise<HashedFile | undefined> {
    const file = `${root}/${path}`;
    try {
      const now = Date.now();
      const stats = lstatSync(file);
      if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
      const known = this.hashes.get(file, stats);
      if (known) return known;

      const hash = await shortHashOf(file, stats, deadline);
      const hashed = {
        hash,
        stamp: stampOf(stats),
        isSettled: isSettled(stats, now),
        confirmedAt: 0n,
      };
      this.hashes.set(file, stats, now, hashed);
      return hashed;
    } catch (error) {
      if (isMissingPath(error)) return undefined;
      if (error instanceof HubError || !systemCode(error)) throw error;
      throw new HubError('source_not_found', `${path} cannot be read (${systemCode(error)}).`);
    }
  }
}

/** If the paths have not changed it keeps the same array, which tells `take` that it can reuse the hashes. */
async function relist({ set, deadline }: SnapshotJob, known: Listed | undefined): Promise<Listed> {
  const { listing, paths } = await listFiles(set, deadline);
  if (known && isDeepStrictEqual(known.paths, paths)) return { ...known, listing };
  return { listing, paths, absolutePaths: paths.map((path) => `${set.root}/${path}`) };
}

function snapshotOf({ listing, paths }: Listed, files: KnownSet['files']): VersionedSnapshot {
  const present = files.flatMap((file, at) => (file ? { ...file, path: paths[at] as string } : []));
  const list = listOf(present);
  return {
    list,
    digest: sha256Of(list),
    count: present.length,
    stamps: packStamps(present.map(({ stamp }) => stamp)),
    unseen: listing.unseen,
    unmatchedGlobs: listing.unmatchedGlobs,
    version: randomUUID(),
  };
}

function isUnchanged({ stamp, isSettled }: HashedFile, file: string): boolean {
  try {
    return isSettled && sameStamp(stamp, lstatSync(file));
  } catch {
    return false;
  }
}

async function shortHashOf(file: string, stats: Stats, deadline: number): Promise<string> {
  const hash = createHash('sha256');
  if (stats.isSymbolicLink()) {
    hash.update(`link to ${readlinkSync(file)}`);
  } else {
    hash.update(stats.mode & constants.S_IXUSR ? 'executable ' : 'file ');
    await feedHash(hash, file, deadline);
  }
  return hash.digest('base64url').slice(0, HASH_LENGTH);
}

/** Adds a file's bytes to a hash. A large file shares the thread meanwhile. */
export async function feedHash(hash: Hash, file: string, deadline: number): Promise<void> {
  const descriptor = openForReading(file);
  const pacer = new Pacer();
  try {
    for (let count = 1; count > 0; ) {
      checkDeadline(deadline);
      count = readSync(descriptor, chunk);
      hash.update(chunk.subarray(0, count));
      if (pacer.isDue()) await pacer.rest();
    }
  } finally {
    closeSync(descriptor);
  }
}
