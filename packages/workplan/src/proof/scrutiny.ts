/** Looks behind a plan's passes: at its change, and at what its runs have shown. */

import {
  type CheckFacts,
  digestOf,
  isRefusal,
  isTestPath,
  type JudgedProof,
  type Project,
  type TestHistory,
  type TracedRun,
  type WrittenTest,
} from '@repohub/core';
import { filesIn } from '@repohub/core/file-sets';
import { LRUCache } from 'lru-cache';
import type { Base } from '../rules/events.ts';
import type { Change, ChangeReader } from './change.ts';
import { type Concern, concern } from './doubts.ts';
import type { CheckJudge, ProofNeeds } from './needs.ts';
import { RunConcerns } from './run-concerns.ts';
import { unrunLines } from './unrun-lines.ts';
import { findWeakenings, mayBeSetUp } from './weakenings/index.ts';

const NO_HISTORY: TestHistory = { stillFailing: [], failures: [], runs: {} };

export interface ScrutinyJob {
  project: Project;
  base: Base;
  /** The base is a merge base, from which nothing need be taken away. */
  isExact: boolean;
  isDeciding: boolean;
  ownPaths: string[] | undefined;
  /** By each check's ref. */
  proofs: ReadonlyMap<string, JudgedProof>;
  /** Absent if the plan has no checks. */
  checks: CheckJudge | undefined;
  deadline: number;
}

export interface CheckScrutiny {
  concerns: Concern[];
  traced: TracedRun | undefined;
  /** How many of the change's new tests passed in its run. */
  newTestCount: number;
  /** The changed files that its inputs cover. */
  covered: Set<string>;
  unrunLines: string[];
  /** Its run ran no test, though the project has some. */
  missesTests: boolean;
}

export interface Scrutiny {
  /** Undefined outside Git, and where Git could not say. */
  change: Change | undefined;
  /** These concern every check. */
  concerns: Concern[];
  stillFailing: Concern[];
  added: WrittenTest[];
  /** Failures in the change's files of tests, which have not been written since. */
  failures: TestHistory['failures'];
  byCheck: Map<string, CheckScrutiny>;
}

type Weakenings = Awaited<ReturnType<typeof findWeakenings>>;

export class Scrutineer {
  private readonly weakenings = new LRUCache<string, Weakenings>({ max: 32 });
  private readonly known = new LRUCache<string, { history: TestHistory; scrutiny: Scrutiny }>({
    max: 32,
  });

  constructor(
    private readonly changes: ChangeReader,
    private readonly syntax: ProofNeeds['syntax'],
  ) {}

  async scrutinise(job: ScrutinyJob): Promise<Scrutiny> {
    const { project, base, proofs, checks, deadline } = job;
    const runIds = [...proofs.values()].flatMap((proof) => decidingRunOf(proof) ?? []);
    const [[change, problem], history = NO_HISTORY] = await Promise.all([
      this.readChange(job),
      checks?.testsSince({ lastRun: base.lastRun, at: base.at }, project, runIds, deadline),
    ]);
    const states = [...proofs].map(([ref, proof]) => [
      ref,
      decidingRunOf(proof),
      proof.declaration,
      proof.facts?.inputs.digest,
      proof.facts?.blindSpots,
    ]);
    const key = digestOf(project.id, change?.key, problem, states);
    const known = this.known.get(key);
    if (known?.history === history) return { ...known.scrutiny, change };

    const scrutiny = await this.examine(job, change, history);
    if (problem)
      scrutiny.concerns.push(
        unseenChange(`the change since the base cannot be read. ${problem}`, runIds),
      );
    this.known.set(key, { history, scrutiny: { ...scrutiny, change: undefined } });
    return scrutiny;
  }

  private async readChange(job: ScrutinyJob): Promise<[Change | undefined, problem?: string]> {
    const { base } = job;
    if (base.commit === null) return [undefined];
    try {
      return [await this.changes.read({ ...job, base: { ...base, commit: base.commit } })];
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return [undefined, error.message];
    }
  }

