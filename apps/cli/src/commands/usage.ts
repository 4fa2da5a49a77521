import type { ToolUsage } from '@repohub/daemon/activity/usage-counter';
import { type Command, Option } from 'commander';
import { addCommand, jsonOption, onRun, wholeNumber } from '../command-parts.ts';
import { printResult, remark, table } from '../output.ts';
import { withHub } from '../with-hub.ts';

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
    printResult(options, tools, () => describeUsage(tools));
  });
}

function describeUsage(tools: ToolUsage[]): string {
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
    table(['TOOL', 'CALLS', 'ERRORS', 'BYTES IN', 'BYTES OUT', 'MEAN MS'], rows),
    `Approvals: ${total('approvals')}. Reused runs: ${total('reused_runs')}.`,
  ].join('\n');
}
