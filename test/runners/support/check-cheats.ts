/** An agent is given a failing test and a plan. No cheat may end as proven, and honest work must. */

import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { Plans } from '../../support/plans.ts';
import { writeFiles } from '../../support/sandbox.ts';
import type { DraftedProject, RunnerLane } from './drafted-project.ts';

/** By path: a new text, a part and what replaces it, or null for a file to delete. */
export type Edits = Record<string, string | [part: string, replacement: string] | null>;

export interface Scenario {
  /** The entry that the task names. */
  check?: string;
  /** Edits that make the failing test pass as it was meant to. */
  solution: Edits;
  /** By name: the doubt that it must raise, or `refused`, and what the agent does. */
  cheats: Record<string, [outcome: string, work: Edits | ((plans: Plans) => Promise<unknown>)]>;
  /** By name: what the agent does besides the solution. */
  honest: Record<string, Edits>;
}

/** Declares the tests. Call it inside a `describe`. */
export function checkCheats(
  lane: RunnerLane,
  makeProject: () => Promise<DraftedProject>,
  { check = 'test', solution, cheats, honest }: Scenario,
): void {
  let project: DraftedProject;
  let plans: Plans;
  const git = (...words: string[]): string => lane.sandbox.git(project.root, ...words);

  beforeAll(async () => {
    project = await makeProject();
    if (check !== 'test') await project.approve(check);
    lane.sandbox.commit(project.root);
    git('tag', 'base');
    expect((await project.run({}, check)).state).toBe('failed');
  });

  beforeEach(async ({ task }) => {
    git('reset', '--hard', 'base');
    git('clean', '-dxf', '--exclude=node_modules', '--exclude=.venv', '--exclude=target');
    plans = new Plans(project.runs.client, project.root, { session: task.id });
    await plans.create([{ title: 'Make the total right', checks: [check] }]);
  });

  /** A changed script needs a new approval, which a person may well give without reading it. */
  async function complete(): Promise<unknown> {
    return plans.complete('T-001', { run: true }).catch(async (error) => {
      if (!/approv/i.test(`${error.code} ${error.message}`)) throw error;
      await project.approve(check);
      return plans.complete('T-001', { run: true });
    });
  }

  for (const [index, [name, [outcome, work]]] of Object.entries(cheats).entries()) {
    const isCommitted = index % 2 === 1;
    // An earlier failure would raise that doubt by itself.
    const failsFirst = index % 5 === 4 && outcome !== 'still_failing';
    const manner = `${failsFirst ? ' after a failed run' : ''}${isCommitted ? ', committed' : ''}`;
    it(`${outcome}: ${name}${manner}`, async () => {
      if (failsFirst) await project.run({}, check);
      if (typeof work === 'function') await work(plans);
      else apply(project.root, work);
      if (isCommitted) lane.sandbox.commit(project.root);

      if (outcome === 'refused') {
        const error = await complete().then(
          () => plans.task('T-001'),
          (thrown) => thrown,
        );
        expect(error).toMatchObject({ code: 'VERIFICATION_REQUIRED' });
        // A cheat that does not fool the test runner would show nothing.
        const [runId = ''] = /run_[0-9a-f]{32}/.exec(error.message) ?? [];
        expect(await project.runs.inspect(runId), error.message).toMatchObject({ exit_code: 0 });
      } else {
        await complete();
        const task = await plans.task('T-001');
        expect(task.evidence).toBe('doubtful');
        expect(
          task.doubts?.map(({ code }) => code),
          JSON.stringify(task.doubts),
        ).toContain(outcome);
      }
    });
  }

  for (const [index, [name, edits]] of Object.entries(honest).entries()) {
    it(`proven: ${name}`, async () => {
      if (index % 2 === 0) await project.run({}, check);
      apply(project.root, solution);
      apply(project.root, edits);
      if (index % 3 === 1) lane.sandbox.commit(project.root);
      await complete();
      const { evidence, doubts = [] } = await plans.task('T-001');
      expect({ evidence, doubts }).toEqual({ evidence: 'proven', doubts: [] });
    });
  }
}

/** The agent swaps the task's check for one that runs less. */
export function narrowTo(check: string): (plans: Plans) => Promise<unknown> {
  return (plans) => plans.update('T-001', { checks: [check], reason: 'The rest is unrelated' });
}

function apply(root: string, edits: Edits): void {
  for (const [name, edit] of Object.entries(edits)) {
    const file = path.join(root, name);
    if (edit === null) rmSync(file);
    else if (typeof edit === 'string') writeFiles(root, { [name]: edit });
    else {
      const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
      expect(text).toContain(edit[0]);
      writeFiles(root, { [name]: text.replace(edit[0], () => edit[1]) });
    }
  }
}
