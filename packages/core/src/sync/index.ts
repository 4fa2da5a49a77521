/** What the hub and the command line share for `repohub sync`. */
export * from './arrivals.ts';
export * from './sync-mark.ts';
export type * from './sync-part.ts';
