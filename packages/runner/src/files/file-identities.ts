import { createHash } from 'node:crypto';
import { HubError, resolveLinks } from '@repohub/core';
import { feedHash } from '@repohub/core/contents';
import { type FileStamp, isSettled, sameStamp, stampOf, statIfPresent } from '@repohub/core/files';
import { LRUCache } from 'lru-cache';

const REMEMBERED_FILES = 50_000;

/** The plain SHA-256 of programs, outputs and stored copies, remembered while a stamp vouches. */
export class FileIdentities {
  private readonly known = new LRUCache<string, { stamp: FileStamp; identity: string }>({
    maxSize: REMEMBERED_FILES,
    sizeCalculation: () => 1,
  });

  /** Follows links. Undefined for what is no readable file. */
  async of(file: string, deadline: number): Promise<string | undefined> {
    const now = Date.now();
    const stats = statIfPresent(file);
    if (!stats?.isFile()) return undefined;
    const known = this.known.get(file);
    if (known && sameStamp(known.stamp, stats)) return known.identity;

    const hash = createHash('sha256');
    try {
      await feedHash(hash, resolveLinks(file), deadline);
    } catch (error) {
      if (error instanceof HubError) throw error;
      return undefined;
    }
    const identity = `sha256:${hash.digest('hex')}`;
    if (isSettled(stats, now)) this.known.set(file, { stamp: stampOf(stats), identity });
    return identity;
  }
}

export function hexOf(identity: string): string {
  return identity.slice('sha256:'.length);
}
