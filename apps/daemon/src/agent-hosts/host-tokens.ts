/** Each connected host has one token, for as long as a set-up of it remains. */

import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import {
  HOSTS,
  type HostName,
  hostHeadersFile,
  hostOriginFile,
  readHostToken,
  readTextIfPresent,
  stateFiles,
} from '@repohub/core/hub';
import * as z from 'zod';
import { AGENT_SCOPES, type TokenStore } from '../auth/token-store.ts';
import { absolutePathField, defineOperation } from '../define-operation.ts';
import { writePrivateFile } from '../state/claim-state.ts';

/** A project's folder, or null for the user's set-up. */
export type Place = string | null;

export interface HostToken {
  name: string;
  state: 'created' | 'kept' | 'revoked';
}

const setUpInput = z.strictObject({ host: z.enum(HOSTS), project: absolutePathField.nullable() });

export const hostTokenOperations = {
  'host.connect': defineOperation({
    input: setUpInput,
    isAudited: true,
    handler: ({ host, project }, { tokens }: { tokens: TokenStore }) => ({
      token: addPlace(tokens, host, project),
    }),
  }),
  'host.disconnect': defineOperation({
    input: setUpInput,
    isAudited: true,
    handler: ({ host, project }, { tokens }: { tokens: TokenStore }) => ({
      token: removePlace(tokens, host, project),
    }),
  }),
};

export function placesOf(stateDirectory: string, host: HostName): Place[] {
  return JSON.parse(readTextIfPresent(placesFile(stateDirectory, host)) ?? '[]');
}

/** A token that still works is kept, since plans belong to its sessions. */
function addPlace(tokens: TokenStore, host: HostName, place: Place): HostToken {
  const { stateDirectory } = tokens;
  const name = `host-${host}`;
  notePlace(stateDirectory, host, place);
  if (tokens.authenticate(readHostToken(stateDirectory, host) ?? '')?.name === name)
    return { name, state: 'kept' };

  tokens.remove(name);
  keepToken(stateDirectory, host, tokens.create(name, AGENT_SCOPES, null), undefined);
  return { name, state: 'created' };
}

function removePlace(tokens: TokenStore, host: HostName, place: Place): HostToken | undefined {
  const { stateDirectory } = tokens;
  const name = `host-${host}`;
  const others = placesOf(stateDirectory, host).filter((other) => other !== place);
  if (others.length > 0) {
    writePrivateFile(placesFile(stateDirectory, host), JSON.stringify(others));
    return { name, state: 'kept' };
  }
  rmSync(placesFile(stateDirectory, host), { force: true });
  rmSync(hostHeadersFile(stateDirectory, host), { force: true });
  rmSync(hostOriginFile(stateDirectory, host), { force: true });
  return tokens.remove(name) ? { name, state: 'revoked' } : undefined;
}

/** For a hub on another machine, which has made the token. */
export function addRemotePlace(
  stateDirectory: string,
  host: HostName,
  place: Place,
  secret: string,
  origin: string,
): void {
  notePlace(stateDirectory, host, place);
  keepToken(stateDirectory, host, secret, origin);
}

function notePlace(stateDirectory: string, host: HostName, place: Place): void {
  mkdirSync(path.join(stateDirectory, stateFiles.hosts), { recursive: true, mode: 0o700 });
  const places = new Set([...placesOf(stateDirectory, host), place]);
  writePrivateFile(placesFile(stateDirectory, host), JSON.stringify([...places]));
}

function keepToken(
  stateDirectory: string,
  host: HostName,
  secret: string,
  origin: string | undefined,
): void {
  writePrivateFile(
    hostHeadersFile(stateDirectory, host),
    JSON.stringify({ Authorization: `Bearer ${secret}` }),
  );
  if (origin) writePrivateFile(hostOriginFile(stateDirectory, host), origin);
  else rmSync(hostOriginFile(stateDirectory, host), { force: true });
}

function placesFile(stateDirectory: string, host: HostName): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.places.json`);
}
