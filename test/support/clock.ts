/** Waits for clocks, where a test needs two things to have different times. */
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSettled, stampOf } from '../../packages/core/src/files/index.ts';

/** Waits until the clock has passed a time that the hub gave. */
export async function waitUntilPast(time: string): Promise<void> {
  while (Date.now() <= Date.parse(time)) await sleep(Date.parse(time) - Date.now());
}

/**
 * Waits for the file system's clock, which moves in ticks. Afterwards the hub trusts the stamps of
 * all files written so far, and a new write is dated after everything that came before.
 */
export async function waitUntilFilesSettle(): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'repohub-clock-'));
  const touch = () => {
    writeFileSync(path.join(folder, 'probe'), 'tick');
    return stampOf(statSync(path.join(folder, 'probe')));
  };
  const first = touch();
  while (!isSettled(first, touch().ctimeMs)) await sleep(5);
  rmSync(folder, { recursive: true });
}
