import { sameDigest } from '../../text/index/segment.ts';
import type { TextIndex } from '../../text/index/text-index.ts';
import type { ProjectMap } from '../map/project-map.ts';
import { type CodeIndex, LiveSegment, MIN_LIVE_SHARE } from './code-index.ts';

interface Worktree {
  index: CodeIndex;
  text: TextIndex;
  map: ProjectMap;
}

/**
 * Takes up the segments of other worktrees of which most files have the same text here, as the text
 * indexes know. What questions have parsed meanwhile gives way, so that it is not held twice.
 */
export function borrowSegments({ index, text, map }: Worktree, lenders: Worktree[]): void {
  if (lenders.every((lender) => lender.index.segments.size === 0)) return;
  const byPath = new Map(
    [...index.pending, ...index.indexedFiles()].map((file) => [file.path, file]),
  );
  const held = new Set(Array.from(index.segments, ({ segment }) => segment));
  for (const lender of lenders) {
    for (const { segment, owners } of lender.index.segments) {
      if (held.has(segment)) continue;
      const pairs = owners.flatMap((theirs, slot) => {
        const file = theirs && !lender.index.pending.has(theirs) && byPath.get(theirs.path);
        if (!file || !sameDigest(text.digestOf(file), lender.text.digestOf(theirs))) return [];
        const uses = lender.map.usesOf(theirs);
        return uses && file.stamp ? { slot, file, stamp: file.stamp, uses } : [];
      });
      const live = new LiveSegment(segment, true);
      if (live.shareOf(pairs.map(({ slot }) => slot)) < MIN_LIVE_SHARE) continue;
      held.add(segment);
      for (const { slot, file, stamp, uses } of pairs) {
        byPath.delete(file.path);
        index.place(file, live, slot);
        index.pending.delete(file);
        map.noteUses(stamp, uses);
      }
    }
  }
}
