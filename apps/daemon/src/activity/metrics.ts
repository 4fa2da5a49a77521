import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { VERSION } from '../version.ts';

const DURATION_BUCKETS = [0.001, 0.005, 0.02, 0.1, 0.5, 2, 10, 60];

/** What is read at the moment of a report. */
export interface Levels {
  sessions: number;
  requests: number;
  projects: number;
}

/** Prometheus metrics since the hub started. No label names a project or a caller. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  readonly calls = this.counter(
    'tool_calls_total',
    'Tool calls, by ok or the error code',
    'tool',
    'outcome',
  );
  readonly bytes = this.counter(
    'tool_bytes_total',
    'Bytes of arguments and results',
    'tool',
    'direction',
  );
  readonly approvals = this.counter('approvals_total', "People's decisions", 'decision');
  readonly runs = this.counter('runs_total', 'Runs, by how they ended', 'state');
  readonly authFailures = this.counter(
    'auth_failures_total',
    'Tokens and sign-ins that were refused',
  );
  readonly durations = new Histogram({
    name: 'repohub_tool_duration_seconds',
    help: 'How long tool calls took',
    labelNames: ['tool'],
    buckets: DURATION_BUCKETS,
    registers: [this.registry],
  });

  // The library's default metrics sample the event loop all day, which an idle hub should not pay for.
  async report({ sessions, requests, projects }: Levels): Promise<string> {
    const now = new Registry();
    const registers = [now];
    const gauge = (name: string, help: string, value: number): void =>
      new Gauge({ name, help, registers }).set(value);
    gauge('repohub_mcp_sessions', 'Open MCP sessions', sessions);
    gauge('repohub_requests_in_progress', 'Calls that have not been answered yet', requests);
    gauge('repohub_projects', 'Registered projects and worktrees', projects);
    gauge('process_resident_memory_bytes', 'Resident memory', process.memoryUsage.rss());
    const startedAt = Math.round(performance.timeOrigin / 1000);
    gauge('process_start_time_seconds', 'When the hub started', startedAt);
    const { user, system } = process.cpuUsage();
    const cpu = new Counter({ name: 'process_cpu_seconds_total', help: 'CPU time', registers });
    cpu.inc((user + system) / 1e6);
    const release = { name: 'repohub_build_info', help: 'The release', labelNames: ['version'] };
    new Gauge({ ...release, registers }).set({ version: VERSION }, 1);
    return Registry.merge([this.registry, now]).metrics();
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `repohub_${name}`, help, labelNames, registers: [this.registry] });
  }
}
