import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, isInside, sha256Hex } from '@repohub/core';
import {
  DEFAULT_HUB_URL,
  type Host,
  isLoopback,
  mcpUrlOf,
  readHostOrigin,
  readHostToken,
  readLocalUrl,
} from '@repohub/core/hub';
import { addRemoteSetUp, type HostToken, setUpsOf } from '@repohub/daemon/settings';
import { type HubAdmin, HubClient, withHub } from '../hub-client.ts';
import { shellWord } from '../output.ts';
import { projectFolder, repositoryHere } from '../projects/project-folder.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { applyChange, changeOf, diffOf, type FileChange } from './file-changes.ts';
import { opencode } from './opencode.ts';
import { type HostInstaller, packaged, type SetUp } from './set-up.ts';

const HASH_COMMENT =
  /\n<!-- repohub connect keeps this file current until you edit it: (\w+) -->\n$/;
const WIDE_FOLDER_REMEDY = 'Leave --project out to connect for the user.';

export const INSTALLERS: Record<Host, HostInstaller> = { opencode, codex, claude };

export interface ConnectOptions {
  stateDir?: string;
  /** `true` is the repository around the working directory. */
  project?: string | true;
  url?: string;
  print?: boolean;
  remove?: boolean;
}

export interface Connection {
  host: string;
  project?: string;
  url: string;
  /** `diff` only when nothing is written. */
  files: { path: string; change: 'created' | 'changed' | 'deleted'; diff?: string }[];
  /** The name of the host's token, and what became of it. */
  token?: HostToken;
  steps_left: string[];
}

/**
 * All changes are worked out before any is written, so an unreadable file leaves everything as it
 * was.
 */
export async function connectHost(host: Host, options: ConnectOptions): Promise<Connection> {
  const client = new HubClient(options);
  const setUp = setUpOf(options, client.directory);
  const changes = changesFor(host, setUp);
  const { project, url, isRemoval } = setUp;
  const files = changes.map((change) => ({
    path: change.file,
    change: kindOf(change),
    diff: options.print ? diffOf(change) : undefined,
  }));
  const { title, stepLeft } = INSTALLERS[host];
  const connection: Connection = { host: title, project, url, files, steps_left: [] };
  if (options.print) return connection;

  if (isRemoval) {
    changes.forEach(applyChange);
    if (setUpsOf(client.directory, host).length === 0) return connection;
    const { token } = await withHub(options, true, (hub) =>
      hub.admin('host.disconnect', { host, project: project ?? null }),
    );
    return { ...connection, token };
  }

  requireOneHub(host, setUp);
  const steps: string[] = [];
  if (isLoopback(new URL(url).hostname)) {
    if (!(await client.isRunning())) steps.push(`start the hub: ${serveCommand(client, url)}`);
    connection.token = await withHub(options, true, async (hub) => {
      steps.push(...(await registration(hub, client, project)));
      return (await hub.admin('host.connect', { host, project: project ?? null })).token;
    });
  } else {
    const token = remoteToken(host, setUp);
    addRemoteSetUp(client.directory, host, project ?? null, token, new URL(url).origin);
  }
  changes.forEach(applyChange);
  const inHost = stepLeft?.(setUp);
  return { ...connection, steps_left: inHost ? [...steps, inHost] : steps };
}

/** The files that a set-up would change. There are none if the host is already set up in this way. */
export function changesFor(host: Host, setUp: SetUp): FileChange[] {
  const skills = INSTALLERS[host].skillsFolder?.(setUp);
  return [
    ...INSTALLERS[host].changes(setUp),
    ...(skills ? skillChanges(skills, setUp.isRemoval) : []),
  ].filter(({ before, after }) => before !== after);
}

function setUpOf({ project, url, remove }: ConnectOptions, stateDirectory: string): SetUp {
  const published = readLocalUrl(stateDirectory);
  return {
    url: url ? mcpUrlOf(url) : published || DEFAULT_HUB_URL,
    stateDirectory,
    project: project === undefined ? undefined : projectFolder(project, WIDE_FOLDER_REMEDY),
    isRemoval: remove === true,
  };
}

/** All set-ups of a host share one token, so they must all use the same hub. */
function requireOneHub(host: Host, { stateDirectory, project, url }: SetUp): void {
  const { origin, hostname } = new URL(url);
  const isSameHub =
    readHostOrigin(stateDirectory, host) === (isLoopback(hostname) ? undefined : origin);
  const others = setUpsOf(stateDirectory, host).filter((other) => other !== (project ?? null));
  if (isSameHub || others.length === 0) return;
  throw new HubError(
    'invalid_argument',
    `${host} is connected to another hub for ${others.map((other) => other ?? 'this user').join(', ')}. Remove that set-up, or pass another --state-dir.`,
  );
}

function remoteToken(host: Host, { url, stateDirectory }: SetUp): string {
  if (!url.startsWith('https:'))
    throw new HubError('invalid_argument', 'A hub on another machine needs an https URL.');
  const isKnown = readHostOrigin(stateDirectory, host) === new URL(url).origin;
  const token =
    process.env.REPOHUB_TOKEN?.trim() || (isKnown && readHostToken(stateDirectory, host));
  if (token) return token;
  throw new HubError(
    'invalid_argument',
    'For a hub on another machine, put a token that its operator made in REPOHUB_TOKEN.',
  );
}

/**
 * Registers the project that is being connected. For a user's set-up, it returns the step that is
 * left.
 */
async function registration(
  hub: HubAdmin,
  client: HubClient,
  project: string | undefined,
): Promise<string[]> {
  const registered = await hub.admin('project.list', {});
  const meant = project ?? repositoryHere();
  if (meant ? registered.some((each) => isInside(each.path, meant)) : registered.length > 0)
    return [];
  if (!project)
    return [
      `add a project: ${client.commandLine(`project add ${meant ? shellWord(meant) : 'PATH'}`)}`,
    ];
  await hub.admin('project.add', { path: project });
  return [];
}

function serveCommand(client: HubClient, url: string): string {
  const { port } = new URL(url);
  const isUsual = port === '' || port === new URL(DEFAULT_HUB_URL).port;
  return client.commandLine(isUsual ? 'serve' : `serve --port ${port}`);
}

function kindOf({ before, after }: FileChange): Connection['files'][number]['change'] {
  if (before === undefined) return 'created';
  return after === undefined ? 'deleted' : 'changed';
}

/** Copies the package's skills. A copy that the person has edited is left alone. */
function skillChanges(folder: string, isRemoval: boolean): FileChange[] {
  const source = packaged('../skills');
  return readdirSync(source).map((name) => {
    const current = readFileSync(path.join(source, name, 'SKILL.md'), 'utf8');
    return changeOf(path.join(folder, name, 'SKILL.md'), (text) => {
      const copy = text.replaceAll('\r\n', '\n');
      const isOurs =
        copy === '' ||
        copy === current ||
        HASH_COMMENT.exec(copy)?.[1] === hashOf(copy.replace(HASH_COMMENT, ''));
      if (!isOurs) return text;
      if (isRemoval) return '';
      return `${current}\n<!-- repohub connect keeps this file current until you edit it: ${hashOf(current)} -->\n`;
    });
  });
}

function hashOf(text: string): string {
  return sha256Hex(text).slice(0, 12);
}
