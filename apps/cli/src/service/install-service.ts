import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, messageOf, preview } from '@repohub/core';
import { NODE_PROGRAM, stateFiles } from '@repohub/core/hub';
import { loadProfile, type Profile } from '@repohub/daemon/profile';
import { environmentFileIn, readEnvironmentFile, resolveSettings } from '@repohub/daemon/settings';
import writeFileAtomic from 'write-file-atomic';
import { packaged } from '../connect/set-up.ts';
import { HubClient } from '../hub-client.ts';
import { remark, shellWord } from '../output.ts';
import type { ServeOptions } from '../serve/run-hub.ts';
import { launchd } from './launchd.ts';
import type { Launch, ServiceManager } from './service-manager.ts';
import { systemd } from './systemd.ts';

const COMMAND_TIME_MS = 90_000;
const START_TIME_MS = 5000;
/** The time allowed for closing, on top of the waits that the profile sets. */
const CLOSING_SECONDS = 20;
const POLL_MS = 100;
const READ_BY_NODE =
  /^(?:NODE_(?:EXTRA_CA_CERTS|USE_SYSTEM_CA|USE_ENV_PROXY|OPTIONS)|SSL_CERT_(?:FILE|DIR))$/;
/** A hub started from this shell would use these variables, but a service does not get them. */
const WORTH_PASSING =
  /^(?:REPOHUB_EMBEDDINGS_KEY|HF_(?:ENDPOINT|TOKEN|HUB_OFFLINE)|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|GIT_CONFIG_\w+|(?:JAVA|CARGO|RUSTUP)_HOME|GO(?:ROOT|PATH))$/i;

export interface ServiceOptions extends ServeOptions {
  systemd?: boolean;
  launchd?: boolean;
  start?: boolean;
}

export interface ServiceReport {
  file: string;
  /** What happened, and what is left to do. */
  lines: string[];
}

export function printService(options: ServiceOptions, flags: string[]): void {
  const { launch, client } = launchOf(options, flags);
  process.stdout.write(managerFor(options).definition(launch));
  remark(variablesAdvice(client.directory));
}

export async function installService(
  options: ServiceOptions,
  flags: string[],
): Promise<ServiceReport> {
  const manager = managerFor(options);
  const { launch, client } = launchOf(options, flags);
  const file = manager.file();
  try {
    mkdirSync(client.directory, { recursive: true, mode: 0o700 });
    // launchd would make it readable by all.
    appendFileSync(launch.logFile, '', { mode: 0o600 });
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, manager.definition(launch));
  } catch (error) {
    throw new HubError('storage_failure', `The service cannot be installed: ${messageOf(error)}`);
  }
  const outcome = await activate(manager, client, launch, options.start !== false);
  const advice = [...manager.advice(launch), variablesAdvice(client.directory)];
  return { file, lines: [`Wrote ${file}`, outcome, ...advice] };
}

export function uninstallService(options: ServiceOptions): ServiceReport {
  const manager = managerFor(options);
  const file = manager.file();
  if (!existsSync(file)) return { file, lines: [`No service is installed: there is no ${file}`] };
  const { stop, forget, isRunning } = manager.commands();
  const trouble = runAll(stop);
  if (trouble && !runAll(isRunning))
    throw new HubError(
      'backend_unavailable',
      `The service is still running, and stays installed. ${trouble}`,
    );
  rmSync(file);
  runAll(forget);
  return { file, lines: [`Removed ${file}. The state directory is untouched.`] };
}

function managerFor(options: ServiceOptions): ServiceManager {
  return options.launchd || (!options.systemd && process.platform === 'darwin') ? launchd : systemd;
}

