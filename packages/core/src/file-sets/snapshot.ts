import { type FileStamp, sameStamp } from '../files/file-stamp.ts';

export const STAMP_FIELDS = 4;

/** The files of a set at one moment. It is flat, so that it passes between threads at little cost. */
export interface Snapshot {
  /** Each file's hash, a space and its path, ended by NUL, in the order of the paths. */
  list: string;
  /** The hash of `list`. */
  digest: string;
  count: number;
  /** The stamp of each file in the list. */
  stamps: Float64Array;
  /** Files whose content cannot be seen: links out of the project, and names that are not UTF-8. */
  unseen: string[];
  /** The globs that match nothing, as a mistyped one does. */
  unmatchedGlobs: string[];
}

export interface SnapshotFile {
  path: string;
  hash: string;
}

export function listOf(files: SnapshotFile[]): string {
  return files.map(({ path, hash }) => `${hash} ${path}\0`).join('');
}

export function filesIn(list: string): SnapshotFile[] {
  return linesOf(list).map((line) => {
    const space = line.indexOf(' ');
    return { path: line.slice(space + 1), hash: line.slice(0, space) };
  });
}

/** A missing stamp becomes NaN, which equals nothing. */
export function packStamps(stamps: (FileStamp | undefined)[]): Float64Array {
  const packed = new Float64Array(stamps.length * STAMP_FIELDS).fill(Number.NaN);
  stamps.forEach((stamp, at) => {
    if (stamp) putStamp(packed, at, stamp);
  });
  return packed;
}

export function putStamp(packed: Float64Array, at: number, stamp: FileStamp): void {
  const start = at * STAMP_FIELDS;
  packed[start] = stamp.size;
  packed[start + 1] = stamp.mtimeMs;
  packed[start + 2] = stamp.ctimeMs;
  packed[start + 3] = stamp.ino;
}

/** `at` is the file's place in the list. */
export function stampAt({ stamps }: Snapshot, at: number): FileStamp {
  const [size = 0, mtimeMs = 0, ctimeMs = 0, ino = 0] = stamps.subarray(
    at * STAMP_FIELDS,
    (at + 1) * STAMP_FIELDS,
  );
  return { size, mtimeMs, ctimeMs, ino };
}

/** The paths that two lists do not agree on. */
export function differingPaths(before: string, after: string): string[] {
  const [earlier, later] = [linesOf(before), linesOf(after)];
  // Lists in the order of their paths pair off side by side, and leave few lines for the sets.
  const [left, right] = [new Set<string>(), new Set<string>()];
  for (let a = 0, b = 0; a < earlier.length || b < later.length; ) {
    const [one, other] = [earlier[a], later[b]];
    if (one === other) {
      a++;
      b++;
    } else if (!other || (one && pathOf(one) < pathOf(other))) {
      left.add(earlier[a++] as string);
    } else {
      right.add(later[b++] as string);
    }
  }
  const lines = [...left, ...right].filter((line) => left.has(line) !== right.has(line));
  return [...new Set(lines.map(pathOf))].sort();
}

function linesOf(list: string): string[] {
  return list.split('\0').slice(0, -1);
}

function pathOf(line: string): string {
  return line.slice(line.indexOf(' ') + 1);
}

/** The files that were written between two snapshots, even if they were then put back. */
export function writtenPaths(before: Snapshot, after: Snapshot): string[] {
  if (before.stamps === after.stamps) return [];
  const earlierPlaces = new Map(filesIn(before.list).map(({ path }, at) => [path, at]));
  const rewritten = filesIn(after.list).filter(({ path }, at) => {
    const then = earlierPlaces.get(path);
    return then !== undefined && !sameStamp(stampAt(before, then), stampAt(after, at));
  });
  const differing = before.digest === after.digest ? [] : differingPaths(before.list, after.list);
  return [...new Set([...differing, ...rewritten.map(({ path }) => path)])].sort();
}
