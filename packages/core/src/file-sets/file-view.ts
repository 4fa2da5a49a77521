import { LRUCache } from 'lru-cache';
import { StampCache } from '../files/file-stamp.ts';
import { statIfPresent } from '../files/if-present.ts';
import { residentThread, ThreadPool } from '../threads/index.ts';
import type { FileJobs, StampedFiles } from './file-thread.ts';
import type { FileSet } from './listing.ts';
import type { Snapshot } from './snapshot.ts';
import type { VersionedSnapshot } from './snapshot-taker.ts';
import type { AskWatcher } from './watched-paths.ts';

const REMEMBERED_CONTENT_HASHES = 50_000;
const MAX_SNAPSHOTS = 128;
const MAX_SNAPSHOT_FILES = 1_000_000;

/** The file thread, which starts on first use, and the answers that need not be sent again. */
export class FileHasher {
  readonly contentHashes = new StampCache<string>(REMEMBERED_CONTENT_HASHES);
  readonly snapshots = new LRUCache<string, VersionedSnapshot>({
    max: MAX_SNAPSHOTS,
    maxSize: MAX_SNAPSHOT_FILES,
    sizeCalculation: ({ count }) => count + 1,
  });
  private thread: ThreadPool<FileJobs> | undefined;

  constructor(private readonly askWatcher: AskWatcher) {}

  readonly run: ThreadPool<FileJobs>['run'] = (name, input) => {
    this.thread ??= new ThreadPool(
      new URL('./file-thread.js', import.meta.url),
      residentThread(null),
      { askWatcher: this.askWatcher },
    );
    return this.thread.run(name, input);
  };

  async close(): Promise<void> {
    await this.thread?.close();
  }
}

/** The files as one call sees them. Each is held against the disk once, after the view was made. */
export class FileView {
  private readonly askedAt = process.hrtime.bigint();
  private readonly snapshots = new Map<string, Promise<Snapshot>>();

  constructor(
    private readonly hasher: FileHasher,
    readonly deadline: number,
    /** For a read that decides nothing: a file that the watcher follows is checked only once it is named. */
    private readonly trustsWatcher = false,
  ) {}

  snapshotOf(set: FileSet): Promise<Snapshot> {
    const key = JSON.stringify(set);
    const snapshot = this.snapshots.get(key) ?? this.takeSnapshot(key, set);
    this.snapshots.set(key, snapshot);
    return snapshot;
  }

  async stampsOf(set: FileSet): Promise<StampedFiles> {
    if (set.globs.length === 0)
      return { files: new Map(), folders: new Map(), unseen: [], unmatchedGlobs: [] };
    return this.hasher.run('stamps', { set, deadline: this.deadline });
  }

  /** The plain SHA-256 of one file. It follows links, and is undefined for what is no readable file. */
  async contentHashOf(file: string): Promise<string | undefined> {
    const { hasher, deadline } = this;
    const now = Date.now();
    const stats = statIfPresent(file);
    if (!stats?.isFile()) return undefined;
    const known = hasher.contentHashes.get(file, stats);
    if (known) return known;
    const hash = await hasher.run('contentHash', { file, deadline });
    if (hash) hasher.contentHashes.set(file, stats, now, hash);
    return hash;
  }

  private async takeSnapshot(key: string, set: FileSet): Promise<Snapshot> {
    const { hasher, askedAt, deadline, trustsWatcher } = this;
    const known = hasher.snapshots.get(key);
    const job = { set, askedAt, deadline, trustsWatcher, knownVersion: known?.version };
    const snapshot = (await hasher.run('snapshot', job)) ?? (known as VersionedSnapshot);
    hasher.snapshots.set(key, snapshot);
    return snapshot;
  }
}
