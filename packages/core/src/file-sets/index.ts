/**
 * "Are these files still the same?" Runs, their cache and imported reports all ask it here: a file
 * set is listed, its snapshot taken, and two snapshots compared. Every answer comes from the disk,
 * unless its view trusts the watcher.
 */
export type { StampedFiles } from './file-thread.ts';
export * from './file-view.ts';
export { Globs } from './globs.ts';
export type { FileSet } from './listing.ts';
export {
  differingPaths,
  filesIn,
  listOf,
  type Snapshot,
  stampAt,
  writtenPaths,
} from './snapshot.ts';
export { listFiles } from './snapshot-taker.ts';
export { StampChecker, type StampList, stampListOf } from './stamp-checker.ts';
export type { AskWatcher, ChangesQuestion, WatchedChanges } from './watched-paths.ts';
