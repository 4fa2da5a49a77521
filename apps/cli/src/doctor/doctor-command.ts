import type { CliCommand, CommonOptions } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print, printResult } from '../output.ts';
import type { ServeOptions } from '../serve/run-hub.ts';
import { embeddingsOptions, portOption, profileOption } from '../serve/serve-command.ts';
import type { NamedFinding } from './run-checks.ts';

const READY_TIME_MS = 4000;

export function addDoctorCommand(program: CliCommand): void {
  const doctor = program
    .subcommand(
      'doctor',
      'check the machine, the state, the hub and the hosts; exits with 1 if a check fails',
    )
    .example('doctor')
    .addOption(profileOption('the profile that the hub runs with'))
    .option('--ready', "only ask the hub's /readyz, as a container's health check does")
    .jsonOption();
  for (const option of [portOption(), ...embeddingsOptions()]) doctor.addOption(option);
  doctor.onRun<ServeOptions & { ready?: boolean }>(async (options) => {
    if (options.ready) return askIfReady(options);
    const findings = await (await import('./run-checks.ts')).runChecks(options);
    printResult(options, findings, findings.map(describe).join('\n'));
    // A hub that hangs still holds a request open.
    process.stdout.write('', () =>
      process.exit(findings.some(({ status }) => status === 'fail') ? 1 : 0),
    );
  });
}

async function askIfReady(options: CommonOptions): Promise<void> {
  const answer = await Promise.resolve()
    .then(() =>
      fetch(new URL('/readyz', new HubClient(options).url), {
        signal: AbortSignal.timeout(READY_TIME_MS),
      }),
    )
    .catch(() => undefined);
  print(answer ? await answer.text() : '{"status":"not_running"}');
  process.exitCode = answer?.ok ? 0 : 1;
}

function describe({ check, status, detail, remedy }: NamedFinding): string {
  const start = `${status.padEnd(5)}${check.padEnd(12)}`;
  return `${start}${detail}${remedy ? `\n${' '.repeat(start.length)}${remedy}` : ''}`;
}
