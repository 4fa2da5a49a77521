import type { ChangedFile } from '@repohub/core';
import { serveJobs } from '@repohub/core/threads';
import { languageOfCode, maxBytesOf, sourceOf } from '../languages/languages.ts';
import { symbolsNamed, withoutMark } from '../symbols/chunk-keys.ts';
import { compareTests, listTests } from '../tests/test-jobs.ts';
import { parseOutline } from './parse.ts';

export interface SymbolQuestion {
  path: string;
  text: string;
  name: string;
}

export interface SymbolLines {
  key: string;
  /** False if the name is only the end of its own, as `add` is of `Cart.add`. */
  isWholeName: boolean;
  start: number;
  end: number;
}

async function locateSymbol({
  path,
  text,
  name,
}: SymbolQuestion): Promise<SymbolLines[] | undefined> {
  if (text.length > maxBytesOf(path, 'parsed')) return undefined;
  const source = sourceOf(path, text);
  const { symbols, problem } = await parseOutline(path, source);
  if (!languageOfCode(path, source) || problem === 'not_parsed') return undefined;
  const bare = withoutMark(name);
  const asGiven = symbolsNamed(symbols, name);
  // A key's mark changes with the signature and vanishes with the last overload, so try without it.
  const found = asGiven.length > 0 ? asGiven : symbolsNamed(symbols, bare);
  return found.map(({ key, startLine, endLine }) => ({
    key,
    isWholeName: withoutMark(key) === bare,
    start: startLine,
    end: endLine,
  }));
}

/** A symbol has changed if the lines that are its own, and no inner symbol's, differ. */
async function changedSymbols({ path, before = '', after = '' }: ChangedFile): Promise<string[]> {
  if (Math.max(before.length, after.length) > maxBytesOf(path, 'parsed')) return [];
  const [old, now] = [await ownTextsOf(path, before), await ownTextsOf(path, after)];
  return [...new Set([...now.keys(), ...old.keys()])].filter(
    (key) => old.get(key) !== now.get(key),
  );
}

async function ownTextsOf(path: string, text: string): Promise<Map<string, string>> {
  const { symbols } = await parseOutline(path, sourceOf(path, text));
  const owners: string[] = [];
  // An inner symbol comes after the one that holds it.
  for (const { key, startLine, endLine } of symbols)
    for (let line = startLine; line <= endLine; line++) owners[line] = withoutMark(key);
  const texts = new Map<string, string>();
  text.split('\n').forEach((line, at) => {
    const owner = owners[at + 1];
    if (owner) texts.set(owner, (texts.get(owner) ?? '') + line.trim());
  });
  return texts;
}

const jobs = { locateSymbol, changedSymbols, compareTests, listTests };

export type LocatorJobs = typeof jobs;
export default serveJobs(jobs);
