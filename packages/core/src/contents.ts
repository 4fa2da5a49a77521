import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  type Stats,
} from 'node:fs';
import { posix } from 'node:path';
import { checkDeadline } from './deadline.ts';
import { HubError, systemCode } from './errors.ts';
import { unlessMissing } from './files/if-present.ts';
import { METADATA_FOLDERS } from './project.ts';
import { type Boundary, resolveInProject } from './safe-paths.ts';
import { openText, UTF8 } from './text.ts';

/** A path that has become a link or a pipe since it was checked is neither followed nor waited on. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export interface ProjectFile {
  /** Relative to the project, with links resolved. */
  path: string;
  /** Without a byte order mark. UTF-16, or a given encoding, has become UTF-8. */
  bytes: Buffer;
  stats: Stats;
}

export function openForReading(file: string): number {
  return openSync(file, OPEN_FLAGS);
}

/** Reads a file that a caller names in `field`. Each refusal names that field. */
export function readProjectFile(
  boundary: Boundary,
  given: string,
  field: string,
  maxBytes: number,
  encoding = UTF8,
): ProjectFile {
  const path = resolveInProject(boundary, given, field);
  const subject = `${field} ${JSON.stringify(given)}`;
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(`${boundary.root}/${path}`);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new HubError('invalid_argument', `${subject} is not a file.`);
    if (stats.size > maxBytes) {
      const message = `${subject} has ${stats.size} bytes; the limit is ${maxBytes}.`;
      throw new HubError('limit_exceeded', message);
    }
    // As UTF-8, UTF-16 can grow by half, and one byte of a legacy encoding can become three.
    const room = Buffer.allocUnsafe(Math.ceil(stats.size * (encoding === UTF8 ? 1.5 : 3)));
    const length = openText(descriptor, encoding).read(room, 0, room.length);
    return { path, bytes: room.subarray(0, length), stats };
  } catch (error) {
    if (error instanceof HubError || !systemCode(error)) throw error;
    throw new HubError('source_not_found', `${subject} cannot be read (${systemCode(error)}).`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The file at a path, or every file below it. No link is followed. */
export function filesAt(root: string, path: string, deadline: number): string[] {
  const files: string[] = [];
  const visit = (at: string, entry: Pick<Dirent, 'isDirectory'>): void => {
    if (METADATA_FOLDERS.has(posix.basename(at))) return;
    if (!entry.isDirectory()) return void files.push(at);
    const list = (): Dirent[] => readdirSync(`${root}/${at}`, { withFileTypes: true });
    for (const child of unlessMissing(at, list) ?? []) visit(posix.join(at, child.name), child);
    checkDeadline(deadline);
  };
  const stats = unlessMissing(path, () => lstatSync(`${root}/${path}`));
  if (stats) visit(path, stats);
  return files;
}
