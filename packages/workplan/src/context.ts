import { type Check, HubError, type JudgedProof, messageOf, type Project } from '@repohub/core';
import { Attachments } from './attachments.ts';
import { homeOf, type PlanCall } from './call.ts';
import type { Ledger } from './ledger/ledger.ts';
import { parseCheck } from './rules/check-refs.ts';
import type { TaskCheck } from './rules/events.ts';
import type { Plan, Task } from './rules/plan.ts';
import { type Proofs, refsOf } from './views.ts';

/** What a plan needs from whoever runs checks. Answers are in the order of the questions. */
export interface CheckJudge {
  /** The hash of each one's manifest. It refuses a check that could never run. */
  declarationsOf(project: Project, checks: Check[], deadline: number): Promise<string[]>;
  judgeProofs(project: Project, checks: Check[], deadline: number): Promise<JudgedProof[]>;
}

export interface WorkplanNeeds {
  settings: { autoStart: boolean };
  checks: CheckJudge;
}

/** What the parts of the workplan share. */
export class WorkplanContext {
  readonly attachments: Attachments;

  constructor(
    readonly settings: WorkplanNeeds['settings'],
    readonly ledger: Ledger,
    private readonly checks: CheckJudge,
  ) {
    this.attachments = new Attachments(ledger);
  }

  /** Each ref with its manifest's hash, so that a mistyped check is refused before it is saved. */
  async declare(
    project: Project,
    refs: string[],
    deadline: number,
  ): Promise<Map<string, TaskCheck>> {
    const distinct = [...new Set(refs)];
    const checks = distinct.map(parseCheck);
    const hashes =
      checks.length > 0 ? await this.checks.declarationsOf(project, checks, deadline) : [];
    return new Map(distinct.map((ref, at) => [ref, { ref, declaration: hashes[at] as string }]));
  }

  /** It does not fail: a check that cannot be judged is not proven, and says why. */
  async judge(plan: Plan, tasks: Task[], call: PlanCall<unknown>): Promise<Proofs> {
    const refs = refsOf(tasks);
    if (refs.length === 0) return new Map();
    const project = homeOf(plan, call);
    try {
      if (!project) throw new HubError('source_not_found', "The plan's worktree is gone.");
      const proofs = await this.checks.judgeProofs(project, refs.map(parseCheck), call.deadline);
      return new Map(refs.map((ref, at) => [ref, proofs[at] as JudgedProof]));
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      return new Map(refs.map((ref) => [ref, { standing: 'unknown', detail: messageOf(error) }]));
    }
  }
}
