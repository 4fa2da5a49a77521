import { HubError, systemCode } from '@repohub/core';
import { defaultStateDirectory } from '@repohub/core/hub';
import { applyEnvironmentFile } from '@repohub/daemon/settings/environment-file';
import { VERSION } from '@repohub/daemon/version';
import { Command, CommanderError, Option } from 'commander';
import { addApproveCommand } from './commands/approve.ts';
import { addAuditCommand } from './commands/audit.ts';
import { addCallCommand } from './commands/call.ts';
import { addCatalogCommands } from './commands/catalog.ts';
import { addConnectCommand } from './commands/connect.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addGrepCommand } from './commands/grep.ts';
import { addGroupCommands } from './commands/group.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addMemoryCommands } from './commands/memory.ts';
import { addOpenCommand } from './commands/open.ts';
import { addPlanCommands } from './commands/plan.ts';
import { addProjectCommands } from './commands/project.ts';
import { addRenderResultCommand } from './commands/render-result.ts';
import { addRunCommand } from './commands/run.ts';
import { addSearchCommand } from './commands/search.ts';
import { addServeCommand } from './commands/serve.ts';
import { addServiceCommands } from './commands/service.ts';
import { addStatusCommand } from './commands/status.ts';
import { addTokenCommands } from './commands/token.ts';
import { addUsageCommand } from './commands/usage.ts';
import { remark } from './output.ts';

/** As with grep, 1 is left to mean "no match". */
const EXIT_FAILURE = 2;

const READS_ENVIRONMENT_FILE = ['serve', 'doctor'];

export function createProgram(): Command {
  const program = new Command('repohub')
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
    .addHelpText('after', '\nExample:\n  repohub serve --workspace .')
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
  addServeCommand(program);
  addMcpCommand(program);
  addConnectCommand(program);
  addProjectCommands(program);
  addGroupCommands(program);
  addGrepCommand(program);
  addSearchCommand(program);
  addCallCommand(program);
  addStatusCommand(program);
  addMemoryCommands(program);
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
  return program;
}

export async function runProgram(argv: string[]): Promise<void> {
  // A reader that has had enough, such as `head`, is no failure.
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
