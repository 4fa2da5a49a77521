import { setFlagsFromString } from 'node:v8';
import { type Hub, startHub } from '@repohub/daemon/hub';
import { resolveAccess } from '@repohub/daemon/settings/access-settings';
import { type Overrides, resolveSettings } from '@repohub/daemon/settings/settings';
import { print, remark } from './output.ts';
import { showIndexing } from './progress.ts';
import { welcomeText } from './welcome.ts';

export interface ServeOptions extends Overrides {
  profile?: string;
}

/** Runs the hub until a signal asks it to stop. */
export async function runHub(options: ServeOptions): Promise<void> {
  const profile = options.profile
    ? (await import('@repohub/daemon/settings/profile')).loadProfile(options.profile)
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
