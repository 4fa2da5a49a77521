/** What approvals of runs and of reads have in common. */
export * from './pending-requests.ts';
export * from './quoting.ts';
export * from './render-grants.ts';
export * from './requests.ts';
