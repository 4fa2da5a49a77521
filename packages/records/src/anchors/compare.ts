import { LRUCache } from 'lru-cache';
import type { CitedTexts } from '../store/cited-texts.ts';
import type { Anchor, Verdict } from './anchor.ts';
import { FileLines } from './file-lines.ts';
import { type Location, locate } from './locate.ts';
import type { SourceFile } from './source-file.ts';

const SPLIT_FILES = 16;
const NOTHING_LEFT = 'nothing like these lines is left in the file';
const STRAY_COPY = 'the file has this text only among other lines than it had';

export interface Comparison {
  verdict: Verdict;
  /** How many of the cited lines' neighbours the file has. Infinite if it is the same throughout. */
  support: number;
}

/** Compares anchors with given files, for one call. */
export class AnchorComparer {
  private readonly split = new LRUCache<string, FileLines>({ max: SPLIT_FILES });

  constructor(
    private readonly texts: CitedTexts,
    /** By the hashes of both versions of the file, so an entry is true for ever. */
    private readonly locations: LRUCache<string, Location>,
  ) {}

  compare(anchor: Anchor, file: SourceFile): Comparison {
    const { path } = file;
    const found = this.locationIn(file, anchor);
    const lines = found.lines && { start: found.lines.start, end: found.lines.end };
    const hasMoved = path !== anchor.path || lines?.start !== anchor.lines?.start;
    const intactStatus = hasMoved ? 'moved' : 'unchanged';
    const verdict: Verdict = { status: found.isIntact ? intactStatus : 'changed', file: path };
    if (anchor.lines && !lines) verdict.note = found.hasStrayCopy ? STRAY_COPY : NOTHING_LEFT;
    else verdict.place = { path, lines };
    return { verdict, support: found.support };
  }

  citedText({ textHash }: Anchor): string | undefined {
    return textHash === undefined ? undefined : this.texts.read(textHash);
  }

  linesOf(file: SourceFile): FileLines {
    const lines = this.split.get(file.hash) ?? new FileLines(file.text);
    this.split.set(file.hash, lines);
    return lines;
  }

  private locationIn(file: SourceFile, anchor: Anchor): Location {
    const was = anchor.lines;
    if (file.hash === anchor.fileHash) {
      return { isIntact: true, lines: was, support: Number.POSITIVE_INFINITY };
    }
    if (!was) return { isIntact: false, lines: undefined, support: 0 };

    const key = [anchor.fileHash, was.start, was.end, file.hash].join();
    const location =
      this.locations.get(key) ?? locate(this.linesOf(file), this.citedText(anchor) ?? '\n', was);
    this.locations.set(key, location);
    return location;
  }
}
