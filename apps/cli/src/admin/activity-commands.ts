import path from 'node:path';
import { stateFiles } from '@repohub/core/hub';
import { AUDIT_KINDS, type AuditQuery, readAudit, type ToolUsage } from '@repohub/daemon/client';
import { Option } from 'commander';
import { type CliCommand, wholeNumber } from '../command-parts.ts';
import { HubClient, withHub } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';

const DEFAULT_LIMIT = 50;

export function addAuditCommand(program: CliCommand): void {
  program
    .subcommand('audit', 'show who called, approved and changed what')
    .example('audit --kind approval change --days 7')
    .addOption(new Option('--kind <kinds...>', 'only entries of these kinds').choices(AUDIT_KINDS))
    .option('--who <name>', 'only those of a token or a person')
    .option('-p, --project <alias>', 'only those about a project')
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .option(
      '--limit <number>',
      `how many of the latest to show (default: ${DEFAULT_LIMIT})`,
      wholeNumber(100_000),
    )
    .jsonOption()
    .onRun<Partial<AuditQuery> & { kind?: string[] }>(async (options) => {
      const query = { ...options, kinds: options.kind, limit: options.limit || DEFAULT_LIMIT };
      const folder = path.join(new HubClient(options).directory, stateFiles.audit);
      const entries = await readAudit(folder, query);
      const rows = entries.map((entry) => [
        entry.at.slice(0, 19),
        entry.who,
        entry.action,
        entry.project ?? '',
        entry.outcome,
        entry.subject ?? '',
      ]);
      const head = ['TIME (UTC)', 'WHO', 'ACTION', 'PROJECT', 'OUTCOME', 'SUBJECT'];
      printResult(options, entries, rows.length > 0 ? await table(head, rows) : 'No entry fits.');
    });
}

export function addUsageCommand(program: CliCommand): void {
  program
    .subcommand('usage', 'count calls, errors, bytes, time, approvals and reused runs')
    .example('usage --days 7')
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .addOption(new Option('--workspace <path>').hideHelp())
    .jsonOption()
    .onRun<{ days?: number; workspace?: string }>(async (options) => {
      if (options.workspace)
        remark('Calls are counted for the whole hub, and not for each project.');
      const tools = await withHub(options, false, (hub) =>
        hub.admin('usage', { days: options.days }),
      );
      printResult(options, tools, await describeUsage(tools));
    });
}

async function describeUsage(tools: ToolUsage[]): Promise<string> {
  if (tools.length === 0) return 'No tool has been called.';
  const rows = tools.map((row) => [
    row.tool,
    row.calls,
    row.errors,
    row.request_bytes,
    row.result_bytes,
    (row.duration_ms / (row.calls || 1)).toFixed(1),
  ]);
  const total = (field: 'approvals' | 'reused_runs'): number =>
    tools.reduce((sum, tool) => sum + tool[field], 0);
  return [
    await table(['TOOL', 'CALLS', 'ERRORS', 'BYTES IN', 'BYTES OUT', 'MEAN MS'], rows),
    `Approvals: ${total('approvals')}. Reused runs: ${total('reused_runs')}.`,
  ].join('\n');
}
