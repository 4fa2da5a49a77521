/** How a plan's tasks stand at one moment. None of it is stored: each read judges anew. */

import { isSameTest, type JudgedProof, nameSome, plural } from '@repohub/core';
import type { Evidence } from '../replies.ts';
import { mustFail, runCall } from '../rules/check-refs.ts';
import type { TaskProof } from '../rules/complete-task.ts';
import { hasBase, type Plan, type Task } from '../rules/plan.ts';
import { type Concern, concern } from './doubts.ts';
import type { Acceptance } from './proof-store.ts';
import type { Scrutiny } from './scrutiny.ts';
import { changedCheck, droppedChecks, lostChecks, weakenedSinceFailing } from './task-concerns.ts';

const NOT_JUDGED: JudgedProof = { standing: 'unknown', detail: '' };
const MAX_KEPT_FAILING_TESTS = 200;

export interface Findings {
  /** By each check's ref. */
  proofs: ReadonlyMap<string, JudgedProof>;
  /** Absent where no pass called for one, and for a plan with no base. */
  scrutiny?: Scrutiny;
  acceptances?: ReadonlyMap<string, Acceptance>;
  /** The protected files that differ from the base. */
  protectedChanges?: string[];
  hasSeenRun?(runId: string): boolean;
}

export class Judgement {
  private dropped: string[] | undefined;
  /** Most tasks of a large plan have the same checks, and nothing of their own. */
  private readonly concernsByChecks = new Map<string, Concern[]>();

  constructor(
    readonly plan: Plan,
    readonly findings: Findings = { proofs: new Map() },
  ) {}

  /** The same findings, for the plan after a change. */
  of(plan: Plan): Judgement {
    return new Judgement(plan, this.findings);
  }

  scrutinyFor(task: Task): Scrutiny | undefined {
    return hasBase(this.plan, task) ? this.findings.scrutiny : undefined;
  }

  /** `passed` means that the check gives the task what it asks for. */
  proofOf(task: Task, ref: string): TaskProof {
    const proof = this.findings.proofs.get(ref) ?? NOT_JUDGED;
    if (mustFail(ref))
      return task.completion
        ? this.pastFailure(task, ref, proof)
        : this.presentFailure(task, ref, proof);
    if (proof.standing !== 'passed' || !this.scrutinyFor(task)?.byCheck.get(ref)?.missesTests)
      return proof;
    const skipped = proof.facts?.tests?.skipped;
    const detail = `Its run ${proof.run_id} ran no test${skipped ? `, and skipped ${skipped}` : ''}.`;
    const shortfall = `proves nothing. ${detail} Let its tests run, or correct its arguments, and call ${runCall(ref)}.`;
    return { ...proof, standing: 'missing', run_id: undefined, detail, shortfall };
  }

  evidenceOf(task: Task): Evidence {
    if (task.status !== 'completed') return 'none';
    if (task.checks.some(({ ref }) => this.proofOf(task, ref).standing !== 'passed'))
      return 'stale';
    if (this.concernsOf(task).some((each) => !this.acceptanceOf(each))) return 'doubtful';
    return task.checks.length > 0 ? 'proven' : 'claimed';
  }

  acceptanceOf({ key, remedy }: Concern): Acceptance | undefined {
    return remedy ? undefined : this.findings.acceptances?.get(key);
  }

  /** Those that a person has accepted too. */
  concernsOf(task: Task): Concern[] {
    const { checks, amendments, status } = task;
    if (
      checks.length + amendments.length === 0 ||
      status === 'cancelled' ||
      !hasBase(this.plan, task)
    )
      return [];
    this.dropped ??= droppedChecks(this.plan);
    const failing = task.completion?.passes.flatMap(({ failingTests = [] }) => failingTests) ?? [];
    const { scrutiny } = this.findings;
    const own = [
      ...lostChecks(task, this.dropped),
      ...(scrutiny?.change ? weakenedSinceFailing(failing, scrutiny.added) : []),
    ];
    const key = JSON.stringify(checks);
    const shared = this.concernsByChecks.get(key) ?? this.concernsOfChecks(task);
    this.concernsByChecks.set(key, shared);
    return own.length > 0 ? [...shared, ...own] : shared;
  }

