import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { type FileStamp, sameStamp, statIfPresent } from '@repohub/core/files';
import { discard } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import {
  COPY_ENDING,
  DIGEST_FIELDS,
  decodeSegment,
  type FileFacts,
  type SegmentData,
  STAMP_FIELDS,
} from './segment-format.ts';

/** What opening a file costs, in bytes of reading. It keeps tiny files from counting as free. */
const FILE_OVERHEAD = 2048;
/** A segment that is less live than this is built again. */
export const MIN_LIVE_SHARE = 0.7;

export function weightOf(stamp: FileStamp | undefined): number {
  return (stamp?.size ?? 0) + FILE_OVERHEAD;
}

export function totalWeightOf(files: FileEntry[]): number {
  return files.reduce((sum, file) => sum + weightOf(file.stamp), 0);
}

export function digestIn({ digests }: FileFacts, slot: number): Float64Array {
  return digests.subarray(slot * DIGEST_FIELDS, (slot + 1) * DIGEST_FIELDS);
}

export function sameDigest(
  left: Float64Array | undefined,
  right: Float64Array | undefined,
): boolean {
  return left?.every((number, at) => number === right?.[at]) ?? false;
}

/** A segment in use: its data, and which of its slots still describe a file. */
export class Segment {
  readonly owners: (FileEntry | undefined)[];
  readonly totalWeight: number;
  liveWeight = 0;

  constructor(
    readonly file: string,
    readonly data: Omit<SegmentData, 'paths'>,
    readonly byteLength: number,
    /** It is another worktree's, with stamps of its own. */
    readonly isBorrowed = false,
  ) {
    this.owners = new Array(data.traits.length).fill(undefined);
    this.totalWeight = this.owners.reduce((sum, _, slot) => sum + this.weightAt(slot), 0);
  }

  get copyFile(): string {
    return this.file + COPY_ENDING;
  }

  async discard(): Promise<void> {
    if (!this.isBorrowed) await Promise.all([discard(this.file), discard(this.copyFile)]);
  }

  stampAt(slot: number): FileStamp {
    const { stamps } = this.data;
    const at = slot * STAMP_FIELDS;
    return {
      size: stamps[at] as number,
      mtimeMs: stamps[at + 1] as number,
      ctimeMs: stamps[at + 2] as number,
      ino: stamps[at + 3] as number,
    };
  }

  describes(slot: number, file: FileEntry): boolean {
    return file.stamp !== undefined && sameStamp(this.stampAt(slot), file.stamp);
  }

  claim(slot: number, file: FileEntry): void {
    this.owners[slot] = file;
    this.liveWeight += this.weightAt(slot);
  }

  release(slot: number): void {
    this.owners[slot] = undefined;
    this.liveWeight -= this.weightAt(slot);
  }

  liveFiles(): FileEntry[] {
    return this.owners.filter((file) => file !== undefined);
  }

  private weightAt(slot: number): number {
    return (this.data.stamps[slot * STAMP_FIELDS] || 0) + FILE_OVERHEAD;
  }
}

export interface LoadedSegment {
  segment: Segment;
  paths: string[];
}

/** There is no manifest: each segment stands alone, and counts only for files that match it. */
export async function loadSegments(folder: string, encoding: string): Promise<LoadedSegment[]> {
  const names = await readdir(folder).catch(() => clearTheWayTo(folder));

  const loaded = await Promise.all(
    names
      .filter((name) => !name.endsWith(COPY_ENDING))
      .map(async (name) => {
        const file = path.join(folder, name);
        try {
          const { paths, ...data } = decodeSegment(await readFile(file));
          const segment = new Segment(file, data, data.words.buffer.byteLength);
          if (data.encoding === encoding) return [{ segment, paths: paths.split('\0') }];
        } catch {
          // Its files are indexed again, like any others that no segment describes.
        }
        return [];
      }),
  );
  const kept = new Set(loaded.flat().flatMap(({ segment }) => [segment.file, segment.copyFile]));
  const files = names.map((name) => path.join(folder, name));
  await Promise.all(files.filter((file) => !kept.has(file)).map(discard));
  return loaded.flat();
}

/** A file that stands where one of the index's folders belongs would stop every build being saved. */
async function clearTheWayTo(folder: string): Promise<[]> {
  const ofProject = path.dirname(folder);
  for (const place of [path.dirname(ofProject), ofProject, folder]) {
    if (statIfPresent(place)?.isFile()) await discard(place);
  }
  return [];
}
