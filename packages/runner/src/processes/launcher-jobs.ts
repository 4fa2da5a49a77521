/** The launcher's half in the helper process. When the hub goes, however that happens, it ends the commands. */
import type { Job, JobResult, Peek, StreamName, Streams } from './messages.ts';
import { OutputCapture } from './output-capture.ts';
import { pipesFor } from './pipes.ts';
import { type GroupMark, markOf } from './process-group.ts';
import { launch } from './supervise.ts';

const UNSTORED_BYTES = 64 * 1024;

interface Running {
  stop: AbortController;
  captures: Record<StreamName, OutputCapture>;
}

export function launcherJobs(scratchPrefix: string) {
  const pipes = pipesFor(process.platform, scratchPrefix);
  const running = new Map<string, Running>();
  process.on('disconnect', () => {
    for (const { stop } of running.values()) stop.abort();
  });

  return {
    async launch(job: Job, onStart: (mark: GroupMark) => void): Promise<JobResult> {
      const capture = (name: StreamName): OutputCapture =>
        new OutputCapture(job.folder && `${job.folder}/${name}.log`, job.secrets);
      const captures = { stdout: capture('stdout'), stderr: capture('stderr') };
      const stop = new AbortController();
      running.set(job.id, { stop, captures });
      const ending = await launch(pipes, {
        ...job,
        signal: stop.signal,
        onStart: (group) => onStart(markOf(group)),
        onStdout: (bytes) => captures.stdout.write(bytes),
        onStderr: (bytes) => captures.stderr.write(bytes),
      }).catch((error: Error) => ({ reason: 'start_failed' as const, problem: error.message }));
      running.delete(job.id);

      const count = job.folder ? 0 : UNSTORED_BYTES;
      return {
        ending,
        streams: { stdout: captures.stdout.close(count), stderr: captures.stderr.close(count) },
      };
    },

    peek({ id, count, from }: Peek): Streams | undefined {
      const captures = running.get(id)?.captures;
      if (!captures) return undefined;
      return {
        stdout: captures.stdout.state(count, from?.stdout),
        stderr: captures.stderr.state(count, from?.stderr),
      };
    },

    cancel: (id: string): void => running.get(id)?.stop.abort(),
  };
}
