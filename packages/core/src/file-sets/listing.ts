import { HubError } from '../errors.ts';
import { type FileStamp, isSettled, sameStamp, stampOf } from '../files/file-stamp.ts';
import { isWatchmanCookie, statIfPresent } from '../files/if-present.ts';
import type { WatchedPaths } from './watched-paths.ts';

const MAX_FILES = 200_000;

/** Which files of a project are meant. It is plain data, so that it can go to another thread. */
export interface FileSet {
  root: string;
  globs: string[];
  /** Globs for files that are no part of the set, though the others cover them. */
  except?: string[];
  /** A link within the project then stands for what it leads to as well. */
  followsLinks: boolean;
  /** What Git ignores is then left out, unless a glob covers nothing else. */
  omitsIgnored?: boolean;
  /** With `omitsIgnored`: a submodule's ignored files count all the same. */
  takesSubmodulesWhole?: boolean;
  /** Without `omitsIgnored`: the folders that are covered whole are listed too, even empty ones. */
  listsFolders?: boolean;
}

interface Witness {
  /** From the root, or else absolute. */
  path: string;
  stamp: FileStamp | undefined;
}

/** The paths of a file set, with the folders and rule files whose stamps show that it is still complete. */
export class Listing {
  readonly paths = new Set<string>();
  readonly folders = new Set<string>();
  /** Files whose content cannot be seen: links out of the project, and names that are not UTF-8. */
  readonly unseen: string[] = [];
  /** The globs that match nothing, as a mistyped one does. */
  readonly unmatchedGlobs: string[] = [];
  private readonly startedAt = Date.now();
  private readonly witnesses = new Map<string, Witness>();
  private isReusable = true;
  private checkedAt = process.hrtime.bigint();

  constructor(private readonly root: string) {}

  /** `origin` says what led to the file, for a refusal. */
  add(path: string, origin: string): void {
    if (isWatchmanCookie(path) || this.paths.add(path).size <= MAX_FILES) return;
    throw new HubError(
      'limit_exceeded',
      `${origin} brings the files to over ${MAX_FILES}. Use narrower globs.`,
    );
  }

  /** The listing holds only while this file or folder stays as it is, or stays absent. */
  dependOn(file: string): void {
    const stats = statIfPresent(file);
    // What changed about when the listing began may or may not be in it.
    if (stats && (stats.ctimeMs > this.startedAt || !isSettled(stats, this.startedAt))) {
      this.isReusable = false;
    }
    const isInRoot = `${file}/`.startsWith(`${this.root}/`);
    const path = isInRoot ? file.slice(this.root.length + 1) : file;
    this.witnesses.set(file, { path, stamp: stats && stampOf(stats) });
  }

  useOnce(): void {
    this.isReusable = false;
  }

  holds(watched?: WatchedPaths): boolean {
    if (!this.isReusable) return false;
    const startedAt = process.hrtime.bigint();
    for (const [file, { path, stamp }] of this.witnesses) {
      if (watched?.vouchesFor(path, this.checkedAt)) continue;
      const now = statIfPresent(file);
      if (stamp && now ? !sameStamp(stamp, now) : stamp || now) return false;
    }
    this.checkedAt = startedAt;
    return true;
  }
}
