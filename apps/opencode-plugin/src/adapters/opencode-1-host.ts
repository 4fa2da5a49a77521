import type { HistoryEntry, OpenCode } from '../opencode.ts';
import type { Agent, Client, Message, Part } from './opencode-1-api.ts';

export function openCodeOf(client: Client, directory: string): OpenCode {
  return {
    directory,
    log(level, message) {
      const body = { service: 'repohub', level, message: `repohub ${message}` };
      client.app.log({ body }).catch(() => undefined);
    },
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    historyOf: async (id) =>
      (await client.session.messages({ path: { id } })).data?.flatMap(historyIn) ?? [],
    statusOf: async (server) => (await client.mcp.status()).data?.[server]?.status,
    async reconnect(name, config) {
      await client.mcp.add({ body: { name, config } });
    },
  };
}

export function textIn(parts: Part[]): string {
  const written = parts.filter((part) => part.type === 'text' && !part.synthetic);
  return written.map((part) => part.text).join('\n');
}

/** OpenCode 1 tells no plugin which tools a model is offered, so its rule is followed here: the last that fits decides. */
export function isPermitted({ permission: rules }: Agent, tool: string): boolean {
  const fits = (glob: string): boolean => {
    const source = glob
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replace(/\*+/g, '.*')
      .replaceAll('?', '.');
    return new RegExp(`^${source}$`).test(tool);
  };
  const rule = rules.findLast(({ permission }) => fits(permission));
  return !(rule?.pattern === '*' && rule.action === 'deny');
}

function historyIn({ info, parts }: Message): HistoryEntry[] {
  if (info.role === 'user') return [{ prompt: textIn(parts) }];
  return parts.flatMap(({ tool, state }) =>
    tool && state?.status === 'completed' ? [{ tool, input: state.input }] : [],
  );
}
