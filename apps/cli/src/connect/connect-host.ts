import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { HubError, isInside, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import {
  DEFAULT_HUB_URL,
  type HostName,
  isLoopback,
  mcpUrlOf,
  readHostOrigin,
  readHostToken,
  readLocalUrl,
} from '@repohub/core/hub';
import {
  addRemotePlace,
  type HostToken,
  type Place,
  placesOf,
} from '@repohub/daemon/agent-hosts/host-tokens';
import { type HubAdmin, HubClient } from '../hub-client.ts';
import { shellWord } from '../output.ts';
import { withHub } from '../with-hub.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { applyChange, diffOf, type FileChange } from './file-changes.ts';
import { opencode } from './opencode.ts';
import type { HostSetUp, SetUp } from './set-up.ts';
import { skillChanges } from './skills.ts';

export const SET_UPS: Record<HostName, HostSetUp> = { opencode, codex, claude };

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

/** Every file's next text is worked out first, so that one that cannot be read changes nothing. */
export async function connectHost(host: HostName, options: ConnectOptions): Promise<Connection> {
  const client = new HubClient(options);
  const setUp = setUpOf(options, client.directory);
  const changes = changesFor(host, setUp);
  const { project, url, isRemoval } = setUp;
  const files = changes.map((change) => ({
    path: change.file,
    change: kindOf(change),
    diff: options.print ? diffOf(change) : undefined,
  }));
  const connection: Connection = { host: SET_UPS[host].title, project, url, files, steps_left: [] };
  if (options.print) return connection;

  const place = project ?? null;
  if (isRemoval) {
    changes.forEach(applyChange);
    if (placesOf(client.directory, host).length === 0) return connection;
    const { token } = await withHub(options, true, (hub) =>
      hub.admin('host.disconnect', { host, project: place }),
    );
    return { ...connection, token };
  }

  requireOneHub(host, setUp);
  const steps: string[] = [];
  if (isLoopback(new URL(url).hostname)) {
    if (!(await client.isRunning())) steps.push(`start the hub: ${serveCommand(client, url)}`);
    connection.token = await withHub(options, true, async (hub) => {
      steps.push(...(await registration(hub, client, project)));
      return (await hub.admin('host.connect', { host, project: place })).token;
    });
  } else {
    addRemotePlace(client.directory, host, place, remoteToken(host, setUp), new URL(url).origin);
  }
  changes.forEach(applyChange);
  const inHost = SET_UPS[host].stepLeft?.(setUp);
  return { ...connection, steps_left: inHost ? [...steps, inHost] : steps };
}

/** What a set-up would change. None, if the host has it as this install would write it. */
export function changesFor(host: HostName, setUp: SetUp): FileChange[] {
  const skills = SET_UPS[host].skillsFolder?.(setUp);
  return [
    ...SET_UPS[host].changes(setUp),
    ...(skills ? skillChanges(skills, setUp.isRemoval) : []),
  ].filter(({ before, after }) => before !== after);
}

function setUpOf({ project, url, remove }: ConnectOptions, stateDirectory: string): SetUp {
  const published = readLocalUrl(stateDirectory);
  return {
    url: url ? mcpUrlOf(url) : published || DEFAULT_HUB_URL,
    stateDirectory,
    project: project === undefined ? undefined : projectFolder(project),
    isRemoval: remove === true,
  };
}

/** A host has one token, which its other set-ups would go on sending to their own hub. */
function requireOneHub(
  host: HostName,
  { stateDirectory, project = null, url }: Omit<SetUp, 'project'> & { project?: Place },
): void {
  const { origin, hostname } = new URL(url);
  const isSameHub =
    readHostOrigin(stateDirectory, host) === (isLoopback(hostname) ? undefined : origin);
  const others = placesOf(stateDirectory, host).filter((place) => place !== project);
  if (isSameHub || others.length === 0) return;
  throw new HubError(
    'invalid_argument',
    `${host} is connected to another hub for ${others.map((place) => place ?? 'this user').join(', ')}. Remove that set-up, or pass another --state-dir.`,
  );
}

function remoteToken(host: HostName, { url, stateDirectory }: SetUp): string {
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

function projectFolder(given: string | true): string {
  const folder = given === true ? (repositoryHere() ?? resolveLinks('.')) : resolveLinks(given);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new HubError('source_not_found', `${folder} is not a folder.`);
  }
  if (isInside(folder, resolveLinks(homedir()))) {
    throw new HubError(
      'invalid_argument',
      `${folder} is too wide for a project. Leave --project out to connect for the user.`,
    );
  }
  return folder;
}

function repositoryHere(): string | undefined {
  const top = findGitLayout(resolveLinks('.'))?.top;
  return top === resolveLinks(homedir()) ? undefined : top;
}

/** Registers the project that is being connected. For a user, it only says what is missing. */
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
