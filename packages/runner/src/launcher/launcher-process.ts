/**
 * A small process that starts and watches commands for the hub. To start one, a process copies its
 * page tables, which in a hub with a large index would take 20 ms and hold up every search.
 * When the hub goes, however that happens, this ends the commands and then itself.
 */
import { markOf } from '../processes/process-group.ts';
import type { Job, JobResult, Order, Peek, Report, StreamName, Streams } from './messages.ts';
import { OutputCapture } from './output-capture.ts';
import { pipesFor } from './pipes.ts';
import { launch } from './supervise.ts';

const UNSTORED_BYTES = 64 * 1024;

interface Watched {
  stop: AbortController;
  captures: Record<StreamName, OutputCapture>;
}

const pipes = pipesFor(process.platform, process.argv[2] as string);
const jobs = new Map<string, Watched>();

function report(message: Report): void {
  if (process.connected) process.send?.(message, () => undefined);
}

async function run(job: Job, call: number): Promise<JobResult> {
  const capture = (name: StreamName): OutputCapture =>
    new OutputCapture(job.folder && `${job.folder}/${name}.log`, job.secrets);
  const captures = { stdout: capture('stdout'), stderr: capture('stderr') };
  const stop = new AbortController();
  jobs.set(job.id, { stop, captures });
  const ending = await launch(pipes, {
    ...job,
    signal: stop.signal,
    onStart: (group) => report({ call, started: markOf(group) }),
    onStdout: (bytes) => captures.stdout.write(bytes),
    onStderr: (bytes) => captures.stderr.write(bytes),
  }).catch((error: Error) => ({ reason: 'start_failed' as const, problem: error.message }));
  jobs.delete(job.id);

  const count = job.folder ? 0 : UNSTORED_BYTES;
  return {
    ending,
    streams: { stdout: captures.stdout.close(count), stderr: captures.stderr.close(count) },
  };
}

function peek({ id, count, from }: Peek): Streams | undefined {
  const captures = jobs.get(id)?.captures;
  if (!captures) return undefined;
  return {
    stdout: captures.stdout.state(count, from?.stdout),
    stderr: captures.stderr.state(count, from?.stderr),
  };
}

process.on('message', async (order: Order) => {
  if ('cancel' in order) jobs.get(order.cancel)?.stop.abort();
  else if ('peek' in order) report({ call: order.call, result: peek(order.peek) });
  else report({ call: order.call, result: await run(order.run, order.call) });
});
process.on('disconnect', () => {
  for (const { stop } of jobs.values()) stop.abort();
});
// A service manager signals every process at once, and the hub decides how runs end.
process.on('SIGTERM', () => undefined);
process.on('SIGXFSZ', () => undefined);
