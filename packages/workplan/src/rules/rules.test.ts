import { HubError } from '@repohub/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readEvents } from '../ledger/read-events.ts';
import { completeTask } from './complete-task.ts';
import { addTasks, createPlan, resumePlan } from './decide.ts';
import { evolve } from './evolve.ts';
import { statusOf, taskIdAt } from './plan.ts';
import { updateTask } from './update-task.ts';

const AT = '2026-01-01T00:00:00.000Z';
const worktree = { id: 'w', repositoryId: 'r' };

const place = fc.nat(6);
const places = fc.uniqueArray(place, { maxLength: 2 });
const reason = fc.constantFrom('why', 'why', undefined);
const commands = fc.array(
  fc.oneof(
    fc.record({ kind: fc.constant('add'), waits: places, isChecked: fc.boolean() }),
    fc.record({
      kind: fc.constant('move'),
      place,
      status: fc.constantFrom('pending', 'in_progress', 'blocked', 'cancelled'),
      reason,
    }),
    fc.record({ kind: fc.constant('link'), place, waits: places }),
    fc.record({ kind: fc.constant('complete'), place, passes: fc.boolean() }),
    fc.record({ kind: fc.constant('resume'), session: fc.constantFrom('a', 'b') }),
  ),
  { maxLength: 60, size: 'max' },
);

const isClosed = ({ status }) => status === 'completed' || status === 'cancelled';
const leadsTo = (tasks, waits, goal) =>
  waits.some((next) => next === goal || leadsTo(tasks, tasks[next].waits, goal));
const mustWait = (tasks, waits) => waits.some((next) => !isClosed(tasks[next]));

/** The readme's rules, written a second time. Each changes `tasks`, or gives the code of a refusal. */
const model = {
  add(tasks, { waits, isChecked }) {
    if (waits.some((next) => next > tasks.length)) return 'TASK_NOT_FOUND';
    if (waits.includes(tasks.length)) return 'DEPENDENCY_CYCLE';
    tasks.push({ status: tasks.length === 0 ? 'in_progress' : 'pending', waits, isChecked });
  },
  move(tasks, { place, status, reason }) {
    const task = tasks[place];
    if (task.status === status) return;
    const stops = status === 'blocked' || status === 'cancelled';
    if (stops && isClosed(task)) return 'invalid_transition';
    if ((stops || isClosed(task)) && !reason) return 'invalid_argument';
    if (status === 'in_progress' && mustWait(tasks, task.waits)) return 'DEPENDENCY_INCOMPLETE';
    task.status = status;
    for (const other of tasks.filter((other) => other !== task && other.status === 'in_progress')) {
      if (status === 'in_progress' || mustWait(tasks, other.waits)) other.status = 'pending';
    }
  },
  link(tasks, { place, waits }) {
    const task = tasks[place];
    if (waits.some((next) => next >= tasks.length)) return 'TASK_NOT_FOUND';
    if (String(waits) === String(task.waits)) return;
    if (isClosed(task)) return 'invalid_transition';
    if (leadsTo(tasks, waits, place)) return 'DEPENDENCY_CYCLE';
    if (task.status === 'in_progress' && mustWait(tasks, waits)) return 'DEPENDENCY_INCOMPLETE';
    task.waits = waits;
  },
  complete(tasks, { place, passes }) {
    const task = tasks[place];
    if (isClosed(task) || task.status === 'blocked') return 'invalid_transition';
    if (mustWait(tasks, task.waits)) return 'DEPENDENCY_INCOMPLETE';
    if (task.isChecked && !passes) return 'VERIFICATION_REQUIRED';
    task.status = 'completed';
  },
  resume(tasks) {
    if (tasks.length === 0 || !tasks.every(isClosed)) return;
    return tasks.some((task) => task.status === 'completed') ? 'PLAN_COMPLETED' : 'PLAN_ABANDONED';
  },
};

const rules = {
  add(plan, { waits, isChecked }) {
    const checks = isChecked ? [{ ref: 'unit', declaration: 'd' }] : [];
    const task = { title: 't', description: '', verification: [], checks };
    const tasks = [{ ...task, dependsOn: waits.map(taskIdAt) }];
    return addTasks(plan, { tasks, autoStart: true }, AT);
  },
  move: (plan, { place, status, reason }) =>
    updateTask(plan, { taskID: taskIdAt(place), fields: {}, status, reason }, AT),
  link: (plan, { place, waits }) =>
    updateTask(plan, { taskID: taskIdAt(place), fields: { dependsOn: waits.map(taskIdAt) } }, AT),
  complete(plan, { place, passes }) {
    const judgement = { standing: passes ? 'passed' : 'failed', declaration: 'd', run_id: 'run' };
    const command = { taskID: taskIdAt(place), results: [] };
    return completeTask(plan, command, new Map([['unit', judgement]]), AT);
  },
  resume: (plan, { session }) =>
    resumePlan(
      plan,
      { expectedRevision: plan.revision, reason: 'why', own: undefined, home: '/' },
      { session, worktree, at: AT },
    ),
};

function decide(plan, command) {
  try {
    return { event: rules[command.kind](plan, command) };
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    return { code: error.code };
  }
}

it('agrees with a model, and replays to its snapshot, after any sequence of commands', () => {
  const seen = new Set();
  const property = fc.property(commands, (sequence) => {
    const start = { planID: 'plan_0123456789abcdef', objective: 'o', constraints: [], tasks: [] };
    const first = createPlan({ ...start, autoStart: true }, { session: 'a', worktree, at: AT });
    const lines = [JSON.stringify(first)];
    const tasks = [];
    let plan = evolve(undefined, first);

    for (const command of sequence) {
      const before = structuredClone(plan);
      const { event, code } = decide(plan, command);
      const isUnknown = command.place >= tasks.length;
      expect(code).toBe(isUnknown ? 'TASK_NOT_FOUND' : model[command.kind](tasks, command));
      const next = event ? evolve(plan, event) : plan;
      expect(plan).toEqual(before);
      plan = next;
      if (event) lines.push(JSON.stringify(event));
      seen.add(code ?? event?.type).add(statusOf(plan));
      expect(plan.tasks.map(({ status, dependsOn }) => [status, dependsOn])).toEqual(
        tasks.map(({ status, waits }) => [status, waits.map(taskIdAt)]),
      );
    }
    expect(plan.revision).toBe(lines.length);
    expect(readEvents(lines, 'The ledger').plan).toEqual(plan);
  });
  fc.assert(property, { seed: 5, numRuns: 400 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'task.completed',
      'plan.transferred',
      'DEPENDENCY_CYCLE',
      'DEPENDENCY_INCOMPLETE',
      'VERIFICATION_REQUIRED',
      'PLAN_COMPLETED',
      'PLAN_ABANDONED',
    ]),
  );
});
