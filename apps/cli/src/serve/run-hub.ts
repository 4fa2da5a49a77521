import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, printable } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import { type Hub, startHub } from '@repohub/daemon/hub';
import { type Overrides, resolveAccess, resolveSettings } from '@repohub/daemon/settings';
import { HubClient } from '../hub-client.ts';
import { print, remark, shellWord } from '../output.ts';
import { showIndexing } from '../projects/indexing-progress.ts';
import { keepHeapsSmall, limitAllocator } from './memory.ts';

/** A hub that is starting or stopping holds the state directory's lock, but does not answer. */
const LOCK_WAIT_MS = 20_000;
const LOCK_RETRY_MS = 1000;

export interface ServeOptions extends Overrides {
  profile?: string;
  /** Another command has started this hub, so no person is there to choose another port or to try again. */
  onDemand?: boolean;
}

/** Runs the hub until a signal asks it to stop. */
export async function runHub(options: ServeOptions): Promise<void> {
  await limitAllocator();
  const profile = options.profile
    ? (await import('@repohub/daemon/profile')).loadProfile(options.profile)
    : {};
  const { stateDirectory } = resolveSettings(options, profile);
  // The listeners are never removed, because one Ctrl-C can arrive twice: from npm and from the
  // terminal.
  const stopAsked = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

  // Past a limit on file size, a write should fail as on a full disk, and not end the process.
  process.on('SIGXFSZ', () => undefined);

  const workspaces = { named: options.workspace ?? [], configured: profile.workspaces ?? [] };
  const start = (port = options.port): Promise<Hub> =>
    startHub(resolveSettings({ ...options, port }, profile), resolveAccess(profile), workspaces);
  const hub = options.onDemand
    ? await startOnDemand(start, stateDirectory, stopAsked)
    : await start();
  if (!hub) return;
  for (const refusal of hub.refusals) remark(`Not served (${refusal.code}): ${refusal.message}`);
  if (options.enableRunner && !options.workspace) {
    remark(
      '--enable-runner trusts only projects named with --workspace, so runs still need approval.',
    );
  }
  print(welcomeText(hub, stateDirectory));

  void awaitIndexing(hub).then(keepHeapsSmall);

  await stopAsked;
  await hub.close();
}

/** Gives undefined if another hub has come to serve the state directory, or a signal says to stop. */
async function startOnDemand(
  start: (port?: number) => Promise<Hub>,
  stateDir: string,
  stopAsked: Promise<unknown>,
): Promise<Hub | undefined> {
  const giveUpAt = Date.now() + LOCK_WAIT_MS;
  for (let port: number | undefined; ; ) {
    try {
      return await start(port);
    } catch (error) {
      const inUse = error instanceof HubError && error.details?.in_use;
      // The usual port may belong to a hub with another state directory.
      if (inUse === 'port' && port !== 0) {
        port = 0;
        continue;
      }
      if (inUse !== 'state_directory' || Date.now() > giveUpAt) throw error;
      remark('Waiting for the hub that holds the state directory to answer or to stop.');
      const isStopped = await Promise.race([stopAsked, sleep(LOCK_RETRY_MS)]);
      if (isStopped || (await new HubClient({ stateDir }).isRunning())) return undefined;
    }
  }
}

async function awaitIndexing({ services: { indexing, projects } }: Hub): Promise<void> {
  if (!indexing) return;
  const progress = showIndexing(() => indexing.progressOf(projects.registry.store.active));
  // Polling fails only when the hub is stopping.
  await progress.catch(() => undefined);
}

/** What a person needs next. The token itself is left out, since this may end up in a log. */
function welcomeText({ url, services }: Hub, stateDirectory: string): string {
  const projects = services.projects.registry.store.active;
  const served = projects.flatMap((row) => [
    `Serving ${row.alias}: ${printable(row.root)}`,
    ...services.projects.earlier.warningsFor(row).map(({ message }) => message),
  ]);
  const client = new HubClient({ stateDir: stateDirectory });
  const tokenFile = shellWord(path.join(stateDirectory, stateFiles.agentToken));

  return `repohub is listening at ${url}
${served.join('\n') || 'No project is registered. Add one: repohub project add PATH'}

To connect an agent, run once, with opencode, codex or claude:
  ${client.commandLine('connect opencode')}
To see the dashboard:
  ${client.commandLine('open')}

Any other MCP client takes that URL, and as its bearer token the content of ${tokenFile}
`;
}