/** Settings are checked now, so that the person sees a mistake before it ends up in a service's log. */
function launchOf(options: ServiceOptions, flags: string[]): { launch: Launch; client: HubClient } {
  const profile = options.profile ? loadProfile(options.profile) : {};
  const { stateDirectory, limits, runner } = resolveSettings(options, profile);
  const variables = readEnvironmentFile(stateDirectory);
  requireVariables(profile, variables, stateDirectory);
  const folders = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder));
  const launch = {
    words: [NODE_PROGRAM, packaged('repohub.js'), 'serve', '--state-dir', stateDirectory, ...flags],
    variables: {
      PATH: [...new Set([...folders, path.dirname(NODE_PROGRAM)])].join(path.delimiter),
      // Node reads these before the hub can read the file.
      ...Object.fromEntries(Object.entries(variables).filter(([name]) => READ_BY_NODE.test(name))),
    },
    logFile: path.join(stateDirectory, stateFiles.log),
    stopSeconds: Math.ceil((limits.shutdownMs + (runner?.graceMs ?? 0)) / 1000) + CLOSING_SECONDS,
  };
  return { launch, client: new HubClient({ stateDir: stateDirectory }) };
}

function requireVariables(
  { auth, dashboard }: Profile,
  variables: Record<string, string>,
  stateDirectory: string,
): void {
  const named = [auth, dashboard?.oidc].flatMap((keys) => [
    keys?.client_id_env,
    keys?.client_secret_env,
  ]);
  const missing = named.find((name) => name && !variables[name]);
  if (!missing) return;
  throw new HubError(
    'invalid_argument',
    `A service does not get your variables. Set ${missing} in ${environmentFileIn(stateDirectory)}, ` +
      'or use client_id and client_secret_file in the profile.',
  );
}

function variablesAdvice(stateDirectory: string): string {
  const inFile = readEnvironmentFile(stateDirectory);
  const lost = Object.keys(process.env).filter((name) => WORTH_PASSING.test(name) && !inFile[name]);
  const advice = `It gets your PATH. Other variables go in ${environmentFileIn(stateDirectory)}, as NAME=value.`;
  return lost.length > 0 ? `${advice} Set here, and not there: ${lost.join(', ')}.` : advice;
}

async function activate(
  manager: ServiceManager,
  client: HubClient,
  { stopSeconds }: Launch,
  starts: boolean,
): Promise<string> {
  const { isRunning, enable, start, stop } = manager.commands();
  const left = (commands: string[][]): string =>
    commands.map((words) => words.map(shellWord).join(' ')).join(' && ');
  if (!starts) return `Left to do: ${left([...enable, ...start])}`;

  const isOurs = runAll(isRunning) === undefined;
  const isByHand = !isOurs && (await client.isRunning());
  // launchd reads a definition only when it loads the service.
  if (isOurs) runAll(stop);
  // launchd's stop returns at once, and it refuses to load a service that it is still ending.
  if (isOurs && !(await within(stopSeconds * 1000, () => runAll(isRunning) !== undefined)))
    return `The earlier service has not stopped yet.\nLeft to do: ${left([...enable, ...start])}`;
  const trouble = runAll(isByHand ? enable : [...enable, ...start]);
  if (trouble) return `It is not running. ${trouble}\nLeft to do: ${left([...enable, ...start])}`;
  if (isByHand)
    return `Another hub has this state directory. Left to do: stop that, then ${left(start)}`;

  if (await within(START_TIME_MS, () => client.isRunning()))
    return `The hub is running at ${client.url}, and starts when you log in.`;
  return 'It was started, but does not answer yet. See its log, or run repohub doctor.';
}

async function within(timeMs: number, holds: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const end = Date.now() + timeMs; Date.now() < end; await sleep(POLL_MS)) {
    if (await holds()) return true;
  }
  return false;
}

/** Gives the first failure. */
function runAll(commands: string[][]): string | undefined {
  for (const [program = '', ...args] of commands) {
    const { status, error, stderr } = spawnSync(program, args, {
      encoding: 'utf8',
      timeout: COMMAND_TIME_MS,
    });
    if (status !== 0) return `${program} failed: ${preview(error?.message ?? stderr, 300)}`;
  }
  return undefined;
}
