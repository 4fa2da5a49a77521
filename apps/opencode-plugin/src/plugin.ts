import type { HostContext } from '@repohub/core/hub';
import { type Address, discover, entryFor } from './hub/discovery.ts';
import { HubLink, type ToolReply } from './hub/hub-link.ts';
import { HubTools } from './hub/hub-tools.ts';
import type { OpenCode, ServerEntry } from './opencode.ts';
import { Logger } from './opencode.ts';
import { type Session, Sessions } from './sessions.ts';
import type { Settings } from './settings/schema.ts';

const MARK = '\n… (cut)';

/**
 * One running plugin, with what every feature needs: OpenCode, the hub, the settings and the
 * sessions.
 */
export class Plugin {
  readonly log: Logger;
  readonly hub: HubLink;
  readonly sessions: Sessions;
  tools: HubTools;
  private ownEntry: ServerEntry | undefined;
  private handedOver: Address | undefined;
  private isHeldBack = false;
  private reconnecting: Promise<void> | undefined;

  constructor(
    readonly opencode: OpenCode,
    readonly settings: Settings,
  ) {
    this.log = new Logger(opencode, settings);
    this.hub = new HubLink(() => discover(settings, this.ownEntry));
    this.sessions = new Sessions(opencode);
    this.tools = new HubTools(settings.mcpServer, []);
    if (settings.mistake) opencode.log('warn', settings.mistake);
  }

  /** The person has switched the hub's MCP entry off. */
  get isOff(): boolean {
    return this.ownEntry?.enabled === false || this.ownEntry?.disabled === true;
  }

  /** Takes the MCP entries as the person wrote them, and gives the hub's as OpenCode should use it. */
  adopt(servers: Record<string, ServerEntry | undefined>): ServerEntry {
    const { mcpServer } = this.settings;
    this.ownEntry = servers[mcpServer] && JSON.parse(JSON.stringify(servers[mcpServer]));
    this.tools = new HubTools(mcpServer, Object.keys(servers));
    return this.handOver();
  }

  /**
   * OpenCode 1 would wait a minute at its start for a hub that hangs, so the entry stays off until
   * the hub answers.
   */
  async heldBackIfSlow(entry: ServerEntry): Promise<ServerEntry> {
    if (!this.settings.health.reconnect || entry.type === 'local') return entry;
    await this.hub.probe(this.settings.timeoutMs);
    this.isHeldBack = this.hub.state === 'slow';
    return this.isHeldBack ? { ...entry, enabled: false } : entry;
  }

  async contextOf(session: Session): Promise<HostContext> {
    const { plan, timeoutMs } = this.settings;
    const limits = {
      plan_chars: plan.systemContextMaxChars,
      recent_completed: plan.recentCompletedLimit,
    };
    const context = await this.hub.post<HostContext>(
      '/host/context',
      { ...limits, ...this.sessions.originOf(session) },
      timeoutMs,
    );
    const chosen = /[?&]tool[_-]surface=([\w.]+)/.exec(this.hub.address.url)?.[1];
    this.tools.isToolbox = (chosen ?? context.toolSurface) === 'toolbox.v1';
    return context;
  }

  call<Reply>(
    session: Session,
    tool: string,
    input: object,
    timeoutMs: number,
  ): Promise<ToolReply<Reply>> {
    return this.hub.call(tool, { ...input, ...this.sessions.originOf(session) }, timeoutMs);
  }

  /** OpenCode never tries an MCP server again that was away when it started. */
  reconnectIfLost(): Promise<void> {
    this.reconnecting ??= this.reconnect().finally(() => {
      this.reconnecting = undefined;
    });
    return this.reconnecting;
  }

  private async reconnect(): Promise<void> {
    const { health, mcpServer } = this.settings;
    if (!health.reconnect || this.hub.state !== 'ok') return;
    const status = await this.opencode.statusOf(mcpServer);
    const { url, token } = this.hub.address;
    const hasMoved = url !== this.handedOver?.url || token !== this.handedOver.token;
    const isDue = status === 'disabled' ? this.isHeldBack : status === 'failed' || hasMoved;
    if (!isDue) return;
    this.isHeldBack = false;
    this.log.note('health', 'Asking OpenCode to connect to the hub again.');
    await this.opencode.reconnect(mcpServer, this.handOver());
  }

  private handOver(): ServerEntry {
    this.handedOver = this.hub.address;
    return entryFor(this.handedOver, this.ownEntry);
  }
}

/** A text within a budget, ending at a whole line where it has one. */
export function cutLines(text: string, budget: number): string {
  if (text.length <= budget) return text;
  const start = text.slice(0, Math.max(0, budget - MARK.length));
  const lastBreak = start.lastIndexOf('\n');
  return `${lastBreak > 0 ? start.slice(0, lastBreak) : start}${MARK}`;
}
