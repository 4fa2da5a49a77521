export * from './parent-calls.ts';
export * from './serve-jobs.ts';
export * from './thread-pool.ts';
