import type { CheckScript } from '@repohub/core';
import { newId } from '@repohub/core';
import {
  type Authority,
  type Caller,
  type Duration,
  type Grant,
  nameOfCaller,
} from '@repohub/core/approvals';
import type { Database } from '@repohub/core/database';
import { and, desc, eq, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { Entry, RunnableEntry } from '../catalog/manifest.ts';
import { approvals, approvedScripts } from '../schema.ts';
import type { RunnerProject } from '../settings.ts';

const MAX_BRIEF_GRANTS = 10_000;
const MAX_LAST_TEXTS = 200;
const LIFETIMES_MS = { once: 3_600_000, session: 24 * 3_600_000 } as const;

/** What is to be allowed. Without `argv`, it is the entry with any arguments. */
export interface Subject {
  project: RunnerProject;
  entry: RunnableEntry;
  argv?: string[];
}

/** A grant for one run or one session. Without a caller, it is for whoever comes first. */
interface BriefGrant {
  id: string;
  duration: 'once' | 'session';
  subject: Subject;
  caller: Caller | undefined;
  grantedAt: string;
}

type DeclaredGrant = Grant & { declaration: string };

/** What people have allowed. Each grant is bound to the hash of one declaration. */
export class Grants {
  private readonly brief = new LRUCache<string, BriefGrant>({
    max: MAX_BRIEF_GRANTS,
    ttl: LIFETIMES_MS.session,
  });
  /** What was last allowed under each entry's id, for however long. The lasting ones are stored too. */
  private readonly lastTexts = new LRUCache<string, string>({ max: MAX_LAST_TEXTS });
  private readonly findLasting;

  constructor(private readonly database: Database) {
    const isIt = and(
      eq(approvals.repositoryId, sql.placeholder('repositoryId')),
      eq(approvals.capabilityId, sql.placeholder('capabilityId')),
      eq(approvals.declaration, sql.placeholder('declaration')),
    );
    this.findLasting = database.select({ id: approvals.id }).from(approvals).where(isIt).prepare();
  }

  authorityFor(subject: Subject, caller: Caller): Authority | undefined {
    if (subject.project.isTrusted) return 'operator';
    if (this.findLasting.get(keyOf(subject))) return 'until_changed';
    return this.briefFor(subject, caller)?.duration;
  }

  /** Like `authorityFor`, and uses up a grant for one run. */
  spend(subject: Subject, caller: Caller): Authority | undefined {
    const authority = this.authorityFor(subject, caller);
    if (authority === 'once') this.brief.delete(this.briefFor(subject, caller)?.id ?? '');
    return authority;
  }

  /** Call it in a transaction, like `revoke`. */
  grant(subject: Subject, caller: Caller | undefined, duration: Duration, through: string): void {
    const id = newId('grant');
    const grantedAt = new Date().toISOString();
    this.lastTexts.set(entryKeyOf(subject), subject.entry.text);
    if (duration !== 'until_changed') {
      this.brief.set(
        id,
        { id, duration, subject, caller, grantedAt },
        { ttl: LIFETIMES_MS[duration] },
      );
      return;
    }
    const row = { id, ...keyOf(subject), text: subject.entry.text, approvedAt: grantedAt };
    this.database
      .insert(approvals)
      .values({ ...row, approvedThrough: through })
      .onConflictDoNothing()
      .run();
  }

  /** Call it in the transaction of the grant. */
  noteScripts(subject: Subject, scripts: CheckScript[]): void {
    const { repositoryId, capabilityId, declaration } = approvedScripts;
    const set = { scripts, approvedAt: new Date().toISOString() };
    this.database
      .insert(approvedScripts)
      .values({ ...keyOf(subject), ...set })
      .onConflictDoUpdate({ target: [repositoryId, capabilityId, declaration], set })
      .run();
  }

  /**
   * Where a person must approve each manifest, one that still waits for that is held to the scripts
   * of the last. Undefined too for an approval that 0.1.0 stored.
   */
  scriptsApprovedFor(project: RunnerProject, entry: Entry): CheckScript[] | undefined {
    const isSameEntry = and(
      eq(approvedScripts.repositoryId, project.repositoryId),
      eq(approvedScripts.capabilityId, entry.manifest.id),
    );
    const isSameText = eq(approvedScripts.declaration, entry.declaration);
    return this.database
      .select({ scripts: approvedScripts.scripts })
      .from(approvedScripts)
      .where(project.isTrusted ? and(isSameEntry, isSameText) : isSameEntry)
      .orderBy(desc(isSameText), desc(approvedScripts.approvedAt))
      .get()?.scripts;
  }

  /** Whether a person has ever allowed this very manifest, for however long. */
  hasApproved(subject: Subject): boolean {
    const { repositoryId, capabilityId, declaration } = keyOf(subject);
    const isIt = and(
      eq(approvedScripts.repositoryId, repositoryId),
      eq(approvedScripts.capabilityId, capabilityId),
      eq(approvedScripts.declaration, declaration),
    );
    const query = this.database.select({ at: approvedScripts.approvedAt }).from(approvedScripts);
    return Boolean(query.where(isIt).get() ?? this.findLasting.get(keyOf(subject)));
  }

  lastApprovedText({ project, entry }: Subject): string | undefined {
    const remembered = this.lastTexts.get(entryKeyOf({ project, entry }));
    if (remembered !== undefined) return remembered;
    const isSameEntry = and(
      eq(approvals.repositoryId, project.repositoryId),
      eq(approvals.capabilityId, entry.manifest.id),
    );
    const query = this.database.select({ text: approvals.text }).from(approvals).where(isSameEntry);
    return query.orderBy(desc(approvals.approvedAt)).get()?.text;
  }

  /** The repository's lasting grants, and the brief ones that are the caller's. */
  list({ repositoryId }: RunnerProject, caller: Caller): DeclaredGrant[] {
    const common = { kind: 'runner_execute', revocable: true };
    const lasting = this.database
      .select({
        id: approvals.id,
        capability_id: approvals.capabilityId,
        granted_at: approvals.approvedAt,
        declaration: approvals.declaration,
      })
      .from(approvals)
      .where(eq(approvals.repositoryId, repositoryId))
      .orderBy(desc(approvals.approvedAt))
      .all()
      .map((row) => ({ ...common, ...row, duration: 'until_changed' as const }));
    const brief = [...this.brief.values()]
      .filter((grant) => grant.subject.project.repositoryId === repositoryId)
      .filter((grant) => caller.isAdmin || isFor(grant, caller))
      .map(({ id, duration, subject: { entry }, caller: holder, grantedAt }) => ({
        ...common,
        id,
        capability_id: entry.manifest.id,
        granted_at: grantedAt,
        granted_to: caller.isAdmin && holder ? nameOfCaller(holder) : undefined,
        declaration: entry.declaration,
        duration,
      }));
    return [...brief, ...lasting];
  }

  revoke(id: string): void {
    if (!this.brief.delete(id)) this.database.delete(approvals).where(eq(approvals.id, id)).run();
  }

  private briefFor(subject: Subject, caller: Caller): BriefGrant | undefined {
    const fitting = [...this.brief.values()].filter(
      (grant) => isFor(grant, caller) && covers(grant, subject),
    );
    return fitting.find((grant) => grant.duration === 'session') ?? fitting[0];
  }
}

function keyOf({
  project,
  entry,
}: Subject): Pick<typeof approvals.$inferSelect, 'repositoryId' | 'capabilityId' | 'declaration'> {
  const { repositoryId } = project;
  return { repositoryId, capabilityId: entry.manifest.id, declaration: entry.declaration };
}

function entryKeyOf({ project, entry }: Subject): string {
  return `${project.repositoryId} ${entry.manifest.id}`;
}

function isFor(grant: BriefGrant, caller: Caller): boolean {
  if (!grant.caller) return true;
  return grant.caller.owner === caller.owner && grant.caller.session === caller.session;
}

function covers({ duration, subject: granted }: BriefGrant, wanted: Subject): boolean {
  if (granted.entry.declaration !== wanted.entry.declaration) return false;
  if (duration === 'session') return granted.project.repositoryId === wanted.project.repositoryId;
  const isSameCommand = !granted.argv || granted.argv.join('\0') === wanted.argv?.join('\0');
  return granted.project.id === wanted.project.id && isSameCommand;
}
