/** What the parts of a project's archive share: their interface, the format and its limits. */
export * from './archive-format.ts';
export type * from './archive-part.ts';
export * from './json-lines.ts';
export * from './sync-files.ts';
