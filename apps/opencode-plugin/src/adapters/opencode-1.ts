import { LRUCache } from 'lru-cache';
import { commandsOf, SCOPE_DESCRIPTION, SKILLS_FOLDER, scopeOf } from '../commands.ts';
import { Hooks } from '../hooks.ts';
import { SCOPE_TOOL } from '../hub/hub-tools.ts';
import type { HistoryEntry, OpenCode } from '../opencode.ts';
import { Plugin } from '../plugin.ts';
import { loadSettings } from '../settings/load-settings.ts';
import type { Agent, Client, Config, Message, Part, PluginHooks } from './opencode-1-api.ts';

/** In OpenCode 1 every command prompts the model, so a report has to go through it. */
const RELAY = 'Show me this report from repohub as it is, and call no tool:';

export async function server(
  { client, directory }: { client: Client; directory: string },
  options: unknown,
): Promise<PluginHooks> {
  const settings = loadSettings(options);
  const plugin = new Plugin(openCodeOf(client, directory), settings);
  const hooks = new Hooks(plugin);
  const commands = commandsOf(plugin);
  // One step's hooks come in this order: messages, system, params.
  const steps = new LRUCache<string, { agent?: string; hiddenTools?: string[] }>({ max: 1000 });
  let agents: Agent[] | undefined;

  async function offeredTo(name: string | undefined): Promise<(tool: string) => boolean> {
    const isConnected = (await plugin.opencode.statusOf(settings.mcpServer)) === 'connected';
    const agent = agents?.find((each) => each.name === name);
    return (tool) => isConnected && agent !== undefined && isPermitted(agent, tool);
  }

  const ownTools: PluginHooks['tool'] = {};
  const scopeTool = {
    description: SCOPE_DESCRIPTION,
    args: {},
    execute: (_args: object, { sessionID }: { sessionID: string }) => scopeOf(plugin, sessionID),
  };

  return {
    dispose: async () => hooks.health.stop(),
    tool: ownTools,

    async config(config) {
      const entry = plugin.adopt(config.mcp ?? {});
      if (plugin.isOff) return;
      config.mcp = { ...config.mcp, [settings.mcpServer]: await plugin.heldBackIfSlow(entry) };
      if (settings.tools.scope) ownTools[SCOPE_TOOL] = scopeTool;
      for (const { name, description } of commands) {
        config.command = { [name]: { template: description, description }, ...config.command };
      }
      if (settings.skill.enabled)
        config.skills = {
          ...config.skills,
          paths: [...(config.skills?.paths ?? []), SKILLS_FOLDER],
        };
      allowExploreAgent(config, plugin.tools.readTools, settings.mcpServer);
      hooks.health.start();
    },

    'chat.message': ({ sessionID }, { parts }) => hooks.onMessage(sessionID, textIn(parts)),

    async 'experimental.chat.messages.transform'(_event, { messages }) {
      const { info } = messages.findLast((message) => message.info.role === 'user') ?? {};
      if (info) steps.set(info.sessionID, { agent: info.agent });
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      agents ??= (await client.app.agents().catch(() => undefined))?.data;
      // Hidden agents write titles and summaries.
      const isAside = agents?.some(
        ({ hidden, prompt, mode }) =>
          hidden && mode === 'primary' && prompt && system[0]?.startsWith(prompt),
      );
      if (!sessionID || isAside) return;
      const { agent } = steps.get(sessionID) ?? {};
      const { text, hiddenTools } = await hooks.beforeStep(sessionID, () => offeredTo(agent));
      steps.set(sessionID, { agent, hiddenTools });
      if (text) system.push(text);
    },

    async 'chat.params'({ sessionID, message }) {
      // This copy of the message lasts for one step, so the tools return when the hub goes.
      for (const tool of steps.get(sessionID)?.hiddenTools ?? [])
        message.tools = { ...message.tools, [tool]: false };
    },

    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      Object.assign(args, await hooks.beforeTool({ session: sessionID, tool, input: args }));
    },

    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      if (!result || result.isError) return;
      const remark = await hooks.afterTool(
        { session: sessionID, tool, input: args },
        result.output ?? '',
      );
      if (remark && result.output !== undefined) result.output += `\n\n${remark}`;
    },

    async 'experimental.session.compacting'({ sessionID }, { context }) {
      context.push(...(await hooks.beforeCompaction(sessionID)));
    },

    async 'command.execute.before'(event, { parts }) {
      const command = commands.find(({ name }) => name === event.command);
      const part = parts.find(({ type }) => type === 'text');
      // The person may have a command of their own by the same name.
      if (!command || !part?.text?.startsWith(command.description)) return;
      const text = await command.run(event.sessionID, event.arguments);
      part.text = command.isPrompt ? text : `${RELAY}\n\n${text}`;
    },
  };
}

/** The built-in `explore` agent is denied every tool that it was not made with. The person's own rules stand. */
function allowExploreAgent(config: Config, tools: string[], server: string): void {
  const explore = config.agent?.explore;
  const own = explore?.permission ?? {};
  const hasOwnRule = [config.permission ?? {}, own].some(
    (rules) =>
      typeof rules === 'string' ||
      Object.keys(rules).some((name) => name === '*' || name.startsWith(server)),
  );
  if (hasOwnRule) return;
  const allowed = Object.fromEntries(tools.map((tool) => [tool, 'allow']));
  config.agent = {
    ...config.agent,
    explore: { ...explore, permission: { ...allowed, ...(own as object) } },
  };
}

function openCodeOf(client: Client, directory: string): OpenCode {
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

function textIn(parts: Part[]): string {
  const written = parts.filter((part) => part.type === 'text' && !part.synthetic);
  return written.map((part) => part.text).join('\n');
}

/** OpenCode 1 tells no plugin which tools a model is offered, so its rule is followed here: the last that fits decides. */
function isPermitted({ permission: rules }: Agent, tool: string): boolean {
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
