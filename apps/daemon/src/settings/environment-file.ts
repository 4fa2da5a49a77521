/** Variables for a hub that no shell starts, such as a service: keys, proxies and toolchains. */
import path from 'node:path';
import { parseEnv } from 'node:util';
import { HubError, messageOf } from '@repohub/core';
import { readTextIfPresent, stateFiles } from '@repohub/core/hub';

export function environmentFileIn(stateDirectory: string): string {
  return path.join(stateDirectory, stateFiles.environment);
}

export function readEnvironmentFile(stateDirectory: string): Record<string, string> {
  const file = environmentFileIn(stateDirectory);
  try {
    return parseEnv(readTextIfPresent(file) ?? '') as Record<string, string>;
  } catch (error) {
    throw new HubError('storage_failure', `${file} cannot be read: ${messageOf(error)}`);
  }
}

/** A variable that is already set stays as it is. */
export function applyEnvironmentFile(stateDirectory: string): void {
  for (const [name, value] of Object.entries(readEnvironmentFile(stateDirectory)))
    process.env[name] ??= value;
}
