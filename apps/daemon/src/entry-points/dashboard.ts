/** What the dashboard's pages need. It is bundled for a browser, so it cannot use Node. */

export type { ApprovalRequest, CallerName, Decision } from '@repohub/core/approvals';
export { DAY_MS, dayOf } from '../activity/days.ts';
export type { DashboardOperations } from '../dashboard/dashboard-operations.ts';
