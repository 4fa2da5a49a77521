/** What the hub needs of the machine. */
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { hasCode, isInside, messageOf, nameSome, systemCode } from '@repohub/core';
import { connectSqlite } from '@repohub/core/database';
import { readIfPresent } from '@repohub/core/files';
import { DEFAULT_HUB_URL, readTextIfPresent } from '@repohub/core/hub';
import { VERSION } from '@repohub/daemon/client';
import { probeRipgrep } from '@repohub/search/ripgrep';
import { parse } from 'plist';
import { RESTART } from '../hub-client.ts';
import { shellWord } from '../output.ts';
import { launchd } from '../service/launchd.ts';
import { type CheckContext, type Finding, fail, ok, warn, warningIn } from './check.ts';

const LEAST_NODE = '20.19';
/**
 * Git reads settings from its environment since this version. The hub uses that to switch off a
 * repository's own programs.
 */
const LEAST_GIT = '2.31';
const LEAST_WATCHES = 32_768;
const WATCH_LIMIT_FILE = '/proc/sys/fs/inotify/max_user_watches';

export function checkNode(): Finding {
  const version = process.versions.node;
  if (isOlder(version, LEAST_NODE))
    return fail(
      `Node ${version} is too old`,
      `Install Node ${LEAST_NODE} or newer, and repohub with it.`,
    );
  try {
    connectSqlite(':memory:').close();
    return ok(`Node ${version}`);
  } catch (error) {
    if (!hasCode(error, 'backend_unavailable')) throw error;
    return fail(String(error.details?.problem), String(error.details?.remedy));
  }
}

export function checkGit(): Finding {
  const { stdout } = spawnSync('git', ['--version'], { encoding: 'utf8', timeout: 10_000 });
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout ?? '')?.[0];
  const remedy = `Install Git ${LEAST_GIT} or newer, on the hub's PATH.`;
  if (!version)
    return fail(
      'Git was not found, so there is no history search and no commit in records',
      remedy,
    );
  return isOlder(version, LEAST_GIT)
    ? fail(`Git ${version} is too old`, remedy)
    : ok(`Git ${version}`);
}

export async function checkRipgrep({ settings, report }: CheckContext): Promise<Finding> {
  if (!settings.search) return ok('Search is switched off');
  const found = await probeRipgrep(settings.search.ripgrepPath);
  const problem = warningIn(report, 'ripgrep_unavailable') ?? found.problem;
  if (found.path && !problem) return ok(`ripgrep ${found.version}`);
  return warn(
    `ripgrep cannot run: ${problem}`,
    "Install repohub again with optional dependencies, or name a ripgrep in the profile's search.ripgrep_path.",
  );
}

export function checkWatches({ report }: CheckContext): Finding {
  const limit = Number(readIfPresent(WATCH_LIMIT_FILE));
  if (Number.isNaN(limit)) return ok('This system has no limit of inotify watches');
  const remedy =
    'Run sudo sysctl fs.inotify.max_user_watches=524288, and put that setting in /etc/sysctl.d to keep it.';
  const unwatched = warningIn(report, 'folders_unwatched');
  if (unwatched) return warn(unwatched, remedy);
  const detail = `${limit} folders can be watched, by all your programs together`;
  return limit < LEAST_WATCHES ? warn(`Only ${detail}`, remedy) : ok(detail);
}

export async function checkPort(context: CheckContext): Promise<Finding> {
  const { settings, profileFile, client, isRunning } = context;
  if (isRunning) return ok(`The hub is listening at ${client.url}`);
  const { host, port } = settings.network;
  const portFlag = String(port) === new URL(DEFAULT_HUB_URL).port ? '' : ` --port ${port}`;
  const flags = `${profileFile ? ` --profile ${shellWord(profileFile)}` : ''}${portFlag}`;
  const trial = createServer();
  try {
    await once(trial.listen(port, host), 'listening');
    trial.close();
    return warn(
      `The hub is not running; ${host}:${port} is free`,
      `Run ${client.commandLine(`serve${flags}`)}, or ${client.commandLine(`service install${flags}`)}.`,
    );
  } catch (error) {
    const cause =
      systemCode(error) === 'EADDRINUSE'
        ? 'another program, or a hub with another state directory, has it'
        : messageOf(error);
    return fail(
      `The hub is not running, and cannot use ${host}:${port}: ${cause}`,
      'Stop that program, or start the hub with another --port.',
    );
  }
}

export async function checkVersion({ client, isRunning }: CheckContext): Promise<Finding[]> {
  if (!isRunning) return [];
  const mismatch = await client.versionMismatch();
  return [mismatch ? warn(mismatch, RESTART) : ok(`The hub and this command are ${VERSION}`)];
}

function isOlder(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) < 0;
}

const GUARDED_IN_HOME = [
  'Desktop',
  'Documents',
  'Downloads',
  'Library/CloudStorage',
  'Library/Mobile Documents',
];

/**
 * macOS keeps a launchd agent out of some folders until the person consents, and may show no
 * prompt.
 */
export function checkConsent({ report, profile }: CheckContext): Finding[] {
  const definition = readTextIfPresent(launchd.file());
  if (definition === undefined) return [];
  const { ProgramArguments: words = [] } = parse(definition) as { ProgramArguments?: string[] };
  const guarded = ['/Volumes', ...GUARDED_IN_HOME.map((name) => path.join(homedir(), name))];
  const used = new Set([
    ...words,
    ...(profile.workspaces ?? []),
    ...(report?.repos ?? []).map((repo) => repo.project_path),
  ]);
  const affected = [...used].filter((file) => guarded.some((folder) => isInside(folder, file)));
  if (affected.length === 0) return [ok('The service uses no folder that macOS guards')];
  return [
    warn(
      `macOS keeps the service from reading ${nameSome(affected)} until you consent`,
      `If it cannot, allow ${words[0]} under Full Disk Access, in System Settings > Privacy & Security, ` +
        'and again after Node is upgraded. Or move that to a folder such as ~/code.',
    ),
  ];
}
