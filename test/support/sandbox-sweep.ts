import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isAlive } from './processes.ts';

// The workers inherit it, so one run's sandboxes are told from those of a run beside it.
process.env.SANDBOX_PREFIX ??= `repohub-test-${process.pid}-`;
export const SANDBOX_PREFIX: string = process.env.SANDBOX_PREFIX;

/** The file in which a sandbox notes the process id of each hub that it starts. */
export const HUB_IDS_FILE = 'hub-ids';

/** A file whose tests are all filtered out makes its sandbox and hubs, and then runs no hook to end them. */
export function teardown(): void {
  for (const name of readdirSync(tmpdir()).filter((each) => each.startsWith(SANDBOX_PREFIX))) {
    const idsFile = path.join(tmpdir(), name, HUB_IDS_FILE);
    const ids = existsSync(idsFile) ? readFileSync(idsFile, 'utf8').trim().split('\n') : [];
    for (const id of ids.map(Number).filter(isAlive)) process.kill(id, 'SIGKILL');
    rmSync(path.join(tmpdir(), name), { recursive: true, force: true, maxRetries: 3 });
  }
}
