import { readFileSync } from 'node:fs';
import { request as httpRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { HubError, hasCode, messageOf } from '@repohub/core';
import { defaultStateDirectory, readLocalUrl, stateFiles } from '@repohub/core/hub';
import { type Admin, type Failure, type ToolResult, VERSION } from '@repohub/daemon/client';
import type { CommonOptions } from './command-parts.ts';
import { shellWord } from './output.ts';

export type HubAdmin = Pick<HubClient, 'admin'>;
export type Answer<Reply> = { reply: Reply; text: string };

/** It names no command, because the first release has no `repohub stop`. */
export const RESTART = 'End its process and start it again, or restart its service.';

/** Talks to the hub of a state directory, as the person who owns it. */
export class HubClient {
  readonly directory: string;

  constructor({ stateDir }: { stateDir?: string }) {
    this.directory = path.resolve(stateDir || defaultStateDirectory());
  }

  get url(): string {
    const url = fromState(() => readLocalUrl(this.directory));
    if (url) return url;
    throw this.notRunning();
  }

  readonly admin: Admin = (name, input) => this.post(`/admin/${name}`, input);

  async isRunning(): Promise<boolean> {
    try {
      await this.admin('group.list', {});
      return true;
    } catch (error) {
      if (hasCode(error, 'backend_unavailable')) return false;
      throw error;
    }
  }

  /** Calls a tool, and returns its failure as a result. */
  call(tool: string, input: object): Promise<ToolResult> {
    return this.post(`/tools/${encodeURIComponent(tool)}`, input);
  }

  /**
   * Calls a tool, and throws its failure. `at_hub` turns off the warning for callers on another
   * machine, and at a terminal it lets the person ask for what they refused an agent.
   */
  async ask<Reply>(tool: string, input: object): Promise<Answer<Reply>> {
    const place = isatty(0) ? 'at_hub=terminal' : 'at_hub';
    const result = await this.post<ToolResult>(`/tools/${tool}?${place}`, input);
    const text = result.content[0]?.text ?? '';
    if (result.isError) throw toError(JSON.parse(text));
    return { reply: result.structuredContent as Reply, text };
  }

  private async post<Reply>(route: string, body: object): Promise<Reply> {
    const url = new URL(route, this.url);
    const headers = { authorization: `Bearer ${this.readState(stateFiles.adminToken)}` };
    let response: IncomingMessage;
    let reply: unknown;
    try {
      response = await postJson(url, body, { headers });
      reply = await json(response);
    } catch {
      throw this.notRunning();
    }
    if (response.statusCode === 200) return reply as Reply;
    const failure = reply as Failure;
    if (!failure.correlation_id) throw this.notRunning();
    // An upgrade replaces the command, and leaves the hub that was running.
    if (response.statusCode === 404 && failure.code === 'unsupported_operation')
      throw new HubError(
        failure.code,
        `The running hub is of another release, which lacks this command. ${RESTART}`,
      );
    throw toError(failure);
  }

  /** Says so if the running hub is of another release than this command. */
  async versionMismatch(): Promise<string | undefined> {
    const { version } = await this.admin('hub.version', {}).catch((error: unknown) => {
      if (hasCode(error, 'unsupported_operation')) return { version: 'an older release' };
      throw error;
    });
    return version === VERSION
      ? undefined
      : `The hub is ${version}, and this command is ${VERSION}`;
  }

  readState(name: string): string {
    return fromState(() => readFileSync(path.join(this.directory, name), 'utf8').trim());
  }

  /** A command for the person to run against this state directory. */
  commandLine(words: string): string {
    const isDefault = this.directory === defaultStateDirectory();
    return `repohub ${words}${isDefault ? '' : ` --state-dir ${shellWord(this.directory)}`}`;
  }

  private notRunning(): HubError {
    return new HubError(
      'backend_unavailable',
      `The hub is not running. Start it with: ${this.commandLine('serve')}`,
    );
  }
}

/** node:http starts far sooner than fetch, which counts in a command that runs for a moment. */
export function postJson(
  url: URL,
  body: object,
  options: RequestOptions,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    httpRequest(url, { ...options, method: 'POST' }, resolve)
      .setHeader('content-type', 'application/json')
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

function fromState<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new HubError(
      'storage_failure',
      `${messageOf(error)}. Restarting the hub writes it again.`,
    );
  }
}

function toError({ code, message, details }: Failure): HubError {
  return new HubError(code, message, details);
}

/** Does the work through the running hub, or in this process if none is running. */
export async function withHub<Result>(
  options: CommonOptions,
  mayCreateState: boolean,
  use: (hub: HubAdmin) => Promise<Result>,
): Promise<Result> {
  const client = new HubClient(options);
  if (await client.isRunning()) return use(client);
  const { withOfflineHub } = await import('@repohub/daemon/offline-hub');
  return withOfflineHub(options.stateDir, mayCreateState, use);
}
