/** What the daemon and the programs inside an agent's host must agree on. */
export * from './hosts.ts';
export * from './hub-url.ts';
export * from './programs.ts';
export * from './state-directory.ts';
