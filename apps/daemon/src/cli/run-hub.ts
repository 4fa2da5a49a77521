import { startHub } from '../hub.ts';
import { type Overrides, resolveSettings } from '../settings/settings.ts';
import { print, remark } from './output.ts';
import { showIndexing } from './progress.ts';
import { welcomeText } from './welcome.ts';

export interface ServeOptions extends Overrides {
  workspace?: string[];
  profile?: string;
}

/** Runs the hub until a signal asks it to stop. */
export async function runHub(options: ServeOptions): Promise<void> {
  const profile = options.profile
    ? (await import('../settings/profile.ts')).loadProfile(options.profile)
    : {};
  const settings = resolveSettings(options, profile);
  // Listeners stay, because npm and the terminal both pass on one Ctrl-C.
  const stopAsked = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

  const hub = await startHub(settings, {
    named: options.workspace ?? [],
    configured: profile.workspaces ?? [],
  });
  for (const refusal of hub.refusals) remark(`Not served (${refusal.code}): ${refusal.message}`);
  print(welcomeText(hub, settings.stateDirectory));

  const { indexing, projects } = hub.services;
  if (indexing) {
    // Polling fails only when the hub is stopping.
    showIndexing(() => indexing.progressOf(projects.registry.store.active)).catch(() => undefined);
  }

  await stopAsked;
  await hub.close();
}
