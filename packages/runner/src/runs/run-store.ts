import type { Owners } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { and, desc, eq, inArray, isNotNull, type SQL, sql } from 'drizzle-orm';
import { runs } from '../schema.ts';

const given = sql.placeholder;
const NEWEST_FIRST = [desc(runs.finishedAt), desc(runs.key)];
const HAS_FILES = sql`${runs.hasFiles} = 1`;
const IS_CONCLUSIVE = sql`${runs.verdict} in ('passed', 'failed')`;
const RECENT_RUNS = 100;
const MAX_CHECKS_WITH_LISTS = 500;

export type RunRow = typeof runs.$inferSelect;

function prepare(database: Database) {
  const lastWhere = (...conditions: SQL[]) =>
    database
      .select()
      .from(runs)
      .where(and(eq(runs.projectId, given('projectId')), ...conditions))
      .orderBy(...NEWEST_FIRST)
      .limit(1)
      .prepare();
  return {
    byId: database
      .select()
      .from(runs)
      .where(eq(runs.id, given('id')))
      .prepare(),
    lastVerdict: lastWhere(eq(runs.proofKey, given('key')), IS_CONCLUSIVE),
    lastWith: lastWhere(eq(runs.checkKey, given('key')), eq(runs.verdict, given('verdict'))),
  };
}

export class RunStore {
  private readonly statements: ReturnType<typeof prepare>;

  constructor(private readonly database: Database) {
    this.statements = prepare(database);
  }

  add(row: typeof runs.$inferInsert): void {
    this.database.insert(runs).values(row).run();
  }

  update(id: string, changes: Partial<RunRow>): void {
    this.database.update(runs).set(changes).where(eq(runs.id, id)).run();
  }

  find(id: string): RunRow | undefined {
    return this.statements.byId.get({ id });
  }

  lastVerdict(projectId: string, proofKey: string): RunRow | undefined {
    return this.statements.lastVerdict.get({ projectId, key: proofKey });
  }

  lastWith(verdict: RunRow['verdict'], projectId: string, checkKey: string): RunRow | undefined {
    return this.statements.lastWith.get({ verdict, projectId, key: checkKey });
  }

  /** Of the project's latest runs, the last one of each check that has a verdict. Newest first. */
  lastOfRecentChecks(projectId: string): RunRow[] {
    const isWanted = and(eq(runs.projectId, projectId), isNotNull(runs.verdict));
    const newest = this.database
      .select({ key: runs.key })
      .from(runs)
      .where(isWanted)
      .orderBy(desc(runs.key))
      .limit(RECENT_RUNS);
    const rows = this.database
      .select()
      .from(runs)
      .where(inArray(runs.key, newest))
      .orderBy(...NEWEST_FIRST)
      .all();
    return rows.filter(
      (row, at) => rows.findIndex((other) => other.checkKey === row.checkKey) === at,
    );
  }

  /** The entry's latest runs that have ended and still have their files. Newest first. */
  lastOfEntry(projectId: string, capabilityId: string, limit: number): RunRow[] {
    const isOfEntry = and(eq(runs.projectId, projectId), eq(runs.capabilityId, capabilityId));
    return this.database
      .select()
      .from(runs)
      .where(and(isOfEntry, HAS_FILES, isNotNull(runs.finishedAt)))
      .orderBy(...NEWEST_FIRST)
      .limit(limit)
      .all();
  }

  newestIds(projectIds: string[], limit: number): string[] {
    const query = this.database
      .select({ id: runs.id })
      .from(runs)
      .where(inArray(runs.projectId, projectIds));
    return query
      .orderBy(desc(runs.key))
      .limit(limit)
      .all()
      .map(({ id }) => id);
  }

  unfinished(): RunRow[] {
    return this.database.select().from(runs).where(isNotNull(runs.unfinished)).all();
  }

  /** The last run that passed and wrote a file with this content. */
  writerOf(projectId: string, identity: string): RunRow | undefined {
    const wrote = sql`instr(${runs.outputHashes}, ${identity})`;
    return this.database
      .select()
      .from(runs)
      .where(and(eq(runs.projectId, projectId), eq(runs.verdict, 'passed'), wrote))
      .orderBy(...NEWEST_FIRST)
      .get();
  }

  /** Runs with files that finished before the time, and are not among their project's newest. */
  expirable(before: number, keptPerProject: number): (Owners & { runId: string })[] {
    return this.database.all(sql`
      select project_id as id, repository_id as repositoryId, id as runId from (
        select project_id, repository_id, id, finished_at,
          row_number() over (partition by project_id order by finished_at desc, key desc) as place
        from ${runs} where ${HAS_FILES} and finished_at is not null
      ) where place > ${keptPerProject} and finished_at < ${before}`);
  }

  /** The inputs of each check's last pass, for the checks that passed most recently. */
  inputsOfLastPasses(): string[] {
    const rows = this.database.all<{ inputs: string }>(sql`
      select basis ->> 'inputs' as inputs, max(finished_at) as at from ${runs}
      where verdict = 'passed' group by project_id, check_key
      order by at desc limit ${MAX_CHECKS_WITH_LISTS}`);
    return rows.map((row) => row.inputs);
  }

  move(from: Owners, to: Owners): void {
    const owners = { projectId: to.id, repositoryId: to.repositoryId };
    this.database.update(runs).set(owners).where(eq(runs.projectId, from.id)).run();
  }
}
