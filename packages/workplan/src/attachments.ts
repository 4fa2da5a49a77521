/** Which plan a call is about, and whether its caller may change it. */

import { type ErrorCode, HubError, hashOfSession, type Project, preview } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { homeOf, type PlanCall } from './call.ts';
import type { Ledger } from './ledger/ledger.ts';
import { provenanceText } from './rendering/index.ts';
import type { ListedPlan } from './replies.ts';
import { hasJoined } from './rules/claims.ts';
import { claimCall, requireWorktree, resumeCall } from './rules/decide.ts';
import { type Plan, statusOf, tasksHeldBy } from './rules/plan.ts';

const MAX_KNOWN_SUBAGENTS = 10_000;
const MAX_ANCESTRY = 64;
const MAX_OFFERED = 3;

type Call = PlanCall<unknown>;

export class Attachments {
  /** Some hosts name a subagent's own parent rather than the root, so the chain is kept here. */
  private readonly parents = new LRUCache<string, string>({ max: MAX_KNOWN_SUBAGENTS });

  constructor(private readonly ledger: Ledger) {}

  isSubagent({ session, parentSession }: Call): boolean {
    if (!parentSession || parentSession === session) return false;
    if (session) this.parents.set(session, parentSession);
    return true;
  }

  refuseSubagent(call: Call, code: ErrorCode): void {
    if (!this.isSubagent(call)) return;
    throw new HubError(
      code,
      'A subagent can only read the plan. Report to the main agent, which records it.',
    );
  }

  /** The hash of the caller's own session, which is how a plan names its owner. */
  ownerFor(call: Call, codeForSubagent: ErrorCode): string {
    this.refuseSubagent(call, codeForSubagent);
    return this.sessionOf(call);
  }

  /** The same hash, which also names a claimant. A subagent has its own. */
  sessionOf(call: Call): string {
    if (call.session) return hashOfSession(call.session);
    throw new HubError(
      'invalid_argument',
      'A plan needs an owner. Pass session, with any name that you keep using.',
    );
  }

  /** The hash of the session at the root of the caller's ancestry, which may be its own. */
  rootOf(call: Call): string | undefined {
    const isSubagent = this.isSubagent(call);
    let session = isSubagent ? call.parentSession : call.session;
    for (let depth = 0; isSubagent && depth < MAX_ANCESTRY; depth++) {
      const parent = this.parents.get(session ?? '');
      if (parent === undefined) break;
      session = parent;
    }
    return session && hashOfSession(session);
  }

  /** The plan that a call without `planID` means: the session's own, or else a shared one that it works on. */
  attached(call: Call): Plan | undefined {
    const shared = this.ledger.sharedIn(call.project ? [call.project] : call.projects);
    if (shared.length === 0) return this.owned(call);
    const session = call.session && hashOfSession(call.session);
    const holding = shared.find((plan) => tasksHeldBy(plan, session).length > 0);
    if (holding && this.isSubagent(call)) return holding;
    const own = this.owned(call);
    if (own && !own.shared && statusOf(own) === 'active') return own;
    const sessions = [session, this.rootOf(call)].flatMap((each) => each ?? []);
    return holding ?? shared.find((plan) => sessions.some((each) => hasJoined(plan, each))) ?? own;
  }

  /** The plan that the session, or its root, has made or resumed in the call's repository. */
  owned(call: Call): Plan | undefined {
    const { owner, plan } = this.lastTaken(call);
    return plan?.owner === owner ? plan : undefined;
  }

  /** The plan that another session has resumed from this one. */
  takenFrom(call: Call): Plan | undefined {
    const { owner, plan } = this.lastTaken(call);
    return plan?.owner === owner ? undefined : plan;
  }

  forReading(call: Call, planID: string | undefined): Plan {
    if (planID !== undefined) return this.named(call, planID);
    const attached = this.attached(call);
    if (attached) return attached;
    const { owner, plan } = this.lastTaken(call);
    if (!plan && owner && !call.project) {
      for (const row of this.ledger.store.ofSession(owner))
        refuseIfUnavailable(call, row.repositoryId);
    }
    if (!plan) throw this.noPlan(call);
    throw new HubError('PLAN_TRANSFERRED', transferNotice(plan), { planID: plan.planID });
  }

  /** The plan to change, and the caller's worktree. Of a shared plan, the rules say what the caller may change. */
  forChanging(call: PlanCall<{ planID?: string }>): {
    plan: Plan;
    project: Project;
    session: string;
  } {
    const { planID } = call.input;
    const meant = planID ? this.named(call, planID) : this.attached(call);
    if (meant?.shared && meant.owner !== null) {
      const project =
        call.project?.repositoryId === meant.worktree.repositoryId
          ? call.project
          : homeOf(meant, call);
      if (!project) throw undecided(call);
      return { plan: meant, project, session: this.sessionOf(call) };
    }

    const session = this.ownerFor(call, 'SUBAGENT_MUTATION_FORBIDDEN');
    if (meant && meant.owner !== session) {
      const message = `${meant.planID} is not this session's, and is not shared. workplan_list shows whether it can be resumed.`;
      throw new HubError('PLAN_TRANSFERRED', message, { planID: meant.planID });
    }
    const plan = meant ?? this.forReading(call, undefined);
    const home = homeOf(plan, call);
    const project = call.project ?? home;
    if (!project) throw undecided(call);
    requireWorktree(plan, project, home?.root);
    return { plan, project, session };
  }

