import { randomBytes, timingSafeEqual } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Principal } from './principal.ts';

const LINK_LIFETIME_MS = 120_000;
const MAX_LINKS = 100;
const MAX_SESSIONS = 1000;

/**
 * A browser's session needs two secrets. Cookies reach every port of a host, and so any server
 * that an agent starts on this machine; `key` is kept by the page, where only the hub's origin reads it.
 */
export interface BrowserSession {
  cookie: string;
  key: string;
  principal: Principal;
}

/** Who is signed in to the dashboard, and the links that sign someone in. Both end with the hub. */
export class SignIns {
  /** Set while the dashboard is served. */
  isServed = false;
  private readonly links = new LRUCache<string, Principal>({
    max: MAX_LINKS,
    ttl: LINK_LIFETIME_MS,
  });
  private readonly sessions = new LRUCache<string, BrowserSession>({ max: MAX_SESSIONS, ttl: 1 });

  /** The browser that follows it may do what `principal` may. */
  makeLink(principal: Principal): { path: string; expires_at: string } {
    const code = newSecret();
    this.links.set(code, principal);
    return {
      path: `/dashboard/enter?code=${code}`,
      expires_at: new Date(Date.now() + LINK_LIFETIME_MS).toISOString(),
    };
  }

  spendLink(code: string): Principal | undefined {
    const principal = this.links.get(code);
    this.links.delete(code);
    return principal;
  }

  open(principal: Principal, lifetimeMs: number): BrowserSession {
    const session = { cookie: newSecret(), key: newSecret(), principal };
    const tokenLeftMs = principal.expiresAt
      ? Date.parse(principal.expiresAt) - Date.now()
      : lifetimeMs;
    this.sessions.set(session.cookie, session, {
      ttl: Math.max(1, Math.floor(Math.min(lifetimeMs, tokenLeftMs))),
    });
    return session;
  }

  find(cookie: string | undefined): BrowserSession | undefined {
    return this.sessions.get(cookie ?? '');
  }

  close(cookie: string): void {
    this.sessions.delete(cookie);
  }

  closeAllOf(principalId: string): void {
    for (const [code, { id }] of [...this.links]) if (id === principalId) this.links.delete(code);
    for (const [cookie, { principal }] of [...this.sessions])
      if (principal.id === principalId) this.close(cookie);
  }
}

export function hasKey({ key }: BrowserSession, given: unknown): boolean {
  const [wanted, sent] = [Buffer.from(key), Buffer.from(String(given))];
  return wanted.length === sent.length && timingSafeEqual(wanted, sent);
}

function newSecret(): string {
  return randomBytes(32).toString('base64url');
}
