/** The files of one plan's folder. Nothing is written through a link, and nothing foreign is lost. */
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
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

const MAX_READ_BYTES = 256 * 1024 * 1024;
const APPEND =
  constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export class MirrorFiles {
  /** Each file as the hub left it. */
  private readonly stamps = new Map<string, FileStamp>();

  constructor(private readonly folder: string) {}

  /** True if something else stood in the way. */
  makeFolder(): boolean {
    let wasTaken = false;
    for (const folder of [path.dirname(this.folder), this.folder]) {
      const stats = linkStatIfPresent(folder);
      if (stats?.isDirectory()) continue;
      if (stats) setAside(folder);
      wasTaken ||= stats !== undefined;
      mkdirSync(folder, { mode: 0o700 });
    }
    return wasTaken;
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
    // The database is what must survive a power cut.
    writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false });
    this.note(name, Buffer.byteLength(text));
  }

  /** Another size means an edit just after the hub's write, which must not pass for its own. */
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
