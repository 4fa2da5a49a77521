import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { HubError, isRecord } from '@repohub/core';
import type { Connection } from './connection.ts';

const MAX_FOLDERS = 32;

type Meta = Record<string, unknown> | undefined;

/** Codex and OpenCode 2 each name their conversation in a request's `_meta`. */
export function threadIdIn(meta: Meta): string | undefined {
  const id = meta?.threadId ?? meta?.['ai.opencode/sessionID'];
  return typeof id === 'string' && id !== '' ? id.slice(0, 256) : undefined;
}

/** Where one client works: by its URL, by the Git roots that Codex sends with each call, or by its MCP roots. */
export async function foldersOf(
  { workspace }: Connection,
  meta: Meta,
  askForRoots: () => Promise<{ uri: string }[]>,
): Promise<string[]> {
  if (workspace) return [workspace];
  const turn = meta?.['x-codex-turn-metadata'];
  const workspaces =
    isRecord(turn) && isRecord(turn.workspaces) ? Object.keys(turn.workspaces) : [];
  try {
    const folders =
      workspaces.length > 0
        ? workspaces
        : (await askForRoots()).map(({ uri }) => fileURLToPath(uri));
    return folders.filter(isUsablePath).slice(0, MAX_FOLDERS);
  } catch {
    // Guessing here could answer from a project that the client is not in.
    throw new HubError('scope_required', 'The client did not say where it works. Pass project.');
  }
}

function isUsablePath(folder: string): boolean {
  return path.isAbsolute(folder) && folder.length <= 4096 && !folder.includes('\0');
}
