/** What the plugin needs from OpenCode. Each major version has an adapter that provides it. */
import { HubError, messageOf } from '@repohub/core';
import type { Settings } from './settings/schema.ts';

export type Arguments = Record<string, unknown>;

/** The hub's entry among OpenCode's MCP servers. */
export interface ServerEntry {
  type?: string;
  url?: string;
  headers?: Record<string, string>;
  enabled?: boolean;
  disabled?: boolean;
}

export interface ToolUse {
  session: string;
  tool: string;
  input: Arguments;
}

/** A prompt that a session was given, or a call of its that succeeded. */
export type HistoryEntry = { prompt: string } | { tool: string; input: Arguments };

export interface OpenCode {
  directory: string;
  log(level: 'info' | 'warn', message: string): void;
  parentOf(session: string): Promise<string | undefined>;
  /** Oldest first. */
  historyOf(session: string): Promise<HistoryEntry[]>;
  /** As OpenCode names it, such as `connected` or `failed`. */
  statusOf(server: string): Promise<string | undefined>;
  reconnect(server: string, entry: ServerEntry): Promise<void>;
}

/** The only error that a hook lets through. OpenCode shows it to the model in place of a tool's result. */
export class Refusal extends Error {}

/** Lines for OpenCode's log. They hold no prompt, pattern, token or code. */
export class Logger {
  constructor(
    private readonly opencode: OpenCode,
    private readonly settings: Settings,
  ) {}

  note(topic: keyof Settings['log'], message: string): void {
    if (this.settings.debug || this.settings.log[topic])
      this.opencode.log('info', `${topic}: ${message}`);
  }

  /** The hub's messages can quote a call, so only their codes are logged. */
  failure(work: string, error: unknown): void {
    if (!(error instanceof HubError))
      this.opencode.log('warn', `${work} failed: ${messageOf(error)}`);
    else if (this.settings.debug) this.opencode.log('info', `${work} was skipped: ${error.code}`);
  }
}
