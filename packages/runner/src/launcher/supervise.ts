import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf, systemCode } from '@repohub/core';
import { endFamily, RUN_VARIABLE } from '../processes/process-group.ts';
import type { Ending, Job } from './messages.ts';
import type { PipeSupply } from './pipes.ts';

export interface Launch extends Job {
  signal: AbortSignal;
  onStart(group: number): void;
  onStdout(bytes: Buffer): void;
  onStderr(bytes: Buffer): void;
}

/** Runs a program, never through a shell, and returns once its whole group is gone. */
export async function launch(pipes: PipeSupply, job: Launch): Promise<Ending> {
  const [stdout, stderr] = [pipes.take(), pipes.take()];
  const starting = start(job, stdout.writeEnd, stderr.writeEnd);
  const finishers = [stdout.readInto(job.onStdout), stderr.readInto(job.onStderr)];
  try {
    const started = await starting;
    if ('problem' in started) return { reason: 'start_failed', problem: started.problem };
    return await supervise(started.child, started.exit, job);
  } finally {
    for (const finish of finishers) finish();
  }
}

type Exit = Promise<[code: number | null, signal: string | null]>;

async function start(
  { file, argv, cwd, env, id }: Launch,
  stdout: number,
  stderr: number,
): Promise<{ child: ChildProcess; exit: Exit } | { problem: string }> {
  try {
    const child = spawn(file, argv, {
      cwd,
      env: { ...env, [RUN_VARIABLE]: id },
      stdio: ['ignore', stdout, stderr],
      detached: true,
    });
    await once(child, 'spawn');
    return { child, exit: once(child, 'exit') as Exit };
  } catch (error) {
    const isMissing = systemCode(error) === 'ENOENT';
    const hint = isMissing ? ' A script needs a #! line that exists and does not end in CRLF.' : '';
    return {
      problem: `The program could not start (${systemCode(error) ?? messageOf(error)}).${hint}`,
    };
  }
}

async function supervise(child: ChildProcess, exit: Exit, job: Launch): Promise<Ending> {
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
