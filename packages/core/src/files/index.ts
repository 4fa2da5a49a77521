/**
 * A project's files, as ripgrep would list them, kept true while they change.
 * Watcher events only say where to look; every entry comes from the disk.
 */
export * from './entries.ts';
export * from './file-stamp.ts';
export * from './file-tree.ts';
export * from './git-layout.ts';
export * from './if-present.ts';
export { IgnoreRules } from './ignore-rules.ts';
export * from './pacer.ts';
export * from './rule-list.ts';
export * from './watching/choose-watcher.ts';
export type * from './watching/tree-watcher.ts';
