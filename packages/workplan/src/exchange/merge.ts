/**
 * The one merge of plans, for a sync and for an archive. A ledger only grows: steps that continue a
 * plan are appended to it, and steps that part from it become a second plan beside it.
 */
import path from 'node:path';
import { nameSome, preview, sha256Hex } from '@repohub/core';
import { refusal } from '@repohub/core/archive';
import { statIfPresent } from '@repohub/core/files';
import type { Arrival, SyncContext } from '@repohub/core/sync';
import { eq } from 'drizzle-orm';
import { mirrorsIn } from '../ledger/mirrored-ids.ts';
import { PlanStore } from '../ledger/plan-store.ts';
import { provenPlans } from '../ledger/schema.ts';
import { headerAfter } from '../rules/decide.ts';
import { newPlanId, type PlanEvent } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';
import { isHeld, type Plan } from '../rules/plan.ts';
import { isStep, marksOf, originOf, stepsOf } from './steps.ts';

const MAX_LINES = 16;
const TITLE_LENGTH = 96;

interface Line {
  events: PlanEvent[];
  marks: string[];
}

export class PlanMerger {
  private readonly store: PlanStore;
  /** The ids of the repository's plans, by their origin. */
  private readonly families = new Map<string, string[]>();

  constructor(private readonly context: SyncContext) {
    this.store = new PlanStore(context.database);
    for (const { id } of this.store.ofRepository(context.project.repositoryId)) {
      const first = this.store.linesDownFrom(id, 1, 1).map((line) => JSON.parse(line));
      this.addToFamily(originOf(first), id);
    }
  }

  *ledgers(): Generator<PlanEvent[]> {
    for (const ids of this.families.values()) for (const id of ids) yield this.eventsOf(id);
  }

  knows(events: PlanEvent[]): boolean {
    return this.families.has(originOf(events));
  }

  /** Call it in a transaction, with a sound ledger. Undefined if a plan here has all of its steps. */
  merge(events: PlanEvent[]): Arrival | undefined {
    const origin = originOf(events);
    const steps = events.filter(isStep);
    const marks = marksOf(stepsOf(events));
    const lines = (this.families.get(origin) ?? []).map((id): Line => {
      const events = this.eventsOf(id);
      return { events, marks: marksOf(stepsOf(events)) };
    });
    if (lines.some((line) => line.marks[marks.length - 1] === marks.at(-1))) return undefined;

    const continued = lines.find((line) => marks[line.marks.length - 1] === line.marks.at(-1));
    if (continued) return this.extend(continued.events, steps.slice(continued.marks.length));
    if (lines.length >= MAX_LINES) throw refusal(`${origin} has gone ${MAX_LINES} ways already.`);
    const parting = marks.find((mark, at) => lines.every((line) => line.marks[at] !== mark));
    const planID = this.freeId(lines.length === 0 ? origin : idFrom(parting as string));
    return this.add(planID, origin, steps, lines);
  }

  private extend(events: PlanEvent[], steps: PlanEvent[]): Arrival {
    const before = replay(events);
    const plan = this.append(events, steps);
    // That all its checks once held says nothing of what another hub has made of it.
    this.context.database.delete(provenPlans).where(eq(provenPlans.planId, plan.planID)).run();
    return arrivalOf(plan, steps, 'updated', changesWorthANote(before, plan));
  }

  private add(planID: string, origin: string, steps: PlanEvent[], others: Line[]): Arrival {
    const { id, repositoryId } = this.context.project;
    const home = {
      worktree: { id, repositoryId },
      owner: null,
      origin: origin === planID ? undefined : origin,
    };
    const events = steps.map((step, at) => ({
      ...step,
      ...(step.type === 'plan.created' && home),
      planID,
      revision: at + 1,
    }));
    const plan = replay(events);
    this.store.append(plan, events);

    const otherIds = others.map((other) => {
      const { planID: otherID } = this.noteDivergence(other.events, planID);
      this.noteDivergence(this.eventsOf(planID), otherID);
      return otherID;
    });
    this.addToFamily(origin, planID);
    if (otherIds.length === 0) return arrivalOf(plan, steps, 'new', []);
    const note = `It is another line of ${nameSome(otherIds)}, which went on differently. Both are kept: finish one, and cancel the other's open tasks.`;
    return arrivalOf(plan, steps, 'conflict', [note]);
  }

  private noteDivergence(events: PlanEvent[], other: string): Plan {
    const header = headerAfter(events.at(-1) as PlanEvent, new Date().toISOString());
    return this.append(events, [{ ...header, type: 'plan.diverged', other }]);
  }

  private append(events: PlanEvent[], steps: PlanEvent[]): Plan {
    const { planID, revision } = events.at(-1) as PlanEvent;
    const added = steps.map((step, at) => ({ ...step, planID, revision: revision + at + 1 }));
    const plan = replay([...events, ...added]);
    this.store.append(plan, added);
    return plan;
  }

  /** Another clone on this hub may have the id, or a mirror that waits to be recovered. */
  private freeId(wanted: string): string {
    const mirror = path.join(mirrorsIn(this.context.stateDirectory), wanted);
    return this.store.find(wanted) || statIfPresent(mirror) ? newPlanId() : wanted;
  }

  private eventsOf(id: string): PlanEvent[] {
    return this.store.lines(id).map((line) => JSON.parse(line));
  }

  private addToFamily(origin: string, id: string): void {
    this.families.set(origin, [...(this.families.get(origin) ?? []), id]);
  }
}

/** Every hub that gets this line second gives it the same id. */
function idFrom(mark: string): string {
  return `plan_${sha256Hex(mark).slice(0, 16)}`;
}

export function titleOf({ objective }: Plan): string {
  return preview(objective, TITLE_LENGTH);
}

function arrivalOf(
  plan: Plan,
  steps: PlanEvent[],
  outcome: Arrival['outcome'],
  notes: string[],
): Arrival {
  return { id: plan.planID, title: titleOf(plan), author: steps.at(-1)?.author, outcome, notes };
}

/** How the plan now asks for less, and whose work was cut short. */
function changesWorthANote(before: Plan, after: Plan): string[] {
  const notes = before.tasks.flatMap((was, at) => {
    const now = after.tasks[at] ?? was;
    const lost = [
      ...now.amendments.slice(was.amendments.length).map(({ check }) => check),
      ...was.verification.filter((text) => !now.verification.includes(text)),
    ].map((text) => preview(text, TITLE_LENGTH));
    const isCancelled = now.status === 'cancelled' && was.status !== 'cancelled';
    return [
      lost.length > 0 && `${was.id} no longer needs ${nameSome(lost)}.`,
      isCancelled && `${was.id} was cancelled.`,
      was.status === 'completed' &&
        now.completion?.at !== was.completion?.at &&
        `${was.id} was reopened.`,
      isHeld(was) && !isHeld(now) && `${was.id} was held here, and is ${now.status} now.`,
    ];
  });
  const isAbandoned = before.abandonedBecause === undefined && after.abandonedBecause !== undefined;
  return [isAbandoned && 'It was abandoned.', ...notes].filter((note) => note !== false);
}
