import { homedir } from 'node:os';
import path from 'node:path';
import { codeStorageFailure, HubError, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import { stateFiles } from '@repohub/core/hub';
import { destination, pino } from 'pino';
import type { ProjectRegistry } from './projects/project-registry.ts';
import { type Services, startServices } from './services.ts';
import type { AccessSettings } from './settings/access-settings.ts';
import type { Settings } from './settings/settings.ts';
import {
  publishUrl,
  withdrawUrl,
  withReservedRoom,
  writePrivateFile,
} from './state/claim-state.ts';

const MAX_UNWRITTEN_LOG_BYTES = 1024 * 1024;

/** The folders to register at the start. */
export interface Workspaces {
  /** From the command line: a mistake in one stops the start. */
  named: string[];
  /** From the profile: one that is missing today does not. */
  configured: string[];
}

export interface Hub {
  url: string;
  services: Services;
  /** Why some folders were not registered. */
  refusals: HubError[];
  close(): Promise<void>;
}

export async function startHub(
  settings: Settings,
  access: AccessSettings,
  workspaces: Workspaces,
): Promise<Hub> {
  const stderr = destination({ dest: 2, sync: true, maxLength: MAX_UNWRITTEN_LOG_BYTES });
  // A log on a full disk must not end the hub.
  stderr.on('error', () => undefined);
  const log = pino({ level: settings.logLevel, base: undefined }, stderr);
  const services = await startServices(settings, log);
  try {
    const refusals = await registerWorkspaces(services.projects.registry, workspaces);
    // Loaded only now, so that the index thread lists the projects meanwhile.
    const { startHttpServer } = await import('./http/http-server.ts');
    services.state.startServing();
    const server = await startHttpServer(services, settings, access, log);
    services.activity.audit.prune();
    services.activity.audit.record({
      kind: 'admin',
      who: 'repohub',
      action: 'hub.start',
      outcome: 'ok',
    });
    const { port } = new URL(server.url);
    withReservedRoom(settings.stateDirectory, () => {
      writePrivateFile(path.join(settings.stateDirectory, stateFiles.lastPort), port);
      publishUrl(settings.stateDirectory, server);
    });
    let isClosing = false;
    services.capabilities.workplan?.mirrorAll().catch((err) => {
      if (!isClosing) log.error({ err }, 'the mirrors of plans could not be checked');
    });

    const close = async (): Promise<void> => {
      isClosing = true;
      withdrawUrl(settings.stateDirectory);
      await Promise.all([services.capabilities.runner?.stop(), server.close()]);
      await services.close();
    };
    return { url: server.url, services, refusals, close };
  } catch (error) {
    await services.close();
    throw error;
  }
}

async function registerWorkspaces(
  registry: ProjectRegistry,
  { named, configured }: Workspaces,
): Promise<HubError[]> {
  const folders = [...named, ...configured];
  if (folders.length === 0 && registry.store.active.length === 0)
    folders.push(...currentRepository());

  const refusals: HubError[] = [];
  for (const folder of folders) {
    try {
      await registry.store.saving(() => registry.add(folder));
    } catch (thrown) {
      const error = codeStorageFailure(thrown, 'start');
      if (!(error instanceof HubError)) throw error;
      const isMistake = !['workspace_state_overlap', 'storage_failure'].includes(error.code);
      if (isMistake && named.includes(folder)) throw error;
      refusals.push(error);
    }
  }
  return refusals;
}

/** A home folder kept in Git for its dotfiles is not what anyone means to have indexed. */
function currentRepository(): string[] {
  const top = findGitLayout(resolveLinks('.'))?.top;
  return top && top !== resolveLinks(homedir()) ? [top] : [];
}
