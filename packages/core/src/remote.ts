import type { ToolCall } from './tool.ts';

/** A file as a remote has indexed it. */
export interface RemoteFile {
  /** Such as `big:example.com/shop/api@1a2b3c4d/src/a.ts`. */
  path: string;
  source_ref: string;
  /** The commit, if the server knows one. */
  revision: string | undefined;
  /** From the top of its repository. */
  pathInRepository: string;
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
