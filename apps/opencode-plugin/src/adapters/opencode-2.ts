import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandsOf, packagedSkills, SCOPE_DESCRIPTION, scopeOf } from '../commands.ts';
import { Hooks } from '../hooks.ts';
import { SCOPE_TOOL } from '../hub/hub-tools.ts';
import type { HistoryEntry, OpenCode } from '../opencode.ts';
import { essentialHistory } from '../plan/first-read.ts';
import { Plugin } from '../plugin.ts';
import { loadSettings } from '../settings/load-settings.ts';
import type { Content, Context, Message } from './opencode-2-api.ts';

const MAX_LOG_BYTES = 1024 * 1024;
const TOOL_POLL_MS = 20;

export async function setup(context: Context): Promise<(() => void) | undefined> {
  if (!context.location) return undefined;
  const settings = loadSettings(context.options);
  // OpenCode 2 connects again only to a server whose entry has changed, so it is switched off and
  // on. Each reload runs the MCP transform again.
  let isSwitchedOff = false;
  async function reconnect(): Promise<void> {
    isSwitchedOff = true;
    try {
      await context.mcp.reload();
    } finally {
      isSwitchedOff = false;
    }
    await context.mcp.reload();
  }
  const plugin = new Plugin(openCodeOf(context, context.location.directory, reconnect), settings);
  const hooks = new Hooks(plugin);

  await context.mcp.transform((servers) => {
    // In code mode a model sees no tool until it goes looking for one.
    const entry = { codemode: false, ...plugin.adopt(Object.fromEntries(servers.list())) };
    plugin.tools.isScripted = entry.codemode;
    servers.set(settings.mcpServer, isSwitchedOff ? { ...entry, disabled: true } : entry);
  });
  await addOfferings(context, plugin);
  await addSessionHooks(context, plugin, hooks);
  await addToolHooks(context, hooks);
  hooks.health.start();
  return () => hooks.health.stop();
}

async function addSessionHooks(context: Context, plugin: Plugin, hooks: Hooks): Promise<void> {
  const asContent = (text: string): Content => ({ type: 'text', text });
  await context.session.hook('prompt', async ({ sessionID, prompt }) => {
    const deadline = Date.now() + plugin.settings.timeoutMs;
    await hooks.onMessage(sessionID, prompt.text);
    await awaitHubTools(context, plugin, deadline).catch((error) =>
      plugin.log.failure('Listing tools', error),
    );
  });
  await context.session.hook('context', async ({ sessionID, system, tools }) => {
    const offered = new Set(Object.keys(tools));
    if (plugin.tools.isScripted && offered.has('execute')) {
      for (const { id } of await context.tool.list()) if (plugin.tools.has(id)) offered.add(id);
    }
    const { text, hiddenTools } = await hooks.beforeStep(
      sessionID,
      async () => (tool) => offered.has(tool),
    );
    if (text) system.push(asContent(text));
    for (const tool of hiddenTools) delete tools[tool];
  });
  await context.session.hook('compaction', async ({ sessionID, system }) => {
    system.push(...(await hooks.beforeCompaction(sessionID)).map(asContent));
    await plugin
      .session(sessionID)
      .then(essentialHistory)
      .then((history) => history && context.storage.set(keyOf(sessionID), history))
      .catch((error) => plugin.log.failure('Keeping a binding', error));
  });
}

/** OpenCode 2 starts a turn without the tools of a server that it is still connecting to. */
async function awaitHubTools(context: Context, plugin: Plugin, deadline: number): Promise<void> {
  while (plugin.hub.state === 'ok' && Date.now() < deadline) {
    const status = await plugin.opencode.statusOf(plugin.settings.mcpServer);
    const isComing = status === 'pending' || status === 'connected';
    if (!isComing || (await context.tool.list()).some(({ id }) => plugin.tools.has(id))) return;
    await sleep(TOOL_POLL_MS);
  }
}

async function addToolHooks(context: Context, hooks: Hooks): Promise<void> {
  await context.tool.hook('execute.before', async (event) => {
    const { sessionID: session, tool, input } = event;
    const changes = await hooks.beforeTool({ session, tool, input });
    if (Object.keys(changes).length > 0) event.input = { ...input, ...changes };
  });
  await context.tool.hook('execute.after', async (event) => {
    const { sessionID: session, tool, input, status, result } = event;
    if (status !== 'completed') return;
    const content =
      typeof result.content === 'string'
        ? [{ type: 'text', text: result.content }]
        : (result.content ?? []);
    const remark = await hooks.afterTool(
      { session, tool, input },
      content.map(({ text }) => text ?? '').join('\n'),
    );
    if (remark) event.result = { ...result, content: [...content, { type: 'text', text: remark }] };
  });
}

async function addOfferings(context: Context, plugin: Plugin): Promise<void> {
  const { skill, tools, mcpServer } = plugin.settings;
  await context.tool.transform((editor) => {
    if (!tools.scope || plugin.isOff) return;
    editor.add({
      name: SCOPE_TOOL,
      description: SCOPE_DESCRIPTION,
      input: { type: 'object', properties: {} },
      options: { codemode: false },
      execute: async (_input, { sessionID }) => ({ content: await scopeOf(plugin, sessionID) }),
    });
  });

  await context.command.transform((editor) => {
    for (const { name, description, isPrompt, run } of plugin.isOff ? [] : commandsOf(plugin)) {
      editor.add({
        name,
        description,
        async execute({ sessionID, prompt, delivery }) {
          const text = await run(sessionID, prompt.text);
          if (isPrompt) await context.session.prompt({ sessionID, text, delivery });
          else
            await context.session.synthetic({ sessionID, text, description: text, resume: false });
        },
      });
    }
  });

  await context.skill.transform((editor) => {
    for (const each of skill.enabled && !plugin.isOff ? packagedSkills() : [])
      editor.add({ ...each, id: each.name, autoinvoke: skill.autoinvoke });
  });

  // The built-in `explore` agent is denied every tool that it was not made with. The person's own rules stand.
  await context.agent.transform((editor) => {
    if (!editor.get('explore')) return;
    editor.update('explore', ({ permissions }) => {
      if (permissions.some(({ action }) => action.startsWith(mcpServer))) return;
      permissions.push(
        ...plugin.tools.readTools.map((action) => ({ action, resource: '*', effect: 'allow' })),
      );
    });
  });
}

function openCodeOf(
  context: Context,
  directory: string,
  reconnect: OpenCode['reconnect'],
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
    reconnect,
  };
}

/** A plugin cannot read messages from before a compaction, so it stores the history that it needs. */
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
