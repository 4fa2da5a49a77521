import { type Project, untilDeadline } from '@repohub/core';
import { type FileStamp, Pacer, sameStamp } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import { cutIntoBatches } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import { DEFAULT_FILTERS, filtersFor } from '../../files/filters.ts';
import type { ProjectFiles } from '../../files/project-files.ts';
import { rankOf, type Selection, type SkipCounts, sizeOf } from '../../files/selector.ts';
import type { segmentJobs } from '../index/segment-jobs.ts';
import { MAX_RANKED_BYTES } from '../symbols/source-text.ts';
import { countUses, type UseCount } from './count-uses.ts';
import { type FileUses, NO_USES } from './file-uses.ts';
import { type FolderMap, mapOf } from './folder-map.ts';
import { type MapFile, pathFactsOf } from './map-file.ts';

const BATCH_BYTES = 128 * 1024;
/** A file costs as much as this many bytes beside its own. */
const FILE_COST = 2048;
/** A sample is worth more with many small files than with a few large ones. */
const MAX_SAMPLED_BYTES = 64 * 1024;
/** The rest of a question's time is kept for counting. */
const SHARE_OF_TIME_TO_READ = 0.4;

const copies = new WeakMap<Selection, Selection>();

export interface MapJob {
  project: Project;
  folder: string;
  /** The most bytes to parse of files that the code index does not hold. */
  maxBytes: number;
  deadline: number;
}

export interface CountedMap extends FolderMap {
  /** Whether users outside the folder are counted. */
  countsOutside: boolean;
  /** The files of code whose uses should count, and how many of them were not read. */
  codeFiles: number;
  unread: number;
  skipped: SkipCounts;
  unreadable: string[];
}

interface Remembered<Value> {
  version: number;
  value: Promise<Value>;
}

interface MadeMap {
  map: CountedMap;
  version: number;
  maxBytes: number;
  /** How long it took, once the files were read. */
  countingMs: number;
}

/**
 * Maps a project's folders. What a file uses is kept under its stamp, so an edit drops it. The code
 * index supplies most of that, and a question reads a bounded amount of the rest.
 */
export class ProjectMap {
  private readonly uses = new WeakMap<FileStamp | FileEntry, FileUses>();
  private readCount = 0;
  private readonly counts = new WeakMap<Selection, Remembered<Map<string, UseCount>>>();
  private readonly maps = new WeakMap<Selection, MadeMap>();
  private readonly making = new WeakMap<Selection, Promise<unknown>>();

  constructor(
    private readonly files: ProjectFiles,
    private readonly parsers: Pick<ThreadPool<typeof segmentJobs>, 'run'>,
  ) {}

  /** It rises whenever a file changes or is read. */
  private get version(): number {
    return this.files.changeCount + this.readCount;
  }

  noteUses(key: FileStamp | FileEntry, uses: FileUses): void {
    this.uses.set(key, uses);
    this.readCount++;
  }

  /** Undefined if the project is still being listed. */
  async of(job: MapJob): Promise<CountedMap | undefined> {
    const own = await this.select(job, job.folder);
    if (!own) return undefined;
    // Questions about one folder take turns, since the later can often have the same answer.
    const work = Promise.resolve(this.making.get(own)).then(() => this.make(job, own));
    this.making.set(
      own,
      work.catch(() => undefined),
    );
    return work;
  }

  private async make(job: MapJob, own: Selection): Promise<CountedMap> {
    const { folder, maxBytes, deadline } = job;
    const known = this.maps.get(own);
    if (known?.version === this.version) {
      const hasTimeForMore = known.countingMs < (deadline - Date.now()) * SHARE_OF_TIME_TO_READ;
      if (known.maxBytes >= maxBytes || !hasTimeForMore) return known.map;
    }

    // Users elsewhere count only if the rest of the project is within reach.
    const whole = folder === '' ? own : await this.select(job, '');
    const isPart = whole && own.files.every((file) => rankOf(whole, file) >= 0);
    const isWithinReach = isPart && costOf(whole, await this.unreadOf(whole)) <= maxBytes;
    const scope = isWithinReach ? whole : own;
    const isDone = await this.read(job, scope);

    const { version } = this;
    const startedAt = Date.now();
    const all = this.mapFilesOf(scope);
    const inside = scope === own ? all : this.mapFilesOf(own);
    const code = all.filter(
      ({ isCode, isWanted, role }) => isCode && isWanted && role !== 'generated',
    );
    const map: CountedMap = {
      ...(await mapOf(folder, inside, await this.countsOf(scope, all))),
      countsOutside: scope === whole,
      codeFiles: code.length,
      unread: code.filter((file) => !file.uses).length,
      skipped: own.skipped,
      unreadable: own.unreadable,
    };
    if (isDone) this.maps.set(own, { map, version, maxBytes, countingMs: Date.now() - startedAt });
    return map;
  }

