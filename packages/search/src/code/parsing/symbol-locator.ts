import type { ChangedFile, TestSyntax } from '@repohub/core';
import { ThreadPool } from '@repohub/core/threads';
import type { LocatorJobs, SymbolLines, SymbolQuestion } from './locator-thread.ts';

const IDLE_MS = 180_000;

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
  return {
    locateSymbol: (question, deadline) => pool.run('locateSymbol', question, deadline),
    changedSymbols: (file, deadline) => pool.run('changedSymbols', file, deadline),
    compareTests: (change, deadline) => pool.run('compareTests', change, deadline),
    listTests: (files, deadline) => pool.run('listTests', files, deadline),
    close: () => pool.close(),
  };
}
