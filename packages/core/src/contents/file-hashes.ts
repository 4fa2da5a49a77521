import { createHash, type Hash } from 'node:crypto';
import { closeSync, constants, lstatSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { checkDeadline } from '../deadline.ts';
import { HubError, isMissingPath, systemCode } from '../errors.ts';
import { type FileStamp, isSettled, sameStamp, stampOf } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { openForReading } from './read-file.ts';

const REMEMBERED_FILES = 200_000;
/** 132 bits of SHA-256. A list of many files' hashes is stored, so they are kept short. */
const HASH_LENGTH = 22;

const chunk = Buffer.allocUnsafeSlow(256 * 1024);

export interface HashedFile {
  hash: string;
  stamp: FileStamp;
  /** Whether the hash holds for as long as the stamp does. */
  isSettled: boolean;
}

/** Hashes files, and remembers each hash for as long as the file's stamp can vouch for it. */
export class FileHashes {
  private readonly known = new LRUCache<string, HashedFile>({
    maxSize: REMEMBERED_FILES,
    sizeCalculation: () => 1,
  });

  /** A link stands for where it points, and is not followed. Undefined if there is no such file. */
  async of(root: string, path: string, deadline: number): Promise<HashedFile | undefined> {
    const file = `${root}/${path}`;
    try {
      const now = Date.now();
      const stats = lstatSync(file);
      if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
      const known = this.known.get(file);
      if (known && sameStamp(known.stamp, stats)) return known;

      const hash = await this.hash(file, stats, deadline);
      const hashed = { hash, stamp: stampOf(stats), isSettled: isSettled(stats, now) };
      if (hashed.isSettled) this.known.set(file, hashed);
      return hashed;
    } catch (error) {
      if (isMissingPath(error)) return undefined;
      if (error instanceof HubError || !systemCode(error)) throw error;
      throw new HubError('source_not_found', `${path} cannot be read (${systemCode(error)}).`);
    }
  }

  private async hash(file: string, stats: Stats, deadline: number): Promise<string> {
    const hash = createHash('sha256');
    if (stats.isSymbolicLink()) {
      hash.update(`link to ${readlinkSync(file)}`);
    } else {
      hash.update(stats.mode & constants.S_IXUSR ? 'executable ' : 'file ');
      await feedHash(hash, file, deadline);
    }
    return hash.digest('base64url').slice(0, HASH_LENGTH);
  }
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
