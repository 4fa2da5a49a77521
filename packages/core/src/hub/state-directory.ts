import { homedir } from 'node:os';
import path from 'node:path';

/** The names inside a state directory. */
export const stateFiles = {
  url: 'serve_url',
  agentToken: 'token',
  adminToken: 'admin-token',
  database: 'hub.db',
  lock: 'hub.lock',
  /** A folder, with the token of each host that `repohub connect` has set up. */
  hosts: 'hosts',
  /** Only of a hub that `repohub mcp` started. */
  log: 'hub.log',
} as const;

export function defaultStateDirectory(): string {
  const home = homedir();
  if (process.platform === 'darwin') return path.join(home, 'Library/Application Support/repohub');
  return path.join(process.env.XDG_STATE_HOME || path.join(home, '.local/state'), 'repohub');
}
