/** Plans in a sync: one file for each line of steps, named by its last mark. */
import { HubError, plural } from '@repohub/core';
import { parseSyncFile, refusal, refuseFuture, SYNC_FORMAT } from '@repohub/core/archive';
import type { Arrival, Exchange, Offer, SyncPart } from '@repohub/core/sync';
import * as z from 'zod';
import { parseCheck } from '../rules/check-refs.ts';
import { MAX_TASKS } from '../rules/decide.ts';
import { eventSchema, type PlanEvent, type TaskFields } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';
import { type Plan, refuseCycles, requireTask, statusOf } from '../rules/plan.ts';
import { PlanMerger, titleOf } from './merge.ts';
import { marksOf, stepsOf } from './steps.ts';

const MAX_STEPS = 100_000;
/** The tools take no more than these. */
const MAX_TEXT_LENGTH = 8000;
const MAX_ENTRIES: Record<string, number> = {
  tasks: MAX_TASKS,
  dependsOn: 2000,
  checks: 16,
  earlierChecks: MAX_TASKS,
};
const MAX_OTHER_ENTRIES = 128;

const fileSchema = z.object({
  format: z.literal(SYNC_FORMAT),
  steps: z.array(eventSchema).min(1).max(MAX_STEPS),
});

export const planFiles: SyncPart = {
  prefix: 'plan_',
  open: (context) => new PlanExchange(new PlanMerger(context)),
};

class PlanExchange implements Exchange {
  /** The remote's sound files, and the names of all that they continue. */
  private readonly present = new Set<string>();
  private readonly covered = new Set<string>();

  constructor(private readonly merger: PlanMerger) {}

  take(name: string, content: unknown): Arrival | undefined {
    const steps = soundSteps(content);
    const names = namesOf(steps);
    if (name !== names.at(-1)) throw refusal('Its name does not fit its content.');
    this.present.add(name);
    for (const each of names) this.covered.add(each);
    return this.merger.merge(steps);
  }

  *offers(author: string): Iterable<Offer> {
    for (const events of this.merger.ledgers()) {
      const steps = stepsOf(events).map((step) => ({ ...step, author: step.author ?? author }));
      const names = namesOf(steps);
      const file = names.at(-1) as string;
      if (this.covered.has(file)) continue;
      this.covered.add(file);

      const plan = replay(events);
      const content = { format: SYNC_FORMAT, steps };
      const replaces = names.filter((name) => this.present.has(name));
      const detail = `${replaces.length > 0 ? 'changed, ' : ''}${statusOf(plan)}, ${plural(plan.tasks.length, 'task')}`;
      const problem = problemWith(content);
      yield {
        id: plan.planID,
        title: titleOf(plan),
        detail,
        file,
        content,
        replaces,
        citedPaths: [],
        problem,
      };
    }
  }
}

function namesOf(steps: PlanEvent[]): string[] {
  return marksOf(steps).map((mark) => `${steps[0]?.planID}.${mark}.json`);
}

function problemWith(content: object): string | undefined {
  try {
    soundSteps(content);
    return undefined;
  } catch (error) {
    if (error instanceof HubError) return error.message;
    throw error;
  }
}

/** Whatever the file says of owners, claims and runs is dropped. */
function soundSteps(content: unknown): PlanEvent[] {
  const given = parseSyncFile(fileSchema, content).steps;
  replayed(given);
  const steps = stepsOf(given);
  for (const step of steps) {
    if (!step.author) throw refusal(`Step ${step.revision} has no author.`);
    refuseFuture(step.at);
    if (step.type === 'plan.created' && step.base) refuseFuture(step.base.at);
    if ('taskID' in step && !/^T-\d+$/.test(step.taskID))
      throw refusal(`Step ${step.revision} names no task.`);
    refuseExcess(step, `Step ${step.revision}`, '');
    for (const ref of refsIn(step)) parseCheck(ref);
  }
  const plan = replayed(steps);
  if (plan.tasks.length > MAX_TASKS) throw refusal(`It has over ${MAX_TASKS} tasks.`);
  refuseCycles(
    plan.tasks.map(({ id }) => id),
    (id) => requireTask(plan, id).dependsOn,
  );
  return steps;
}

function replayed(events: PlanEvent[]): Plan {
  try {
    return replay(events);
  } catch (error) {
    throw refusal(`It is no ledger: ${(error as Error).message}`);
  }
}

function refsIn(step: PlanEvent): string[] {
  const changed: Partial<TaskFields>[] =
    'tasks' in step ? step.tasks : 'fields' in step ? [step.fields] : [];
  const earlier = ('base' in step && step.base?.earlierChecks) || [];
  return [...earlier, ...changed.flatMap(({ checks = [] }) => checks.map(({ ref }) => ref))];
}

function refuseExcess(value: unknown, subject: string, field: string): void {
  const limit =
    typeof value === 'string' ? MAX_TEXT_LENGTH : (MAX_ENTRIES[field] ?? MAX_OTHER_ENTRIES);
  if ((typeof value === 'string' || Array.isArray(value)) && value.length > limit)
    throw refusal(`${subject} has too much in ${field}; the limit is ${limit}.`);
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value))
    refuseExcess(inner, subject, Array.isArray(value) ? field : key);
}
