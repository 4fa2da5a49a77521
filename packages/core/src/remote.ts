import { HubError } from './errors.ts';
import type { ToolCall } from './tool.ts';

/** A file as a remote has indexed it. */
export interface RemoteFile {
  /** Such as `big:example.com/shop/api@1a2b3c4d/src/a.ts`. */
  path: string;
  source_ref: string;
  /** The commit, if the server knows one. */
  revision: string | undefined;
  bytes: Uint8Array;
}

export interface RemotePlace {
  remote: string;
  /** A repository's name, then perhaps `@` and a commit, then perhaps `/` and a path. */
  rest: string;
}

export const NOT_FRESH = 'as a remote indexed it, and may have changed since';

/** Reads a path or ref that starts with the name of a remote which the token may reach. */
export function remotePlaceOf(given: string, call: ToolCall): RemotePlace | undefined {
  const [, remote, rest = ''] = /^(?:remote:)?([^/:]+):(.*)$/s.exec(given) ?? [];
  return remote && call.remotes().includes(remote) ? { remote, rest } : undefined;
}

/** For a tool that would otherwise look for such a path on the disk. */
export function refuseRemotePath(given: string, remotes: string[]): void {
  const remote = remotes.find((name) => given.startsWith(`${name}:`));
  if (!remote) return;
  const message = `That path is on the remote ${remote}, and this tool takes only a project's. workspace_search finds text and names there, and get_chunk and data_query read its files.`;
  throw new HubError('unsupported_operation', message);
}
