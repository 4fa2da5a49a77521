/** The slash commands, and the tool that tells a model where it is. */

import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { HubError, isInside, messageOf, printable, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import type { HostContext } from '@repohub/core/hub';
import { addProject } from './hub/program.ts';
import type { Plugin } from './plugin.ts';

/** The skills are read from the installed package, so they are never older than the hub. */
export const SKILLS_FOLDER = fileURLToPath(new URL('../../skills', import.meta.url));
const COMMAND_TIME_MS = 6000;

export interface Command {
  name: string;
  description: string;
  /** True if the model should act on its text, and false if the text is a report for the person. */
  isPrompt: boolean;
  /** Never rejects: a failure is a text too. */
  run(session: string, words: string): Promise<string>;
}

export const SCOPE_DESCRIPTION =
  'Which repohub project and groups this folder belongs to, and the state of its index and of the hub.';

export function commandsOf(plugin: Plugin): Command[] {
  const command = (
    name: string,
    description: string,
    isPrompt: boolean,
    run: Command['run'],
  ): Command => ({
    name,
    description,
    isPrompt,
    run(session, words) {
      plugin.log.note('commands', `/${name}`);
      return run(session, words.trim()).catch((error) => `/${name} failed. ${messageOf(error)}`);
    },
  });
  if (!plugin.settings.commands.enabled) return [];
  return [
    command('repohub', 'Search this project for code, in words', true, (session, words) =>
      searchFor(plugin, session, words),
    ),
    command('repohub-status', "Show the hub's state and this project's index", false, (session) =>
      statusText(plugin, session),
    ),
    command('repohub-index', 'Add this repository to the hub', false, () => indexHere(plugin)),
  ];
}

export async function scopeOf(plugin: Plugin, session: string): Promise<string> {
  const context = await contextIfAny(plugin, session);
  const { project, refusal } = context ?? {};
  const { index } = project ?? {};
  return JSON.stringify({
    directory: plugin.opencode.directory,
    project: project?.alias ?? null,
    root: project?.root,
    groups: project?.groups ?? [],
    // Unknown while the hub is away.
    registered: context ? project !== undefined : null,
    reason: refusal,
    siblings: project?.siblings ?? [],
    indexed: index ? index.layers.text === 'ready' && index.files > 0 : null,
    ...index,
    serveUrl: plugin.hub.address.url,
    serveHealth: plugin.hub.state,
  });
}

async function contextIfAny(plugin: Plugin, session: string): Promise<HostContext | undefined> {
  try {
    await plugin.hub.probe(plugin.settings.timeoutMs);
    return await (await plugin.session(session)).context();
  } catch (error) {
    if (error instanceof HubError) return undefined;
    throw error;
  }
}

async function searchFor(plugin: Plugin, id: string, query: string): Promise<string> {
  if (!query)
    return 'Tell me that /repohub needs words to search for, as in: /repohub where uploads are retried';
  const question = `Find this in the code: ${query}`;
  try {
    const session = await plugin.session(id);
    const { text } = await session.call('search', { query }, COMMAND_TIME_MS);
    return `${question}\n\nrepohub's best matches, whose text its tool get_chunk gives:\n${text}`;
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    const remedy =
      error.code === 'project_not_registered'
        ? 'This folder is in no project; /repohub-index adds it.'
        : error.message;
    return `${question}\n\nrepohub cannot search here, so use your other tools. ${remedy}`;
  }
}

async function statusText(plugin: Plugin, id: string): Promise<string> {
  const context = await contextIfAny(plugin, id);
  const lines = [plugin.hub.describe(), `Folder: ${printable(plugin.opencode.directory)}`];
  if (plugin.settings.mistake) lines.unshift(plugin.settings.mistake);
  if (!context) return lines.join('\n');
  await plugin.reconnectIfLost();
  lines.push(`MCP connection: ${await plugin.opencode.statusOf(plugin.settings.mcpServer)}`);
  lines.push(`Guards: ${plugin.settings.guards.mode}`);
  const { project } = context;
  if (!project)
    return [...lines, 'It is in no project that the hub serves. /repohub-index adds it.'].join(
      '\n',
    );

  lines.push(`Projects on the hub: ${project.siblings.length + 1}`);
  if (!project.hasSearch)
    return [...lines, `Project ${project.alias}; search is switched off.`].join('\n');
  const session = await plugin.session(id);
  const { text } = await session.call('status', { kind: 'index' }, COMMAND_TIME_MS);
  const chunks = project.index ? [`chunks: ${project.index.chunks}`] : [];
  return [...lines, `Project ${text}`, ...chunks].join('\n');
}

async function indexHere({ opencode, settings }: Plugin): Promise<string> {
  const here = resolveLinks(opencode.directory);
  const candidates = [findGitLayout(here)?.top, here];
  const folder = candidates.find(
    (each) => each !== undefined && !isInside(each, resolveLinks(homedir())),
  );
  return folder
    ? addProject(settings, folder)
    : `${here} is too wide a folder to index. Start OpenCode in a project.`;
}

export function packagedSkills(): Record<'name' | 'description' | 'path' | 'content', string>[] {
  return readdirSync(SKILLS_FOLDER).map((name) => {
    const file = path.join(SKILLS_FOLDER, name, 'SKILL.md');
    const [, description = '', content = ''] =
      /^description: (.*)\n---\n([\s\S]*)/m.exec(readFileSync(file, 'utf8')) ?? [];
    return { name, description, path: file, content };
  });
}
