/**
 * Runs the commands that a catalog declares, and no others. Nothing starts without a person's
 * approval or the operator's trust, and each run leaves a receipt tied to the bytes that it ran on.
 */
export type { Decision } from './approvals/decisions.ts';
export type { RecordKeeper } from './record-keeper.ts';
export type * from './replies.ts';
export { RunnerService } from './runner-service.ts';
export type { Caller, ProjectPolicy, RunnerSettings } from './settings.ts';
