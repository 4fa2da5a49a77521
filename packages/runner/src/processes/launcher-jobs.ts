/** The launcher's half in the helper process. When the hub goes, however that happens, it ends the commands. */
import { JobOutput } from './job-output.ts';
import type { Job, JobResult, Peek, Streams } from './messages.ts';
import { pipesFor } from './pipes.ts';
import { type GroupMark, markOf } from './process-group.ts';
import { launch } from './supervise.ts';

const UNSTORED_BYTES = 64 * 1024;

export function launcherJobs(scratchPrefix: string) {
  const pipes = pipesFor(process.platform, scratchPrefix);
  const running = new Map<string, { stop: AbortController; output: JobOutput }>();
  process.on('disconnect', () => {
    for (const { stop } of running.values()) stop.abort();
  });

  return {
    async launch(job: Job, onStart: (mark: GroupMark) => void): Promise<JobResult> {
      const output = new JobOutput(job);
      const stop = new AbortController();
      running.set(job.id, { stop, output });
      const ending = await launch(pipes, {
        ...job,
        signal: stop.signal,
        onStart: (group) => onStart(markOf(group)),
        onStdout: (bytes) => output.write('stdout', bytes),
        onStderr: (bytes) => output.write('stderr', bytes),
      }).catch((error: Error) => ({ reason: 'start_failed' as const, problem: error.message }));
      running.delete(job.id);
      return { ending, streams: output.close(job.folder ? 0 : UNSTORED_BYTES) };
    },

    peek: ({ id, count, from }: Peek): Streams | undefined =>
      running.get(id)?.output.state(count, from),

    cancel: (id: string): void => running.get(id)?.stop.abort(),
  };
}
