import { HubError, systemCode } from '@repohub/core';
import { defaultStateDirectory } from '@repohub/core/hub';
import { VERSION } from '@repohub/daemon/client';
import { applyEnvironmentFile } from '@repohub/daemon/settings';
import { CommanderError, Option } from 'commander';
import { addOpenCommand, addTokenCommands } from './admin/access-commands.ts';
import { addAuditCommand, addUsageCommand } from './admin/activity-commands.ts';
import { addMemoryCommands } from './admin/memory-commands.ts';
import { addMcpCommand } from './bridge/mcp-command.ts';
import { addCallCommand, addRenderResultCommand } from './calls/call-commands.ts';
import { CliCommand } from './command-parts.ts';
import { addCompletionCommands } from './completion/completion-commands.ts';
import { addConnectCommand } from './connect/connect-command.ts';
import { addDoctorCommand } from './doctor/doctor-command.ts';
import { addInitCommand } from './init/init-command.ts';
import { EXIT_FAILURE, remark } from './output.ts';
import { addPlanCommands } from './plans/plan-commands.ts';
import { addGroupCommands, addProjectCommands } from './projects/project-commands.ts';
import { addApproveCommand } from './runs/approve-command.ts';
import { addCatalogCommands } from './runs/catalog-commands.ts';
import { addRunCommand } from './runs/run-command.ts';
import { addGrepCommand } from './search/grep-command.ts';
import { addSearchCommand, addStatusCommand } from './search/search-commands.ts';
import { addServeCommand } from './serve/serve-command.ts';
import { addStopCommand } from './serve/stop-command.ts';
import { addServiceCommands } from './service/service-commands.ts';
import { addSyncCommand } from './sync/sync-command.ts';

const READS_ENVIRONMENT_FILE = ['init', 'serve', 'doctor'];

export function createProgram(): CliCommand {
  const program = new CliCommand('repohub')
    .description(
      'Never-stale code search, records, gated commands and proven plans for coding agents, over HTTP MCP.',
    )
    .version(VERSION)
    .addOption(
      new Option(
        '--state-dir <path>',
        "where the hub keeps its state; else the user's state folder",
      ).env('REPOHUB_STATE_DIR'),
    )
    .configureHelp({ showGlobalOptions: true })
    .example('init')
    .exitOverride()
    // This comes before the command reads its own options from the environment.
    .hook('preSubcommand', (root, command) => {
      if (!READS_ENVIRONMENT_FILE.includes(command.name())) return;
      try {
        applyEnvironmentFile(root.opts().stateDir || defaultStateDirectory());
      } catch (error) {
        // Doctor's check of the state directory says why.
        if (command.name() !== 'doctor') throw error;
      }
    });
  addInitCommand(program);
  addServeCommand(program);
  addStopCommand(program);
  addMcpCommand(program);
  addConnectCommand(program);
  addProjectCommands(program);
  addGroupCommands(program);
  addGrepCommand(program);
  addSearchCommand(program);
  addCallCommand(program);
  addStatusCommand(program);
  addMemoryCommands(program);
  addSyncCommand(program);
  addCatalogCommands(program);
  addRunCommand(program);
  addApproveCommand(program);
  addPlanCommands(program);
  addTokenCommands(program);
  addUsageCommand(program);
  addAuditCommand(program);
  addOpenCommand(program);
  addDoctorCommand(program);
  addServiceCommands(program);
  addRenderResultCommand(program);
  addCompletionCommands(program);
  return program;
}

export async function runProgram(argv: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early, which is not a failure.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (systemCode(error) !== 'EPIPE') throw error;
    });
  }

  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof HubError) remark(`repohub: ${error.message} (${error.code})`);
    else if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_FAILURE;
  }
}
