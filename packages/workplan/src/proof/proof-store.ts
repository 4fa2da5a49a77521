import type { Database } from '@repohub/core/database';
import { and, eq, inArray } from 'drizzle-orm';
import { acceptances, protectedGlobs, provenPlans } from '../ledger/schema.ts';
import type { Plan } from '../rules/plan.ts';

export type Acceptance = Omit<typeof acceptances.$inferSelect, 'planId' | 'key'>;

/** What people have decided about proof, and where finished plans held. Write in a transaction. */
export class ProofStore {
  constructor(private readonly database: Database) {}

  acceptancesOf(planId: string): Map<string, Acceptance> {
    const rows = this.database
      .select()
      .from(acceptances)
      .where(eq(acceptances.planId, planId))
      .all();
    return new Map(rows.map((row) => [row.key, row]));
  }

  accept(planId: string, keys: string[], acceptance: Acceptance): void {
    for (const key of keys) {
      this.database
        .insert(acceptances)
        .values({ planId, key, ...acceptance })
        .onConflictDoNothing()
        .run();
    }
  }

  protectedIn(repositoryId: string): string[] {
    const query = this.database
      .select()
      .from(protectedGlobs)
      .where(eq(protectedGlobs.repositoryId, repositoryId));
    return query.all().map(({ glob }) => glob);
  }

  protect(repositoryId: string, globs: string[]): void {
    for (const glob of globs)
      this.database
        .insert(protectedGlobs)
        .values({ repositoryId, glob })
        .onConflictDoNothing()
        .run();
  }

  unprotect(repositoryId: string, globs: string[]): void {
    const isMeant = and(
      eq(protectedGlobs.repositoryId, repositoryId),
      inArray(protectedGlobs.glob, globs),
    );
    this.database.delete(protectedGlobs).where(isMeant).run();
  }

  copyProtections(from: string, to: string): void {
    this.protect(to, this.protectedIn(from));
  }

  /** Undefined for a plan that has been worked on since. */
  provenAtOf(plan: Plan): string | undefined {
    const row = this.database
      .select()
      .from(provenPlans)
      .where(eq(provenPlans.planId, plan.planID))
      .get();
    return row?.finishedAt === finishedAtOf(plan) ? row.provenAt : undefined;
  }

  keepProvenAt(plan: Plan, provenAt: string): void {
    const set = { finishedAt: finishedAtOf(plan), provenAt };
    const insert = this.database.insert(provenPlans).values({ planId: plan.planID, ...set });
    insert.onConflictDoUpdate({ target: provenPlans.planId, set }).run();
  }
}

function finishedAtOf({ tasks }: Plan): string {
  return tasks.reduce(
    (last, { completion }) => (completion && completion.at > last ? completion.at : last),
    '',
  );
}
