import {
  type ChangedFile,
  checkDeadline,
  HubError,
  OUT_OF_TIME,
  type TestSyntax,
  untilDeadline,
} from '@repohub/core';
import { ThreadPool } from '@repohub/core/threads';
import pLimit from 'p-limit';
import type { LocatorJobs, SymbolLines, SymbolQuestion } from './locator-thread.ts';

const IDLE_MS = 180_000;
/** A job that has begun gets this long, even if its caller has left by then. */
const MIN_JOB_MS = 3000;

export interface SymbolLocator extends TestSyntax {
  /** The symbols that a name can mean in a text. Undefined if the text cannot be parsed. */
  locateSymbol(question: SymbolQuestion, deadline: number): Promise<SymbolLines[] | undefined>;
  changedSymbols(file: ChangedFile, deadline: number): Promise<string[]>;
  close(): Promise<void>;
}

/** It needs no index, so any thread can make one. Its own thread runs only while it is in use. */
export function createSymbolLocator(): SymbolLocator {
  const pool = new ThreadPool<LocatorJobs>(new URL('./locator-thread.js', import.meta.url), {
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    atomics: 'disabled',
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  const oneAtATime = pLimit(1);

  // Stopping a job ends the thread with its grammars and caches, which makes the next job late too.
  async function run<Name extends keyof LocatorJobs>(
    name: Name,
    input: Parameters<LocatorJobs[Name]>[0],
    deadline: number,
  ): Promise<Awaited<ReturnType<LocatorJobs[Name]>>> {
    const working = oneAtATime(async () => {
      checkDeadline(deadline);
      return { result: await pool.run(name, input, Math.max(deadline, Date.now() + MIN_JOB_MS)) };
    });
    const answer = await untilDeadline(working, deadline);
    if (answer) return answer.result;
    throw new HubError('deadline_exceeded', OUT_OF_TIME);
  }

  return {
    locateSymbol: (question, deadline) => run('locateSymbol', question, deadline),
    changedSymbols: (file, deadline) => run('changedSymbols', file, deadline),
    compareTests: (change, deadline) => run('compareTests', change, deadline),
    listTests: (files, deadline) => run('listTests', files, deadline),
    close: () => pool.close(),
  };
}