  private async examine(
    job: ScrutinyJob,
    change: Change | undefined,
    history: TestHistory,
  ): Promise<Scrutiny> {
    const { findings, added, moved } = await this.weakeningsIn(job, change);
    const ofRuns = new RunConcerns(job.project.root, change, findings);
    const byCheck = new Map<string, CheckScrutiny>();
    for (const [ref, proof] of job.proofs) {
      const { facts } = proof;
      if (!facts) continue;
      const traced = history.runs[decidingRunOf(proof) ?? ''];
      const concerns = [
        ...findings.filter(({ checks }) => checks?.includes(ref)).map(concern),
        ...(traced && proof.standing === 'passed' ? ofRuns.ofPass(traced, facts) : []),
        ...facts.blindSpots.map((why) =>
          concern({ code: 'inputs_blind', file: facts.manifestFile, why, content: why }),
        ),
      ];
      byCheck.set(ref, {
        concerns,
        traced,
        ...(await this.groundsOf(job, proof, facts, change, added)),
      });
    }

    const concerns = findings.filter(({ checks }) => !checks).map(concern);
    concerns.push(...(await lostInMove(job, moved)));
    const unread = change?.unread.filter((path) => isTestPath(path) || mayBeSetUp(path)) ?? [];
    if (unread.length > 0) {
      concerns.push(
        unseenChange(
          `the change is too large to read, and ${unread.length} files of tests were left out`,
          change?.key,
        ),
      );
    }
    const stillFailing = ofRuns.stillFailing(history);
    return {
      change,
      concerns,
      stillFailing,
      added,
      failures: ofRuns.onPresentTests(history),
      byCheck,
    };
  }

  private async weakeningsIn(
    { project, proofs, deadline }: ScrutinyJob,
    change: Change | undefined,
  ): Promise<Weakenings> {
    if (!change?.files.length) return { findings: [], added: [], moved: [] };
    const setUps = [...proofs].flatMap(([ref, { facts }]) =>
      facts ? [{ ref, folder: facts.folder, words: facts.words, scripts: facts.scripts }] : [],
    );
    const key = digestOf(change.key, setUps);
    const found =
      this.weakenings.get(key) ??
      (await findWeakenings(
        { root: project.root, files: change.files },
        setUps,
        this.syntax,
        deadline,
      ));
    this.weakenings.set(key, found);
    return found;
  }

  private async groundsOf(
    { project, checks, deadline }: ScrutinyJob,
    proof: JudgedProof,
    { inputs, tests, hasCoverage, givenArguments }: CheckFacts,
    change: Change | undefined,
    added: WrittenTest[],
  ): Promise<Omit<CheckScrutiny, 'concerns' | 'traced'>> {
    const pass = proof.standing === 'passed' ? proof.run_id : undefined;
    const havePassed =
      pass && tests && added.length > 0 ? await checks?.havePassed(pass, added, deadline) : [];
    const coverage = pass && hasCoverage ? await checks?.coverageOf(pass, deadline) : [];
    const inputPaths = filesIn(inputs.list).map(({ path }) => path);
    const changed = new Set(change?.files.map(({ path }) => path));

    const hasTests = async (): Promise<boolean> => {
      const tracked = (await this.changes.checkoutOf(project.root, deadline).trackedFiles()) ?? [];
      return [...inputPaths, ...tracked].some(isTestPath);
    };
    const ranNone = tests !== undefined && tests.passed + tests.failed === 0;
    return {
      newTestCount: havePassed?.filter(Boolean).length ?? 0,
      covered: new Set(inputPaths.filter((path) => changed.has(path))),
      unrunLines: unrunLines(change?.files ?? [], coverage ?? []),
      missesTests:
        ranNone && (tests.skipped > 0 || givenArguments.length > 0 || (await hasTests())),
    };
  }
}

/** No list of names says where every runner looks, so a test that moved must be seen to pass there. */
async function lostInMove(
  { proofs, checks, deadline }: ScrutinyJob,
  moved: WrittenTest[],
): Promise<Concern[]> {
  const passes = [...proofs.values()].filter(
    ({ standing, facts }) => standing === 'passed' && facts?.tests,
  );
  if (!passes.some(({ facts }) => facts?.givenArguments.length === 0)) return [];
  let unseen = moved;
  for (const { run_id } of passes) {
    const havePassed =
      run_id && unseen.length > 0 ? await checks?.havePassed(run_id, unseen, deadline) : [];
    unseen = unseen.filter((_test, at) => !havePassed?.[at]);
  }
  // A runner may name a test otherwise than the code does, so one that passed vouches for its file.
  const isUnseen = new Set(unseen);
  const reached = new Set(moved.filter((test) => !isUnseen.has(test)).map(({ file }) => file));
  const why = 'was moved or renamed, and no check has seen it pass since';
  return unseen
    .filter(({ file }) => !reached.has(file))
    .map(({ file, name, line, steps }) =>
      concern({ code: 'tests_removed', file, test: name, line, why, content: steps }),
    );
}

function decidingRunOf({ standing, run_id }: JudgedProof): string | undefined {
  return standing === 'passed' || standing === 'failed' ? run_id : undefined;
}

function unseenChange(why: string, content: unknown): Concern {
  return concern({ code: 'inputs_blind', why, content });
}
