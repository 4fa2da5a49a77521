import path from 'node:path';
import { isRefusal } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { UrlOptions } from '@repohub/daemon/client';
import type { Overrides } from '@repohub/daemon/settings';
import { HubClient } from '../hub-client.ts';
import { remark } from '../output.ts';
import { answersWithin, startInBackground } from '../start-hub.ts';

export interface BridgeOptions extends Omit<Overrides, 'workspace'> {
  workspace?: string;
  /** This and `enableCache` reach only a hub that the bridge starts. */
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

  /**
   * `session` is the agent session. It outlasts a restart of the hub, so the agent keeps its plan
   * and project.
   */
  constructor(
    private readonly options: BridgeOptions,
    private readonly session: string,
  ) {
    this.client = new HubClient(options);
    this.workspace = path.resolve(options.workspace ?? '.');
  }

  /**
   * Waits `graceMs` before it starts a hub, since a person or a service manager may be restarting
   * one.
   */
  async open(graceMs: number): Promise<HubAddress> {
    if (!(await answersWithin(this.client, graceMs))) await this.start();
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

  private start(): Promise<void> {
    const { enableCache, profile } = this.options;
    return startInBackground(this.client, [
      ...(enableCache ? ['--enable-cache'] : []),
      ...(profile ? ['--profile', path.resolve(profile)] : []),
    ]);
  }

  private async register(): Promise<void> {
    const { options } = this;
    try {
      const { has_cache } = await this.client.admin('project.serve', {
        path: this.workspace,
        is_named: options.workspace !== undefined,
        trusted: options.enableRunner,
        sources: {
          catalog_root: options.catalogRoot,
          candidate_root: options.candidateRoot,
          rule_file: options.ruleFile,
          symbol_index: options.symbolIndex,
        },
      });
      if (options.enableCache && !has_cache)
        remark('repohub: --enable-cache has no effect, since the hub was started without it.');
    } catch (error) {
      if (!isRefusal(error) || error.code === 'backend_unavailable') throw error;
      // The client still connects, so that its agent can be told, and can name another project.
      remark(`repohub: ${error.message} (${error.code})`);
    }
  }
}
