/** The files of one plan's folder. Nothing is written through a link, and nothing foreign is lost. */

import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { type FileStamp, linkStatIfPresent, sameStamp, stampOf } from '@repohub/core/files';
import writeFileAtomic from 'write-file-atomic';

export const EVENTS_FILE = 'events.jsonl';
export const STATE_FILE = 'state.json';
export const TASKS_FILE = 'tasks.md';

const FILE_NAMES = [EVENTS_FILE, STATE_FILE, TASKS_FILE];
const MAX_READ_BYTES = 256 * 1024 * 1024;
const APPEND =
  constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export class MirrorFiles {
  /** The stamp of each file as the hub left it. */
  private readonly stamps = new Map<string, FileStamp>();

  constructor(private readonly folder: string) {}

  makeFolder(): void {
    for (const folder of [path.dirname(this.folder), this.folder]) {
      const stats = linkStatIfPresent(folder);
      if (stats?.isDirectory()) continue;
      if (stats) setAside(folder);
      mkdirSync(folder, { mode: 0o700 });
    }
  }

  /**
   * Gives the files the time of the plan's last event. Any later write changes that time, so
   * `hasDate` can tell that they are intact without reading them or remembering their stamps.
   */
  setDate(time: string): void {
    const date = new Date(time);
    for (const name of FILE_NAMES) {
      if (this.isUntouched(name)) lutimesSync(this.fileOf(name), date, date);
    }
  }

  hasDate(time: string): boolean {
    return FILE_NAMES.every((name) => {
      const stats = linkStatIfPresent(this.fileOf(name));
      // A power cut can leave a file empty, with its date in place.
      return stats?.isFile() && stats.size > 0 && Math.round(stats.mtimeMs) === Date.parse(time);
    });
  }

  isUntouched(name: string): boolean {
    const [known, stats] = [this.stamps.get(name), linkStatIfPresent(this.fileOf(name))];
    return known !== undefined && stats !== undefined && sameStamp(known, stats);
  }

  append(name: string, text: string): void {
    const sizeBefore = this.stamps.get(name)?.size ?? 0;
    const descriptor = openSync(this.fileOf(name), APPEND);
    try {
      writeFileSync(descriptor, text);
    } finally {
      closeSync(descriptor);
    }
    this.note(name, sizeBefore + Buffer.byteLength(text));
  }

  /** Makes the file hold the text. What it held is kept aside, unless `isOwn` says that the hub wrote it. */
  restore(name: string, text: string, isOwn: (found: string) => boolean): void {
    const file = this.fileOf(name);
    const stats = linkStatIfPresent(file);
    if (stats && !this.isUntouched(name)) {
      const isPlain = stats.isFile() && stats.nlink === 1 && stats.size <= MAX_READ_BYTES;
      const found = isPlain ? readFileSync(file, 'utf8') : undefined;
      if (found === text) {
        chmodSync(file, 0o600);
        this.note(name, stats.size);
        return;
      }
      if (found === undefined || !isOwn(found)) setAside(file);
    }
    // Only the database has to survive a power cut, so this does not wait for the disk.
    writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false });
    this.note(name, Buffer.byteLength(text));
  }

  /** Records the file's stamp, unless its size shows that someone edited it just after the write. */
  private note(name: string, writtenSize: number): void {
    const stats = lstatSync(this.fileOf(name));
    if (stats.size === writtenSize) this.stamps.set(name, stampOf(stats));
    else this.stamps.delete(name);
  }

  private fileOf(name: string): string {
    return path.join(this.folder, name);
  }
}

function setAside(file: string): void {
  const stem = `${file}.corrupt-${new Date().toISOString().replace(/[-:.]/g, '')}`;
  let place = stem;
  for (let number = 2; linkStatIfPresent(place); number++) place = `${stem}-${number}`;
  renameSync(file, place);
}
