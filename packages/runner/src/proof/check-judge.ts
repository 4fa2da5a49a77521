import type {
  Check,
  CheckScript,
  FileCoverage,
  JudgedProof,
  PlanStart,
  Project,
  TestHistory,
  WrittenTest,
} from '@repohub/core';
import { scriptsBehind } from '../approvals/entry-scripts.ts';
import { commandFor } from '../checks/resolve.ts';
import type { RunnerContext } from '../context.ts';
import type { Executor } from '../runs/executor.ts';
import type { RunnerProject } from '../settings.ts';
import { factsOf } from './check-facts.ts';
import { judgeProofs } from './judge-proof.ts';
import { TestHistories } from './test-histories.ts';

/** What the runner tells a plan. Each project comes with the runner's policy, which the plan only passes on. */
export class CheckJudge {
  private readonly histories: TestHistories;

  constructor(
    private readonly context: RunnerContext,
    private readonly executor: Executor,
  ) {
    this.histories = new TestHistories(context);
  }

  async declare(
    given: Project,
    checks: Check[],
    deadline: number,
  ): Promise<{ declaration: string; scripts: CheckScript[] }[]> {
    const project = given as RunnerProject;
    const catalog = await this.context.view({ project, deadline }).catalog();
    return checks.map((check) => {
      const { manifest, declaration } = commandFor(project, catalog, check).entry;
      return { declaration, scripts: scriptsBehind(project.root, manifest, manifest.execution) };
    });
  }

  judgeProofs(
    project: Project,
    checks: Check[],
    deadline: number,
    isDeciding: boolean,
  ): Promise<JudgedProof[]> {
    const job = { project: project as RunnerProject, deadline };
    const view = this.context.view(job, { trustsWatcher: !isDeciding });
    return judgeProofs(this.context, view, checks, (check, { standing, run_id }) => ({
      running: this.executor.twinOf(check)?.id,
      facts: factsOf(this.context, check, standing === 'outdated' ? undefined : run_id),
    }));
  }

  lastRunOf({ id }: Project): string | undefined {
    return this.context.runs.lastEnded(id)?.id;
  }

  hasSeen(runId: string): boolean {
    return this.context.runs.find(runId) !== undefined;
  }

  testsSince(
    start: PlanStart,
    project: Project,
    runIds: string[],
    deadline: number,
  ): Promise<TestHistory> {
    return this.histories.since(start, project, runIds, deadline);
  }

  havePassed(runId: string, tests: WrittenTest[], deadline: number): Promise<boolean[]> {
    const job = { runFolder: this.context.folderOf(runId), tests };
    return this.context.results.run('havePassed', job, deadline);
  }

  coverageOf(runId: string, deadline: number): Promise<FileCoverage[]> {
    return this.context.results.run('coverageOf', this.context.folderOf(runId), deadline);
  }
}
