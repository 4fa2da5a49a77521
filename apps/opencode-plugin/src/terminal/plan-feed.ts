import { hasCode, messageOf } from '@repohub/core';
import type { ReadReply } from '@repohub/workplan';
import type { CallOrigin, HubLink } from '../hub/hub-link.ts';

const INTERVAL_MS = 1000;
/** Where judging evidence is slow, the feed takes no more than this share of the hub's time. */
const LARGEST_SHARE = 0.05;
const MAX_INTERVAL_MS = 15_000;
const TIME_LIMIT_MS = 8000;

/** With neither field, the session has no plan. */
export interface PlanNews {
  plan?: ReadReply;
  /** Why there is no plan to show. An earlier one is never shown in its place. */
  trouble?: string;
}

/**
 * Polls the plan, since an edit can make evidence stale without changing it. Returns a function
 * that stops the polling.
 */
export function followPlan(
  hub: HubLink,
  origin: () => CallOrigin,
  view: 'summary' | 'full',
  onNews: (news: PlanNews) => void,
): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isStopped = false;
  async function poll(): Promise<void> {
    const startedAt = Date.now();
    const news = await hub
      .post<PlanNews>('/host/plan', { view, ...origin() }, TIME_LIMIT_MS)
      .catch(troubleOf);
    if (isStopped) return;
    onNews(news);
    const pause = Math.max(INTERVAL_MS, (Date.now() - startedAt) / LARGEST_SHARE);
    timer = setTimeout(poll, Math.min(pause, MAX_INTERVAL_MS)).unref();
  }
  void poll();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

function troubleOf(error: unknown): PlanNews {
  return {
    trouble: hasCode(error, 'PLAN_TRANSFERRED')
      ? 'Another session has resumed this plan.'
      : messageOf(error),
  };
}
