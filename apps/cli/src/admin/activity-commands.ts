import path from 'node:path';
import { stateFiles } from '@repohub/core/hub';
import type { ToolUsage } from '@repohub/daemon/client';
import { AUDIT_KINDS, type AuditQuery, readAudit } from '@repohub/daemon/client';
import { type Command, Option } from 'commander';
import { addCommand, jsonOption, onRun, wholeNumber } from '../command-parts.ts';
import { HubClient, withHub } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';

const DEFAULT_LIMIT = 50;

export function addAuditCommand(program: Command): void {
  const audit = addCommand(
    program,
    'audit',
    'show who called, approved and changed what',
    'audit --kind approval change --days 7',
  )
    .addOption(new Option('--kind <kinds...>', 'only entries of these kinds').choices(AUDIT_KINDS))
    .option('--who <name>', 'only those of a token or a person')
    .option('-p, --project <alias>', 'only those about a project')
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .option(
      '--limit <number>',
      `how many of the latest to show (default: ${DEFAULT_LIMIT})`,
      wholeNumber(100_000),
    )
    .addOption(jsonOption());
  onRun<Partial<AuditQuery> & { kind?: string[] }>(audit, async (options) => {
    const { kind: kinds, who, project, days, limit } = options;
    const folder = path.join(new HubClient(options).directory, stateFiles.audit);
    const entries = await readAudit(folder, {
      kinds,
      who,
      project,
      days,
      limit: limit || DEFAULT_LIMIT,
    });
    const rows = entries.map((entry) => [
      entry.at.slice(0, 19),
      entry.who,
      entry.action,
      entry.project ?? '',
      entry.outcome,
      entry.subject ?? '',
    ]);
    const text = await table(
      ['TIME (UTC)', 'WHO', 'ACTION', 'PROJECT', 'OUTCOME', 'SUBJECT'],
      rows,
    );
    printResult(options, entries, () => (rows.length > 0 ? text : 'No entry fits.'));
  });
}

export function addUsageCommand(program: Command): void {
  const usage = addCommand(
    program,
    'usage',
    'count calls, errors, bytes, time, approvals and reused runs',
    'usage --days 7',
  )
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .addOption(new Option('--workspace <path>').hideHelp())
    .addOption(jsonOption());
  onRun<{ days?: number; workspace?: string }>(usage, async (options) => {
    if (options.workspace) remark('Calls are counted for the whole hub, and not for each project.');
    const tools = await withHub(options, false, (hub) =>
      hub.admin('usage', { days: options.days }),
    );
    const text = await describeUsage(tools);
    printResult(options, tools, () => text);
  });
}

async function describeUsage(tools: ToolUsage[]): Promise<string> {
  if (tools.length === 0) return 'No tool has been called.';
  const rows = tools.map(({ tool, calls, errors, request_bytes, result_bytes, duration_ms }) => {
    return [
      tool,
      calls,
      errors,
      request_bytes,
      result_bytes,
      (duration_ms / (calls || 1)).toFixed(1),
    ];
  });
  const total = (field: 'approvals' | 'reused_runs'): number =>
    tools.reduce((sum, tool) => sum + tool[field], 0);
  return [
    await table(['TOOL', 'CALLS', 'ERRORS', 'BYTES IN', 'BYTES OUT', 'MEAN MS'], rows),
    `Approvals: ${total('approvals')}. Reused runs: ${total('reused_runs')}.`,
  ].join('\n');
}
