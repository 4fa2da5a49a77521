import { HubError, messageOf } from '@repohub/core';
import type { Host } from './host.ts';
import type { Settings } from './settings/schema.ts';

/** Lines for OpenCode's log. They hold no prompt, pattern, token or code. */
export class Logger {
  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
  ) {}

  note(topic: keyof Settings['log'], message: string): void {
    if (this.settings.debug || this.settings.log[topic])
      this.host.log('info', `${topic}: ${message}`);
  }

  /** The hub's messages can quote a call, so only their codes are logged. */
  failure(work: string, error: unknown): void {
    if (!(error instanceof HubError)) this.host.log('warn', `${work} failed: ${messageOf(error)}`);
    else if (this.settings.debug) this.host.log('info', `${work} was skipped: ${error.code}`);
  }
}
