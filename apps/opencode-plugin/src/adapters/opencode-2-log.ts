import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const MAX_LOG_BYTES = 1024 * 1024;

/** OpenCode 2 keeps nothing that a plugin prints, so the lines go to a file beside its own log. */
export function writeLog(level: string, message: string): void {
  const data = process.env.XDG_DATA_HOME || path.join(homedir(), '.local/share');
  const file = path.join(data, 'opencode/log/repohub.log');
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    appendFileSync(file, `${new Date().toISOString()} ${level} ${message}\n`);
    if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
  } catch {
    // No hook should fail for the sake of its log.
  }
}
