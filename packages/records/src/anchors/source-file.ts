import type { Boundary } from '@repohub/core';
import { resolveInProject } from '@repohub/core';
import { type ProjectFile, readProjectFile } from '@repohub/core/contents';
import { type FileStamp, StampCache, stampOf, statIfPresent } from '@repohub/core/files';
import { hashOf, MAX_FILE_BYTES } from './anchor.ts';

const REMEMBERED_BYTES = 16 * 1024 * 1024;
const ENTRY_BYTES = 500;

/**
 * A file as anchors see it. Its text has one character for each byte, so that no change is lost
 * in decoding. A byte order mark, CRLF and the last line's end make no difference to it.
 */
export class SourceFile {
  readonly path: string;
  readonly stamp: FileStamp;
  /** An inode's number is used again, but not with the same birth time. */
  readonly inode: string;
  readonly isBinary: boolean;
  /** Each line ends in a line feed. */
  readonly text: string;
  readonly hash: string;

  constructor({ path, bytes, stats }: ProjectFile) {
    this.path = path;
    this.stamp = stampOf(stats);
    this.inode = inodeOf(stats);
    this.isBinary = bytes.includes(0);
    const raw = bytes.toString('latin1');
    this.text = this.isBinary ? raw : withLineFeeds(raw);
    this.hash = hashOf(this.text);
  }
}

export function inodeOf({ ino, birthtimeMs }: { ino: number; birthtimeMs: number }): string {
  return `${ino}:${birthtimeMs}`;
}

export function linesOf(text: string): string[] {
  return text.split('\n').slice(0, -1);
}

function withLineFeeds(raw: string): string {
  const text = raw.replaceAll('\r\n', '\n');
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** Reads files, and remembers each for as long as its stamp can vouch for it. */
export class SourceFiles {
  private readonly known = new StampCache<SourceFile>(
    REMEMBERED_BYTES,
    (file) => file.text.length + ENTRY_BYTES,
  );

  /** A refusal names `field`. */
  read(boundary: Boundary, given: string, field: string): SourceFile {
    const { root } = boundary;
    const absolute = `${root}/${resolveInProject(boundary, given, field)}`;
    const stats = statIfPresent(absolute);
    const known = stats && this.known.get(absolute, stats);
    if (known && absolute === `${root}/${known.path}`) return known;

    const now = Date.now();
    const file = new SourceFile(readProjectFile(boundary, given, field, MAX_FILE_BYTES));
    this.known.set(absolute, file.stamp, now, file);
    return file;
  }
}
