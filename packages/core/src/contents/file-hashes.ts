import { createHash } from 'node:crypto';
import { closeSync, constants, lstatSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { checkDeadline } from '../deadline.ts';
import { HubError, isMissingPath, systemCode } from '../errors.ts';
import { type FileStamp, isSettled, sameStamp, stampOf } from '../files/file-stamp.ts';
import { openForReading } from './read-file.ts';

const REMEMBERED_FILES = 200_000;
/** 132 bits of SHA-256. A list of many files' hashes is stored, so they are kept short. */
const HASH_LENGTH = 22;

export interface HashedFile {
  hash: string;
  stamp: FileStamp;
}

/** Hashes files, and remembers each hash for as long as the file's stamp can vouch for it. */
export class FileHashes {
  private readonly known = new LRUCache<string, HashedFile>({
    maxSize: REMEMBERED_FILES,
    sizeCalculation: () => 1,
  });
  private readonly chunk = Buffer.allocUnsafe(256 * 1024);

  /** A link stands for where it points, and is not followed. Undefined if there is no such file. */
  of(root: string, path: string, deadline: number): HashedFile | undefined {
    const file = `${root}/${path}`;
    try {
      const now = Date.now();
      const stats = lstatSync(file);
      if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
      const known = this.known.get(file);
      if (known && sameStamp(known.stamp, stats)) return known;

      const hashed = { hash: this.hash(file, stats, deadline), stamp: stampOf(stats) };
      if (isSettled(stats, now)) this.known.set(file, hashed);
      return hashed;
    } catch (error) {
      if (isMissingPath(error)) return undefined;
      if (error instanceof HubError || !systemCode(error)) throw error;
      throw new HubError('source_not_found', `${path} cannot be read (${systemCode(error)}).`);
    }
  }

  private hash(file: string, stats: Stats, deadline: number): string {
    const hash = createHash('sha256');
    if (stats.isSymbolicLink()) {
      hash.update(`link to ${readlinkSync(file)}`);
    } else {
      hash.update(stats.mode & constants.S_IXUSR ? 'executable ' : 'file ');
      const descriptor = openForReading(file);
      try {
        for (let count = 1; count > 0; ) {
          checkDeadline(deadline);
          count = readSync(descriptor, this.chunk);
          hash.update(this.chunk.subarray(0, count));
        }
      } finally {
        closeSync(descriptor);
      }
    }
    return hash.digest('base64url').slice(0, HASH_LENGTH);
  }
}
