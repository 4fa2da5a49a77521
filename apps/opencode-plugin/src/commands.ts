/** The slash commands, and the tool that tells a model where it is. */
import { homedir } from 'node:os';
import { HubError, isInside, messageOf, printable, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import type { HostContext } from '@repohub/core/hub';
import { addProject } from './hub/program.ts';
import type { Surroundings } from './surroundings.ts';

const COMMAND_TIME_MS = 6000;

export interface Command {
  name: string;
  description: string;
  /** Its text is for the model to act on. The others' is a report for the person. */
  isPrompt: boolean;
  /** Never rejects: a failure is a text too. */
  run(session: string, words: string): Promise<string>;
}

export const SCOPE_DESCRIPTION =
  'Which repohub project and groups this folder belongs to, and the state of its index and of the hub.';

export function commandsOf(around: Surroundings): Command[] {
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
      around.log.note('commands', `/${name}`);
      return run(session, words.trim()).catch((error) => `/${name} failed. ${messageOf(error)}`);
    },
  });
  if (!around.settings.commands.enabled) return [];
  return [
    command('repohub', 'Search this project for code, in words', true, (session, words) =>
      searchFor(around, session, words),
    ),
    command('repohub-status', "Show the hub's state and this project's index", false, (session) =>
      statusText(around, session),
    ),
    command('repohub-index', 'Add this repository to the hub', false, () => indexHere(around)),
  ];
}

export async function scopeOf(around: Surroundings, session: string): Promise<string> {
  const context = await contextIfAny(around, session);
  const { project, refusal } = context ?? {};
  const { index } = project ?? {};
  return JSON.stringify({
    directory: around.host.directory,
    project: project?.alias ?? null,
    root: project?.root,
    groups: project?.groups ?? [],
    // Unknown while the hub is away.
    registered: context ? project !== undefined : null,
    reason: refusal,
    siblings: project?.siblings ?? [],
    indexed: index ? index.layers.text === 'ready' && index.files > 0 : null,
    ...index,
    serveUrl: around.hub.address.url,
    serveHealth: around.hub.state,
  });
}

async function contextIfAny(
  around: Surroundings,
  session: string,
): Promise<HostContext | undefined> {
  try {
    await around.hub.probe(around.settings.timeoutMs);
    return await around.contextOf(await around.sessions.get(session));
  } catch (error) {
    if (error instanceof HubError) return undefined;
    throw error;
  }
}

async function searchFor(around: Surroundings, id: string, query: string): Promise<string> {
  if (!query)
    return 'Tell me that /repohub needs words to search for, as in: /repohub where uploads are retried';
  const question = `Find this in the code: ${query}`;
  try {
    const { text } = await around.call(
      await around.sessions.get(id),
      'search',
      { query },
      COMMAND_TIME_MS,
    );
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

async function statusText(around: Surroundings, id: string): Promise<string> {
  const context = await contextIfAny(around, id);
  const lines = [around.hub.describe(), `Folder: ${printable(around.host.directory)}`];
  if (around.settings.mistake) lines.unshift(around.settings.mistake);
  if (!context) return lines.join('\n');
  await around.reconnectIfLost();
  lines.push(`MCP connection: ${await around.host.statusOf(around.settings.mcpServer)}`);
  lines.push(`Guards: ${around.settings.guards.mode}`);
  const { project } = context;
  if (!project)
    return [...lines, 'It is in no project that the hub serves. /repohub-index adds it.'].join(
      '\n',
    );

  lines.push(`Projects on the hub: ${project.siblings.length + 1}`);
  if (!project.hasSearch)
    return [...lines, `Project ${project.alias}; search is switched off.`].join('\n');
  const { text } = await around.call(
    await around.sessions.get(id),
    'status',
    { kind: 'index' },
    COMMAND_TIME_MS,
  );
  const chunks = project.index ? [`chunks: ${project.index.chunks}`] : [];
  return [...lines, `Project ${text}`, ...chunks].join('\n');
}

async function indexHere({ host, settings }: Surroundings): Promise<string> {
  const here = resolveLinks(host.directory);
  const candidates = [findGitLayout(here)?.top, here];
  const folder = candidates.find(
    (each) => each !== undefined && !isInside(each, resolveLinks(homedir())),
  );
  return folder
    ? addProject(settings, folder)
    : `${here} is too wide a folder to index. Start OpenCode in a project.`;
}
