import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, isRefusal, preview } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { UrlOptions } from '@repohub/daemon/client';
import type { ResultMode, ToolSurface } from '@repohub/daemon/settings';
import { HubClient } from '../hub-client.ts';
import { remark } from '../output.ts';

const START_TIME_MS = 20_000;
const POLL_INTERVAL_MS = 50;
/** A hub that is stopping or starting holds the lock, and does not answer. */
const RETRY_INTERVAL_MS = 1000;

export interface BridgeOptions {
  stateDir?: string;
  workspace?: string;
  toolSurface?: ToolSurface;
  resultContent?: ResultMode;
  catalogRoot?: string[];
  candidateRoot?: string[];
  ruleFile?: string[];
  symbolIndex?: string[];
  enableRunner?: boolean;
  /** These two are for a hub that the bridge starts. */
  enableCache?: boolean;
  profile?: string;
}

export interface HubAddress {
  url: URL;
  token: string;
}

/** Finds the hub of a state directory or starts one, and has it serve the bridge's folder. */
export class HubFinder {
  private readonly client: HubClient;
  private readonly workspace: string;

  /** `session` outlasts the hub's own sessions, so that a restart costs the agent neither its plan nor its project. */
  constructor(
    private readonly options: BridgeOptions,
    private readonly session: string,
  ) {
    this.client = new HubClient(options);
    this.workspace = path.resolve(options.workspace ?? '.');
  }

  /** `graceMs` is for a hub that a person or a service manager is about to start again. */
  async open(graceMs: number): Promise<HubAddress> {
    if (!(await this.answersWithin(graceMs))) await this.start();
    await this.register();
    const { toolSurface: tool_surface, resultContent: result_content } = this.options;
    const query: UrlOptions = {
      tool_surface,
      result_content,
      workspace: this.workspace,
      session: this.session,
    };
    const url = new URL(this.client.url);
    for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
    return { url, token: this.client.readState(stateFiles.agentToken) };
  }

  private async answersWithin(timeMs: number, isOver = (): boolean => false): Promise<boolean> {
    for (
      const end = Date.now() + timeMs;
      !(await this.client.isRunning());
      await sleep(POLL_INTERVAL_MS)
    ) {
      if (Date.now() >= end || isOver()) return false;
    }
    return true;
  }

  private async start(): Promise<void> {
    const log = path.join(this.client.directory, stateFiles.log);
    let portArgs: string[] = [];
    for (const end = Date.now() + START_TIME_MS; ; ) {
      const hasEnded = this.spawnHub(log, portArgs);
      if (await this.answersWithin(end - Date.now(), hasEnded)) return;
      const lastWords = readFileSync(log, 'utf8').trimEnd().split('\n').at(-1) ?? '';
      // The usual port may be that of a hub with another state directory.
      const isPortTaken = lastWords.includes('the port is in use') && portArgs.length === 0;
      if (Date.now() >= end || !(isPortTaken || lastWords.includes('already running'))) {
        throw new HubError(
          'backend_unavailable',
          `The hub did not start: ${preview(lastWords, 400)} See ${log}.`,
        );
      }
      if (isPortTaken) portArgs = ['--port', '0'];
      else if (await this.answersWithin(RETRY_INTERVAL_MS)) return;
    }
  }

  /** It serves other clients too, so it outlives this one. Gives a test of whether it has ended. */
  private spawnHub(log: string, portArgs: string[]): () => boolean {
    const { directory } = this.client;
    const { enableCache, profile } = this.options;
    const flags = [
      ...portArgs,
      ...(enableCache ? ['--enable-cache'] : []),
      ...(profile ? ['--profile', path.resolve(profile)] : []),
    ];
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const output = openSync(log, 'a', 0o600);
    const hub = spawn(
      process.execPath,
      [process.argv[1] as string, 'serve', '--state-dir', directory, ...flags],
      {
        cwd: '/',
        detached: true,
        stdio: ['ignore', output, output],
      },
    );
    closeSync(output);
    hub.unref();
    remark(`repohub: starting a hub as process ${hub.pid}; its log is ${log}`);
    return () => hub.exitCode !== null || hub.signalCode !== null;
  }

  private async register(): Promise<void> {
    const {
      workspace,
      enableRunner,
      enableCache,
      catalogRoot,
      candidateRoot,
      ruleFile,
      symbolIndex,
    } = this.options;
    try {
      const { has_cache } = await this.client.admin('project.serve', {
        path: this.workspace,
        is_named: workspace !== undefined,
        trusted: enableRunner,
        sources: {
          catalog_root: catalogRoot,
          candidate_root: candidateRoot,
          rule_file: ruleFile,
          symbol_index: symbolIndex,
        },
      });
      if (enableCache && !has_cache)
        remark('repohub: --enable-cache has no effect, since the hub was started without it.');
    } catch (error) {
      if (!isRefusal(error) || error.code === 'backend_unavailable') throw error;
      // The client still connects, so that its agent can be told, and can name another project.
      remark(`repohub: ${error.message} (${error.code})`);
    }
  }
}
