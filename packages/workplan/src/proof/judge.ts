import {
  digestOf,
  HubError,
  hexOf,
  ignoreHubError,
  type JudgedProof,
  type Project,
} from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { Globs } from '@repohub/core/file-sets';
import { Commits, gitThrough } from '@repohub/core/git';
import { mustFail, parseCheck } from '../rules/check-refs.ts';
import type { Base, Claim, TaskCheck } from '../rules/events.ts';
import { type Plan, statusOf, type Task } from '../rules/plan.ts';
import { WorkTracer } from '../shared/work-tracer.ts';
import { type Change, ChangeReader, isSparse } from './change.ts';
import { type Findings, Judgement } from './judgement.ts';
import type { ProofNeeds } from './needs.ts';
import { ProofStore } from './proof-store.ts';
import { Scrutineer } from './scrutiny.ts';
import { undoneWorkOf } from './task-changes.ts';
import { scriptName } from './task-concerns.ts';

/** Where a plan is judged. Without a project, its worktree is gone. */
export interface Venue {
  project: Project | undefined;
  deadline: number;
  /** Look at the change even if no check has passed. */
  isThorough?: boolean;
  /** A completion rests on the judgement. A thorough one counts as such. */
  isDeciding?: boolean;
  /** The base is a merge base, from which nothing need be taken away. */
  isExact?: boolean;
  /** The changed files are wanted even where no check has passed. */
  wantsChange?: boolean;
  /** The project is this claim's worktree, and the change is measured from its base. */
  claim?: Claim;
}

/** Takes a plan's base, and later says how its tasks stand against the files as they are. */
export class Judge {
  readonly store: ProofStore;
  readonly changes: ChangeReader;
  readonly tracer: WorkTracer;
  private readonly scrutineer: Scrutineer;

  constructor(
    private readonly resources: StateResources,
    readonly needs: ProofNeeds,
  ) {
    this.store = new ProofStore(resources.writer.database);
    this.changes = new ChangeReader(gitThrough(resources.helper), needs.writtenSince);
    this.tracer = new WorkTracer(this.changes);
    this.scrutineer = new Scrutineer(this.changes, needs.syntax);
  }

  /** A plan that follows an abandoned or doubtful one goes on from that one's base, or starting anew would wipe the slate. */
  async baseFor(project: Project, deadline: number, previous?: Plan): Promise<Base> {
    if (
      previous?.base &&
      previous.worktree.id === project.id &&
      (statusOf(previous) !== 'completed' || (await this.endedInDoubt(previous, project, deadline)))
    ) {
      const { firstTask: _firstTask, earlierChecks = [], ...base } = previous.base;
      const unfinished = previous.tasks.filter(({ status }) => status !== 'completed');
      const removed = previous.tasks.flatMap(({ amendments }) =>
        amendments.map(({ check }) => check),
      );
      return {
        ...base,
        earlierChecks: [...new Set([...earlierChecks, ...refsOf(unfinished), ...removed])],
      };
    }
    const checkout = this.changes.checkoutOf(project.root, deadline);
    const commits = new Commits(checkout);
    const [commit = null, branch, otherTips, checks] = await Promise.all([
      checkout.head(),
      checkout.branch(),
      commits.unmergedTips(),
      this.needs.checks().catch(ignoreHubError),
    ]);
    return {
      commit,
      branch,
      otherTips,
      isSparse: isSparse(project.root) || undefined,
      lastRun: checks?.lastRunOf(project),
      at: new Date().toISOString(),
    };
  }

  /** A claimant answers for all that its worktree has and the plan's own lacks. The rest is judged there. */
  async baseForClaim(
    plan: Plan,
    project: Project,
    home: Project | undefined,
    deadline: number,
  ): Promise<Base> {
    if (plan.base && project.id === home?.id) {
      const { firstTask: _firstTask, ...base } = plan.base;
      return base;
    }
    const [base, homeHead = plan.base?.commit] = await Promise.all([
      this.baseFor(project, deadline),
      home && this.changes.checkoutOf(home.root, deadline).head(),
    ]);
    if (!base.commit || !homeHead || homeHead === base.commit) return base;
    const commits = new Commits(this.changes.checkoutOf(project.root, deadline));
    return { ...base, commit: (await commits.forkPoint(base.commit, [homeHead])) ?? base.commit };
  }

  /** Undefined for a base outside Git. */
  async changeSince(
    base: Base,
    project: Project,
    deadline: number,
    isDeciding = false,
  ): Promise<Change | undefined> {
    const { commit } = base;
    if (commit === null) return undefined;
    return this.changes.read({
      project,
      base: { ...base, commit },
      isExact: false,
      isDeciding,
      deadline,
    });
  }

  /** Each ref as a task keeps it, so that a mistyped check is refused before it is saved. */
  async declare(
    project: Project,
    refs: string[],
    deadline: number,
  ): Promise<Map<string, TaskCheck>> {
    const distinct = [...new Set(refs)];
    if (distinct.length === 0) return new Map();
    const declared = await (await this.needs.checks()).declare(
      project,
      distinct.map(parseCheck),
      deadline,
    );
    const checks = declared.map(({ declaration, scripts }, at): TaskCheck => {
      const hashes = scripts.map((script) => [scriptName(script), script.hash]);
      return {
        ref: distinct[at] as string,
        declaration,
        scripts: hashes.length > 0 ? Object.fromEntries(hashes) : undefined,
      };
    });
    return new Map(checks.map((check) => [check.ref, check]));
  }

