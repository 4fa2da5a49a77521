import { desc, eq, notInArray, sql } from 'drizzle-orm';
import { selections } from '../state/schema.ts';
import type { HubTables } from '../state/state-client.ts';

const MAX_SELECTIONS = 10_000;

/** The project that each agent session has chosen. Lost in a restart, it would quietly become another. */
export class Selections {
  private readonly lookUp;

  constructor(private readonly tables: HubTables) {
    const isIt = eq(selections.session, sql.placeholder('session'));
    this.lookUp = tables.database
      .select({ projectId: selections.projectId })
      .from(selections)
      .where(isIt)
      .prepare();
  }

  get(session: string | undefined): string | undefined {
    return session === undefined ? undefined : this.lookUp.get({ session })?.projectId;
  }

  /** Returns whether that was a change. */
  async set(session: string, projectId: string | undefined): Promise<boolean> {
    if (this.get(session) === projectId) return false;
    const { database } = this.tables;
    const selectedAt = new Date().toISOString();
    const newest = database
      .select({ session: selections.session })
      .from(selections)
      .orderBy(desc(selections.selectedAt))
      .limit(MAX_SELECTIONS);
    await this.tables.write([
      database.delete(selections).where(eq(selections.session, session)),
      ...(projectId
        ? [database.insert(selections).values({ session, projectId, selectedAt })]
        : []),
      database.delete(selections).where(notInArray(selections.session, newest)),
    ]);
    return true;
  }
}
