import { homedir } from 'node:os';
import path from 'node:path';
import { isRecord } from '@repohub/core';
import { HOOK_TOOL } from '@repohub/core/hub';
import { editTable, placeItem, type Table } from './documents.ts';
import { jsonChange, readJson } from './edit-json.ts';
import { editToml, readToml, valueAt } from './edit-toml.ts';
import { changeOf, inspect } from './file-changes.ts';
import { placeHooks, placeServer, type ServerForm } from './our-entries.ts';
import { type HostInstaller, headersCommand, SERVER_NAME, type SetUp } from './set-up.ts';

const HOOK_SECONDS = 3;

const SERVER: ServerForm = {
  replacedKeys: ['command', 'args', 'env', 'env_vars', 'cwd', 'bearer_token_env_var'],
  headerKeys: ['http_headers', 'env_http_headers'],
  fill(entry, url, setUp) {
    if (entry.enabled === false) delete entry.enabled;
    // The person's choice of tools must not shut the hooks out.
    if (entry.enabled_tools)
      placeItem(entry, 'enabled_tools', (tool) => tool === HOOK_TOOL, HOOK_TOOL);
    entry.url = url;
    entry.http_headers_helper = headersCommand(setUp, 'codex');
    // The hub itself asks the person before it runs a command or reads outside a project.
    entry.default_tools_approval_mode ??= 'approve';
    entry.omit_tools_from ??= ['deferred', 'code_mode'];
  },
};

export const codex: HostInstaller = {
  title: 'Codex',
  userFolder: () => folderOf({}),
  skillsFolder: (setUp) => path.join(folderOf(setUp), 'skills'),

  changes(setUp) {
    const configFile = path.join(folderOf(setUp), 'config.toml');
    const hooksFile = path.join(folderOf(setUp), 'hooks.json');
    // Codex warns of hooks in both files, so ours go where the person's are.
    const isInline = inspect(configFile, (text) => hasHooks(readToml(text)));
    const hooksIn = (document: Table, isThePlace: boolean): void =>
      placeHooks(document, isOurHook, isThePlace && !setUp.isRemoval ? hookFor : undefined);

    const editConfig = (document: Table): void => {
      editTable(document, 'mcp_servers', (servers) => placeServer(servers, SERVER, setUp));
      hooksIn(document, isInline);
    };
    return [
      changeOf(configFile, (text) => editToml(text, editConfig)),
      jsonChange(hooksFile, (document) => hooksIn(document, !isInline)),
    ];
  },

  stepLeft(setUp) {
    if (hasTrustRecord(folderOf(setUp))) return undefined;
    const folder = setUp.project ? 'this folder and ' : '';
    return `start Codex and trust ${folder}the two repohub hooks, when it asks or in /hooks. Until then it skips them`;
  },
};

function folderOf({ project }: Partial<SetUp>): string {
  if (project) return path.join(project, '.codex');
  return process.env.CODEX_HOME || path.join(homedir(), '.codex');
}

/** Codex records each trusted hook in the user's config, under the hook's file, event and index. */
function hasTrustRecord(folder: string): boolean {
  const { hooks } = inspect(path.join(folderOf({}), 'config.toml'), readToml);
  const trusted = Object.keys(isRecord(hooks) && isRecord(hooks.state) ? hooks.state : {});
  const files = { 'config.toml': readToml, 'hooks.json': readJson };
  return Object.entries(files).some(([name, read]) => {
    const file = path.join(folder, name);
    const groups = valueAt(inspect(file, read), ['hooks', 'PreToolUse']);
    const place = Array.isArray(groups)
      ? groups.findIndex((group) => group.hooks?.some(isOurHook))
      : -1;
    return trusted.includes(`${file}:pre_tool_use:${place}:0`);
  });
}

/** `hooks.state` is only Codex's record of what the person trusts. */
function hasHooks({ hooks }: Table): boolean {
  return isRecord(hooks) && Object.values(hooks).some(Array.isArray);
}

function isOurHook({ server, tool }: Table): boolean {
  return server === SERVER_NAME && tool === HOOK_TOOL;
}

function hookFor(event: string): Table {
  const isCall = event === 'PreToolUse';
  const fields = ['hook_event_name', 'session_id', 'cwd', ...(isCall ? ['tool_input'] : [])];
  const input = Object.fromEntries(fields.map((field) => [field, `\${${field}}`]));
  return {
    type: 'mcp_tool',
    server: SERVER_NAME,
    tool: HOOK_TOOL,
    timeout: HOOK_SECONDS,
    input: isCall ? { ...input, allow: true } : input,
  };
}
