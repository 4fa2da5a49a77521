import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { printable } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { Hub } from '@repohub/daemon/hub';
import { startHub } from '@repohub/daemon/hub';
import { type Overrides, resolveAccess, resolveSettings } from '@repohub/daemon/settings';
import { HubClient } from '../hub-client.ts';
import { print, remark, shellWord } from '../output.ts';
import { showIndexing } from '../projects/indexing-progress.ts';

export interface ServeOptions extends Overrides {
  profile?: string;
}

/** Runs the hub until a signal asks it to stop. */
export async function runHub(options: ServeOptions): Promise<void> {
  const profile = options.profile
    ? (await import('@repohub/daemon/profile')).loadProfile(options.profile)
    : {};
  const settings = resolveSettings(options, profile);
  // Listeners stay, because npm and the terminal both pass on one Ctrl-C.
  const stopAsked = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

  // Past a limit on file size, a write should fail as on a full disk, and not end the process.
  process.on('SIGXFSZ', () => undefined);

  const hub = await startHub(settings, resolveAccess(profile), {
    named: options.workspace ?? [],
    configured: profile.workspaces ?? [],
  });
  for (const refusal of hub.refusals) remark(`Not served (${refusal.code}): ${refusal.message}`);
  if (options.enableRunner && !options.workspace) {
    remark(
      '--enable-runner trusts only projects named with --workspace, so runs still need approval.',
    );
  }
  print(welcomeText(hub, settings.stateDirectory));

  void awaitIndexing(hub).then(keepHeapsSmall);

  await stopAsked;
  await hub.close();
}

async function awaitIndexing({ services: { indexing, projects } }: Hub): Promise<void> {
  if (!indexing) return;
  const progress = showIndexing(() => indexing.progressOf(projects.registry.store.active));
  // Polling fails only when the hub is stopping.
  await progress.catch(() => undefined);
}

/**
 * By default V8 lets each thread's heap grow to several times what is live. That suits the start,
 * when nearly all that is allocated stays, and wastes memory in the days after.
 */
function keepHeapsSmall(): void {
  setFlagsFromString('--optimize-for-size');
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
