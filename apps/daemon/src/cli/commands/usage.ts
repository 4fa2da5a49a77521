import type { Command } from 'commander';
import type { ToolUsage } from '../../usage/usage-counter.ts';
import { addCommand, jsonOption, onRun, wholeNumber } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, table } from '../output.ts';

export function addUsageCommand(program: Command): void {
  const usage = addCommand(program, 'usage', 'count the calls of each tool', 'usage --days 7')
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .addOption(jsonOption());
  onRun<{ days?: number }>(usage, async (options) => {
    const tools = await new HubClient(options).admin('usage', { days: options.days });
    printResult(options, tools, () => describeUsage(tools));
  });
}

function describeUsage(tools: ToolUsage[]): string {
  if (tools.length === 0) return 'No tool has been called.';
  const rows = tools.map(({ tool, calls, errors, request_bytes, result_bytes, duration_ms }) => {
    return [tool, calls, errors, request_bytes, result_bytes, (duration_ms / calls).toFixed(1)];
  });
  return table(['TOOL', 'CALLS', 'ERRORS', 'BYTES IN', 'BYTES OUT', 'MEAN MS'], rows);
}
