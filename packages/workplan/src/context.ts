import { HubError, messageOf, type Project } from '@repohub/core';
import type { HostCaller } from '@repohub/core/threads';
import { Attachments } from './attachments.ts';
import { homeOf, type PlanCall } from './call.ts';
import type { CheckJudge, Judgement } from './check-judge.ts';
import type { Ledger } from './ledger/ledger.ts';
import { parseCheck } from './rules/check-refs.ts';
import type { TaskCheck } from './rules/events.ts';
import type { Plan, Task } from './rules/plan.ts';
import { type Judgements, refsOf } from './views/evidence.ts';

export interface WorkplanSettings {
  autoStart: boolean;
  databaseFile: string;
  stateDirectory: string;
}

export type Host = CheckJudge & { logFailure(error: unknown): void };

/** What the parts of the workplan share. */
export class WorkplanContext {
  readonly attachments: Attachments;

  constructor(
    readonly settings: WorkplanSettings,
    readonly ledger: Ledger,
    private readonly host: HostCaller<Host>,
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
      checks.length > 0 ? await this.host('declarationsOf', { project, checks, deadline }) : [];
    return new Map(distinct.map((ref, at) => [ref, { ref, declaration: hashes[at] as string }]));
  }

  /** It does not fail: a check that cannot be judged is not proven, and says why. */
  async judge(plan: Plan, tasks: Task[], call: PlanCall<unknown>): Promise<Judgements> {
    const refs = refsOf(tasks);
    if (refs.length === 0) return new Map();
    const project = homeOf(plan, call);
    try {
      if (!project) throw new HubError('source_not_found', "The plan's worktree is gone.");
      const query = { project, checks: refs.map(parseCheck), deadline: call.deadline };
      const judgements = await this.host('judge', query);
      return new Map(refs.map((ref, at) => [ref, judgements[at] as Judgement]));
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      return new Map(refs.map((ref) => [ref, { standing: 'unknown', detail: messageOf(error) }]));
    }
  }
}
