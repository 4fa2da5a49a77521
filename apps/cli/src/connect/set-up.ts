import { fileURLToPath } from 'node:url';
import { type Host, hostHeadersFile, lastingPath } from '@repohub/core/hub';
import { shellWord } from '../output.ts';
import type { FileChange } from './file-changes.ts';

/** The name of the hub among a host's MCP servers. */
export const SERVER_NAME = 'repohub';

/** A request to connect a host to the hub, or to disconnect it. */
export interface SetUp {
  url: string;
  stateDirectory: string;
  /** The project's folder. Without one, the set-up is the user's. */
  project: string | undefined;
  isRemoval: boolean;
}

export interface HostInstaller {
  title: string;
  /** Where it keeps the user's settings. */
  userFolder(): string;
  changes(setUp: SetUp): FileChange[];
  /** The folder that it reads skills from, unless a plugin brings them. */
  skillsFolder?(setUp: SetUp): string;
  /** What only the person can do, inside the host, and has not done yet. */
  stepLeft?(setUp: SetUp): string | undefined;
}

/** A file of the installed package, from `dist/`. */
export function packaged(name: string): string {
  return lastingPath(fileURLToPath(new URL(name, import.meta.url)));
}

/** The host runs this for its headers, so that its settings hold no token. */
export function headersCommand({ stateDirectory }: SetUp, host: Host): string {
  return `cat ${shellWord(hostHeadersFile(stateDirectory, host))}`;
}
