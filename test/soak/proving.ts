import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { PrepareReply, RunReply } from '../../packages/runner/src/index.ts';
import type {
  ChangeReply,
  CheckView,
  ReadReply,
  TaskView,
} from '../../packages/workplan/src/replies.ts';
import { Admitted, type Seat } from './seat.ts';

const TASKS_IN_A_PLAN = 6;

interface LoggedPlan {
  planID: string;
  revision: number;
  /** Its tasks are completed in order, one revision each. */
  completed: number;
}

/** One client's checks and plans, and the log of what the hub acknowledged of them. */
export class Proving {
  acknowledged = 0;
  private readonly plans: LoggedPlan[] = [];
  /** The version of the module whose pass the hub last reported. */
  private passedVersion = 0;
  private hasUnansweredChange = false;

  constructor(private readonly seat: Seat) {}

  async runCheck(): Promise<void> {
    const { desk } = this.seat;
    const { plan } = await this.seat.call<PrepareReply>('run_prepare', {
      capability_id: desk.check,
    });
    const run = await this.seat.call<RunReply>('run_execute', {
      plan_id: plan.id,
      wait_ms: 50_000,
    });
    assert.equal(run.state, desk.isModuleSound ? 'completed' : 'failed');
    const isSteady = run.warnings.every(({ code }) => code !== 'inputs_changed');
    assert.ok(isSteady, 'A run was said to be disturbed, though nothing wrote its input');
    if (desk.isModuleSound) this.passedVersion = desk.moduleVersion;
    this.acknowledged++;
  }

  /** Tries to complete the next task, whether or not its check has passed. */
  async advance(): Promise<void> {
    const plan = this.plans.at(-1);
    if (!plan || plan.completed === TASKS_IN_A_PLAN) return this.createPlan();
    const taskID = `T-${String(plan.completed + 1).padStart(3, '0')}`;
    try {
      await this.change('workplan_complete', { taskID, expectedRevision: plan.revision });
    } catch (error) {
      const { code, details } = error as { code?: string; details?: { checks?: CheckView[] } };
      if (code !== 'VERIFICATION_REQUIRED') throw error;
      this.hasUnansweredChange = false;
      if (details?.checks?.[0]?.standing === 'unknown') throw new Admitted('standing_unknown');
      return this.expectProof(false, (error as Error).message);
    }
    plan.revision++;
    plan.completed++;
    this.expectProof(true);
  }

  async read(): Promise<void> {
    const plan = this.plans.at(-1);
    if (plan) await this.check(plan);
  }

  /** Reads back the latest plan, or all of them. */
  async audit(extent: 'recent' | 'all'): Promise<void> {
    if (this.hasUnansweredChange) await this.learnOutcome();
    for (const plan of this.plans.slice(extent === 'all' ? 0 : -1)) await this.check(plan);
  }

  private async createPlan(): Promise<void> {
    const tasks = Array.from({ length: TASKS_IN_A_PLAN }, (_, index) => ({
      title: `Step ${index + 1}`,
      checks: [this.seat.desk.check],
    }));
    const { planID, revision } = await this.change('workplan_create', { objective: 'Soak', tasks });
    this.plans.push({ planID, revision, completed: 0 });
  }

  private async change(tool: string, input: object): Promise<ChangeReply> {
    this.hasUnansweredChange = true;
    const reply = await this.seat.call<ChangeReply>(tool, input);
    this.hasUnansweredChange = false;
    this.acknowledged++;
    return reply;
  }

  /** A change that got no answer was made whole or not at all. */
  private async learnOutcome(): Promise<void> {
    const plan = this.plans.at(-1);
    const stored = await this.seat.call<ReadReply>('workplan_read', {}).catch((error) => {
      if (error.code !== 'PLAN_NOT_FOUND' || plan) throw error;
    });
    this.hasUnansweredChange = false;
    if (stored && stored.planID !== plan?.planID) {
      this.plans.push({ planID: stored.planID, revision: 1, completed: 0 });
    } else if (plan && stored?.revision === plan.revision + 1) {
      plan.revision++;
      plan.completed++;
    }
  }

  private async check({ planID, revision, completed }: LoggedPlan): Promise<void> {
    const stored = await this.seat.call<ReadReply>('workplan_read', { planID, view: 'full' });
    const done = (stored.tasks as TaskView[]).filter(({ status }) => status === 'completed');
    assert.deepEqual([stored.revision, done.length], [revision, completed]);
    for (const { evidence, checkResults } of done) {
      if (checkResults?.some(({ standing }) => standing === 'unknown'))
        throw new Admitted('standing_unknown');
      // Others move tests about in the same worktree, which rightly raises doubts.
      this.expectProof(evidence === 'proven' || evidence === 'doubtful');
    }
  }

  /** A pass that the hub reported must count, and one that counts must have happened. */
  private expectProof(isProven: boolean, refusal = ''): void {
    const { desk } = this.seat;
    if (isProven) {
      const hasPassed = readFileSync(desk.passLog, 'utf8').includes(desk.functionName());
      assert.ok(hasPassed, `A task is proven, but ${desk.functionName()} never passed`);
    } else {
      assert.notEqual(
        this.passedVersion,
        desk.moduleVersion,
        `An acknowledged pass was lost. ${refusal}`,
      );
    }
  }
}
