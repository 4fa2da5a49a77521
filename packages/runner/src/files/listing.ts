import { HubError } from '@repohub/core';
import { type FileStamp, isSettled, sameStamp, stampOf, statIfPresent } from '@repohub/core/files';

const MAX_FILES = 200_000;

/** A set of files, with the folders and rule files whose stamps show that it is still complete. */
export class Listing {
  readonly paths = new Set<string>();
  /** Files whose content cannot be seen: links out of the project, and names that are not UTF-8. */
  readonly unseen: string[] = [];
  /** The globs that match nothing, as a mistyped one does. */
  readonly idleGlobs: string[] = [];
  private readonly startedAt = Date.now();
  private readonly witnesses = new Map<string, FileStamp | undefined>();
  private isReusable = true;

  /** `origin` says what led to the file, for a refusal. */
  add(path: string, origin: string): void {
    if (this.paths.add(path).size <= MAX_FILES) return;
    throw new HubError(
      'limit_exceeded',
      `${origin} brings the files to over ${MAX_FILES}. Give the manifest narrower globs.`,
    );
  }

  /** The listing holds only while this file or folder stays as it is, or stays absent. */
  dependOn(file: string): void {
    const stats = statIfPresent(file);
    // What changed about when the listing began may or may not be in it.
    if (stats && (stats.ctimeMs > this.startedAt || !isSettled(stats, this.startedAt))) {
      this.isReusable = false;
    }
    this.witnesses.set(file, stats && stampOf(stats));
  }

  useOnce(): void {
    this.isReusable = false;
  }

  holds(): boolean {
    if (!this.isReusable) return false;
    for (const [file, stamp] of this.witnesses) {
      const now = statIfPresent(file);
      if (stamp && now ? !sameStamp(stamp, now) : stamp || now) return false;
    }
    return true;
  }
}
