/** Calls from a pool's thread to the thread that owns the pool. Each has a channel of its own. */
import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort } from 'node:worker_threads';
import { attempt, type JobRequest, type Jobs, valueIn } from './serve-jobs.ts';

export interface HostCall extends JobRequest {
  port: MessagePort;
}

export type HostCaller<Host extends Jobs> = <Name extends keyof Host & string>(
  name: Name,
  input: Parameters<Host[Name]>[0],
) => Promise<Awaited<ReturnType<Host[Name]>>>;

export async function callHost(name: string, input: unknown): Promise<never> {
  const { port1, port2 } = new MessageChannel();
  parentPort?.postMessage({ name, input, port: port2 } satisfies HostCall, [port2]);
  const [outcome] = await once(port1, 'message');
  port1.close();
  if (outcome instanceof Error) throw outcome;
  return valueIn(outcome) as never;
}

export async function answerHostCall(host: Jobs, { port, ...request }: HostCall): Promise<void> {
  port.postMessage(await attempt(host, request).catch((error: unknown) => error));
}
