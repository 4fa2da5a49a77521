import { startHub } from '../hub.ts';
import { type Overrides, resolveSettings } from '../settings/settings.ts';
import { HubClient } from './hub-client.ts';
import { print, remark } from './output.ts';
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

  if (settings.search) {
    const { showIndexing } = await import('./progress.ts');
    const aliases = hub.services.projects.registry.store.active.map((row) => row.alias);
    const client = new HubClient({ stateDir: settings.stateDirectory });
    // It can only fail because the hub is stopping.
    showIndexing(client, aliases).catch(() => undefined);
  }

  await stopAsked;
  await hub.close();
}
