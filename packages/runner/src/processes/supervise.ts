import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf, systemCode } from '@repohub/core';
import type { Ending, Job } from './messages.ts';
import type { PipeSupply } from './pipes.ts';
import { endFamily, RUN_VARIABLE } from './process-group.ts';

export interface Launch extends Job {
  signal: AbortSignal;
  onStart(group: number): void;
  onStdout(bytes: Buffer): void;
  onStderr(bytes: Buffer): void;
}

/** Runs a program, never through a shell, and returns once its whole group is gone. */
export async function launch(pipes: PipeSupply, job: Launch): Promise<Ending> {
  const stdout = pipes.take();
  // One of Node's own pipes cannot be given twice, so there the order is that of arrival.
  const isShared = job.hasOneStream && stdout.stdio !== 'pipe';
  const stderr = isShared ? stdout : pipes.take();
  let child: ChildProcess | undefined;
  let refusal: unknown;
  try {
    child = spawn(job.file, job.argv, {
      cwd: job.cwd,
      env: { ...job.env, [RUN_VARIABLE]: job.id },
      stdio: ['ignore', stdout.stdio, stderr.stdio],
      detached: true,
    });
  } catch (error) {
    refusal = error;
  }
  const finishers = [stdout.readInto(job.onStdout, child?.stdout)];
  const onStderr = job.hasOneStream ? job.onStdout : job.onStderr;
  if (!isShared) finishers.push(stderr.readInto(onStderr, child?.stderr));
  try {
    if (!child) return startFailure(refusal);
    const failure = await once(child, 'spawn').then(() => undefined, startFailure);
    return failure ?? (await supervise(child, job));
  } finally {
    await Promise.all(finishers.map((finish) => finish()));
  }
}

function startFailure(error: unknown): Ending {
  const isMissing = systemCode(error) === 'ENOENT';
  const hint = isMissing ? ' A script needs a #! line that exists and does not end in CRLF.' : '';
  const problem = `The program could not start (${systemCode(error) ?? messageOf(error)}).${hint}`;
  return { reason: 'start_failed', problem };
}

async function supervise(child: ChildProcess, job: Launch): Promise<Ending> {
  const exit = once(child, 'exit') as Promise<[code: number | null, signal: string | null]>;
  const group = child.pid as number;
  job.onStart(group);
  let timer: NodeJS.Timeout | undefined;
  const reason = await new Promise<'completed' | 'timeout' | 'cancelled'>((resolve) => {
    void exit.then(() => resolve('completed'));
    timer = setTimeout(() => resolve('timeout'), job.timeoutMs);
    if (job.signal.aborted) resolve('cancelled');
    job.signal.addEventListener('abort', () => resolve('cancelled'), { once: true });
  });
  clearTimeout(timer);

  // A run that ends by itself may leave a daemon on purpose, as build tools do.
  await endFamily({ group, runId: reason === 'completed' ? undefined : job.id }, job.graceMs);
  const [code, signal] = await exit;
  return { reason, code, signal };
}
