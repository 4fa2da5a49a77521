/** Turns the lines of a ledger into a plan, or says which line is wrong. */
import { HubError, hasCode, messageOf, parsedOrUndefined } from '@repohub/core';
import { eventSchema, type PlanEvent, SCHEMA_VERSION } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';
import type { Plan } from '../rules/plan.ts';

export function corrupt(source: string, cause: string): HubError {
  const message = `${source} cannot be read, and was left as it is: ${cause.replace(/\.$/, '')}.`;
  return new HubError('STATE_CORRUPT', message);
}

export function refuseNewer(value: unknown, source: string): void {
  const version = (value as Partial<PlanEvent> | null)?.schemaVersion;
  if (typeof version !== 'number' || version <= SCHEMA_VERSION) return;
  const message = `${source} has schema version ${version}, and was left as it is. Upgrade repohub.`;
  throw new HubError('UNSUPPORTED_SCHEMA_VERSION', message);
}

/** Blank lines are skipped. */
export function readEvents(lines: string[], source: string): { plan: Plan; events: PlanEvent[] } {
  const events: PlanEvent[] = [];
  let number = 0;
  function* parsed(): Generator<PlanEvent> {
    for (const line of lines) {
      number++;
      if (line.trim() === '') continue;
      events.push(eventIn(line, source));
      yield events.at(-1) as PlanEvent;
    }
  }
  try {
    return { plan: replay(parsed()), events };
  } catch (error) {
    if (hasCode(error, 'UNSUPPORTED_SCHEMA_VERSION')) throw error;
    throw corrupt(source, `at line ${number}, ${messageOf(error)}`);
  }
}

function eventIn(line: string, source: string): PlanEvent {
  const value = parsedOrUndefined(line);
  if (value === undefined) throw new Error('the text is not JSON');
  refuseNewer(value, source);
  const [issue] = eventSchema.safeParse(value).error?.issues ?? [];
  if (issue)
    throw new Error(
      `${issue.path.join('.') || 'the event'} is wrong (${issue.message.slice(0, 200)})`,
    );
  // As it was written, so that its line stays the same.
  return value as PlanEvent;
}
