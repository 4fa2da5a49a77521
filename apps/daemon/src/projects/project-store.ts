import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@repohub/core/database';
import { and, eq, inArray } from 'drizzle-orm';
import { groupMembers, groupRemotes, projects } from '../state/schema.ts';
import type { HubTables } from '../state/state-client.ts';

export type ProjectRow = typeof projects.$inferSelect;
type Membership = typeof groupMembers.$inferSelect;

type Queries = Parameters<HubTables['write']>[0];

/**
 * The project and group tables, held in memory because every call reads them. A change takes effect
 * at once and is written afterwards. If that fails, the memory goes back to what the database has.
 */
export class ProjectStore extends EventEmitter<{ changed: [] }> {
  /** The registered projects, by alias. */
  active: ProjectRow[] = [];
  memberships: Membership[] = [];
  remoteMemberships: (typeof groupRemotes.$inferSelect)[] = [];
  /** Removed projects too. */
  all: ProjectRow[] = [];
  private readonly database: Database;
  private lastWrite: Promise<void> | undefined;

  constructor(private readonly tables: HubTables) {
    super();
    this.database = tables.database;
    this.reload();
  }

  /** Removed projects are found too. */
  byId(id: string): ProjectRow | undefined {
    return this.all.find((row) => row.id === id);
  }

  /** Removed projects are found too. */
  ofRepository(repositoryId: string): ProjectRow[] {
    return this.all.filter((row) => row.repositoryId === repositoryId);
  }

  byAlias(alias: string): ProjectRow | undefined {
    return this.active.find((row) => row.alias === alias);
  }

  byRoot(root: string): ProjectRow | undefined {
    return this.active.find((row) => row.root === root);
  }

  /** `replaced` is retired in the same transaction, and leaves its groups to the new row. */
  save(row: ProjectRow, replaced?: ProjectRow): void {
    // Each start adds its workspaces again, and must not need room on the disk for that.
    if (!replaced && isDeepStrictEqual(row, this.byId(row.id))) return;
    this.all = [...this.all.filter(({ id }) => id !== row.id), row];
    const insert = this.database.insert(projects).values(row);
    const queries: Queries = [insert.onConflictDoUpdate({ target: projects.id, set: row })];
    if (replaced) {
      for (const { group, projectId } of this.memberships) {
        if (projectId === replaced.id) queries.push(...this.join(group, [row.id]));
      }
      queries.push(...this.retireRows([replaced.id]));
    }
    this.write(queries);
  }

  retire(rows: ProjectRow[]): void {
    this.write(this.retireRows(rows.map((row) => row.id)));
  }

  addMembers(group: string, projectIds: string[], remotes: string[]): void {
    const queries = projectIds.length > 0 ? this.join(group, projectIds) : [];
    const members = [...new Set(remotes)].map((remote) => ({ group, remote }));
    this.remoteMemberships = [...this.remoteMemberships, ...members];
    if (members.length > 0)
      queries.push(this.database.insert(groupRemotes).values(members).onConflictDoNothing());
    this.write(queries);
  }

  removeMembers(group: string, projectIds: string[], remotes: string[]): void {
    this.memberships = this.memberships.filter(
      (member) => member.group !== group || !projectIds.includes(member.projectId),
    );
    this.remoteMemberships = this.remoteMemberships.filter(
      (member) => member.group !== group || !remotes.includes(member.remote),
    );
    const chosen = and(eq(groupMembers.group, group), inArray(groupMembers.projectId, projectIds));
    const chosenRemotes = and(eq(groupRemotes.group, group), inArray(groupRemotes.remote, remotes));
    this.write([
      this.database.delete(groupMembers).where(chosen),
      this.database.delete(groupRemotes).where(chosenRemotes),
    ]);
  }

  /** Resolves once what `change` did is on the disk, for a caller who is told that it was done. */
  async saving<Result>(change: () => Result): Promise<Result> {
    const result = change();
    await this.lastWrite;
    return result;
  }

  private join(group: string, projectIds: string[]): Queries {
    const members = [...new Set(projectIds)].map((projectId) => ({ group, projectId }));
    const others = this.memberships.filter(
      (member) => member.group !== group || !projectIds.includes(member.projectId),
    );
    this.memberships = [...others, ...members];
    return [this.database.insert(groupMembers).values(members).onConflictDoNothing()];
  }

  private retireRows(ids: string[]): Queries {
    const removedAt = new Date().toISOString();
    this.all = this.all.map((row) => (ids.includes(row.id) ? { ...row, removedAt } : row));
    this.memberships = this.memberships.filter(({ projectId }) => !ids.includes(projectId));
    return [
      this.database.delete(groupMembers).where(inArray(groupMembers.projectId, ids)),
      this.database.update(projects).set({ removedAt }).where(inArray(projects.id, ids)),
    ];
  }

  private write(queries: Queries): void {
    const write = this.tables.write(queries).finally(() => {
      if (this.lastWrite !== write) return;
      this.lastWrite = undefined;
      const believed = this.all;
      this.reload();
      if (!isDeepStrictEqual(believed, this.all)) this.emit('changed');
    });
    // No one waits for a worktree that registered itself, and its next call tries again.
    write.catch(() => undefined);
    this.lastWrite = write;
    this.arrange();
    this.emit('changed');
  }

  private reload(): void {
    this.all = this.database.select().from(projects).all();
    this.memberships = this.database.select().from(groupMembers).all();
    this.remoteMemberships = this.database.select().from(groupRemotes).all();
    this.arrange();
  }

  private arrange(): void {
    this.all.sort((left, right) => compare(left.alias, right.alias) || compare(left.id, right.id));
    this.memberships.sort((left, right) => compare(left.group, right.group));
    this.active = this.all.filter((row) => row.removedAt === null);
  }
}

function compare(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
