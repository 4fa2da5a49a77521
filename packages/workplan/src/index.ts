/**
 * Work plans. Events in SQLite are the only authority, each change is one of them, and whether a
 * completed task is proven is never stored: it is judged against the files each time it is read.
 */
export type { CheckJudge } from './check-judge.ts';
export type { Recovered } from './ledger/recover.ts';
export type * from './replies.ts';
export type { Progress } from './rules/plan.ts';
export { WorkplanService } from './workplan-service.ts';
