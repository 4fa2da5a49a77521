/** The page's way to the hub. */

import type { DashboardOperations } from '@repohub/daemon/dashboard';
import { useEffect, useState } from 'preact/hooks';
import type * as z from 'zod';
import { forgetSignIn, sessionKey } from './sign-in.ts';
import { forPeople } from './wording.ts';

const INTERVAL_MS = 1000;
/** A slow answer is asked for less often, so that an open page takes little of the hub's time. */
const PAUSE_PER_MS = 10;
const MAX_INTERVAL_MS = 15_000;
const SIGNED_OUT_PAGE = '/dashboard/signed-out';

/** A hub that is suspended takes a request and never answers it. */
export const PATIENCE_MS = 5000;
export const NO_ANSWER = 'The hub is not answering.';

export type Input<Name extends keyof DashboardOperations> = z.input<
  DashboardOperations[Name]['input']
>;
export type Reply<Name extends keyof DashboardOperations> = Awaited<
  ReturnType<DashboardOperations[Name]['handler']>
>;

export interface Live<Data> {
  data?: Data;
  /** If `data` is set too, it is from before the failure. */
  problem?: string;
}

interface Polling {
  intervalMs?: number;
  timeoutMs?: number;
}

async function post(name: string, input: object, timeoutMs?: number): Promise<unknown> {
  const response = await fetch(`/dashboard/api/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-csrf-token': sessionKey() },
    body: JSON.stringify(input),
    signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined,
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (!response || !reply) throw new Error(NO_ANSWER);
  if (response.ok) return reply;
  if (response.status === 401 || reply.details?.sign_in)
    location.replace(`${SIGNED_OUT_PAGE}${sessionKey() ? location.hash : ''}`);
  throw new Error(forPeople(reply.message));
}

export function ask<Name extends keyof DashboardOperations>(
  name: Name,
  input: Input<Name>,
  timeoutMs?: number,
): Promise<Reply<Name>> {
  return post(name, input, timeoutMs) as Promise<Reply<Name>>;
}

/** The browser forgets the sign-in at once. This rejects if the hub could not be told. */
export async function signOut(): Promise<void> {
  const telling = post('sign-out', {}, PATIENCE_MS);
  forgetSignIn();
  await telling;
  location.replace(SIGNED_OUT_PAGE);
}

/** Makes every live view ask again now, as after a decision. */
export function refresh(): void {
  document.dispatchEvent(new Event('refresh'));
}

/**
 * Polls while the page is visible, since an edit can make evidence and memos stale without any
 * event.
 */
export function useLive<Name extends keyof DashboardOperations>(
  name: Name,
  input: Input<Name>,
  { intervalMs = INTERVAL_MS, timeoutMs }: Polling = {},
): Live<Reply<Name>> {
  const question = JSON.stringify([name, input]);
  const [state, setState] = useState<Live<Reply<Name>> & { question?: string }>({});
  useEffect(() => {
    let timer: number | undefined;
    let round = 0;
    async function poll(): Promise<void> {
      clearTimeout(timer);
      const own = ++round;
      const startedAt = Date.now();
      const news = await ask(name, input, timeoutMs).then(
        (data) => ({ data, problem: undefined }),
        (error: Error) => ({ problem: error.message }),
      );
      if (own !== round) return;
      setState((earlier) => ({ ...(earlier.question === question && earlier), ...news, question }));
      const inProportion = Math.min((Date.now() - startedAt) * PAUSE_PER_MS, MAX_INTERVAL_MS);
      const pause = news.problem === NO_ANSWER ? INTERVAL_MS : Math.max(intervalMs, inProportion);
      if (!document.hidden) timer = window.setTimeout(poll, pause);
    }
    void poll();
    for (const event of ['visibilitychange', 'refresh']) document.addEventListener(event, poll);
    return () => {
      round++;
      clearTimeout(timer);
      for (const event of ['visibilitychange', 'refresh'])
        document.removeEventListener(event, poll);
    };
  }, [question, intervalMs]);
  return state.question === question ? state : {};
}
