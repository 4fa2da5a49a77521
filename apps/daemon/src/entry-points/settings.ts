/** How a hub is set up, for the commands that start one, install one or check one. */
export * from '../agent-hosts/host-tokens.ts';
export * from '../http/listeners.ts';
export * from '../settings/access-settings.ts';
export * from '../settings/choices.ts';
export * from '../settings/environment-file.ts';
export * from '../settings/runner-settings.ts';
export * from '../settings/search-settings.ts';
export * from '../settings/settings.ts';
