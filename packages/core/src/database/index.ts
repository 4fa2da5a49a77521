export * from './open-database.ts';
export * from './outside-writes.ts';
export * from './sqlite.ts';
export * from './writer.ts';
