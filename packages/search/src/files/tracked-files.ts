import type { Stats } from 'node:fs';
import { sameStamp, stampOf } from '@repohub/core/files';
import type { FileEntry } from './entries.ts';
import type { Journal } from './journal.ts';

export interface FileListener {
  /** The file is new, or its bytes may differ from before. */
  changed(file: FileEntry, isNew: boolean): void;
  removed(file: FileEntry): void;
}

/** Gives files their ids and stamps, and tells the listener of each change. */
export class TrackedFiles {
  /** A write through another name of these files sends no event to this name's folder. */
  readonly hardLinked = new Set<FileEntry>();
  /** Set when a file gains a hard link, whose other name the tree must then sweep for. */
  hasNewHardLink = false;
  /** One more than the highest id in use. */
  idLimit = 0;
  private readonly freeIds: number[] = [];

  constructor(
    private readonly listener: FileListener,
    private readonly journal: Journal,
  ) {}

  get count(): number {
    return this.idLimit - this.freeIds.length;
  }

  add(entry: FileEntry, stats: Stats): FileEntry {
    const id = this.freeIds.pop() ?? this.idLimit++;
    const file: FileEntry = { ...entry, id };
    this.update(file, stats, true);
    return file;
  }

  /** An event is a change even with the same stamp, since a long write sets its times first. */
  update(file: FileEntry, stats: Stats, hadEvent: boolean): void {
    if (!hadEvent && file.stamp && sameStamp(file.stamp, stats)) return;
    const isNew = !file.stamp;
    file.stamp = stampOf(stats);
    if (stats.nlink > 1) {
      this.hasNewHardLink ||= !this.hardLinked.has(file);
      this.hardLinked.add(file);
    } else {
      this.hardLinked.delete(file);
    }
    this.journal.note(file.path);
    this.listener.changed(file, isNew);
  }

  remove(file: FileEntry): void {
    file.stamp = undefined;
    this.hardLinked.delete(file);
    this.journal.note(file.path);
    this.listener.removed(file);
    this.freeIds.push(file.id);
  }
}
