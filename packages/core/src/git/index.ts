export * from './checkout.ts';
export { GitRelay } from './git-relay.ts';
