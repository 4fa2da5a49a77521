import type { Happening, Host } from '../host.ts';
import type { Context, Message } from './opencode-2-api.ts';
import { writeLog } from './opencode-2-log.ts';

/** OpenCode 2 connects again only to a server whose entry has changed, so it is switched off and on. */
export class ServerSwitch {
  /** Read by the MCP transform, which each reload runs again. */
  isOff = false;

  constructor(private readonly context: Context) {}

  async cycle(): Promise<void> {
    this.isOff = true;
    try {
      await this.context.mcp.reload();
    } finally {
      this.isOff = false;
    }
    await this.context.mcp.reload();
  }
}

export function hostOf(context: Context, directory: string, serverSwitch: ServerSwitch): Host {
  return {
    directory,
    log: writeLog,
    parentOf: async (sessionID) => (await context.session.get({ sessionID })).parentID,
    async historyOf(sessionID) {
      const compacted = ((await context.storage.get(keyOf(sessionID))) ?? []) as Happening[];
      return [
        ...compacted,
        ...(await context.session.context({ sessionID })).flatMap(happeningsIn),
      ];
    },
    statusOf: async (server) =>
      (await context.mcp.list()).data.find(({ name }) => name === server)?.status.status,
    reconnect: () => serverSwitch.cycle(),
  };
}

/** A plugin cannot read what was before a compaction, so what it needs of that is put aside. */
export function keepHistory(
  context: Context,
  sessionID: string,
  history: Happening[],
): Promise<void> {
  return context.storage.set(keyOf(sessionID), history);
}

function keyOf(sessionID: string): string {
  return `history/${sessionID}`;
}

function happeningsIn({ type, text = '', content = [] }: Message): Happening[] {
  if (type === 'user') return [{ prompt: text }];
  if (type !== 'assistant') return [];
  return content.flatMap(({ name, state }) =>
    name && state?.status === 'completed' ? [{ tool: name, input: state.input }] : [],
  );
}
