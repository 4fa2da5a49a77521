import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { IndexReport } from '../../packages/search/src/tools.ts';

export const PROGRAM = fileURLToPath(new URL('../../dist/repohub.js', import.meta.url));

export interface HubOptions {
  stateDirectory: string;
  args?: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** The command that runs repohub, if not the built one. */
  command?: string[];
}

export interface CommandResult {
  status: number;
  stdout: string;
  stderr: string;
}

export function runCommand(
  [program = '', ...args]: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<CommandResult> {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) => {
      resolve({ status: error ? Number(error.code ?? -1) : 0, stdout, stderr });
    });
  });
}

/** A real hub in a process of its own. */
export class HubProcess {
  url = '';
  stdout = '';
  stderr = '';
  private readonly clients: Client[] = [];
  private readonly command: string[];
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown[]>;

  private constructor(readonly options: HubOptions) {
    this.command = options.command ?? [process.execPath, PROGRAM];
    const [program = '', ...rest] = this.command;
    const args = [
      'serve',
      '--state-dir',
      options.stateDirectory,
      '--port',
      '0',
      ...(options.args ?? []),
    ];
    const cwd = options.cwd ?? path.dirname(options.stateDirectory);
    // No test or benchmark fetches a model unless it says so.
    const env = { REPOHUB_EMBEDDINGS: 'off', ...(options.env ?? process.env) };
    this.child = spawn(program, [...rest, ...args], { cwd, env });
    this.exited = once(this.child, 'close');
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr += text;
    });
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      this.stdout += text;
    });
  }

  static async start(options: HubOptions): Promise<HubProcess> {
    const hub = new HubProcess(options);
    await Promise.race([once(hub.child.stdout as NodeJS.ReadableStream, 'data'), hub.exited]);
    hub.url = /listening at (\S+)/.exec(hub.stdout)?.[1] ?? '';
    if (!hub.url) throw new Error(`The hub did not start: ${hub.stderr}`);
    return hub;
  }

  get pid(): number {
    return this.child.pid as number;
  }

  secret(file = 'token'): string {
    return readFileSync(path.join(this.options.stateDirectory, file), 'utf8').trim();
  }

  async connect(
    token = this.secret(),
    client = new Client({ name: 'test', version: '0' }),
    query = '',
  ): Promise<Client> {
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL(this.url + query), { requestInit }),
    );
    this.clients.push(client);
    return client;
  }

  post(route: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
    return fetch(new URL(route, this.url), {
      method: 'POST',
      headers: {
        authorization: `Bearer ${this.secret('admin-token')}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  /** Registers a folder, without the start-up time of the command line. */
  async add(folder: string, options: object = {}): Promise<string> {
    const response = await this.post('/admin/project.add', { path: folder, ...options });
    if (!response.ok) throw new Error(await response.text());
    return folder;
  }

  /** Runs a repohub command against this hub. */
  run(args: string[], cwd?: string): Promise<CommandResult> {
    // Outside a sandbox a project may be a clone of a public repository, whose remote no test asks.
    const { stateDirectory, env = { ...process.env, REPOHUB_ASK_REMOTE: 'off' } } = this.options;
    return runCommand([...this.command, '--state-dir', stateDirectory, ...args], { cwd, env });
  }

  /** The hub meets all of the change at once, however slow the disk is. */
  whileSuspended(change: () => void): void {
    this.child.kill('SIGSTOP');
    try {
      change();
    } finally {
      this.child.kill('SIGCONT');
    }
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<unknown> {
    this.child.kill(signal);
    const [code] = await this.exited;
    await Promise.all(this.clients.splice(0).map((client) => client.close()));
    return code;
  }
}

/** A tool's structured result. A failure is thrown, with its `code`. */
export async function callTool<Reply>(client: Client, name: string, input: object): Promise<Reply> {
  const result = await client.callTool({ name, arguments: { ...input } });
  if (!result.isError) return result.structuredContent as Reply;
  const failure = JSON.parse((result.content as { text: string }[])[0]?.text ?? '');
  throw Object.assign(new Error(failure.message), failure);
}

/** The text that a text-only client would show its model. */
export async function textOf(client: Client, name: string, input: object): Promise<string> {
  const { content } = await client.callTool({ name, arguments: { ...input } });
  return (content as { text: string }[]).map(({ text }) => text).join('\n');
}

/** Waits until the index holds every file. */
export async function waitUntilIndexed(client: Client, project?: string): Promise<IndexReport> {
  for (;;) {
    const report = await callTool<IndexReport>(client, 'status', { project, kind: 'index' });
    const { done, total } = report.progress.text;
    if (report.status === 'error') throw new Error(report.status_message);
    if (report.status === 'ready' && done === total) return report;
    await sleep(25);
  }
}

/** Waits until no layer is building. */
export async function waitUntilRanked(client: Client, project?: string): Promise<IndexReport> {
  for (;;) {
    const report = await callTool<IndexReport>(client, 'status', { project, kind: 'index' });
    if (!Object.values(report.layers).includes('building')) return report;
    await sleep(25);
  }
}
