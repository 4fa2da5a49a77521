import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { Segment } from './segment.ts';
import { decodeSegment } from './segment-format.ts';

export interface LoadedSegment {
  segment: Segment;
  paths: string[];
}

/** There is no manifest: each segment stands alone, and counts only for files that match it. */
export async function loadSegments(folder: string, encoding: string): Promise<LoadedSegment[]> {
  const names = await readdir(folder).catch(() => undefined);
  // Whatever stands in the folder's place is in the way of the next build.
  if (!names) await discard(folder);

  const loaded = await Promise.all(
    (names ?? []).map(async (name) => {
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

/** A leftover costs only disk space, and the next start tries again. */
export async function discard(fileOrFolder: string): Promise<void> {
  await rm(fileOrFolder, { recursive: true, force: true }).catch(() => undefined);
}
