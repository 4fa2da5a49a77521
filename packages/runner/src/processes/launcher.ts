import { checkDeadline, HubError, newId } from '@repohub/core';
import type { HelperProcess } from '@repohub/core/helper';
import pLimit from 'p-limit';
import { secretsIn } from './environment.ts';
import type { Command, Ending, Job, JobResult, Peek, Streams } from './messages.ts';
import { endFamily, type GroupMark } from './process-group.ts';

const PROBE_TIME_LIMIT_MS = 10_000;

const inTurn = pLimit(8);

interface ProbeResult {
  /** The end of a sentence that starts with the program's name. */
  failure: string | undefined;
  output: string;
}

/** Has the helper process start, watch and end commands. */
export class Launcher {
  constructor(readonly helper: HelperProcess) {}

  /** Resolves once the command's whole process group is gone. */
  async run(
    job: Job,
    signal?: AbortSignal,
    onStart?: (mark: GroupMark) => void,
  ): Promise<JobResult> {
    const { helper } = this;
    let group: number | undefined;
    const running = helper.run<JobResult>('launch', job, (mark: GroupMark) => {
      group = mark.group;
      onStart?.(mark);
    });
    const cancel = (): void => void (helper.isRunning && helper.run('cancel', job.id));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel, { once: true });

    const result = await running;
    if (result) return result;
    await endFamily({ group, runId: job.id }, 0);
    throw new HubError(
      'backend_unavailable',
      "The hub's launcher process died, so the command was ended.",
    );
  }

  /** Runs a short command, such as one that prints a version. */
  probe(command: Command, deadline: number): Promise<ProbeResult> {
    return inTurn(async () => {
      checkDeadline(deadline);
      const { ending, streams } = await this.run({
        ...command,
        id: newId('probe'),
        timeoutMs: Math.min(PROBE_TIME_LIMIT_MS, deadline - Date.now() + 1),
        graceMs: 0,
        secrets: secretsIn(command.env),
      });
      checkDeadline(deadline);
      const output = `${streams.stdout.latest}${streams.stderr.latest}`;
      return { failure: failureOf(ending), output };
    });
  }

  /** Undefined unless the job is running. */
  async peek(peek: Peek): Promise<Streams | undefined> {
    return this.helper.isRunning ? this.helper.run<Streams>('peek', peek) : undefined;
  }
}

function failureOf(ending: Ending): string | undefined {
  if (ending.reason === 'start_failed') return `failed. ${ending.problem}`;
  if (ending.reason !== 'completed') return `did not answer in ${PROBE_TIME_LIMIT_MS / 1000} s.`;
  return ending.code === 0 ? undefined : `ended with ${ending.signal ?? `status ${ending.code}`}.`;
}
