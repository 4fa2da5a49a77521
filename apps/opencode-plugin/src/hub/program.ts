/** Runs the repohub command line of the package that this plugin came in. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { preview } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { Settings } from '../settings/schema.ts';

const PROGRAM = fileURLToPath(new URL('../repohub.js', import.meta.url));
const ADD_TIME_MS = 10_000;

/** The hub outlives OpenCode, since other agents use it too. */
export async function startHub(settings: Settings, port: string): Promise<void> {
  const words = ['serve', ...(port ? ['--port', port] : [])];
  const [program, args] = commandOf(settings, settings.health.startCommand, words);
  mkdirSync(settings.stateDir, { recursive: true, mode: 0o700 });
  const output = openSync(path.join(settings.stateDir, stateFiles.log), 'a', 0o600);
  const env = environmentOf(settings);
  const hub = spawn(program, args, {
    cwd: '/',
    env,
    detached: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  hub.unref();
  await once(hub, 'spawn');
}

/** Gives what the command said. The index is built after it has ended. */
export function addProject(settings: Settings, folder: string): Promise<string> {
  const words = ['project', 'add', '--no-wait', '--', folder];
  const [program, args] = commandOf(settings, settings.commands.indexCommand, words);
  return new Promise((resolve) => {
    // A command of the person's own may wait for the index, and is left to.
    const timer = setTimeout(() => resolve(`Indexing of ${folder} has started.`), ADD_TIME_MS);
    execFile(
      program,
      args,
      { cwd: folder, env: environmentOf(settings) },
      (error, stdout, stderr) => {
        clearTimeout(timer);
        if (error) resolve(`${folder} was not added: ${preview(stderr || error.message, 500)}`);
        else resolve(`${preview(stdout, 500)}\nSearch works at once, while the index builds.`);
      },
    );
  });
}

function commandOf({ node }: Settings, ownCommand: string, words: string[]): [string, string[]] {
  return ownCommand ? ['/bin/sh', ['-c', ownCommand]] : [node, [PROGRAM, ...words]];
}

function environmentOf({ stateDir }: Settings): NodeJS.ProcessEnv {
  return { ...process.env, REPOHUB_STATE_DIR: stateDir };
}
