import { existsSync } from 'node:fs';
import path from 'node:path';
import { codeStorageFailure, HubError } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import { pino } from 'pino';
import { type Admin, adminApi } from './admin-operations.ts';
import { performOperation } from './dispatch/perform-operation.ts';
import { startServices } from './services.ts';
import { resolveSettings } from './settings/settings.ts';
import { tryLock } from './state/process-lock.ts';

/** A hub that is stopping answers no more, and still holds its state directory. */
export function isHeldByHub(stateDirectory: string): boolean {
  const lock = tryLock(path.join(stateDirectory, stateFiles.lock));
  lock?.release();
  return lock === undefined;
}

/** Does a command's work in this process, on a state directory that no hub is using. */
export async function withOfflineHub<Result>(
  stateDir: string | undefined,
  mayCreateState: boolean,
  use: (hub: { admin: Admin }) => Promise<Result>,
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
  const admin = (name: string, body: unknown): Promise<unknown> =>
    performOperation(adminApi, { name, body }, services, services.activity.audit);
  try {
    return await use({ admin: admin as Admin });
  } catch (error) {
    throw codeStorageFailure(error, 'command');
  } finally {
    await services.close();
  }
}
