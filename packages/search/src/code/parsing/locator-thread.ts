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

const jobs = { locateSymbol, compareTests, listTests };

export type LocatorJobs = typeof jobs;
export default serveJobs(jobs);