  private select({ project, deadline }: MapJob, root: string): Promise<Selection | undefined> {
    const filters = filtersFor(project, { ...DEFAULT_FILTERS, root }, 'target');
    return this.files.withSelection(filters, deadline, (selection) => {
      if (selection.timedOut) return undefined;
      // The next selection takes over these arrays, and a map is made in several turns.
      const { files, ranksById } = selection;
      const copy = copies.get(selection) ?? {
        ...selection,
        files: [...files],
        ranksById: ranksById.slice(),
      };
      copies.set(selection, copy);
      return copy;
    });
  }

  usesOf(file: FileEntry): FileUses | undefined {
    if (!pathFactsOf(file).isWanted) return NO_USES;
    // What is too large to rank is nearly always generated.
    if ((file.stamp?.size ?? 0) > MAX_RANKED_BYTES) return { ...NO_USES, isGenerated: true };
    return this.uses.get(file.stamp ?? file);
  }

  private async unreadOf({ files }: Selection): Promise<FileEntry[]> {
    const unread: FileEntry[] = [];
    const pacer = new Pacer();
    for (const file of files) {
      if (!this.usesOf(file)) unread.push(file);
      if (pacer.isDue()) await pacer.rest();
    }
    return unread;
  }

  /** Reads what is unread, or a sample if that is too much. False if a later question should go on with it. */
  private async read(job: MapJob, scope: Selection): Promise<boolean> {
    const { project, deadline, maxBytes } = job;
    const until = Date.now() + (deadline - Date.now()) * SHARE_OF_TIME_TO_READ;
    const unread = await this.unreadOf(scope);
    const isSample = costOf(scope, unread) > maxBytes;
    const due = isSample ? sampleOf(scope, job).filter((file) => !this.usesOf(file)) : unread;
    for (const batch of cutIntoBatches(due, BATCH_BYTES, (file) => costOf(scope, [file]))) {
      const stamps = batch.map((file) => file.stamp);
      const job = { project, paths: batch.map((file) => file.path) };
      const read =
        Date.now() < until && (await untilDeadline(this.parsers.run('readUses', job), until));
      // A sample that is cut short is still a sample.
      if (!read) return isSample;
      read.forEach(({ stamp, uses }, at) => {
        const before = stamps[at];
        if (!before || !stamp || sameStamp(before, stamp))
          this.noteUses(before ?? (batch[at] as FileEntry), uses);
      });
    }
    return true;
  }

  private mapFilesOf({ files }: Selection): MapFile[] {
    return files.map((file) => {
      const { path, role, type, isCode, isWanted } = pathFactsOf(file);
      const uses = this.usesOf(file);
      const size = file.stamp?.size ?? 0;
      return {
        path,
        role: uses?.isGenerated ? 'generated' : role,
        type,
        isCode,
        isWanted,
        size,
        uses,
      };
    });
  }

  private countsOf(scope: Selection, files: MapFile[]): Promise<Map<string, UseCount>> {
    const { version } = this;
    const known = this.counts.get(scope);
    if (known?.version === version) return known.value;
    const code = files.filter((file) => file.isCode);
    const value = countUses(files, code.filter((file) => file.uses).length * 2 < code.length);
    this.counts.set(scope, { version, value });
    return value;
  }
}

function costOf(selection: Selection, files: FileEntry[]): number {
  return files.reduce((sum, file) => sum + FILE_COST + sizeOf(selection, file), 0);
}

/**
 * The folder's own manifest and README, and code from all over it. The same files are chosen each
 * time, in an order of which any beginning is spread out too.
 */
function sampleOf(selection: Selection, { folder, maxBytes }: MapJob): FileEntry[] {
  const small = selection.files.filter(
    (file) => pathFactsOf(file).isWanted && sizeOf(selection, file) <= MAX_SAMPLED_BYTES,
  );
  const prefix = folder && `${folder}/`;
  const sample = new Set(
    small.filter((file) => file.path === prefix + file.name && !pathFactsOf(file).isCode),
  );
  const code = small.filter((file) => pathFactsOf(file).isCode);
  // Multiples of the golden ratio fall evenly between 0 and 1.
  const step = (Math.sqrt(5) - 1) / 2;
  for (let turn = 0, cost = 0; turn < code.length && cost < maxBytes; turn++) {
    const file = code[Math.floor(((turn * step) % 1) * code.length)] as FileEntry;
    cost += costOf(selection, [file]);
    sample.add(file);
  }
  return [...sample];
}
