/**
 * What every capability shares: the shape of a tool, coded errors, paged replies and projects.
 * Heavier parts have entry points of their own, so a thread loads only what it uses.
 */
export * from './briefing.ts';
export * from './deadline.ts';
export * from './errors.ts';
export * from './ids.ts';
export * from './json.ts';
export * from './limits.ts';
export * from './memo-notes.ts';
export * from './pager.ts';
export * from './project.ts';
export * from './proof.ts';
export * from './remote.ts';
export * from './reply.ts';
export * from './rounds.ts';
export * from './safe-paths.ts';
export * from './scopes.ts';
export * from './test-changes.ts';
export * from './tool.ts';
