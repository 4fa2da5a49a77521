/** Calls from a pool's thread to the thread that owns the pool. Each has a channel of its own. */
import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort } from 'node:worker_threads';
import { attempt, type JobRequest, type Jobs, valueIn } from './serve-jobs.ts';

export interface ParentCall extends JobRequest {
  port: MessagePort;
}

export async function callParent(name: string, input: unknown): Promise<never> {
  const { port1, port2 } = new MessageChannel();
  parentPort?.postMessage({ name, input, port: port2 } satisfies ParentCall, [port2]);
  const [outcome] = await once(port1, 'message');
  port1.close();
  if (outcome instanceof Error) throw outcome;
  return valueIn(outcome) as never;
}

export async function answerParentCall(
  parentJobs: Jobs,
  { port, ...request }: ParentCall,
): Promise<void> {
  port.postMessage(await attempt(parentJobs, request).catch((error: unknown) => error));
}
