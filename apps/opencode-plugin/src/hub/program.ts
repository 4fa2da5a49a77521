/** Runs the repohub command line of the package that this plugin came in. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { preview } from '@repohub/core';
import { spawnHub } from '@repohub/core/hub';
import type { Settings } from '../settings/schema.ts';

const PROGRAM = fileURLToPath(new URL('../repohub.js', import.meta.url));
const ADD_TIME_MS = 10_000;

export async function startHub(settings: Settings, port: string): Promise<void> {
  const words = ['serve', ...(port ? ['--port', port] : [])];
  await spawnHub(commandOf(settings, settings.health.startCommand, words), settings.stateDir);
}

/** Gives what the command said. The index is built after it has ended. */
export function addProject(settings: Settings, folder: string): Promise<string> {
  const words = ['project', 'add', '--no-wait', '--', folder];
  const [program = '', ...args] = commandOf(settings, settings.commands.indexCommand, words);
  const env = { ...process.env, REPOHUB_STATE_DIR: settings.stateDir };
  return new Promise((resolve) => {
    // A person's own command may wait for the index. It keeps running after this reply.
    const timer = setTimeout(() => resolve(`Indexing of ${folder} has started.`), ADD_TIME_MS);
    execFile(program, args, { cwd: folder, env }, (error, stdout, stderr) => {
      clearTimeout(timer);
      if (error) resolve(`${folder} was not added: ${preview(stderr || error.message, 500)}`);
      else resolve(`${preview(stdout, 500)}\nSearch works at once, while the index builds.`);
    });
  });
}

function commandOf({ node }: Settings, ownCommand: string, words: string[]): string[] {
  return ownCommand ? ['/bin/sh', '-c', ownCommand] : [node, PROGRAM, ...words];
}
