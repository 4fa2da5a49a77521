import type { Strategy } from '../pattern/strategy.ts';

/** In place of a block count: read the file whole. The index already knows its traits. */
export const WHOLE_FILE = 0;
/** In place of a block count: read the file whole, and report its traits. */
export const UNKNOWN_FILE = -1;
/** Numbers per block in `ScanJob.reads`: offset, length and first line. */
export const BLOCK_FIELDS = 3;

/** The files of one job. */
export interface JobFiles {
  /** Joined by NUL. */
  paths: string;
  /**
   * For each file, a block count. A count above zero is followed by the size and change time for
   * which the blocks hold, and then by the blocks.
   */
  reads: Float64Array;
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
  /** The job ends once it has this many matches. */
  limit: number;
  deadline: number;
  /** Shared memory; anything but zero asks the job to end. */
  stopFlag: Int32Array;
}

export function mustStop({ deadline, stopFlag }: Pick<ScanJob, 'deadline' | 'stopFlag'>): boolean {
  return stopFlag[0] !== 0 || Date.now() > deadline;
}
