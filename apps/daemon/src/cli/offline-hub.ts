import { existsSync } from 'node:fs';
import path from 'node:path';
import { codeStorageFailure, HubError } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import { pino } from 'pino';
import type { AdminOperations } from '../http/admin-api.ts';
import { administer } from '../http/administer.ts';
import { startServices } from '../services.ts';
import { resolveSettings } from '../settings/settings.ts';
import type { HubAdmin } from './hub-client.ts';

/** Does a command's work in this process, on a state directory that no hub is using. */
export async function withOfflineHub<Result>(
  stateDir: string | undefined,
  mayCreateState: boolean,
  use: (hub: HubAdmin) => Promise<Result>,
): Promise<Result> {
  const settings = resolveSettings(
    { stateDir },
    { capabilities: { search: false, runner: false } },
  );
  const { stateDirectory } = settings;
  if (!mayCreateState && !existsSync(path.join(stateDirectory, stateFiles.database))) {
    const message = `No hub has kept its state in ${stateDirectory}. Pass the right --state-dir.`;
    throw new HubError('source_not_found', message);
  }

  const services = await startServices(settings, pino({ enabled: false }));
  const admin = async (name: keyof AdminOperations, input: unknown): Promise<unknown> =>
    administer(name, input, services, { who: 'terminal' });
  try {
    return await use({ admin } as HubAdmin);
  } catch (error) {
    throw codeStorageFailure(error, 'command');
  } finally {
    await services.close();
  }
}
