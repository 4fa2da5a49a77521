import type { CommonOptions } from './command-parts.ts';
import { type HubAdmin, HubClient } from './hub-client.ts';

/** Through the running hub, or in this process if there is none. */
export async function withHub<Result>(
  options: CommonOptions,
  mayCreateState: boolean,
  use: (hub: HubAdmin) => Promise<Result>,
): Promise<Result> {
  const client = new HubClient(options);
  if (await client.isRunning()) return use(client);
  const { withOfflineHub } = await import('./offline-hub.ts');
  return withOfflineHub(options.stateDir, mayCreateState, use);
}
