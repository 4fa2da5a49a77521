import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@repohub/core/database';
import { and, eq, inArray } from 'drizzle-orm';
import { groupMembers, projects } from '../state/schema.ts';

export type ProjectRow = typeof projects.$inferSelect;
type Membership = typeof groupMembers.$inferSelect;

/** The project and group tables, mirrored in memory because every call reads them. */
export class ProjectStore extends EventEmitter<{ changed: [] }> {
  /** The registered projects, by alias. */
  active: ProjectRow[] = [];
  memberships: Membership[] = [];
  /** Removed projects too. */
  all: ProjectRow[] = [];

  constructor(private readonly database: Database) {
    super();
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
    this.change(() => {
      const { database } = this;
      database
        .insert(projects)
        .values(row)
        .onConflictDoUpdate({ target: projects.id, set: row })
        .run();
      if (!replaced) return;
      for (const { group, projectId } of this.memberships) {
        if (projectId === replaced.id) this.insertMembers(group, [row.id]);
      }
      this.retireRows([replaced.id]);
    });
  }

  retire(rows: ProjectRow[]): void {
    this.change(() => this.retireRows(rows.map((row) => row.id)));
  }

  addMembers(group: string, projectIds: string[]): void {
    this.change(() => this.insertMembers(group, projectIds));
  }

  removeMembers(group: string, projectIds: string[]): void {
    const chosen = and(eq(groupMembers.group, group), inArray(groupMembers.projectId, projectIds));
    this.change(() => this.database.delete(groupMembers).where(chosen).run());
  }

  private insertMembers(group: string, projectIds: string[]): void {
    const members = projectIds.map((projectId) => ({ group, projectId }));
    this.database.insert(groupMembers).values(members).onConflictDoNothing().run();
  }

  private retireRows(ids: string[]): void {
    const removedAt = new Date().toISOString();
    this.database.delete(groupMembers).where(inArray(groupMembers.projectId, ids)).run();
    this.database.update(projects).set({ removedAt }).where(inArray(projects.id, ids)).run();
  }

  private change(write: () => unknown): void {
    this.database.transaction(write);
    this.reload();
    this.emit('changed');
  }

  private reload(): void {
    this.all = this.database.select().from(projects).orderBy(projects.alias).all();
    this.active = this.all.filter((row) => row.removedAt === null);
    this.memberships = this.database.select().from(groupMembers).orderBy(groupMembers.group).all();
  }
}
