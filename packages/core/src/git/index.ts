export * from './checkout.ts';
export * from './commits.ts';
export { type ExecuteGit, executeGit, gitThrough } from './execute-git.ts';
export type * from './history.ts';
export { pathsOfHead } from './ref-files.ts';
