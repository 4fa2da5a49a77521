export * from './open-database.ts';
export * from './sqlite.ts';
