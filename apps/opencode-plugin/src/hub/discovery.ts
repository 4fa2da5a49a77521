import path from 'node:path';
import {
  DEFAULT_HUB_URL,
  isLoopback,
  mcpUrlOf,
  readHostOrigin,
  readHostToken,
  readLocalUrl,
  readTextIfPresent,
  stateFiles,
} from '@repohub/core/hub';
import type { ServerEntry } from '../opencode.ts';
import type { Settings } from '../settings/schema.ts';

export interface Address {
  url: string;
  token: string | undefined;
}

/**
 * Where the hub may be, the likeliest first. There is a second only where an entry that
 * `repohub connect` wrote names another port than its hub has now.
 */
export function discover(settings: Settings, entry: ServerEntry | undefined): Address[] {
  const entryUrl = entry?.url && mcpUrlOf(entry.url);
  const published = readLocalUrl(settings.stateDir);
  const url = settings.url || entryUrl || published || DEFAULT_HUB_URL;

  const isEntrys = !entryUrl || new URL(entryUrl).origin === new URL(url).origin;
  const given = settings.token || (isEntrys ? tokenIn(entry) : undefined);
  if (given) return [{ url, token: given }];
  // A stored token leaves this machine only for the hub that made it.
  const remote = readHostOrigin(settings.stateDir, 'opencode');
  const own = readHostToken(settings.stateDir, 'opencode');
  const { origin, hostname } = new URL(url);
  if (!isLoopback(hostname)) return [{ url, token: origin === remote ? own : undefined }];

  // Plans belong to a token's sessions, and `repohub mcp` uses the agents' token.
  const hostToken = entry?.type === 'local' || remote ? undefined : own;
  const agentTokenFile = path.join(settings.stateDir, stateFiles.agentToken);
  const token = hostToken ?? (readTextIfPresent(agentTokenFile)?.trim() || undefined);
  const moved = published && `${published}${new URL(url).search}`;
  const urls = !settings.url && moved && moved !== url ? [url, moved] : [url];
  return urls.map((each) => ({ url: each, token }));
}

/** The model's calls must reach the same hub as the plugin's, with the same token. */
export function entryFor({ url, token }: Address, entry: ServerEntry | undefined): ServerEntry {
  if (entry?.type === 'local') return entry;
  const others = Object.entries(entry?.headers ?? {}).filter(([name]) => !isAuthorization(name));
  const tokenFields = token && {
    oauth: false,
    headers: { ...Object.fromEntries(others), Authorization: `Bearer ${token}` },
  };
  return { ...entry, type: 'remote', url, ...tokenFields };
}

function tokenIn(entry: ServerEntry | undefined): string | undefined {
  const [, value = ''] =
    Object.entries(entry?.headers ?? {}).find(([name]) => isAuthorization(name)) ?? [];
  return /^Bearer +(\S+)/i.exec(value)?.[1];
}

function isAuthorization(header: string): boolean {
  return header.toLowerCase() === 'authorization';
}