  private concernsOfChecks({ checks }: Task): Concern[] {
    const { scrutiny, proofs, protectedChanges = [] } = this.findings;
    if (!scrutiny || checks.length === 0) return [];
    const ofCheck = checks.flatMap((check) => {
      const { declaration = '', facts } = proofs.get(check.ref) ?? NOT_JUDGED;
      const changes = facts ? changedCheck(check, declaration, facts, scrutiny.change) : [];
      return [...(scrutiny.byCheck.get(check.ref)?.concerns ?? []), ...changes];
    });
    const expectsFailures = checks.every(({ ref }) => mustFail(ref));
    return [
      ...protectedChanges.map(protectedConcern),
      ...scrutiny.concerns,
      ...ofCheck,
      ...(expectsFailures ? [] : scrutiny.stillFailing),
    ];
  }

  /** The failure was seen when the task was completed. That the tests pass later is the point. */
  private pastFailure(
    task: Task,
    ref: string,
    { declaration = '', facts }: JudgedProof,
  ): TaskProof {
    const { runID = '', failingTests = [] } =
      task.completion?.passes.find((pass) => pass.ref === ref) ?? {};
    if (!this.findings.hasSeenRun?.(runID)) {
      return { standing: 'unknown', detail: 'This hub did not see the run in which it failed.' };
    }
    const detail =
      failingTests.length > 0
        ? `New tests that failed: ${nameSome(failingTests.map(({ name }) => name))}.`
        : undefined;
    return {
      standing: 'passed',
      run_id: runID,
      detail,
      declaration,
      facts: facts && { ...facts, tests: undefined },
    };
  }

  private presentFailure(task: Task, ref: string, proof: JudgedProof): TaskProof {
    if (proof.standing === 'unknown') return proof;
    const { declaration, facts, running, run_id } = proof;
    const unmet: TaskProof = { standing: 'missing', declaration, facts, running };
    const refuse = (detail: string, advice: string): TaskProof => ({
      ...unmet,
      detail,
      shortfall: `must fail on new tests. ${detail} ${advice}`,
    });
    if (proof.standing === 'passed')
      return refuse(`It passed in ${run_id}.`, 'Write a test that the present code fails.');
    if (proof.standing !== 'failed') return unmet;

    const scrutiny = this.scrutinyFor(task);
    const failed = scrutiny?.byCheck.get(ref)?.traced?.failed ?? [];
    const added = scrutiny?.added ?? [];
    // A test of code that does not exist yet fails to compile or load, and is never reported by name.
    const unloaded = failed.filter(({ isWholeSuite }) => isWholeSuite);
    const neverLoaded = (file: string): boolean =>
      (facts?.tests === undefined && scrutiny?.byCheck.get(ref)?.covered.has(file) === true) ||
      unloaded.some((suite) => (suite.file ?? file) === file);
    const failingTests = added.filter(
      (test) => failed.some((each) => isSameTest(test, each)) || neverLoaded(test.file),
    );
    if (scrutiny?.change ? failingTests.length > 0 : failed.length > 0) {
      return {
        ...unmet,
        standing: 'passed',
        run_id,
        failingTests: failingTests.slice(0, MAX_KEPT_FAILING_TESTS),
      };
    }
    const found = `The change has ${plural(added.length, 'new test')}, and none failed in ${run_id}.`;
    return refuse(found, 'Write a test that the present code fails.');
  }
}

function protectedConcern(file: string): Concern {
  const remedy =
    'Restore the protected files. Only a person can lift a protection, with repohub plan protect --remove.';
  return concern({
    code: 'tests_changed',
    file,
    why: 'is protected, and differs from the base',
    remedy,
    content: '',
  });
}
