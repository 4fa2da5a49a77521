export * from './host-calls.ts';
export * from './serve-tasks.ts';
export * from './thread-pool.ts';
