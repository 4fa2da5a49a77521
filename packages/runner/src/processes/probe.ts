import { checkDeadline } from '@repohub/core';
import pLimit from 'p-limit';
import { newId } from '../ids.ts';
import { type Command, type Ending, launch } from './launcher.ts';
import type { PipeSupply } from './pipes.ts';

const TIME_LIMIT_MS = 10_000;
const MAX_OUTPUT_BYTES = 64 * 1024;

const inTurn = pLimit(8);

export interface ProbeResult {
  /** The end of a sentence that starts with the program's name. */
  failure: string | undefined;
  output: string;
}

/** Runs a short command, such as one that prints a version. */
export function runProbe(
  pipes: PipeSupply,
  command: Command,
  deadline: number,
): Promise<ProbeResult> {
  return inTurn(async () => {
    checkDeadline(deadline);
    const [stdout, stderr] = [new Start(), new Start()];
    const ending = await launch(pipes, {
      ...command,
      id: newId('probe'),
      timeoutMs: Math.min(TIME_LIMIT_MS, deadline - Date.now() + 1),
      graceMs: 0,
      signal: new AbortController().signal,
      onStdout: (bytes) => stdout.add(bytes),
      onStderr: (bytes) => stderr.add(bytes),
    });
    checkDeadline(deadline);
    return { failure: failureOf(ending), output: `${stdout.bytes}${stderr.bytes}` };
  });
}

/** The start of a stream. */
class Start {
  bytes = Buffer.alloc(0);

  add(more: Buffer): void {
    const room = MAX_OUTPUT_BYTES - this.bytes.length;
    if (room > 0) this.bytes = Buffer.concat([this.bytes, more.subarray(0, room)]);
  }
}

function failureOf(ending: Ending): string | undefined {
  if (ending.reason === 'start_failed') return `failed. ${ending.problem}`;
  if (ending.reason !== 'completed') return `did not answer in ${TIME_LIMIT_MS / 1000} s.`;
  return ending.code === 0 ? undefined : `ended with ${ending.signal ?? `status ${ending.code}`}.`;
}
