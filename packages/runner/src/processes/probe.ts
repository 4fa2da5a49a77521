import { checkDeadline, newId } from '@repohub/core';
import pLimit from 'p-limit';
import { secretsIn } from './environment.ts';
import type { Launcher } from './launcher.ts';
import type { Command, Ending } from './messages.ts';

const TIME_LIMIT_MS = 10_000;

const inTurn = pLimit(8);

export interface ProbeResult {
  /** The end of a sentence that starts with the program's name. */
  failure: string | undefined;
  output: string;
}

/** Runs a short command, such as one that prints a version. */
export function runProbe(
  launcher: Launcher,
  command: Command,
  deadline: number,
): Promise<ProbeResult> {
  return inTurn(async () => {
    checkDeadline(deadline);
    const { ending, streams } = await launcher.run({
      ...command,
      id: newId('probe'),
      timeoutMs: Math.min(TIME_LIMIT_MS, deadline - Date.now() + 1),
      graceMs: 0,
      secrets: secretsIn(command.env),
    });
    checkDeadline(deadline);
    return {
      failure: failureOf(ending),
      output: `${streams.stdout.latest}${streams.stderr.latest}`,
    };
  });
}

function failureOf(ending: Ending): string | undefined {
  if (ending.reason === 'start_failed') return `failed. ${ending.problem}`;
  if (ending.reason !== 'completed') return `did not answer in ${TIME_LIMIT_MS / 1000} s.`;
  return ending.code === 0 ? undefined : `ended with ${ending.signal ?? `status ${ending.code}`}.`;
}
