import { move, transferableSymbol, valueSymbol } from 'piscina';
import { codeStorageFailure, type ErrorCode, type ErrorDetails, HubError } from '../errors.ts';

export type Jobs = Record<string, (input: never) => unknown>;

export interface JobRequest {
  name: string;
  input: unknown;
}

/** An error loses its class between threads, so coded ones travel as data. */
export type JobOutcome =
  { value: unknown } | { code: ErrorCode; message: string; details?: ErrorDetails; cause?: string };

const buffersToHandOver = new WeakMap<object, ArrayBuffer[]>();

/** Marks the buffers in a job's result that move to the caller instead of being copied. */
export function handOver<Value extends object>(value: Value, views: ArrayBufferView[]): Value {
  const buffers = views.map((view) => view.buffer as ArrayBuffer);
  buffersToHandOver.set(value, buffers);
  return value;
}

/** Makes the default export of a thread's entry file. */
export function serveJobs(jobs: Jobs): (request: JobRequest) => Promise<unknown> {
  return async (request) => {
    const outcome = await attempt(jobs, request);
    const buffers = 'value' in outcome && buffersToHandOver.get(outcome.value as object);
    if (!buffers) return outcome;
    return move({ [valueSymbol]: outcome, [transferableSymbol]: buffers } as never);
  };
}

/** Rejects only with an error that has no code. */
export async function attempt(jobs: Jobs, { name, input }: JobRequest): Promise<JobOutcome> {
  const job = jobs[name];
  if (!job) throw new Error(`No job is named ${name}`);
  try {
    return { value: await job(input as never) };
  } catch (thrown) {
    const error = codeStorageFailure(thrown, name);
    if (!(error instanceof HubError)) throw error;
    const { code, message, details, cause } = error;
    return { code, message, details, cause: cause as string | undefined };
  }
}

export function valueIn(outcome: JobOutcome): unknown {
  if ('value' in outcome) return outcome.value;
  throw new HubError(outcome.code, outcome.message, outcome.details, outcome.cause);
}
