import { LRUCache } from 'lru-cache';

/** A conversation may be compacted, or shared with a subagent, so nothing counts as known for long. */
const REMEMBERED_MS = 5 * 60_000;
const MAX_REMEMBERED = 5000;

/** Keeps a remark that holds for call after call out of all but the first of their replies. */
export class Reminders {
  private readonly told = new LRUCache<string, true>({ max: MAX_REMEMBERED, ttl: REMEMBERED_MS });

  /** Whether to make the remark now, which then counts as made. A caller with no session always gets it. */
  isDue(session: string | undefined, remark: unknown): boolean {
    if (session === undefined) return true;
    const key = JSON.stringify([session, remark]);
    if (this.told.has(key)) return false;
    this.told.set(key, true);
    return true;
  }
}
