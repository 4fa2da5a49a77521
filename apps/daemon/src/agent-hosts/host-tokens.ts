/** Each connected host has one token, for as long as a set-up of it remains. */

import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import {
  HOSTS,
  type Host,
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
export type SetUpProject = string | null;

export interface HostToken {
  name: string;
  state: 'created' | 'kept' | 'revoked';
}

const setUpInput = z.strictObject({ host: z.enum(HOSTS), project: absolutePathField.nullable() });

export const hostTokenOperations = {
  'host.connect': defineOperation({
    input: setUpInput,
    isAudited: true,
    handler: async ({ host, project }, { tokens }: { tokens: TokenStore }) => ({
      token: await addSetUp(tokens, host, project),
    }),
  }),
  'host.disconnect': defineOperation({
    input: setUpInput,
    isAudited: true,
    handler: async ({ host, project }, { tokens }: { tokens: TokenStore }) => ({
      token: await removeSetUp(tokens, host, project),
    }),
  }),
};

export function setUpsOf(stateDirectory: string, host: Host): SetUpProject[] {
  return JSON.parse(readTextIfPresent(setUpsFile(stateDirectory, host)) ?? '[]');
}

/** A token that still works is kept, since plans belong to its sessions. */
async function addSetUp(tokens: TokenStore, host: Host, project: SetUpProject): Promise<HostToken> {
  const { stateDirectory } = tokens;
  const name = `host-${host}`;
  noteSetUp(stateDirectory, host, project);
  if (tokens.authenticate(readHostToken(stateDirectory, host) ?? '')?.name === name)
    return { name, state: 'kept' };

  await tokens.remove(name);
  keepToken(stateDirectory, host, await tokens.create(name, AGENT_SCOPES, null));
  return { name, state: 'created' };
}

async function removeSetUp(
  tokens: TokenStore,
  host: Host,
  project: SetUpProject,
): Promise<HostToken | undefined> {
  const { stateDirectory } = tokens;
  const name = `host-${host}`;
  const others = setUpsOf(stateDirectory, host).filter((other) => other !== project);
  if (others.length > 0) {
    writePrivateFile(setUpsFile(stateDirectory, host), JSON.stringify(others));
    return { name, state: 'kept' };
  }
  rmSync(setUpsFile(stateDirectory, host), { force: true });
  rmSync(hostHeadersFile(stateDirectory, host), { force: true });
  rmSync(hostOriginFile(stateDirectory, host), { force: true });
  return (await tokens.remove(name)) ? { name, state: 'revoked' } : undefined;
}

/** Records a set-up for a hub on another machine, whose operator has made the token. */
export function addRemoteSetUp(
  stateDirectory: string,
  host: Host,
  project: SetUpProject,
  secret: string,
  origin: string,
): void {
  noteSetUp(stateDirectory, host, project);
  keepToken(stateDirectory, host, secret, origin);
}

function noteSetUp(stateDirectory: string, host: Host, project: SetUpProject): void {
  mkdirSync(path.join(stateDirectory, stateFiles.hosts), { recursive: true, mode: 0o700 });
  const projects = new Set([...setUpsOf(stateDirectory, host), project]);
  writePrivateFile(setUpsFile(stateDirectory, host), JSON.stringify([...projects]));
}

function keepToken(stateDirectory: string, host: Host, secret: string, origin?: string): void {
  const headers = { Authorization: `Bearer ${secret}` };
  writePrivateFile(hostHeadersFile(stateDirectory, host), JSON.stringify(headers));
  if (origin) writePrivateFile(hostOriginFile(stateDirectory, host), origin);
  else rmSync(hostOriginFile(stateDirectory, host), { force: true });
}

function setUpsFile(stateDirectory: string, host: Host): string {
  return path.join(stateDirectory, stateFiles.hosts, `${host}.places.json`);
}
