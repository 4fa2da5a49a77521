/** The Language Server Protocol, as far as the hub speaks it. */
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type {
  ConfigurationParams,
  InitializeResult,
  PublishDiagnosticsParams,
  RegistrationParams,
  ServerCapabilities,
} from 'vscode-languageserver-protocol';
import type { ServerSetUp } from './known-servers.ts';
import type { ServerProcess } from './server-process.ts';

/** The server dropped the request because its files changed, or for reasons of its own. */
const WORTH_REPEATING = new Set([-32800, -32801, -32802]);
/** The library's own codes, for a connection that is lost. */
const LOST = new Set([-32099, -32098, -32097, -32096]);
const MAX_REPEATS = 20;
const REPEAT_PAUSE_MS = 25;

const CLIENT_CAPABILITIES = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
  },
  textDocument: {
    diagnostic: { dynamicRegistration: true },
    publishDiagnostics: { versionSupport: true },
  },
  experimental: { serverStatusNotification: true },
};

export class Connection {
  capabilities: ServerCapabilities = {};
  /** Since when the request that is under way has been waiting. */
  waitingSince: number | undefined;
  /** Set by a server that has not loaded the project, and whose answers would therefore mislead. */
  loadProblem: string | undefined;
  private readonly rpc: MessageConnection;
  private readonly events = new EventEmitter();
  private readonly closing = new AbortController();
  private readonly publishedVersions = new Map<string, number>();
  private isQuiescent = false;

  constructor(
    { child }: ServerProcess,
    private readonly root: string,
    private readonly setUp: ServerSetUp,
  ) {
    const rpc = createMessageConnection(
      new StreamMessageReader(child.stdout),
      new StreamMessageWriter(child.stdin),
    );
    rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section }) => sectionOf(setUp.settings, section)),
    );
    rpc.onRequest('workspace/workspaceFolders', () => this.folders);
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      for (const { method, registerOptions } of registrations)
        if (method === 'textDocument/diagnostic')
          this.capabilities.diagnosticProvider = registerOptions ?? {};
      return null;
    });
    // The hub applies no edit and shows no dialog.
    rpc.onRequest(() => null);
    rpc.onNotification('textDocument/publishDiagnostics', (report: PublishDiagnosticsParams) => {
      const uri = decodeURIComponent(report.uri);
      if (report.version === undefined) this.publishedVersions.delete(uri);
      else this.publishedVersions.set(uri, report.version);
      this.events.emit(uri, report);
    });
    rpc.onNotification('experimental/serverStatus', ({ quiescent, health, message }) => {
      this.isQuiescent = quiescent;
      this.loadProblem = health === 'error' ? message : undefined;
      if (quiescent) this.events.emit('quiescent');
    });
    rpc.listen();
    this.rpc = rpc;
  }

  async initialize(): Promise<void> {
    const { capabilities } = await this.request<InitializeResult>('initialize', {
      processId: process.pid,
      clientInfo: { name: 'repohub' },
      rootUri: this.folders[0]?.uri,
      workspaceFolders: this.folders,
      initializationOptions: this.setUp.options,
      capabilities: CLIENT_CAPABILITIES,
    });
    this.capabilities = capabilities;
    this.notify('initialized', {});
  }

  /** Only for a server that reports its state. */
  async untilQuiescent(): Promise<void> {
    if (!this.isQuiescent) await once(this.events, 'quiescent', this.closing);
  }

  request<Result>(method: string, params: object): Promise<Result> {
    return this.awaited(async () => {
      for (let repeats = 0; ; repeats++) {
        try {
          return await this.rpc.sendRequest<Result>(method, params);
        } catch (error) {
          const isPassing = error instanceof ResponseError && WORTH_REPEATING.has(error.code);
          if (!isPassing || repeats === MAX_REPEATS) throw error;
          await sleep(REPEAT_PAUSE_MS * repeats);
        }
      }
    });
  }

  /** A failure to write means that the process is gone, which its end reports. */
  notify(method: string, params: object): void {
    if (!this.closing.signal.aborted)
      this.rpc.sendNotification(method, params).catch(() => undefined);
  }

  /** For a server that cannot be asked for diagnostics, and sends them when it has some. */
  publishedFor(uri: string, version: number): Promise<PublishDiagnosticsParams> {
    return this.awaited(async () => {
      for (;;) {
        const [report] = await once(this.events, decodeURIComponent(uri), this.closing);
        // Closing a file makes a server take back what it has said, in a report with no version.
        if (report.version === version) return report;
      }
    });
  }

  hasPublished(uri: string, version: number): boolean {
    return this.publishedVersions.get(decodeURIComponent(uri)) === version;
  }

  close(): void {
    this.closing.abort();
    this.rpc.dispose();
  }

  private get folders(): { uri: string; name: string }[] {
    return [{ uri: pathToFileURL(this.root).href, name: path.basename(this.root) }];
  }

  private async awaited<Result>(work: () => Promise<Result>): Promise<Result> {
    this.waitingSince = Date.now();
    try {
      return await work();
    } finally {
      this.waitingSince = undefined;
    }
  }
}

/** The server itself has answered with this error. */
export function isRefusal(error: unknown): error is ResponseError {
  return error instanceof ResponseError && !LOST.has(error.code);
}

function sectionOf(settings: object | undefined, section = ''): unknown {
  const keys = section.split('.').filter(Boolean);
  return (
    keys.reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], settings) ??
    null
  );
}