  /** It does not fail: a check that cannot be judged is not proven, and says why. */
  async judge(plan: Plan, tasks: Task[], venue: Venue): Promise<Judgement> {
    const refs = refsOf(tasks);
    try {
      const { project, claim, deadline } = venue;
      const [findings, traced] = await Promise.all([
        this.find(plan, refs, venue),
        plan.shared && project && !claim
          ? this.tracer.trace(plan, tasks, { project, deadline })
          : undefined,
      ]);
      const change = plan.shared ? undefined : findings.scrutiny?.change;
      const undoneWork = change && project && undoneWorkOf(plan, project.root, change);
      return new Judgement(plan, { ...findings, undoneWork, ...traced, claim });
    } catch (error) {
      if (!(error instanceof HubError) || (venue.isThorough && refs.length === 0)) throw error;
      const unknown: JudgedProof = { standing: 'unknown', detail: error.message };
      return new Judgement(plan, { proofs: new Map(refs.map((ref) => [ref, unknown])) });
    }
  }

  /** Where a finished plan's checks all held. The first judgement of all its tasks that finds so keeps it. */
  provenAtOf(judgement: Judgement): string | undefined {
    const { plan, findings } = judgement;
    if (statusOf(plan) !== 'completed' || findings.claim) return undefined;
    const kept = this.store.provenAtOf(plan);
    const evidence = new Set(plan.tasks.map((task) => judgement.evidenceOf(task)));
    if (
      !findings.scrutiny ||
      findings.missingWork?.size ||
      !evidence.has('proven') ||
      evidence.has('stale') ||
      evidence.has('doubtful')
    )
      return kept;

    const { change } = findings.scrutiny;
    const inputs = [
      ...new Set([...findings.proofs.values()].map(({ facts }) => facts?.inputs.digest)),
    ].sort();
    const state = `state ${hexOf(digestOf(inputs)).slice(0, 12)}`;
    const uncommitted = change ? `${change.head} with uncommitted ${state}` : state;
    const now = change?.isCommitted ? change.head : uncommitted;
    // Once the same bytes are committed, the commit is the better name for them.
    if (kept !== undefined && !(kept.endsWith(state) && change?.isCommitted)) return kept;
    const { writer, logFailure } = this.resources;
    writer.transaction(() => this.store.keepProvenAt(plan, now)).catch(logFailure);
    return now;
  }

  private async endedInDoubt(plan: Plan, project: Project, deadline: number): Promise<boolean> {
    if (this.store.provenAtOf(plan) !== undefined || refsOf(plan.tasks).length === 0) return false;
    const judgement = await this.judge(plan, plan.tasks, { project, deadline, isThorough: true });
    return plan.tasks.some((task) =>
      judgement.concernsOf(task).some((each) => !judgement.acceptanceOf(each)),
    );
  }

  private async find(plan: Plan, refs: string[], venue: Venue): Promise<Findings> {
    const { project, deadline, isThorough, isExact = false } = venue;
    if (refs.length === 0 && !isThorough)
      return { proofs: new Map(), acceptances: this.store.acceptancesOf(plan.planID) };
    if (!project)
      throw new HubError(
        'source_not_found',
        `The ${venue.claim ? 'task' : 'plan'}'s worktree is gone.`,
      );
    const checks = refs.length > 0 ? await this.needs.checks() : undefined;
    const isDeciding = Boolean(venue.isDeciding || isThorough);
    const judged =
      (await checks?.judgeProofs(project, refs.map(parseCheck), deadline, isDeciding)) ?? [];
    const proofs = new Map(refs.map((ref, at) => [ref, judged[at] as JudgedProof]));
    const findings = {
      proofs,
      hasSeenRun: checks?.hasSeen.bind(checks),
      acceptances: this.store.acceptancesOf(plan.planID),
    };

    // Stale wins over doubtful, so without a pass there is nothing to look behind.
    const isCalledFor =
      isThorough ||
      venue.wantsChange ||
      refs.some(mustFail) ||
      judged.some(({ standing }) => standing === 'passed');
    const { base } = venue.claim ?? plan;
    if (!base || !isCalledFor) return findings;
    const isAtHome = plan.shared && project.id === plan.worktree.id;
    const ownPaths = isAtHome ? pathsChangedBy(plan.tasks) : undefined;
    const job = { project, base, isExact, ownPaths, isDeciding, proofs, checks, deadline };
    const scrutiny = await this.scrutineer.scrutinise(job);
    const globs = new Globs(this.store.protectedIn(project.repositoryId));
    const { files = [], unread = [] } = scrutiny.change ?? {};
    const protectedChanges = [...files.map(({ path }) => path), ...unread].filter((path) =>
      globs.covers(path),
    );
    return { ...findings, scrutiny, protectedChanges };
  }
}

function pathsChangedBy(tasks: Task[]): string[] {
  const files = tasks.flatMap(({ completion }) => completion?.work?.files ?? []);
  return [...new Set(files.map(({ path }) => path))];
}

export function refsOf(tasks: Task[]): string[] {
  const refs = new Set<string>();
  for (const { checks } of tasks) for (const { ref } of checks) refs.add(ref);
  return [...refs];
}
