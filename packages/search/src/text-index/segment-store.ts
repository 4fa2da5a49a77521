import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { statIfPresent } from '@repohub/core/files';
import { Segment } from './segment.ts';
import { decodeSegment } from './segment-format.ts';

export interface LoadedSegment {
  segment: Segment;
  paths: string[];
}

/** There is no manifest: each segment stands alone, and counts only for files that match it. */
export async function loadSegments(folder: string, encoding: string): Promise<LoadedSegment[]> {
  const names = await readdir(folder).catch(() => clearTheWayTo(folder));

  const loaded = await Promise.all(
    names.map(async (name) => {
      const file = path.join(folder, name);
      try {
        const { paths, ...data } = decodeSegment(await readFile(file));
        const segment = new Segment(file, data, data.words.buffer.byteLength);
        if (data.encoding === encoding) return [{ segment, paths: paths.split('\0') }];
      } catch {
        // Its files are indexed again, like any others that no segment describes.
      }
      await discard(file);
      return [];
    }),
  );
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

/** A leftover costs only disk space, and the next start tries again. */
export async function discard(fileOrFolder: string): Promise<void> {
  await rm(fileOrFolder, { recursive: true, force: true }).catch(() => undefined);
}
