/** Small facts about files: stamps, globs, Git's layout, and reads of what may be absent. */
export * from './file-stamp.ts';
export * from './git-layout.ts';
export * from './if-present.ts';
export * from './pacer.ts';
export type * from './path-look-up.ts';
export * from './rule-list.ts';
