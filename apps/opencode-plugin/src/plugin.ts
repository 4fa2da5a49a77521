import type { HostContext } from '@repohub/core/hub';
import { LRUCache } from 'lru-cache';
import { type Address, discover, entryFor } from './hub/discovery.ts';
import { type CallOrigin, HubLink, type ToolReply } from './hub/hub-link.ts';
import { HubTools } from './hub/hub-tools.ts';
import { Logger, type OpenCode, type ServerEntry } from './opencode.ts';
import type { Binding } from './plan/binding.ts';
import type { Settings } from './settings/schema.ts';

const MAX_SESSIONS = 2000;
const MAX_ANCESTRY = 64;
const MARK = '\n… (cut)';

/**
 * One running plugin, with what every feature needs: OpenCode, the hub, the settings and the
 * sessions.
 */
export class Plugin {
  readonly log: Logger;
  readonly hub: HubLink;
  tools: HubTools;
  private readonly sessions = new LRUCache<string, Session>({
    max: MAX_SESSIONS,
    fetchMethod: async (id) => new Session(this, id, await this.rootOf(id)),
  });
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

  session(id: string): Promise<Session> {
    return this.sessions.forceFetch(id);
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

  private async rootOf(id: string): Promise<string> {
    let root = id;
    for (let depth = 0; depth < MAX_ANCESTRY; depth++) {
      const parent = await this.opencode.parentOf(root);
      if (!parent) break;
      root = parent;
    }
    return root;
  }
}

/** One of OpenCode's sessions. All that is remembered of it can be lost, and what matters is found again. */
export class Session {
  /** Whether its model was offered a tool at its last step. */
  isOffered: (tool: string) => boolean = () => false;
  /** Absolute paths, the latest first. */
  edited: string[] = [];
  hasBeenNudged = false;
  /** The code that a search for its last message found. */
  recalled?: string;
  /** Undefined until its history has been read, and null if it has no task. */
  binding?: Binding | null;

  constructor(
    readonly plugin: Plugin,
    readonly id: string,
    /** Its own id, unless it is a subagent. */
    readonly root: string,
  ) {}

  /** A root names itself as its parent, which overrides one that the model made up. */
  get origin(): CallOrigin {
    return { cwd: this.plugin.opencode.directory, session: this.id, parent_session: this.root };
  }

  async context(): Promise<HostContext> {
    const { hub, settings } = this.plugin;
    const input = {
      plan_chars: settings.plan.systemContextMaxChars,
      recent_completed: settings.plan.recentCompletedLimit,
      ...this.origin,
    };
    const context = await hub.post<HostContext>('/host/context', input, settings.timeoutMs);
    const chosen = /[?&]tool[_-]surface=([\w.]+)/.exec(hub.address.url)?.[1];
    this.plugin.tools.isToolbox = (chosen ?? context.toolSurface) === 'toolbox.v1';
    return context;
  }

  call<Reply>(tool: string, input: object, timeoutMs: number): Promise<ToolReply<Reply>> {
    return this.plugin.hub.call(tool, { ...input, ...this.origin }, timeoutMs);
  }
}

/** A text within a budget, ending at a whole line where it has one. */
export function cutLines(text: string, budget: number): string {
  if (text.length <= budget) return text;
  const start = text.slice(0, Math.max(0, budget - MARK.length));
  const lastBreak = start.lastIndexOf('\n');
  return `${lastBreak > 0 ? start.slice(0, lastBreak) : start}${MARK}`;
}
