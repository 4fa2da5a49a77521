/** Everything that happens in the hub is told once, here, and goes to usage, the audit log and the metrics. */
import { preview } from '@repohub/core';
import type { ApprovalRequest, Decision } from '@repohub/core/approvals';
import type { AuditEntry, AuditLog } from './audit-log.ts';
import { Metrics } from './metrics.ts';
import type { CallUsage, UsageCounter } from './usage-counter.ts';

export type Actor = Pick<AuditEntry, 'who' | 'address'>;

export interface FinishedCall extends CallUsage {
  isWrite: boolean;
  projects: string[];
  subject: string | undefined;
}

export class Activity {
  readonly metrics = new Metrics();

  constructor(
    readonly usage: UsageCounter,
    readonly audit: AuditLog,
  ) {}

  called(actor: Actor, call: FinishedCall): void {
    const { tool, outcome, subject, requestBytes, resultBytes, durationMs } = call;
    this.usage.count(call);
    this.metrics.calls.inc({ tool, outcome });
    this.metrics.bytes.inc({ tool, direction: 'in' }, requestBytes);
    this.metrics.bytes.inc({ tool, direction: 'out' }, resultBytes);
    this.metrics.durations.observe({ tool }, durationMs / 1000);
    const kind = call.isWrite ? 'change' : 'read';
    const project = call.projects.join(' ') || undefined;
    this.audit.record({ kind, ...actor, action: tool, project, subject, outcome });
  }

  /** All such calls share one name, since a caller can invent any number of them. */
  calledUnknownTool(): void {
    const call = { tool: '(unknown)', outcome: 'unsupported_operation' };
    this.usage.count({ ...call, requestBytes: 0, resultBytes: 0, durationMs: 0 });
    this.metrics.calls.inc(call);
  }

  decided(request: ApprovalRequest, decision: Decision, who: string): void {
    const { project, capability_id, path, requested_by } = request;
    if (decision !== 'deny') this.usage.add(path ? 'runtime_access' : 'run_execute', 'approvals');
    this.metrics.approvals.inc({ decision });
    const subject = `${preview(path ?? capability_id, 300)}${requested_by ? ` for ${requested_by}` : ''}`;
    const action = path ? 'approve.read' : 'approve.run';
    this.audit.record({
      kind: 'approval',
      who,
      action,
      project: project || undefined,
      subject,
      outcome: decision,
    });
  }

  runEnded(state: string): void {
    if (state === 'reused') this.usage.add('run_execute', 'reusedRuns');
    this.metrics.runs.inc({ state });
  }

  failedToAuthenticate(address: string, outcome: string): void {
    this.metrics.authFailures.inc();
    this.audit.record({ kind: 'access', who: 'unknown', address, action: 'authenticate', outcome });
  }
}
