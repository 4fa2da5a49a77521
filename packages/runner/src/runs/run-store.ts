import type { Owners } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { and, desc, eq, gt, inArray, isNotNull, max, sql } from 'drizzle-orm';
import { runs } from '../schema.ts';

const given = sql.placeholder;
const NEWEST_FIRST = [desc(runs.sequence)];
const HAS_FILES = sql`${runs.hasFiles} = 1`;
/** A pass counts only if its bytes held still. A failure counts for the bytes that it started on. */
const DECIDES = sql`${runs.verdict} in ('passed', 'failed', 'unsteady_failure')`;
const MAX_RUNS_ON_SAME_BYTES = 50;
const RECENT_RUNS = 100;
const MAX_CHECKS_WITH_LISTS = 500;

export type RunRow = typeof runs.$inferSelect;

function prepare(database: Database) {
  return {
    byId: database
      .select()
      .from(runs)
      .where(eq(runs.id, given('id')))
      .prepare(),
    onBytes: database
      .select()
      .from(runs)
      .where(
        and(eq(runs.repositoryId, given('repositoryId')), eq(runs.proofKey, given('key')), DECIDES),
      )
      .orderBy(...NEWEST_FIRST)
      .limit(MAX_RUNS_ON_SAME_BYTES)
      .prepare(),
    lastWith: database
      .select()
      .from(runs)
      .where(
        and(
          eq(runs.projectId, given('projectId')),
          eq(runs.checkKey, given('key')),
          eq(runs.verdict, given('verdict')),
        ),
      )
      .orderBy(...NEWEST_FIRST)
      .limit(1)
      .prepare(),
  };
}

export class RunStore {
  /** Failures that could not be saved yet. They count all the same, where a pass would have to wait. */
  readonly unsavedFailures = new Map<string, RunRow>();
  private readonly statements: ReturnType<typeof prepare>;
  private lastSequence: number;

  constructor(private readonly database: Database) {
    this.statements = prepare(database);
    this.lastSequence =
      database
        .select({ last: max(runs.sequence) })
        .from(runs)
        .get()?.last ?? 0;
  }

  nextSequence(): number {
    return ++this.lastSequence;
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

  /** The latest runs that speak for those bytes, in any worktree of the repository. Newest first. */
  onBytes(repositoryId: string, proofKey: string): RunRow[] {
    const unsaved = [...this.unsavedFailures.values()].filter(
      (row) => row.repositoryId === repositoryId && row.proofKey === proofKey,
    );
    return [...unsaved, ...this.statements.onBytes.all({ repositoryId, key: proofKey })].sort(
      newestFirst,
    );
  }

  lastEnded(projectId: string): RunRow | undefined {
    const hasEnded = and(eq(runs.projectId, projectId), isNotNull(runs.sequence));
    return this.database
      .select()
      .from(runs)
      .where(hasEnded)
      .orderBy(...NEWEST_FIRST)
      .limit(1)
      .get();
  }

  /** The worktree's later runs that have a verdict and their files. Oldest first. */
  endedAfter(projectId: string, sequence: number): RunRow[] {
    const isLater = and(eq(runs.projectId, projectId), gt(runs.sequence, sequence));
    const query = this.database
      .select()
      .from(runs)
      .where(and(isLater, isNotNull(runs.verdict), HAS_FILES));
    return query.orderBy(runs.sequence).all();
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
          row_number() over (partition by project_id order by sequence desc) as place
        from ${runs} where ${HAS_FILES} and finished_at is not null
      ) where place > ${keptPerProject} and finished_at < ${before}`);
  }

  /** The inputs of each check's last pass, for the checks that passed most recently. */
  inputsOfLastPasses(): string[] {
    const rows = this.database.all<{ inputs: string }>(sql`
      select basis ->> 'inputs' as inputs, max(sequence) as at from ${runs}
      where verdict = 'passed' group by project_id, check_key
      order by at desc limit ${MAX_CHECKS_WITH_LISTS}`);
    return rows.map((row) => row.inputs);
  }

  move(from: Owners, to: Owners): void {
    const owners = { projectId: to.id, repositoryId: to.repositoryId };
    this.database.update(runs).set(owners).where(eq(runs.projectId, from.id)).run();
  }
}

export function newestFirst(left: RunRow, right: RunRow): number {
  return (right.sequence ?? 0) - (left.sequence ?? 0);
}

export function hasFailed({ verdict }: RunRow): boolean {
  return verdict === 'failed' || verdict === 'unsteady_failure';
}
