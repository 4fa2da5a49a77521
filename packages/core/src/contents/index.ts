/** What a project's files hold now, read from the disk rather than from any watcher's record. */
export * from './read-file.ts';
