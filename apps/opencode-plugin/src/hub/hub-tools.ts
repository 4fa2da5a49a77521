import type { Arguments } from '../opencode.ts';

const TOOLBOX_READER = 'repohub_read';

/** The names of the hub's tools that only read. The build takes them from the hub's own list. */
declare const HUB_READ_TOOLS: string[];

export const SCOPE_TOOL = 'repohub_scope';

/** How OpenCode names the hub's tools: the server's name, an underscore, and the tool's. */
export class HubTools {
  private readonly prefix: string;
  private readonly longerPrefixes: string[];

  /** Set where OpenCode offers the hub's tools only to the scripts of its code mode. */
  isScripted = false;
  /** Set where the hub shows only the five tools that reach the others. */
  isToolbox = false;

  /** `servers` are the names of all MCP servers, of which one may start like the hub's. */
  constructor(server: string, servers: string[]) {
    this.prefix = prefixOf(server);
    this.longerPrefixes = servers
      .map(prefixOf)
      .filter((other) => other.length > this.prefix.length);
  }

  /** The tools that an agent which may only read can be trusted with. */
  get readTools(): string[] {
    return [...HUB_READ_TOOLS, TOOLBOX_READER].map((tool) => this.nameOf(tool));
  }

  nameOf(tool: string): string {
    return `${this.prefix}${tool}`;
  }

  /** How to tell a model to call a tool that only reads. */
  wordingFor(tool: string): string {
    if (this.isScripted) return `tools.${this.prefix.slice(0, -1)}.${tool}`;
    return this.isToolbox
      ? `${this.nameOf(TOOLBOX_READER)}'s operation ${tool}`
      : this.nameOf(tool);
  }

  has(name: string): boolean {
    const isAnothers =
      name === SCOPE_TOOL || this.longerPrefixes.some((other) => name.startsWith(other));
    return name.startsWith(this.prefix) && !isAnothers;
  }

  /** Whether a model can call a tool that only reads, directly or through the toolbox. */
  canRead(tool: string, isOffered: (name: string) => boolean): boolean {
    return isOffered(this.nameOf(this.isToolbox ? TOOLBOX_READER : tool));
  }

  /** The arguments of a call of a tool that only reads. Null if it only asks the toolbox to describe that tool. */
  argumentsFor(
    tool: string,
    call: { tool: string; input: Arguments },
  ): Arguments | null | undefined {
    const { input } = call;
    if (call.tool === this.nameOf(tool)) return input;
    if (call.tool !== this.nameOf(TOOLBOX_READER) || input.operation !== tool) return undefined;
    return input.action === 'call' ? ((input.arguments ?? {}) as Arguments) : null;
  }
}

function prefixOf(server: string): string {
  return `${server.replace(/[^\w-]/g, '_')}_`;
}
