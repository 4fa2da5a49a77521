/** What a person does about proof: read a plan's report, accept its doubts, and protect files. */

import {
  digestOf,
  HubError,
  messageOf,
  nameSome,
  type Project,
  plural,
  preview,
  printable,
  unlessRefused,
} from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { Globs, listFiles } from '@repohub/core/file-sets';
import { Commits } from '@repohub/core/git';
import { undecided } from '../attachments.ts';
import { homeOf, type PlanCall } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import { likeliestOf, missingWorkLines } from '../rendering/index.ts';
import type { PlanReport, ReportedClaim, ReportedConcern } from '../replies.ts';
import { mustFail } from '../rules/check-refs.ts';
import type { Plan, Task } from '../rules/plan.ts';
import { listingOf, provenanceOf, taskViewOf } from '../views.ts';
import { type Concern, describeConcern, doubtsFrom } from './doubts.ts';
import {
  caveatsAbout,
  changeViewOf,
  concernsOfAll,
  countEvidence,
  factsAbout,
  warningsAbout,
} from './evidence-views.ts';
import type { Judgement } from './judgement.ts';
import { taskThatRaised } from './task-changes.ts';

const MAX_REPORTED_FILES = 30;
const MAX_NAMED_TASKS = 10;
const MAX_PROTECTED_GLOBS = 128;
const MAX_TEST_FILE_BYTES = 2 * 1024 * 1024;

interface ReportInput {
  /** Else the worktree's latest active plan, or its latest of all. */
  planID?: string;
  /** A branch, from whose merge base to judge. */
  base?: string;
}

interface AcceptInput extends ReportInput {
  /** The concerns as the person saw them. One that has changed since has another key. */
  keys: string[];
  by: string;
  reason?: string;
}

interface JudgedPlan {
  judgement: Judgement;
  /** The worktree on whose files it was judged. */
  project: Project;
}

export class Reviews {
  constructor(private readonly context: WorkplanContext) {}

  async report(call: PlanCall<ReportInput>): Promise<PlanReport> {
    return this.reportOn(await this.judgeWhole(call), call);
  }

  async reportOn(
    { judgement, project }: JudgedPlan,
    call: PlanCall<ReportInput>,
  ): Promise<PlanReport> {
    const { plan } = judgement;
    const { planID, revision, status, progress } = listingOf(plan);
    const live = plan.tasks.filter((task) => task.status !== 'cancelled');
    const concerns = reportedConcerns(judgement);
    const { missingWork = [], missingWorkCount = 0 } = warningsAbout(judgement);
    const obstacles = [
      ...unprovenTasks(judgement),
      ...missingWorkLines(missingWork, missingWorkCount, printable(project.alias)),
      ...(await this.protectionFaults(judgement, project, call.deadline)),
    ];
    return {
      planID,
      revision,
      status,
      progress,
      ...provenanceOf(plan),
      objective: plan.objective,
      isProven: obstacles.length === 0,
      obstacles,
      provenAt: call.input.base ? undefined : this.context.judge.provenAtOf(judgement),
      evidence: countEvidence(judgement),
      change: changeViewOf(judgement, MAX_REPORTED_FILES),
      doubts: doubtsFrom(
        concernsOfAll(live, judgement).filter((each) => !judgement.acceptanceOf(each)),
      ),
      concerns,
      claims: reportedClaims(judgement),
      facts: factsAbout(live, judgement),
      explainers: plan.shared ? explainersOf(live, judgement) : undefined,
      caveats: caveatsAbout(live, judgement),
      tasks: plan.tasks.map((task) => taskViewOf(task, judgement)),
    };
  }

  async accept(call: PlanCall<AcceptInput>): Promise<PlanReport> {
    const { keys, by, reason = null } = call.input;
    const { judgement } = await this.judgeWhole(call);
    const { planID } = judgement.plan;
    const acceptable = new Set(
      [
        ...reportedConcerns(judgement).filter((each) => !each.cannotBeAccepted),
        ...reportedClaims(judgement),
      ].map(({ key }) => key),
    );
    if (!keys.every((key) => acceptable.has(key))) {
      throw new HubError(
        'source_changed',
        'A doubt has changed since it was shown, so nothing was accepted. Look at it again.',
      );
    }
    const acceptance = { acceptedBy: by, acceptedAt: new Date().toISOString(), reason };
    const { judge, ledger } = this.context;
    await ledger.transaction(() => judge.store.accept(planID, keys, acceptance), call.deadline);
    return this.report({ ...call, input: { planID, base: call.input.base } });
  }

