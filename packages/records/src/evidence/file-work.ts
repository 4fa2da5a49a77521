import { ThreadPool } from '@repohub/core/threads';
import type { EvidenceJobs } from '../threads/evidence-thread.ts';

/** The thread remembers hashes, so it stays for a while. */
const IDLE_MS = 10 * 60_000;

/** Parses reports and hashes files, where a deadline can stop it and no record has to wait. */
export type FileWork = ThreadPool<EvidenceJobs>;

export function startFileWork(): FileWork {
  return new ThreadPool(new URL('./evidence-thread.js', import.meta.url), {
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    // Git's output and its time limit need the event loop.
    atomics: 'disabled',
  });
}
