export * from './checkout.ts';
export { GitRelay } from './git-relay.ts';
export type * from './history.ts';
