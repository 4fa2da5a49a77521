import type { Strategy } from '../pattern/strategy.ts';

/** In place of a block count: read the file whole. The index already knows its traits. */
export const WHOLE_FILE = 0;
/** In place of a block count: read the file whole, and report its traits. */
export const UNKNOWN_FILE = -1;
/** The numbers of a file in `ScanJob.reads`. `copy` is a place in `copies`, or -1. */
export const FILE_READ = { blockCount: 0, size: 1, ctime: 2, copy: 3, width: 4 };
export const BLOCK_READ = {
  offset: 0,
  length: 1,
  firstLine: 2,
  copyOffset: 3,
  checksum: 4,
  width: 5,
};

/** The files of one job. */
export interface JobFiles {
  /** Joined by NUL. */
  paths: string;
  /** For each file its numbers, then those of its blocks, which hold for that size and change time. */
  reads: Float64Array;
  /** The copies of the text that hold some of the blocks. */
  copies?: string[];
  /** The job reads so little that handing it to another thread would take longer than doing it. */
  isSmall?: boolean;
  /** If set, the path is a folder that ripgrep walks by itself, with these options. */
  walkOptions?: string[];
}

/** Some files for one thread to search. */
export interface ScanJob extends JobFiles {
  root: string;
  encoding: string;
  strategy: Strategy;
  engine: 'native' | 'ripgrep';
  /** The program, if it runs here. */
  ripgrep: string | undefined;
  /** How many threads ripgrep may use. */
  threads: number;
  keepsLines: boolean;
  /** Where the copy is read, the files of only this many items are checked on the disk. */
  checkedItems: number;
  /** The job ends once it has this many matches. */
  limit: number;
  deadline: number;
  /** Shared memory; anything but zero asks the job to end. */
  stopFlag: Int32Array;
}

export function mustStop({ deadline, stopFlag }: Pick<ScanJob, 'deadline' | 'stopFlag'>): boolean {
  return stopFlag[0] !== 0 || Date.now() > deadline;
}
