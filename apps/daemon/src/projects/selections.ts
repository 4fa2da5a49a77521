import type { Database } from '@repohub/core/database';
import { desc, eq, notInArray, sql } from 'drizzle-orm';
import { selections } from '../state/schema.ts';

const MAX_SELECTIONS = 10_000;

/** The project that each agent session has chosen. Lost in a restart, it would quietly become another. */
export class Selections {
  private readonly lookUp;

  constructor(private readonly database: Database) {
    const isIt = eq(selections.session, sql.placeholder('session'));
    this.lookUp = database
      .select({ projectId: selections.projectId })
      .from(selections)
      .where(isIt)
      .prepare();
  }

  get(session: string | undefined): string | undefined {
    return session === undefined ? undefined : this.lookUp.get({ session })?.projectId;
  }

  /** Returns whether that was a change. */
  set(session: string, projectId: string | undefined): boolean {
    if (this.get(session) === projectId) return false;
    this.database.transaction((transaction) => {
      transaction.delete(selections).where(eq(selections.session, session)).run();
      if (!projectId) return;
      transaction
        .insert(selections)
        .values({ session, projectId, selectedAt: new Date().toISOString() })
        .run();
      const newest = transaction
        .select({ session: selections.session })
        .from(selections)
        .orderBy(desc(selections.selectedAt))
        .limit(MAX_SELECTIONS);
      transaction.delete(selections).where(notInArray(selections.session, newest)).run();
    });
    return true;
  }
}