  /** A plan that the principal may not reach is reported as not found. */
  named(call: Call, planID: string): Plan {
    const row = this.ledger.store.find(planID.trim());
    const isReachable = call.projects.some((project) => project.repositoryId === row?.repositoryId);
    if (row && isReachable) return this.ledger.find(row.id) as Plan;
    refuseIfUnavailable(call, row?.repositoryId);
    throw new HubError(
      'PLAN_NOT_FOUND',
      `There is no plan ${JSON.stringify(planID)}. workplan_list shows the plans.`,
    );
  }

  /** A worktree's plans, its repository's shared ones, and those of worktrees that are gone. Newest first. */
  listed(call: Call, project: Project): ListedPlan[] {
    const own = this.attached({ ...call, project })?.planID;
    const aliases = new Map(call.projects.map(({ id, alias }) => [id, alias]));
    return this.ledger.store
      .ofRepository(project.repositoryId)
      .flatMap(({ id, projectId, listing }) => {
        const elsewhere = projectId === project.id ? undefined : aliases.get(projectId);
        if (elsewhere && !listing.shared) return [];
        return {
          ...listing,
          resumable: listing.resumable && !elsewhere,
          attached: id === own || undefined,
          orphaned: (projectId !== project.id && !elsewhere) || undefined,
          worktree: elsewhere,
        };
      });
  }

  private lastTaken(call: Call): { owner?: string; plan?: Plan } {
    const isSubagent = this.isSubagent(call);
    const owner = this.rootOf(call);
    if (!owner) return {};

    const isIn = (projects: Project[]) => (row: { repositoryId: string }) =>
      projects.some((project) => project.repositoryId === row.repositoryId);
    const rows = this.ledger.store.ofSession(owner).filter(isIn(call.projects));
    const here = call.project && rows.find(isIn([call.project]));
    // A guess among several could change the wrong plan. A subagent only reads, wherever it works.
    if (!call.project && rows.length > 1 && !isSubagent) throw undecided(call);
    const row = here ?? (call.project && !isSubagent ? undefined : rows[0]);
    return { owner, plan: row && this.ledger.find(row.id) };
  }

  private noPlan(call: Call): HubError {
    const [shared] = this.ledger.sharedIn(call.project ? [call.project] : call.projects);
    if (shared) {
      const { planID, objective } = shared;
      const message = `This session has no plan. The shared plan ${JSON.stringify(preview(objective, 100))}${provenanceText(shared)} is active: pass planID ${planID}, or take a task with ${claimCall(shared)}.`;
      return new HubError('PLAN_NOT_FOUND', message, { planID });
    }
    if (this.isSubagent(call)) return new HubError('PLAN_NOT_FOUND', 'The main agent has no plan.');
    const plans = (call.project ? [call.project] : call.projects)
      .flatMap((project) => this.listed(call, project).map((plan) => ({ ...plan, project })))
      .sort((left, right) => right.updatedAt.localeCompare(left.updatedAt));
    const active = plans.filter((plan) => plan.resumable);
    if (active.length === 0) {
      const [last] = plans;
      const ended = last
        ? ` The last one, ${JSON.stringify(preview(last.objective, 100))}, has ended: workplan_read ${JSON.stringify({ planID: last.planID })} shows it.`
        : '';
      return new HubError(
        'PLAN_NOT_FOUND',
        `This session has no plan. Make one with workplan_create.${ended}${this.ledger.recoveryAdvice()}`,
      );
    }

    const offered = active.slice(0, MAX_OFFERED);
    const offers = offered.map(
      (plan) =>
        `for ${JSON.stringify(preview(plan.objective, 100))}${provenanceText(plan)} in ${plan.project.alias}, ${resumeCall(plan)}`,
    );
    const rest = active.length > offered.length ? ' workplan_list has more.' : '';
    const message =
      'This session has no plan. A client gets a new session when it or the hub restarts. ' +
      `If one of these is yours, take it back: ${offers.join('; ')}.${rest} Otherwise call workplan_create.`;
    const resumable = offered.map(({ planID, revision }) => ({
      planID,
      expectedRevision: revision,
    }));
    return new HubError('PLAN_NOT_FOUND', message, { resumable });
  }
}

/** Says that the plan's project is unavailable, so that the caller does not make a new plan. */
function refuseIfUnavailable({ unavailable }: Call, repositoryId: string | undefined): void {
  const home = unavailable.find(({ project }) => project.repositoryId === repositoryId);
  if (home)
    throw new HubError('source_not_found', `The plan is kept, but cannot be used. ${home.reason}`);
}

export function transferNotice({ planID, revision, owner }: Plan): string {
  if (owner === null) {
    const resume = resumeCall({ planID, revision });
    return `${planID} went to another project with repohub project adopt, and has no owner. Take it up there with ${resume}.`;
  }
  return (
    `${planID} was resumed by another session, and is no longer this one's. ` +
    'Ask the person before you take it back; workplan_list shows it.'
  );
}

export function undecided({ projects }: Call): HubError {
  const aliases = projects.map((project) => project.alias);
  return new HubError('scope_required', `Say where: pass project (${aliases.join(', ')}).`, {
    available_projects: aliases,
  });
}
