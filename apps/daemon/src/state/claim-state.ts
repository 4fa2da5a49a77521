import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, messageOf } from '@repohub/core';
import { cannotOpen } from '@repohub/core/database';
import { statIfPresent } from '@repohub/core/files';
import { stateFiles } from '@repohub/core/hub';
import writeFileAtomic from 'write-file-atomic';
import { type ProcessLock, tryLock } from './process-lock.ts';

const RESERVED_BYTES = 512 * 1024;

/** Makes this process the state directory's only hub. A refusal changes nothing in it. */
export function claimStateDirectory(directory: string): ProcessLock {
  let lock: ProcessLock | undefined;
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    lock = tryLock(path.join(directory, stateFiles.lock));
    if (lock) chmodSync(directory, 0o700);
  } catch (error) {
    if (error instanceof HubError) throw error;
    const message = `The state directory ${directory} cannot be used: ${messageOf(error)}`;
    throw new HubError('storage_failure', message);
  }

  if (!lock) {
    const urlFile = path.join(directory, stateFiles.url);
    const address = existsSync(urlFile) ? ` at ${readFileSync(urlFile, 'utf8').trim()}` : '';
    throw new HubError(
      'storage_failure',
      `Another hub is already running${address} with the state directory ${directory}. ` +
        'Use that hub, stop it, or pass another --state-dir.',
      { in_use: 'state_directory' },
    );
  }
  withdrawUrl(directory);
  return lock;
}

/** SQLite would take it for a new one, and the hub would start as if nothing had been stored. */
export function refuseEmptiedDatabase(directory: string): void {
  const file = path.join(directory, stateFiles.database);
  const hasServed = existsSync(path.join(directory, stateFiles.agentToken));
  if (hasServed && statIfPresent(file)?.size === 0) throw cannotOpen(file, 'it is empty');
}

/**
 * A start has to write a little: SQLite's shared index, and the hub's URL. So the hub holds some room
 * in a file, and lends it to that work, in order to start and serve reads on a full disk too.
 */
export function withReservedRoom<Result>(directory: string, work: () => Result): Result {
  const file = path.join(directory, stateFiles.reserve);
  rmSync(file, { force: true });
  try {
    return work();
  } finally {
    try {
      // A file system that compresses would store zeros in no room at all.
      writeFileSync(file, randomBytes(RESERVED_BYTES), { mode: 0o600 });
    } catch {
      // The file keeps as much as there was room for.
    }
  }
}

export function writePrivateFile(file: string, text: string): void {
  writeFileAtomic.sync(file, `${text}\n`, { mode: 0o600 });
}

export function publishUrl(
  directory: string,
  { url, localUrl }: { url: string; localUrl?: string },
): void {
  if (localUrl) writePrivateFile(path.join(directory, stateFiles.localUrl), localUrl);
  writePrivateFile(path.join(directory, stateFiles.url), url);
}

export function withdrawUrl(directory: string): void {
  for (const name of [stateFiles.url, stateFiles.localUrl])
    rmSync(path.join(directory, name), { force: true });
}
