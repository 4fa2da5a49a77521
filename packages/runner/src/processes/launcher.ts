import { HubError } from '@repohub/core';
import type { HelperProcess } from '@repohub/core/helper';
import type { Job, JobResult, Peek, Streams } from './messages.ts';
import { endFamily, type GroupMark } from './process-group.ts';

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

  /** Undefined unless the job is running. */
  async peek(peek: Peek): Promise<Streams | undefined> {
    return this.helper.isRunning ? this.helper.run<Streams>('peek', peek) : undefined;
  }
}
