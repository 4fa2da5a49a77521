import { existsSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import type { Changes } from '@repohub/core';
import { hexOf } from '@repohub/core';
import { differingPaths, type Snapshot } from '@repohub/core/file-sets';
import { LRUCache } from 'lru-cache';
import writeFileAtomic from 'write-file-atomic';
import { type Basis, describeChanges } from '../checks/basis.ts';

const MAX_KEPT_CHARACTERS = 16_000_000;

/** Past snapshots by their digest. They only explain a difference, so losing one costs only names. */
export class InputLists {
  /** While a check is outdated, every read of its plan asks for the same list. */
  private readonly recent = new LRUCache<string, string>({
    maxSize: MAX_KEPT_CHARACTERS,
    sizeCalculation: (list) => list.length + 1,
  });

  constructor(readonly folder: string) {}

  async save(snapshot: Snapshot): Promise<void> {
    const file = this.fileOf(snapshot.digest);
    if (existsSync(file)) return;
    const packed = await promisify(gzip)(snapshot.list, { level: constants.Z_BEST_SPEED });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, packed, { mode: 0o600, fsync: false });
  }

  async changesSince(earlier: Basis, now: Basis, inputs: Snapshot): Promise<Changes> {
    return describeChanges(earlier, now, await this.pathsChangedSince(earlier.inputs, inputs));
  }

  /** Undefined if the earlier list is no longer kept. */
  private async pathsChangedSince(digest: string, now: Snapshot): Promise<string[] | undefined> {
    if (digest === now.digest) return [];
    try {
      const earlier = this.recent.get(digest) ?? (await this.read(digest));
      this.recent.set(digest, earlier);
      return differingPaths(earlier, now.list);
    } catch {
      return undefined;
    }
  }

  private async read(digest: string): Promise<string> {
    return (await promisify(gunzip)(await readFile(this.fileOf(digest)))).toString();
  }

  private fileOf(digest: string): string {
    return path.join(this.folder, hexOf(digest));
  }
}
