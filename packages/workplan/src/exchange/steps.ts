/**
 * A plan's steps are its events as every hub sees them. Who holds the plan or a task, and what runs
 * showed, concern one hub, so two hubs that differ only in those have the same steps.
 */
import { isRecord, sha256Hex } from '@repohub/core';
import { COMMIT_SHAPE } from '@repohub/core/git';
import type { Base, Completion, EventOf, PlanEvent } from '../rules/events.ts';

const NOWHERE = { id: '', repositoryId: '' };
/** A plan without a base would raise no doubt, where one whose base is unknown says so. */
const UNKNOWN_COMMIT = '0'.repeat(40);
const LOCAL_TYPES = ['plan.transferred', 'plan.diverged', 'task.claimed', 'task.lapsed'];

/** The id under which all hubs know the plan. */
export function originOf([first]: PlanEvent[]): string {
  const { origin, planID } = first as EventOf<'plan.created'>;
  return origin ?? planID;
}

export function isStep({ type }: PlanEvent): boolean {
  return !LOCAL_TYPES.includes(type);
}

/** The steps are a ledger of their own, whose steps are the same again. */
export function stepsOf(events: PlanEvent[]): PlanEvent[] {
  const planID = originOf(events);
  return events
    .filter(isStep)
    .map((event, at) => ({ ...withoutHub(event), planID, revision: at + 1 }));
}

/** For each step, a hash of it and all before it. The author's name is no part of a step. */
export function marksOf(steps: PlanEvent[]): string[] {
  let mark = '';
  return steps.map(({ author: _author, ...step }) => {
    mark = sha256Hex(mark + JSON.stringify(step, withSortedKeys)).slice(0, 32);
    return mark;
  });
}

function withoutHub(event: PlanEvent): PlanEvent {
  switch (event.type) {
    case 'plan.created':
      return { ...event, origin: undefined, worktree: NOWHERE, owner: null, base: baseOf(event) };
    case 'tasks.added':
      return { ...event, base: undefined };
    case 'task.completed':
      return { ...event, completion: wordsOf(event.completion) };
    default:
      return event;
  }
}

/** What is left out would excuse changes on the sender's word. */
function baseOf({ base, at }: EventOf<'plan.created'>): Base {
  const commit = base?.commit && COMMIT_SHAPE.test(base.commit) ? base.commit : UNKNOWN_COMMIT;
  const { branch, earlierChecks } = base ?? {};
  return { commit, branch, otherTips: [], at: base?.at ?? at, earlierChecks };
}

/** A result is often pasted output, so it stays at home with the passes. */
function wordsOf({ summary, results, reason }: Completion): Completion {
  const attested = results.map(({ requirement, passed }) => ({ requirement, passed }));
  return { summary, results: attested, passes: [], reason };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)),
  );
}
