import { crc32 } from 'node:zlib';
import { type Boundary, resolveInProject } from '@repohub/core';
import { type ProjectFile, readProjectFile } from '@repohub/core/contents';
import { type FileStamp, StampCache, stampOf, statIfPresent } from '@repohub/core/files';
import { byteOrderMarkOf } from '@repohub/core/text';
import { hashOf, type LineRange, MAX_FILE_BYTES } from './anchor.ts';

const REMEMBERED_BYTES = 16 * 1024 * 1024;
const ENTRY_BYTES = 500;

/** A search of one file stops after this many matches. */
export const MAX_MATCHES = 200;
export const HAS_SUBSTANCE = /[0-9A-Za-z\x80-\xff]/;

const CONTEXT_LINES = 8;
/** The file's end counts less than a matching line, since a deletion can put any copy there. */
const FILE_END_SUPPORT = 0.25;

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
    this.text = textOf(bytes);
    this.hash = hashOf(this.text);
  }
}

export function inodeOf({ ino, birthtimeMs }: { ino: number; birthtimeMs: number }): string {
  return `${ino}:${birthtimeMs}`;
}

export function linesOf(text: string): string[] {
  return text.split('\n').slice(0, -1);
}

/** A file of a commit, as `SourceFile` would have its text. */
export function textOfBlob(bytes: Buffer): string {
  return textOf(bytes.subarray(byteOrderMarkOf(bytes)?.bytes.length));
}

function textOf(bytes: Buffer): string {
  const raw = bytes.toString('latin1');
  if (bytes.includes(0)) return raw;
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

/** A text as lines. Positions start at 0. */
export class FileLines {
  readonly lines: string[];
  /** The text with a line feed before it, so that every line starts after one. */
  private readonly framed: string;
  private readonly checksums: Uint32Array;

  constructor(text: string) {
    this.lines = linesOf(text);
    this.framed = `\n${text}`;
    this.checksums = new Uint32Array(this.lines.length);
  }

  textOf({ start, end }: LineRange): string {
    return `${this.lines.slice(start - 1, end).join('\n')}\n`;
  }

  /** The lines at which the text, or any text that starts with it, stands. */
  startsOf(start: string): number[] {
    const { framed, lines } = this;
    const wanted = `\n${start}`;
    const starts: number[] = [];
    let line = 0;
    let lineAt = 0;
    for (let at = framed.indexOf(wanted); at >= 0; at = framed.indexOf(wanted, at + 1)) {
      while (lineAt < at) lineAt += (lines[line++] as string).length + 1;
      if (starts.push(line) === MAX_MATCHES) break;
    }
    return starts;
  }

  /** The checksums of the nearest lines in one direction. */
  neighbours(from: number, step: 1 | -1): number[] {
    return Array.from({ length: CONTEXT_LINES }, (_, index) => from + index * step)
      .filter((at) => at >= 0 && at < this.lines.length)
      .map((at) => this.checksumAt(at));
  }

  /** Counts the neighbours that are as they were. Blank lines and lone brackets prove nothing. */
  agreement(expected: number[], from: number, step: 1 | -1): number {
    let count = 0;
    let at = from;
    for (const checksum of expected) {
      const line = this.lines[at];
      if (line === undefined || this.checksumAt(at) !== checksum) return count;
      if (HAS_SUBSTANCE.test(line)) count++;
      at += step;
    }
    const endsAsBefore = expected.length < CONTEXT_LINES && this.lines[at] === undefined;
    return endsAsBefore ? count + FILE_END_SUPPORT : count;
  }

  private checksumAt(at: number): number {
    this.checksums[at] ||= crc32(this.lines[at] as string);
    return this.checksums[at] as number;
  }
}
