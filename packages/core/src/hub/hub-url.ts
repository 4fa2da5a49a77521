import { HubError } from '../errors.ts';

export const DEFAULT_HUB_URL = 'http://127.0.0.1:39730/mcp';

/** A hub's base URL stands for its `/mcp`. */
export function mcpUrlOf(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const message = `${JSON.stringify(given)} is not a hub's URL, such as ${DEFAULT_HUB_URL}.`;
    throw new HubError('invalid_argument', message);
  }
  url.pathname = url.pathname.replace(/\/$/, '') || '/mcp';
  return url.href;
}

/** Takes an IPv6 address with or without its brackets. */
export function isLoopback(host: string): boolean {
  return /^(localhost|\[?::1\]?|127(\.\d{1,3}){3})$/.test(host);
}
