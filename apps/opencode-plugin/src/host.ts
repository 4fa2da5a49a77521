/** All that the shared core asks of OpenCode. Each major version has an adapter that provides it. */
import type { ServerEntry } from './hub/discovery.ts';

export type Arguments = Record<string, unknown>;

export interface ToolUse {
  session: string;
  tool: string;
  input: Arguments;
}

/** A prompt that a session was given, or a call of its that succeeded. */
export type Happening = { prompt: string } | { tool: string; input: Arguments };

export interface Host {
  directory: string;
  log(level: 'info' | 'warn', message: string): void;
  parentOf(session: string): Promise<string | undefined>;
  /** Oldest first. */
  historyOf(session: string): Promise<Happening[]>;
  /** As OpenCode names it, such as `connected` or `failed`. */
  statusOf(server: string): Promise<string | undefined>;
  reconnect(server: string, entry: ServerEntry): Promise<void>;
}

/** The only error that a hook lets through. OpenCode shows it to the model in place of a tool's result. */
export class Refusal extends Error {}
