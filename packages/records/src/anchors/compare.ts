import { LRUCache } from 'lru-cache';
import type { Anchor, AnchorFreshness } from './anchor.ts';
import { FileLines } from './file-lines.ts';
import { type LineMatch, locate } from './locate.ts';
import type { SourceFile } from './source-file.ts';

const SPLIT_FILES = 16;
const NOTHING_LEFT = 'nothing like these lines is left in the file';
const STRAY_COPY = 'the file has this text only among other lines than it had';

/** Gives the text that an anchor cited, by its hash. */
export interface CitedTextSource {
  read(hash: string): string | undefined;
}

export interface Comparison {
  freshness: AnchorFreshness;
  /** How many of the cited lines' neighbours the file has. It is infinite for an unchanged file. */
  support: number;
}

/** Compares anchors with given files, for one call. */
export class AnchorComparer {
  private readonly split = new LRUCache<string, FileLines>({ max: SPLIT_FILES });

  constructor(
    private readonly texts: CitedTextSource,
    /** Its keys hold the hashes of both versions of the file, so no entry goes out of date. */
    private readonly matches: LRUCache<string, LineMatch>,
  ) {}

  compare(anchor: Anchor, file: SourceFile): Comparison {
    const { path } = file;
    const found = this.matchIn(file, anchor);
    const lines = found.lines && { start: found.lines.start, end: found.lines.end };
    const hasMoved = path !== anchor.path || lines?.start !== anchor.lines?.start;
    const intactStatus = hasMoved ? 'moved' : 'unchanged';
    const freshness: AnchorFreshness = {
      status: found.isIntact ? intactStatus : 'changed',
      file: path,
    };
    if (anchor.lines && !lines) freshness.note = found.hasStrayCopy ? STRAY_COPY : NOTHING_LEFT;
    else freshness.location = { path, lines };
    return { freshness, support: found.support };
  }

  citedText({ textHash }: Anchor): string | undefined {
    return textHash === undefined ? undefined : this.texts.read(textHash);
  }

  linesOf(file: SourceFile): FileLines {
    const lines = this.split.get(file.hash) ?? new FileLines(file.text);
    this.split.set(file.hash, lines);
    return lines;
  }

  private matchIn(file: SourceFile, anchor: Anchor): LineMatch {
    const was = anchor.lines;
    if (file.hash === anchor.fileHash) {
      return { isIntact: true, lines: was, support: Number.POSITIVE_INFINITY };
    }
    if (!was) return { isIntact: false, lines: undefined, support: 0 };

    const key = [anchor.fileHash, was.start, was.end, file.hash].join();
    const match =
      this.matches.get(key) ?? locate(this.linesOf(file), this.citedText(anchor) ?? '\n', was);
    this.matches.set(key, match);
    return match;
  }
}
