/** Anchors that cite a symbol. They are kept as lines, and a parser says where the symbol is now. */
import { HubError } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { type Anchor, type AnchorFreshness, hashOf, type LineRange } from './anchor.ts';
import { decode } from './short-diff.ts';
import type { FileLines, SourceFile } from './source-file.ts';

const REMEMBERED_ANSWERS = 20_000;
const BY_LINES = 'only its lines were compared, since the file could not be parsed';

export interface FoundSymbol extends LineRange {
  key: string;
  /** False if only the end of its name was asked for, as `add` for `Cart.add`. */
  isWholeName: boolean;
}

interface SymbolQuestion {
  path: string;
  text: string;
  name: string;
}

/** What records need of search: which symbols of this text have that name? */
export interface SymbolLocator {
  /** Undefined if the text cannot be parsed. */
  locateSymbol(question: SymbolQuestion, deadline: number): Promise<FoundSymbol[] | undefined>;
}

export class SymbolFinder {
  /** Its keys hold the file's hash, so no entry goes out of date. */
  private readonly known = new LRUCache<string, FoundSymbol[]>({ max: REMEMBERED_ANSWERS });

  /** There is no locator where the profile switches search off. */
  constructor(private readonly locator: SymbolLocator | undefined) {}

  async find(
    file: SourceFile,
    name: string,
    encoding: string,
    deadline: number,
  ): Promise<FoundSymbol[] | undefined> {
    if (file.isBinary) return undefined;
    if (!this.locator) {
      const message =
        "The hub's profile switches search off, so an anchor cannot name a symbol. Give its lines.";
      throw new HubError('unsupported_operation', message);
    }
    const { path } = file;
    const key = [path, file.hash, name].join('\0');
    const found =
      this.known.get(key) ??
      (await this.locator.locateSymbol(
        { path, text: decode(file.text, encoding), name },
        deadline,
      ));
    if (found) this.known.set(key, found);
    return found;
  }
}

/** Corrects the result of comparing lines, which cannot tell that a symbol grew or was rewritten. */
export function judgeSymbol(
  anchor: Anchor,
  byLines: AnchorFreshness,
  found: FoundSymbol[] | undefined,
  content: FileLines,
): AnchorFreshness {
  if (!found) return { ...byLines, note: byLines.note ?? BY_LINES };
  const path = byLines.file as string;
  const namesakes = found.filter(({ isWholeName }) => isWholeName);
  const intact = namesakes.find((each) => hashOf(content.textOf(each)) === anchor.textHash);
  const guess = byLines.location?.lines;
  const overlaps = ({ start, end }: LineRange): boolean =>
    guess !== undefined && start <= guess.end && guess.start <= end;
  const symbol =
    intact ?? namesakes.find(({ key }) => key === anchor.symbol) ?? namesakes.find(overlaps);
  if (!symbol)
    return { ...byLines, status: 'changed', note: 'the file defines no such symbol now' };

  const { start, end, key } = symbol;
  const intactStatus =
    path === anchor.path && start === anchor.lines?.start ? 'unchanged' : 'moved';
  return {
    status: intact ? intactStatus : 'changed',
    file: path,
    location: { path, lines: { start, end } },
    symbol: key,
  };
}
