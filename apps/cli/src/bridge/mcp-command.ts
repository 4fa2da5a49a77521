import { HubError } from '@repohub/core';
import { Option } from 'commander';
import type { CliCommand } from '../command-parts.ts';
import { remark } from '../output.ts';
import { addHubOptions } from '../serve/serve-command.ts';
import type { BridgeOptions } from './hub-finder.ts';

/** RepoPlane's options, which are accepted and have no effect. */
interface InheritedOptions {
  transport?: string;
  httpProfile?: string;
  workspaceOrigin?: string;
}

const INHERITED_FLAGS = [
  '--transport <mode>',
  '--http-profile <path>',
  '--workspace-origin <path>',
  '--enable-intention-writes',
  '--enable-report-import',
];

export function addMcpCommand(program: CliCommand): void {
  const mcp = program
    .subcommand('mcp', 'speak MCP on stdio, through the hub; starts one if none runs')
    .example('mcp --workspace ~/code/api')
    .option(
      '--workspace <path>',
      'the project to serve; else the one that holds the current folder',
    )
    .option(
      '--enable-runner',
      "run that project's catalog entries without approval, until the hub stops",
    );
  addHubOptions(mcp);
  for (const flag of INHERITED_FLAGS) mcp.addOption(new Option(flag).hideHelp());

  mcp.onRun<BridgeOptions & InheritedOptions>(async (options) => {
    if (options.httpProfile || (options.transport ?? 'stdio') !== 'stdio') {
      throw new HubError(
        'unsupported_operation',
        'repohub mcp speaks only stdio. For HTTP, run repohub serve --profile FILE, which takes the same keys.',
      );
    }
    if (options.workspaceOrigin) {
      remark(
        'repohub: --workspace-origin has no effect. Bring earlier records in with repohub memory restore or project adopt.',
      );
    }
    const { runBridge } = await import('./run-bridge.ts');
    await runBridge(options);
  });
}
