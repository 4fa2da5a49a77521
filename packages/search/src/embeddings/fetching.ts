import { messageOf } from '@repohub/core';

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export async function fetchOrExplain(url: string, options: RequestInit): Promise<Response> {
  try {
    return await fetch(url, options);
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error);
    throw new Error(`${new URL(url).host} cannot be reached: ${reason}`);
  }
}
