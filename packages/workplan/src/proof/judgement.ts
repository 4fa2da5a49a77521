/** How a plan's tasks stand at one moment. None of it is stored: each read judges anew. */

import {
  isSameTest,
  type JudgedProof,
  type NamedTest,
  nameSome,
  plural,
  type WrittenTest,
} from '@repohub/core';
import type { Evidence, MissingWork } from '../replies.ts';
import { mustFail, parseCheck, runCall } from '../rules/check-refs.ts';
import type { TaskProof } from '../rules/complete-task.ts';
import type { Claim, FailingTest, WorkFile } from '../rules/events.ts';
import { hasBase, type Plan, type Task } from '../rules/plan.ts';
import { type Concern, concern } from './doubts.ts';
import type { Acceptance } from './proof-store.ts';
import type { Scrutiny } from './scrutiny.ts';
import {
  changedCheck,
  droppedChecks,
  lostChecks,
  passingWithoutWork,
  weakenedSinceFailing,
} from './task-concerns.ts';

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
  /** Set where a task of a shared plan is judged in its claimant's worktree. */
  claim?: Claim;
  /** By task id: the work of a shared plan that the judged worktree lacks. */
  missingWork?: ReadonlyMap<string, MissingWork>;
  /** By task id: work that it has had, and that no later task accounts for the loss of. */
  undoneWork?: ReadonlyMap<string, WorkFile[]>;
}

export class Judgement {
  private dropped: string[] | undefined;
  private failedFirst: FailingTest[] | undefined;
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
    // A pass on files that lack the task's work says nothing of it.
    const isMissing = this.findings.missingWork?.has(task.id);
    if (task.checks.some(({ ref }) => isMissing || this.proofOf(task, ref).standing !== 'passed'))
      return 'stale';
    if (this.concernsOf(task).some((each) => !this.acceptanceOf(each))) return 'doubtful';
    // This hub has not seen how the work of another was done, and may not even have it.
    return task.checks.length > 0 && !task.completion?.author ? 'proven' : 'claimed';
  }

  acceptanceOf({
    key,
    cannotBeAccepted,
  }: Pick<Concern, 'key' | 'cannotBeAccepted'>): Acceptance | undefined {
    return cannotBeAccepted ? undefined : this.findings.acceptances?.get(key);
  }

  /** Those that a person has accepted too. */
  concernsOf(task: Task): Concern[] {
    const { id, checks, amendments, status } = task;
    const undone = (this.findings.undoneWork?.get(id) ?? []).map(({ path, after }) =>
      concern({
        code: 'work_undone',
        file: path,
        why: `lacks what ${id} changed in it`,
        content: [id, after],
      }),
    );
    if (
      checks.length + amendments.length + undone.length === 0 ||
      status === 'cancelled' ||
      !hasBase(this.plan, task)
    )
      return [];
    this.dropped ??= droppedChecks(this.plan);
    const own = [...lostChecks(task, this.dropped), ...undone];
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
      ...this.concernsOfFirstFailures(checks),
      ...(expectsFailures ? [] : scrutiny.stillFailing),
    ];
  }

  /** The tests that were seen to fail first must pass by the work, and not by an edit of their own. */
  private concernsOfFirstFailures(checks: Task['checks']): Concern[] {
    const { change, added = [], byCheck } = this.findings.scrutiny ?? {};
    this.failedFirst ??= this.plan.tasks
      .filter((task) => this.isInChange(task))
      .flatMap(
        ({ completion }) =>
          completion?.passes.flatMap(({ failingTests = [] }) => failingTests) ?? [],
      );
    if (!change) return [];
    const weakened = weakenedSinceFailing(this.failedFirst, added);
    const passesNow = checks.some(({ ref }) => !mustFail(ref) && byCheck?.get(ref)?.newTestCount);
    return weakened.length === 0 && passesNow
      ? passingWithoutWork(this.failedFirst, change)
      : weakened;
  }

  /** Whether the task's work is part of the change that is judged. */
  private isInChange({ id, claim: its }: Task): boolean {
    const { claim, missingWork } = this.findings;
    if (!claim) return !missingWork?.has(id);
    return its?.worktree.id === claim.worktree.id && its.base.commit === claim.base.commit;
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
    const met = (runId: string | undefined, tests: WrittenTest[]): TaskProof => ({
      ...unmet,
      standing: 'passed',
      run_id: runId,
      failingTests: tests
        .slice(0, MAX_KEPT_FAILING_TESTS)
        .map(({ assertions: _, ...test }) => test),
    });
    const scrutiny = this.scrutinyFor(task);
    const { added = [], failures = [], byCheck, change } = scrutiny ?? {};
    if (proof.standing === 'failed') {
      const { traced, covered } = byCheck?.get(ref) ?? {};
      const failed = traced?.failed ?? [];
      // A test of code that does not exist yet may fail to compile, and then no test is reported.
      const failing = added.filter(
        (test) => isAmong(test, failed) || (!facts?.tests && covered?.has(test.file)),
      );
      if (change ? failing.length > 0 : failed.length > 0) return met(run_id, failing);
    }

    // The failure may have come in a run of one file, and the code may have been written since.
    const earlier = failures.filter((each) => each.capabilityId === parseCheck(ref).capabilityId);
    const failing = added.filter((test) => isAmong(test, earlier));
    const [first] = failing;
    if (first) return met(earlier.find((each) => isAmong(first, [each]))?.runId, failing);

    const advice = 'Write a test that the present code fails, in a file that can be parsed.';
    if (proof.standing === 'passed') return refuse(`It passed in ${run_id}.`, advice);
    if (proof.standing !== 'failed') return unmet;
    return refuse(
      `The change has ${plural(added.length, 'new test')}, and none failed in ${run_id}.`,
      advice,
    );
  }
}

/** A file that could not be loaded fails for all of its tests. */
function isAmong(test: WrittenTest, failed: NamedTest[]): boolean {
  return failed.some((each) =>
    each.isWholeSuite ? (each.file ?? test.file) === test.file : isSameTest(test, each),
  );
}

function protectedConcern(file: string): Concern {
  const remedy =
    'Restore the protected files. Only a person can lift a protection, with repohub plan protect --remove.';
  return concern({
    code: 'tests_changed',
    file,
    why: 'is protected, and differs from the base',
    remedy,
    cannotBeAccepted: true,
    content: '',
  });
}