  /** Gives all the repository's globs afterwards, each with how many files it covers. */
  async protect(
    call: PlanCall<{ add: string[]; remove: string[] }>,
  ): Promise<{ glob: string; files: number }[]> {
    const { project, deadline } = call;
    if (!project) throw undecided(call);
    const { add, remove } = call.input;
    const { store } = this.context.judge;
    add.forEach(checkGlob);
    await this.context.ledger.transaction(() => {
      const unknown = remove.filter(
        (glob) => !store.protectedIn(project.repositoryId).includes(glob),
      );
      if (unknown.length > 0)
        throw new HubError(
          'record_not_found',
          `${nameSome(unknown)} is not among the protected globs.`,
        );
      store.unprotect(project.repositoryId, remove);
      store.protect(project.repositoryId, add);
      if (store.protectedIn(project.repositoryId).length <= MAX_PROTECTED_GLOBS) return;
      throw new HubError(
        'limit_exceeded',
        `A repository has up to ${MAX_PROTECTED_GLOBS} protected globs.`,
      );
    }, deadline);
    const paths = await this.filesOf(project, deadline);
    return store.protectedIn(project.repositoryId).map((glob) => {
      const globs = new Globs([glob]);
      return { glob, files: paths.filter((path) => globs.covers(path)).length };
    });
  }

  async judgeWhole(call: PlanCall<ReportInput>): Promise<JudgedPlan> {
    const { deadline, input } = call;
    const stored = this.planOf(call);
    // A plan whose worktree is gone can still be judged on another's files.
    const project =
      homeOf(stored, call) ??
      (call.project?.repositoryId === stored.worktree.repositoryId ? call.project : undefined);
    if (!project)
      throw new HubError(
        'source_not_found',
        `The worktree of ${stored.planID} is gone. Run this in another of the repository.`,
      );
    const mergeBase =
      input.base === undefined
        ? undefined
        : await this.mergeBaseWith(input.base, project, deadline);
    const start = { otherTips: [], lastRun: '', at: stored.createdAt, ...stored.base };
    const plan = mergeBase
      ? { ...stored, base: { ...start, commit: mergeBase, firstTask: 0 } }
      : stored;
    const live = plan.tasks.filter((task) => task.status !== 'cancelled');
    const venue = { project, deadline, isThorough: true, isExact: mergeBase !== undefined };
    return { judgement: await this.context.judge.judge(plan, live, venue), project };
  }

  private planOf(call: PlanCall<ReportInput>): Plan {
    const { attachments } = this.context;
    if (call.input.planID) return attachments.named(call, call.input.planID);
    if (!call.project) throw undecided(call);
    const latest = likeliestOf(attachments.listed(call, call.project));
    if (latest) return attachments.named(call, latest.planID);
    throw new HubError('PLAN_NOT_FOUND', `${call.project.alias} has no plans.`);
  }

  private async mergeBaseWith(ref: string, { root }: Project, deadline: number): Promise<string> {
    const checkout = this.context.judge.changes.checkoutOf(root, deadline);
    const [other, head] = await Promise.all([checkout.commitOf(ref), checkout.head()]);
    const mergeBase = other && head && (await new Commits(checkout).forkPoint(head, [other]));
    if (mergeBase) return mergeBase;
    const cause = other
      ? 'shares no history with HEAD. A shallow clone may lack it'
      : 'names no commit here';
    throw new HubError('invalid_argument', `The base ${JSON.stringify(ref)} ${cause}.`);
  }

  private async protectionFaults(
    { findings }: Judgement,
    project: Project,
    deadline: number,
  ): Promise<string[]> {
    const { store, needs } = this.context.judge;
    const globs = new Globs(store.protectedIn(project.repositoryId));
    if (globs.included.length === 0) return [];
    const files = (await this.filesOf(project, deadline))
      .filter((path) => globs.covers(path))
      .flatMap((path) => {
        const bytes = unlessRefused(
          () => readProjectFile(project, path, 'The file', MAX_TEST_FILE_BYTES).bytes,
        );
        return bytes ? [{ path, text: bytes.toString() }] : [];
      });
    let unproven = await needs.syntax.listTests(files, deadline);
    for (const [ref, { standing, run_id }] of findings.proofs) {
      if (standing !== 'passed' || !run_id || mustFail(ref) || unproven.length === 0) continue;
      const havePassed = await (await needs.checks()).havePassed(run_id, unproven, deadline);
      unproven = unproven.filter((_test, at) => !havePassed[at]);
    }
    const { protectedChanges = [], scrutiny } = findings;
    const names = unproven.map(({ file, name }) => preview(`${file} ${name}`, 200));
    return [
      !scrutiny?.change &&
        'Without a base in Git, the protected files cannot be compared. Pass --base.',
      protectedChanges.length > 0 &&
        `Protected files differ from the base: ${nameSome(protectedChanges)}.`,
      names.length > 0 &&
        `No check of the plan has seen these protected tests pass: ${nameSome(names)}.`,
    ].filter((fault) => fault !== false);
  }

