/** What the hub and the launcher's half in the helper process say to each other. */
import type { Environment } from '@repohub/core/toolchains';

export const STREAM_NAMES = ['stdout', 'stderr'] as const;
export type StreamName = (typeof STREAM_NAMES)[number];

/** `output` is both streams in the order that they came. It is stored only where both had any. */
export type LogName = StreamName | 'output';

/** All of a stdout that has test results and is too long for its log. It goes once it has been read. */
export const WHOLE_STDOUT = 'stdout.whole';

export interface Command {
  file: string;
  argv: string[];
  cwd: string;
  env: Environment;
}

export interface Job extends Command {
  /** Marks its processes. */
  id: string;
  timeoutMs: number;
  graceMs: number;
  secrets: string[];
  /** Where its streams are stored. Without one, the result has their ends. */
  folder?: string;
  /** Its stderr is then its stdout, which keeps their order exactly. */
  hasOneStream?: boolean;
  /** Where the events of `go test -json` go. The stream gets only the text in them. */
  goEventsFile?: string;
}

export type Ending =
  | { reason: 'start_failed'; problem: string }
  | { reason: 'completed' | 'timeout' | 'cancelled'; code: number | null; signal: string | null };

export interface StreamState {
  /** All that has come, after masking. */
  totalBytes: number;
  storedBytes: number;
  omittedBytes: number;
  /** Why the file lacks something that it should have. */
  failure: string | undefined;
  /** The last bytes, as many as were asked for. */
  latest: Buffer;
}

export type Streams = Record<LogName, StreamState>;

export interface JobResult {
  ending: Ending;
  streams: Streams;
}

/** How many bytes to give of each stream: the last so many, from no earlier than `from`. */
export interface Peek {
  id: string;
  count: number;
  from?: Record<StreamName, number>;
}
