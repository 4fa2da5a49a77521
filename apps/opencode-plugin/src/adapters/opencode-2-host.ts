import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { HistoryEntry, OpenCode } from '../opencode.ts';
import type { Context, Message } from './opencode-2-api.ts';

const MAX_LOG_BYTES = 1024 * 1024;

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

export function openCodeOf(
  context: Context,
  directory: string,
  serverSwitch: ServerSwitch,
): OpenCode {
  return {
    directory,
    log: writeLog,
    parentOf: async (sessionID) => (await context.session.get({ sessionID })).parentID,
    async historyOf(sessionID) {
      const compacted = ((await context.storage.get(keyOf(sessionID))) ?? []) as HistoryEntry[];
      return [...compacted, ...(await context.session.context({ sessionID })).flatMap(historyIn)];
    },
    statusOf: async (server) =>
      (await context.mcp.list()).data.find(({ name }) => name === server)?.status.status,
    reconnect: () => serverSwitch.cycle(),
  };
}

/** A plugin cannot read messages from before a compaction, so it stores the history that it needs. */
export function keepHistory(
  context: Context,
  sessionID: string,
  history: HistoryEntry[],
): Promise<void> {
  return context.storage.set(keyOf(sessionID), history);
}

function keyOf(sessionID: string): string {
  return `history/${sessionID}`;
}

function historyIn({ type, text = '', content = [] }: Message): HistoryEntry[] {
  if (type === 'user') return [{ prompt: text }];
  if (type !== 'assistant') return [];
  return content.flatMap(({ name, state }) =>
    name && state?.status === 'completed' ? [{ tool: name, input: state.input }] : [],
  );
}

/** OpenCode 2 keeps nothing that a plugin prints, so the lines go to a file beside its own log. */
function writeLog(level: string, message: string): void {
  const data = process.env.XDG_DATA_HOME || path.join(homedir(), '.local/share');
  const file = path.join(data, 'opencode/log/repohub.log');
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    appendFileSync(file, `${new Date().toISOString()} ${level} ${message}\n`);
    if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
  } catch {
    // No hook should fail for the sake of its log.
  }
}
