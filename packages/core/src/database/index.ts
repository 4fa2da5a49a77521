export * from './open-database.ts';
export * from './process-lock.ts';
