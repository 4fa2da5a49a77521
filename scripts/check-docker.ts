/**
 * With no Docker engine at hand, this takes the Dockerfile's own steps in a scratch folder that stands
 * for the image's root, then starts its command and its health check. It cannot show that an image builds.
 */

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { DockerfileParser, type Env } from 'dockerfile-ast';
import { nodeFolder } from './toolchains.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const dockerfile = readFileSync(path.join(root, 'docker/Dockerfile'), 'utf8');
const nodeVersion = /^FROM node:(\d+)/m.exec(dockerfile)?.[1] ?? '';
const imageNode = nodeFolder(nodeVersion);
assert.ok(imageNode, `This needs the image's Node ${nodeVersion}, or micromamba to fetch it.`);
process.env.PATH = [imageNode, process.env.PATH].join(path.delimiter);

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-docker-'));
const IMAGE_FOLDERS = /(?<![\w.])\/(source|opt|state|etc)\b/g;

const environment: Record<string, string> = { PATH: process.env.PATH ?? '', HOME: scratch };
const commands: Record<string, string[]> = {};
let stage = '';
let folder = '';

function inStage(text: string, name = stage): string {
  return text.replace(IMAGE_FOLDERS, path.join(scratch, name, '$1'));
}

function copy([source = '', target = '']: string[], from: string | undefined): void {
  const destination = path.resolve(folder, inStage(target));
  if (source === '.') execFileSync('git', ['clone', '--quiet', root, destination]);
  else
    cpSync(from ? inStage(source, from) : path.join(root, source), destination, {
      recursive: true,
      verbatimSymlinks: true,
    });
  if (source === '.') rmSync(path.join(destination, '.git'), { recursive: true });
}

function takeSteps(): void {
  for (const step of DockerfileParser.parse(dockerfile).getInstructions()) {
    const keyword = step.getKeyword();
    const words = step.getArguments().map((word) => word.getValue());
    const line = words.join(' ');
    if (keyword === 'FROM') stage = words[2] ?? 'final';
    else if (keyword === 'WORKDIR') {
      folder = inStage(line);
      mkdirSync(folder, { recursive: true });
    } else if (keyword === 'COPY') copy(words, /--from=(\w+)/.exec(step.getTextContent())?.[1]);
    else if (keyword === 'RUN' && line.includes('apt-get'))
      console.log(`Left out, since it changes the system: ${line}`);
    else if (keyword === 'RUN')
      execFileSync('sh', ['-c', inStage(line)], { cwd: folder, stdio: 'inherit' });
    else if (keyword === 'ENV') {
      for (const each of (step as Env).getProperties()) {
        environment[each.getName()] = inStage(each.getValue() ?? '').replace(
          '$PATH',
          process.env.PATH ?? '',
        );
      }
    } else if (line.includes('[')) commands[keyword] = JSON.parse(line.slice(line.indexOf('[')));
  }
}

async function runImage(): Promise<void> {
  const { ENTRYPOINT = [], CMD = [], HEALTHCHECK: [probe = '', ...probeArgs] = [] } = commands;
  // Nothing of the build may be needed any more.
  rmSync(path.join(scratch, 'build'), { recursive: true });
  const options = {
    cwd: scratch,
    env: { ...environment, REPOHUB_PORT: '0', REPOHUB_EMBEDDINGS: 'off' },
  };
  const health = (): number | null => spawnSync(probe, probeArgs, options).status;
  assert.equal(health(), 1);

  const [program = '', ...args] = [...ENTRYPOINT.slice(ENTRYPOINT.indexOf('--') + 1), ...CMD];
  const hub = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    await Promise.race([once(hub.stdout, 'data'), once(hub, 'exit')]);
    assert.equal(health(), 0);
    execFileSync(program, ['project', 'add', inStage('/etc/repohub')], options);
    assert.match(
      execFileSync(program, ['grep', '--project', 'repohub', '^listen'], options).toString(),
      /^profile.yaml:\d+:listen/,
    );
  } finally {
    hub.kill('SIGTERM');
  }
  assert.deepEqual(await once(hub, 'exit'), [0, null]);
}

try {
  takeSteps();
  await runImage();
  console.log(
    `On Node ${nodeVersion}, the steps of the last commit give a hub that is healthy, searches and stops cleanly.`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