  private async filesOf({ root }: Project, deadline: number): Promise<string[]> {
    const listed = await this.context.judge.changes.checkoutOf(root, deadline).entries();
    return (
      listed ?? (await listFiles({ root, globs: ['**'], followsLinks: false }, deadline)).paths
    );
  }
}

function checkGlob(glob: string): void {
  try {
    if (/^[!/]/.test(glob))
      throw new Error("it must start at the project's top, with no ! before it");
    new Globs([glob]);
  } catch (error) {
    throw new HubError(
      'invalid_argument',
      `${JSON.stringify(glob)} cannot be protected: ${messageOf(error)}.`,
    );
  }
}

function reportedConcerns(judgement: Judgement): ReportedConcern[] {
  const byKey = new Map<string, ReportedConcern>();
  for (const task of judgement.plan.tasks) {
    for (const each of judgement.concernsOf(task)) {
      const reported = byKey.get(each.key) ?? {
        key: each.key,
        code: each.code,
        text: [describeConcern(each), ...authorsOf(each, judgement.plan)].join(', '),
        file: each.file,
        line: each.line,
        test: each.test && preview(each.test, 200),
        tasks: [],
        accepted: acceptedOf(each, judgement),
        cannotBeAccepted: each.cannotBeAccepted,
      };
      byKey.set(each.key, reported);
      if (reported.tasks.length < MAX_NAMED_TASKS && !reported.tasks.includes(task.id))
        reported.tasks.push(task.id);
    }
  }
  return [...byKey.values()];
}

/** A doubt falls on every task with a check, and yet only some have caused it. */
function authorsOf({ file, code, key }: Concern, plan: Plan): string[] {
  const { tasks } = plan;
  const first = tasks.length > 1 ? taskThatRaised(key, plan) : undefined;
  if (first) return [`first seen at ${first.id}`];
  const authors = tasks
    .filter(({ completion }) => completion?.work?.files.some(({ path }) => path === file))
    .map(({ id, claim }) => `${id} in ${claim?.worktree.alias}`);
  return authors.length > 0 && code !== 'work_undone' ? [`changed by ${nameSome(authors)}`] : [];
}

function explainersOf(tasks: Task[], judgement: Judgement): string[] {
  const files = new Set(concernsOfAll(tasks, judgement).map(({ file }) => file));
  return tasks
    .filter(
      ({ completion, amendments }) =>
        amendments.length > 0 ||
        (completion?.work?.files.some(({ path }) => files.has(path)) ?? true),
    )
    .map(({ id }) => id);
}

function reportedClaims(judgement: Judgement): ReportedClaim[] {
  return judgement.plan.tasks
    .filter((task) => judgement.evidenceOf(task) === 'claimed')
    .map(({ id, title, completion }) => {
      const key = digestOf('claim', id, title, completion);
      return { key, task: id, text: preview(title, 200), accepted: acceptedOf({ key }, judgement) };
    });
}

function acceptedOf(
  subject: Pick<Concern, 'key'>,
  judgement: Judgement,
): ReportedConcern['accepted'] {
  const acceptance = judgement.acceptanceOf(subject);
  return (
    acceptance && {
      by: acceptance.acceptedBy,
      at: acceptance.acceptedAt,
      reason: acceptance.reason ?? undefined,
    }
  );
}

function unprovenTasks(judgement: Judgement): string[] {
  const live = judgement.plan.tasks.filter(({ status }) => status !== 'cancelled');
  if (live.length === 0) return ['The plan has no task.'];
  const taken = new Set(
    reportedClaims(judgement).flatMap(({ task, accepted }) => (accepted ? task : [])),
  );
  const states = {
    none: 'not completed',
    doubtful: 'doubtful',
    stale: 'stale',
    claimed: "only claimed, on the agent's word",
  };
  return Object.entries(states).flatMap(([evidence, state]) => {
    const ids = live
      .filter((task) => judgement.evidenceOf(task) === evidence && !taken.has(task.id))
      .map(({ id }) => id);
    return ids.length > 0
      ? [
          `${plural(ids.length, 'task')} ${ids.length === 1 ? 'is' : 'are'} ${state}: ${nameSome(ids)}.`,
        ]
      : [];
  });
}
