import { homedir } from 'node:os';
import path from 'node:path';
import { isRecord } from '@repohub/core';
import { NODE_PROGRAM } from '@repohub/core/hub';
import { shellWord } from '../output.ts';
import { editTable, placeItem, type Table } from './documents.ts';
import { jsonChange, readJson } from './edit-json.ts';
import { inspect } from './file-changes.ts';
import { placeHooks, placeServer, type ServerForm } from './our-entries.ts';
import { type HostInstaller, headersCommand, packaged, SERVER_NAME, type SetUp } from './set-up.ts';

const HOOK_PROGRAM = 'repohub-claude-hook.js';
const HOOK_SECONDS = 5;
const ALL_TOOLS = `mcp__${SERVER_NAME}`;

const SERVER: ServerForm = {
  replacedKeys: ['command', 'args', 'env'],
  headerKeys: ['headers'],
  fill(entry, url, setUp) {
    Object.assign(entry, { type: 'http', url, headersHelper: headersCommand(setUp, 'claude') });
    // Otherwise its model must search for each tool before it can call it, and grep needs no such step.
    if (url.includes('=core.v1')) entry.alwaysLoad ??= true;
  },
};

export const claude: HostInstaller = {
  title: 'Claude Code',
  userFolder: () => folderOf({}),
  skillsFolder: (setUp) => path.join(folderOf(setUp), 'skills'),

  changes(setUp) {
    const { project } = setUp;
    const serversFile = project ? path.join(project, '.mcp.json') : userFile();
    // The hooks name paths of this machine, so in a project they go in the file that is not shared.
    const settingsName = project ? 'settings.local.json' : 'settings.json';
    const editServers = (document: Table): void =>
      editTable(document, 'mcpServers', (servers) => placeServer(servers, SERVER, setUp));
    return [
      jsonChange(serversFile, editServers),
      jsonChange(path.join(folderOf(setUp), settingsName), (document) =>
        placeSettings(document, setUp),
      ),
    ];
  },

  stepLeft({ project }) {
    if (!project) return undefined;
    const { projects } = inspect(userFile(), readJson);
    const entry = isRecord(projects) && projects[project];
    if (isRecord(entry) && entry.hasTrustDialogAccepted === true) return undefined;
    return 'start Claude Code in this folder, and trust it when it asks. Until then it cannot reach the hub';
  },
};

function userFile(): string {
  return path.join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
}

function folderOf({ project }: Partial<SetUp>): string {
  if (project) return path.join(project, '.claude');
  return process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
}

function placeSettings(document: Table, { isRemoval, project, stateDirectory, url }: SetUp): void {
  const words = [NODE_PROGRAM, packaged(HOOK_PROGRAM), stateDirectory, url];
  const hook = { type: 'command', command: words.map(shellWord).join(' '), timeout: HOOK_SECONDS };
  const isOurs = ({ command }: Table): boolean => String(command).includes(HOOK_PROGRAM);
  placeHooks(document, isOurs, isRemoval ? undefined : () => hook);

  const placeName = (table: Table, key: string, name: string): void =>
    placeItem(table, key, (item) => item === name, isRemoval ? undefined : name);
  editTable(document, 'permissions', (permissions) => placeName(permissions, 'allow', ALL_TOOLS));
  if (project) placeName(document, 'enabledMcpjsonServers', SERVER_NAME);
}
