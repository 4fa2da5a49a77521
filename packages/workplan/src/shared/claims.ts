/** Hands out the tasks of shared plans, and takes back those of sessions that have gone silent. */
import {
  HubError,
  ignoreHubError,
  nameSome,
  type Project,
  preview,
  printable,
  untilDeadline,
  type Warning,
} from '@repohub/core';
import { undecided } from '../attachments.ts';
import { homeOf, type PlanCall } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import { Judgement } from '../proof/judgement.ts';
import type { ClaimReply, DependencyView } from '../replies.ts';
import { claimTask, lapse } from '../rules/claims.ts';
import { claimCall } from '../rules/decide.ts';
import type { Claim } from '../rules/events.ts';
import { type ClaimedTask, isHeld, type Plan, requireTask, type Task } from '../rules/plan.ts';
import type { ClaimInput } from '../tool-arguments.ts';
import { headOf, taskViewOf } from '../views.ts';
import { dependencyWarnings } from './dependencies.ts';

const MAX_DEPENDENCIES = 10;
const MAX_REPORT_LENGTH = 600;
const MAX_NAMED_FILES = 8;
/** A read does not wait for a restore to end. */
const LAPSE_WAIT_MS = 1000;

type Call = PlanCall<unknown>;

export class Claims {
  constructor(private readonly context: WorkplanContext) {}

  async claim(call: PlanCall<ClaimInput>): Promise<ClaimReply> {
    const { attachments, ledger, judge } = this.context;
    const session = attachments.sessionOf(call);
    const seen = this.planOf(call);
    const project = call.project ?? homeOf(seen, call);
    if (!project) throw undecided(call);
    if (project.repositoryId !== seen.worktree.repositoryId) {
      const message = `${seen.planID} is of another repository than ${project.alias}. Pass one of its worktrees as project.`;
      throw new HubError('WORKTREE_MISMATCH', message);
    }
    const { id, repositoryId, alias } = project;
    const base = await judge.baseForClaim(seen, project, homeOf(seen, call), call.deadline);
    const claim: Claim = { session, worktree: { id, repositoryId, alias }, base };
    const command = { ...call.input, root: attachments.rootOf(call), claim };

    const { plan, warnings, before, isNew } = await ledger.transaction(() => {
      const plan = ledger.find(seen.planID) as Plan;
      const { task, event } = claimTask(plan, command, new Date().toISOString());
      const saved = event ? ledger.append([[plan, event]]) : { plan, warnings: [] };
      return { ...saved, before: task, isNew: event !== undefined };
    }, call.deadline);
    const head = headOf(plan, warnings);
    if (!before) return head;

    const task = requireTask(plan, before.id) as ClaimedTask;
    const reply = await this.allToStart(call, plan, task, project);
    const message = `This session holds ${task.id} already. Complete it, or give it up with workplan_update.`;
    const notes = isNew
      ? await this.earlierWork(call, plan, before, project)
      : [{ code: 'already_claimed', message }];
    return { ...head, ...reply, warnings: [...warnings, ...notes, ...reply.warnings] };
  }

  /** Every call begins with this, so a lapse is in the ledger before anyone can see or act on it. */
  async endLapsed(call: Call): Promise<void> {
    const { ledger, needs } = this.context;
    const held = ledger
      .sharedIn(call.projects)
      .flatMap(({ planID, tasks }) => tasks.filter(isHeld).map((task) => ({ planID, task })));
    if (held.length === 0) return;
    const limits = await needs.lapsedBefore(held.map(({ task }) => task.claim.session));
    const lapsed = held.filter(({ task }, at) => Date.parse(task.claim.at) < (limits[at] ?? 0));
    if (lapsed.length === 0) return;

    const saving = ledger.transaction(() => {
      const latest = new Map<string, Plan>();
      for (const { planID, task: seen } of lapsed) {
        const plan = latest.get(planID) ?? (ledger.find(planID) as Plan);
        const task = requireTask(plan, seen.id);
        if (!isHeld(task) || task.claim.at !== seen.claim.at) continue;
        latest.set(
          planID,
          ledger.append([[plan, lapse(plan, task, new Date().toISOString())]]).plan,
        );
      }
    }, call.deadline);
    await untilDeadline(saving, Date.now() + LAPSE_WAIT_MS).catch(ignoreHubError);
  }

  private planOf(call: PlanCall<ClaimInput>): Plan {
    const { attachments, ledger } = this.context;
    const { planID } = call.input;
    const plan = planID ? attachments.named(call, planID) : attachments.attached(call);
    const open = ledger.sharedIn(call.project ? [call.project] : call.projects);
    if (plan?.shared && plan.owner === null) {
      const message = `${plan.planID} has no owner on this hub. A main agent must resume it before its tasks can be claimed.`;
      throw new HubError('invalid_transition', message);
    }
    if (plan && (planID || open.length === 0 || open.includes(plan))) return plan;
    if (open.length === 1) return open[0] as Plan;
    const choices = open.map(
      (each) => `${claimCall(each)} for ${JSON.stringify(preview(each.objective, 100))}`,
    );
    throw new HubError(
      'PLAN_NOT_FOUND',
      open.length === 0
        ? 'No shared plan is active here. workplan_create makes one, with shared: true.'
        : `Several shared plans are active. Choose one: ${choices.slice(0, 5).join('; ')}.`,
    );
  }

  /** The claim is saved by now, so nothing here may fail it. */
  private async allToStart(
    call: Call,
    plan: Plan,
    task: ClaimedTask,
    project: Project,
  ): Promise<
    Pick<ClaimReply, 'objective' | 'constraints' | 'task' | 'dependencies' | 'memos' | 'warnings'>
  > {
    const { judge, needs } = this.context;
    const [warnings, memos] = await Promise.all([
      dependencyWarnings(judge, plan, task, call),
      needs
        .memosOn(`${task.title} ${task.description}`, project, call.deadline)
        .catch(ignoreHubError),
    ]);
    return {
      objective: plan.objective,
      constraints: plan.constraints,
      task: taskViewOf(task, new Judgement(plan)),
      dependencies: task.dependsOn
        .slice(0, MAX_DEPENDENCIES)
        .map((id) => reportOf(requireTask(plan, id))),
      memos,
      warnings,
    };
  }

  /** An earlier claimant may have left half the work in its worktree. */
  private async earlierWork(call: Call, plan: Plan, task: Task, here: Project): Promise<Warning[]> {
    const { claim } = task;
    if (!claim) return [];
    const files = await this.context.overlaps
      .changeOf(call, { plan, task: { ...task, claim } })
      .catch(ignoreHubError);
    if (!files?.length) return [];
    const place =
      claim.worktree.id === here.id
        ? 'this worktree'
        : `the worktree ${printable(claim.worktree.alias)}`;
    const message = `${task.id} was begun before, in ${place}, where these are changed now: ${nameSome(files.map(({ path }) => path))}.`;
    return [{ code: 'begun_before', message }];
  }
}

function reportOf({ id, title, status, reason, notes, completion }: Task): DependencyView {
  const short = (text: string | undefined): string | undefined =>
    text ? preview(text, MAX_REPORT_LENGTH) : undefined;
  const files = completion?.work?.files.map(({ path }) => path) ?? [];
  return {
    id,
    title: preview(title, 100),
    status,
    summary: short(completion?.summary ?? reason),
    notes: short(notes),
    results: short(completion?.results.flatMap(({ result }) => result ?? []).join('; ')),
    files: files.slice(0, MAX_NAMED_FILES),
    fileCount: files.length,
  };
}
