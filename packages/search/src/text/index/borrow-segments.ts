import { inLanes } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import { digestIn, MIN_LIVE_SHARE, Segment, sameDigest, totalWeightOf } from './segment.ts';
import { type FileFacts, STAMP_FIELDS } from './segment-format.ts';
import type { TextIndex } from './text-index.ts';

/**
 * Takes up the segments of other worktrees of which most files have the same text here.
 * `identify` reads the files whose paths it is given, joined by NUL.
 */
export async function borrowSegments(
  index: TextIndex,
  offered: Segment[],
  lanes: number,
  identify: (paths: string) => Promise<FileFacts | undefined>,
): Promise<void> {
  if (offered.length === 0) return;
  const waiting = new Map(Array.from(index.pending, (file) => [file.path, file]));
  await inLanes(offered, lanes, async (lent) => {
    const isEnough = (some: { file: FileEntry }[]): boolean =>
      some.length > 0 &&
      totalWeightOf(some.map(({ file }) => file)) >= lent.totalWeight * MIN_LIVE_SHARE;
    const pairs = lent.owners.flatMap((theirs, slot) => {
      const file = theirs && waiting.get(theirs.path);
      const mayBeSame =
        file && index.pending.has(file) && file.stamp?.size === lent.stampAt(slot).size;
      return mayBeSame ? { slot, file, stamp: file.stamp } : [];
    });
    const facts =
      isEnough(pairs) && (await identify(pairs.map(({ file }) => file.path).join('\0')));
    if (!facts) return;

    const same = pairs.filter(
      ({ slot, file, stamp }, at) =>
        file.stamp === stamp &&
        index.pending.has(file) &&
        sameDigest(digestIn(facts, at), digestIn(lent.data, slot)),
    );
    if (!isEnough(same)) return;
    const stamps = lent.data.stamps.slice();
    for (const [at, { slot }] of pairs.entries())
      stamps.set(
        facts.stamps.subarray(at * STAMP_FIELDS, (at + 1) * STAMP_FIELDS),
        slot * STAMP_FIELDS,
      );
    const segment = new Segment(lent.file, { ...lent.data, stamps }, stamps.byteLength, true);
    index.segments.add(segment);
    for (const { slot, file } of same)
      if (segment.describes(slot, file)) index.place(file, segment, slot);
  });
}
