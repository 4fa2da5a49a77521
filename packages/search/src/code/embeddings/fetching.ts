import { messageOf } from '@repohub/core';
import type { Dispatcher, RequestInit, Response } from 'undici';

export type { Response };

let throughProxy: Dispatcher | undefined;

/** Fetches by way of the proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose, unless `isDirect`. */
export async function fetchOrExplain(
  url: string,
  options: RequestInit,
  isDirect = false,
): Promise<Response> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  try {
    // Proxies commonly refuse a tunnel to any port but that of HTTPS.
    throughProxy ??= new EnvHttpProxyAgent({ proxyTunnel: false });
    return await fetch(url, { ...options, dispatcher: isDirect ? undefined : throughProxy });
  } catch (error) {
    // `fetch` says only "fetch failed", and keeps the reason in `cause`.
    const reason = messageOf((error as Error).cause ?? error);
    throw new Error(`${new URL(url).host} cannot be reached: ${reason}`, { cause: error });
  }
}
