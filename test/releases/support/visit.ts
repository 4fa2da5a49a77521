import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { callTool, type HubProcess } from '../../support/hub-process.ts';

// biome-ignore lint/suspicious/noExplicitAny: these replies come from any release, so no type holds.
export type Reply = any;

/** It owns the plan and the selection, so it is the same before and after a restart. */
const SESSION = 'release-test';

/** Calls to a hub, about one project, with a log of what was answered. */
export class Visit {
  readonly answers: { source: string; reply: Reply }[] = [];

  private constructor(
    readonly hub: HubProcess,
    readonly client: Client,
    readonly root: string,
  ) {}

  static async begin(hub: HubProcess, root: string): Promise<Visit> {
    return new Visit(hub, await hub.connect(hub.secret('admin-token')), root);
  }

  async tool(name: string, input: object = {}): Promise<Reply> {
    const whole = { project: this.root, session: SESSION, ...input };
    const reply = await callTool(this.client, name, whole);
    this.answers.push({ source: name, reply });
    return reply;
  }

  async post(route: string, input: object = {}): Promise<Reply> {
    const response = await this.hub.post(route, input);
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    const reply = await response.json();
    this.answers.push({ source: route, reply });
    return reply;
  }

  /** As a host's plugin asks. */
  host(route: string, input: object = {}): Promise<Reply> {
    return this.post(route, { cwd: this.root, session: SESSION, ...input });
  }

  async run(entry: string): Promise<Reply> {
    const { plan } = await this.tool('run_prepare', { capability_id: entry });
    return this.tool('run_execute', { plan_id: plan.id, wait_ms: 50_000 });
  }
}
