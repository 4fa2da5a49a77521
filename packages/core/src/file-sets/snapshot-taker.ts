/** Lists and hashes file sets. It remembers both, and holds each against the disk before it answers. */

import { createHash, type Hash, randomUUID } from 'node:crypto';
import { closeSync, constants, lstatSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { openForReading } from '../contents.ts';
import { checkDeadline } from '../deadline.ts';
import { HubError, isMissingPath, systemCode } from '../errors.ts';
import { type FileStamp, isSettled, StampCache, stampOf } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { sha256Of } from '../ids.ts';
import { listUnignored } from './git-lister.ts';
import { walkGlob } from './glob-walker.ts';
import { Globs } from './globs.ts';
import { type FileSet, Listing } from './listing.ts';
import { listOf, packStamps, type Snapshot, type SnapshotFile } from './snapshot.ts';
import { StampChecker, stampListOf } from './stamp-checker.ts';
import { type AskWatcher, WatchedPaths } from './watched-paths.ts';

const MAX_SETS = 128;
const MAX_LISTED_FILES = 1_000_000;
const REMEMBERED_HASHES = 200_000;
/** 132 bits of SHA-256. A list of many files' hashes is stored, so they are kept short. */
const HASH_LENGTH = 22;
/** Fewer files than this are checked in less time than the watcher takes to answer. */
const MIN_WATCHED_FILES = 200;
const MAX_WATCHED_ROOTS = 16;

const chunk = Buffer.allocUnsafeSlow(256 * 1024);

export interface SnapshotJob {
  set: FileSet;
  /** By `process.hrtime`. A file that was seen unchanged after this moment is not looked at again. */
  askedAt: bigint;
  /** Nor is one that a watcher follows, and has not named since it was last seen. */
  trustsWatcher: boolean;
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
}

interface KnownSet extends Listed {
  /** In the order of `paths`. A file that has just gone has none. */
  files: (HashedFile | undefined)[];
  snapshot: VersionedSnapshot;
}

export async function listFiles(set: FileSet, deadline: number): Promise<Listed> {
  const globs = new Globs(set.globs);
  const listing = new Listing(set.root);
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
  private readonly watched = new LRUCache<string, WatchedPaths>({ max: MAX_WATCHED_ROOTS });
  private readonly checker = new StampChecker();

  constructor(private readonly askWatcher: AskWatcher) {}

  async take(job: SnapshotJob): Promise<VersionedSnapshot> {
    const key = JSON.stringify(job.set);
    const known = this.sets.get(key);
    const isWorthAsking = job.trustsWatcher && (known?.paths.length ?? 0) >= MIN_WATCHED_FILES;
    const watched = isWorthAsking ? await this.watchedAt(job.set.root) : undefined;
    const listed = known?.listing.holds(watched) ? known : await relist(job, known);
    const { listing, paths } = listed;
    const earlier = known?.paths === paths ? known : undefined;
    const files = await this.hashAll(
      job,
      paths,
      earlier?.files ?? carriedOver(known, paths),
      watched,
    );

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

  private async watchedAt(root: string): Promise<WatchedPaths | undefined> {
    const watched = this.watched.get(root) ?? new WatchedPaths(root, this.askWatcher);
    this.watched.set(root, watched);
    return (await watched.catchUp()) ? watched : undefined;
  }

  private async hashAll(
    { set: { root }, askedAt, deadline }: SnapshotJob,
    paths: string[],
    earlier: KnownSet['files'],
    watched: WatchedPaths | undefined,
  ): Promise<KnownSet['files']> {
    const startedAt = process.hrtime.bigint();
    const files = paths.map((_, at) => earlier[at]);
    const toCheck: number[] = [];
    const toHash: number[] = [];
    files.forEach((file, at) => {
      if (file && file.confirmedAt >= askedAt) return;
      if (!file?.isSettled) toHash.push(at);
      else if (!watched?.vouchesFor(paths[at] as string, file.confirmedAt)) toCheck.push(at);
    });
    const list = stampListOf(
      root,
      toCheck.map((at) => paths[at] as string),
      toCheck.map((at) => files[at]?.stamp),
    );
    const changed = new Set(await this.checker.findChanged(list));
    toCheck.forEach((at, place) => {
      if (changed.has(place)) toHash.push(at);
      else (files[at] as HashedFile).confirmedAt = startedAt;
    });

    const pacer = new Pacer();
    for (const at of toHash) {
      const file = await this.hash(root, paths[at] as string, deadline);
      if (file) file.confirmedAt = startedAt;
      files[at] = file;
      if (!pacer.isDue()) continue;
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
  return { listing, paths: known && isDeepStrictEqual(known.paths, paths) ? known.paths : paths };
}

/** What is known of each of the new paths. */
function carriedOver(known: KnownSet | undefined, paths: string[]): KnownSet['files'] {
  const byPath = new Map<string, HashedFile | undefined>();
  for (const [at, path] of known?.paths.entries() ?? []) byPath.set(path, known?.files[at]);
  return paths.map((path) => byPath.get(path));
}

function snapshotOf({ listing, paths }: Listed, files: KnownSet['files']): VersionedSnapshot {
  const present: (SnapshotFile & { stamp: FileStamp })[] = [];
  files.forEach((file, at) => {
    if (file) present.push({ path: paths[at] as string, hash: file.hash, stamp: file.stamp });
  });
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
