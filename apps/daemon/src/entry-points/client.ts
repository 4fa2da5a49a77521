/**
 * What a client of the hub needs. The entry points use `export *` for values, because with
 * `export { name }` the bundler would make every command load every file that is listed here.
 */
export * from '../activity/audit-log.ts';
export * from '../activity/days.ts';
export * from '../activity/read-audit.ts';
export type { ToolUsage } from '../activity/usage-counter.ts';
export type { Admin } from '../admin-operations.ts';
export * from '../backup/backup-reply.ts';
export * from '../dispatch/tool-result.ts';
export type { UrlOptions } from '../mcp/connection.ts';
export * from '../mcp/revisions.ts';
export type { EarlierProject } from '../projects/earlier-projects.ts';
export type { IndexProgress } from '../projects/indexing.ts';
export type { ProjectListing } from '../projects/project-operations.ts';
export type * from '../sync/sync-reply.ts';
export * from '../version.ts';
