import { once } from 'node:events';
import { HubError, hasCode } from '@repohub/core';
import type { PrepareReply, RunReply } from '@repohub/runner';
import { renderRun } from '@repohub/runner/rendering';
import { type CliCommand, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print, remark } from '../output.ts';
import { PersonAtTerminal } from './ask-person.ts';

const STREAMS = ['stdout', 'stderr'] as const;
/** These are the statuses that a shell gives after `timeout` and Ctrl-C. */
const EXIT_STATUSES: Partial<Record<RunReply['state'], number>> = {
  timed_out: 124,
  cancelled: 130,
};

interface RunOptions {
  project?: string;
  configuration?: string;
  cache: boolean;
}

export function addRunCommand(program: CliCommand): void {
  program
    .subcommand(
      'run <id> [name=value...]',
      'run a catalog entry through the hub, with live output and its exit status',
    )
    .example('run test filter=auth')
    .projectOption()
    .option('--configuration <name>', 'a label that keeps proofs apart')
    .option('--no-cache', 'run the command even if its result is cached')
    .jsonOption()
    .onRun<RunOptions, [string, string[]]>(async (options, id, pairs) => {
      const client = new HubClient(options);
      const { reply: prepared } = await client.ask<PrepareReply>('run_prepare', {
        capability_id: id,
        arguments: Object.fromEntries(pairs.map(parsePair)),
        configuration: options.configuration,
        cache_mode: options.cache ? 'auto' : 'bypass',
        project: projectName(options.project),
      });
      const run_id = prepared.plan.id;
      await start(client, run_id);

      const cancel = (): void => {
        client.call('run_inspect', { run_id, action: 'cancel', wait_ms: 0 }).catch(() => undefined);
      };
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, cancel);
      await showOutput(client, run_id, options.json === true);

      const { reply } = await client.ask<RunReply>('run_execute', { plan_id: run_id });
      const receipt = {
        ...reply,
        stdout_tail: undefined,
        stderr_tail: undefined,
        output_tail: undefined,
        proof: undefined,
      };
      if (options.json) print(JSON.stringify(reply, null, 2));
      else remark(renderRun(receipt));
      process.exitCode = EXIT_STATUSES[reply.state] ?? exitStatusOf(reply);
    });
}

function exitStatusOf({ state, exit_code }: RunReply): number {
  return state === 'completed' || state === 'reused' ? 0 : exit_code || 1;
}

function parsePair(pair: string): [string, string] {
  const [name = '', ...value] = pair.split('=');
  if (value.length > 0) return [name, value.join('=')];
  throw new HubError('invalid_argument', `An argument is name=value, not ${JSON.stringify(pair)}.`);
}

async function start(client: HubClient, plan_id: string): Promise<void> {
  const execute = (): Promise<unknown> => client.ask('run_execute', { plan_id, wait_ms: 0 });
  try {
    await execute();
  } catch (error) {
    if (!hasCode(error, 'approval_required') || !process.stdin.isTTY) throw error;
    const waiting = await client.admin('approval.list', {});
    const request = waiting.find(({ id }) => id === error.details?.request_id);
    if (!request) throw error;

    const person = new PersonAtTerminal();
    const choice = await person.decide(request).finally(() => person.close());
    const decision = choice?.decision ?? 'deny';
    await client.admin('approval.decide', { request_id: request.id, decision });
    if (decision === 'deny') throw new HubError('approval_required', 'Nothing was run.');
    await execute();
  }
}

/** With `keepsStdout`, the run's stdout goes to stderr too, which leaves stdout for JSON. */
async function showOutput(client: HubClient, run_id: string, keepsStdout: boolean): Promise<void> {
  const positions = { stdout: 0, stderr: 0 };
  for (let isOver = false; !isOver; ) {
    const followed = await client.admin('run.follow', { run_id, ...positions });
    for (const name of STREAMS) {
      const { skipped, base64, position } = followed[name];
      const stream = keepsStdout ? process.stderr : process[name];
      if (skipped > 0) remark(`\n[${skipped} bytes of ${name} came too fast to show]`);
      const isFull = !stream.write(Buffer.from(base64, 'base64')) && stream.writable;
      if (isFull) await once(stream, 'drain').catch(() => undefined);
      positions[name] = position;
    }
    isOver = followed.isOver;
  }
}
