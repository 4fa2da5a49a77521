import { type EventEmitter, once } from 'node:events';
import { HubError } from '@repohub/core';
import type { Duration } from '../replies.ts';

export type Decision = Duration | 'deny';

/** `decisions` emits each under its request's id. Undefined if no one has decided in time. */
export async function awaitEvent(
  decisions: EventEmitter,
  id: string,
  waitMs: number,
): Promise<Decision | undefined> {
  const signal = AbortSignal.timeout(Math.ceil(waitMs));
  const [decision] = await once(decisions, id, { signal }).catch(() => []);
  return decision;
}

export function noSuchRequest(id: string): HubError {
  const message = `${id} has been decided, or has expired. repohub approve lists those that wait.`;
  return new HubError('record_not_found', message);
}
