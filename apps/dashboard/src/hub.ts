/** The page's way to the hub. */

import type { DashboardOperations } from '@repohub/daemon/dashboard';
import { useEffect, useState } from 'preact/hooks';
import type * as z from 'zod';

const KEY_ITEM = 'repohub-key';
const INTERVAL_MS = 1000;
/** A slow answer is asked for less often, so that an open page takes little of the hub's time. */
const PAUSE_PER_MS = 10;
const MAX_INTERVAL_MS = 15_000;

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

/** A sign-in ends in an address that has the session's key. */
export function keepKey(): void {
  const key = /^#key=([\w-]+)$/.exec(location.hash)?.[1];
  if (!key) return;
  localStorage.setItem(KEY_ITEM, key);
  history.replaceState(null, '', '/#/');
}

async function post(name: string, input: object): Promise<unknown> {
  const headers = {
    'content-type': 'application/json',
    'x-csrf-token': localStorage.getItem(KEY_ITEM) ?? '',
  };
  const response = await fetch(`/dashboard/api/${name}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(input),
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (!response || !reply) throw new Error('The hub is not answering.');
  if (response.ok) return reply;
  if (response.status === 401 || reply.details?.sign_in) location.replace('/dashboard/signed-out');
  throw new Error(reply.message);
}

export function ask<Name extends keyof DashboardOperations>(
  name: Name,
  input: Input<Name>,
): Promise<Reply<Name>> {
  return post(name, input) as Promise<Reply<Name>>;
}

export async function signOut(): Promise<void> {
  await post('sign-out', {});
  localStorage.removeItem(KEY_ITEM);
  location.replace('/dashboard/signed-out');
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
  intervalMs = INTERVAL_MS,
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
      const news = await ask(name, input).then(
        (data) => ({ data, problem: undefined }),
        (error: Error) => ({ problem: error.message }),
      );
      if (own !== round) return;
      setState((earlier) => ({ ...(earlier.question === question && earlier), ...news, question }));
      const pause = Math.max(
        intervalMs,
        Math.min((Date.now() - startedAt) * PAUSE_PER_MS, MAX_INTERVAL_MS),
      );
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
