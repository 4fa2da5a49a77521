/** Asks a project's remote whether it has something to fetch, since a clone does not bring `refs/repohub/`. */
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { ignoreHubError } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { readSyncMark, type SyncMark, type SyncPlace, syncPlaceOf } from '@repohub/core/sync';
import writeFileAtomic from 'write-file-atomic';
import { usualRemote } from './git-remote.ts';

const TIME_LIMIT_MS = 3000;
const ANSWER_HOLDS_MS = 3_600_000;

export const BEHIND_NOTICE = 'The Git remote has memos or plans that this hub lacks.';

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** Asks at most once an hour, and keeps the answer for the briefing. */
export async function noteIfBehind(root: string): Promise<boolean> {
  const place = syncPlaceOf(root);
  if (!place) return false;
  const mark = readSyncMark(place);
  if (Date.now() - (mark.askedAt ?? 0) < ANSWER_HOLDS_MS) return mark.isBehind === true;
  const url = await urlOf(root);
  if (!url) return false;
  const isBehind = (await differs(url, place, mark)) ?? mark.isBehind === true;
  writeSyncMark(place, { ...mark, askedAt: Date.now(), isBehind });
  return isBehind;
}

/** Asks now, and writes nothing. */
export async function isBehind(root: string): Promise<boolean> {
  const place = syncPlaceOf(root);
  const url = place && (await urlOf(root));
  return Boolean(place && url && (await differs(url, place, readSyncMark(place))));
}

export function writeSyncMark({ markFile }: SyncPlace, mark: SyncMark): void {
  try {
    mkdirSync(path.dirname(markFile), { recursive: true });
    writeFileAtomic.sync(markFile, JSON.stringify(mark));
  } catch {
    // The mark is only a hint, and a read-only checkout goes without it.
  }
}

/** Undefined too if the person has switched the question off. */
async function urlOf(root: string): Promise<string | undefined> {
  if (process.env.REPOHUB_ASK_REMOTE === 'off') return undefined;
  const checkout = new Checkout(root, Date.now() + TIME_LIMIT_MS);
  const ask = async (...args: string[]): Promise<string | undefined> =>
    (await checkout.askOfCommits(args).catch(ignoreHubError))?.trim();
  const names = (await ask('remote'))?.split('\n').filter(Boolean) ?? [];
  const name = names.length > 0 && usualRemote(names, await ask('config', 'repohub.remote'));
  const url = name && (await ask('remote', 'get-url', '--', name));
  if (!url) return undefined;
  return /^[^/]+:/.test(url) ? url : path.resolve(findGitLayout(root)?.top ?? root, url);
}

/**
 * Undefined if the remote does not answer. No one asked for this, and an agent can edit a repository's
 * configuration, so Git runs outside the repository. It has no terminal at which ssh could prompt.
 */
function differs(
  url: string,
  { ref }: SyncPlace,
  { merged }: SyncMark,
): Promise<boolean | undefined> {
  const git = spawn('git', ['ls-remote', '--', url, ref], {
    cwd: '/',
    env: {
      ...process.env,
      ...NO_PROMPTS,
      GIT_DIR: '/dev/null',
      GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
    },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  let output = '';
  git.stdout.on('data', (chunk: Buffer) => {
    output ||= chunk.toString();
  });
  const timer = setTimeout(() => git.pid && process.kill(-git.pid, 'SIGKILL'), TIME_LIMIT_MS);
  return new Promise<boolean | undefined>((resolve) => {
    git.on('error', () => resolve(undefined));
    git.on('exit', () => clearTimeout(timer));
    git.on('close', (code) =>
      resolve(code === 0 ? output !== '' && output.split('\t')[0] !== merged : undefined),
    );
  }).finally(() => clearTimeout(timer));
}
