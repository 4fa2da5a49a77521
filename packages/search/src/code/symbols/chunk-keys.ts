/**
 * A key names a symbol, never its place, so an id from before an edit finds the same symbol or
 * nothing. Symbols of one name are told apart by what they say, not by their order.
 */
import { createHash } from 'node:crypto';
import { type Chunk, type CodeSymbol, definesName, ownerOf } from './outline.ts';
import type { SourceText } from './source-text.ts';
import { namesOfTest, wordsOfName } from './test-names.ts';

const MARK_LENGTH = 6;
const MAX_MARKED_LENGTH = 65_536;
const QUALIFIER = /::|->|[.#\\]/;

export function markOf(text: string): string {
  return createHash('sha1').update(text).digest('hex').slice(0, MARK_LENGTH);
}

export function assignKeys(symbols: CodeSymbol[], source: SourceText): void {
  const heading = ({ parent, signature }: CodeSymbol): string => {
    const around = symbols[parent];
    // Blocks such as `impl From<A>` and `impl From<B>` differ in nothing else.
    return `${around?.kind === 'Impl' ? around.signature : ''}\n${signature}`;
  };
  for (const namesakes of sharing(symbols, (symbol) => symbol.key)) {
    // A test that is titled after a function leaves that function its plain key.
    const inCode = namesakes.filter(({ kind }) => kind !== 'Test');
    const bodies = inCode.length === 1 ? inCode : inCode.filter((each) => !each.isDeclaration);
    const marked = namesakes.filter((each) => bodies.length !== 1 || each !== bodies[0]);
    const twins = new Set(sharing(marked, heading).flat());
    for (const symbol of marked) {
      const text = twins.has(symbol) ? source.lines(symbol.startLine, symbol.endLine) : '';
      symbol.key += `~${markOf(heading(symbol) + text.slice(0, MAX_MARKED_LENGTH))}`;
    }
  }
  numberCopies(symbols);
}

/** Chunks that still share a key have the same text, so numbering them in order is safe. */
export function numberCopies(chunks: { key: string }[]): void {
  for (const copies of sharing(chunks, (chunk) => chunk.key)) {
    copies.forEach((chunk, index) => {
      if (index > 0) chunk.key += `~${index + 1}`;
    });
  }
}

function sharing<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** The parts of `Cart::add`, `Cart.add` or `Cart#add()`. */
export function nameParts(given: string): string[] {
  return given.trim().replace(/\(\)$/, '').split(QUALIFIER).filter(Boolean);
}

export function withoutMark(key: string): string {
  return key.replace(/(?<!^|\.)(?:~\w{1,200}){1,3}$/, '');
}

/** Whether a key ends in the parts of a name, whatever mark follows them. */
export function keyEndsWith(key: string, parts: string[]): boolean {
  const own = nameParts(withoutMark(key));
  return parts.length > 0 && parts.every((part, at) => own.at(at - parts.length) === part);
}

/** Finds the symbol with that key, or else the outermost definitions whose keys end in the name, or else tests. */
export function symbolsNamed(symbols: CodeSymbol[], given: string): CodeSymbol[] {
  const exact = symbols.filter(({ key }) => key === given);
  if (exact.length > 0) return exact;
  const parts = nameParts(given);
  const named = symbols.filter((symbol) => definesName(symbol) && keyEndsWith(symbol.key, parts));
  const outermost = named.filter((symbol) => ownerOf(symbol, symbols)?.name !== symbol.name);
  const bodies = outermost.filter((symbol) => !symbol.isDeclaration);
  if (outermost.length === 0) return symbols.filter((symbol) => isTestNamed(symbol, given));
  return bodies.length > 0 ? bodies : outermost;
}

export function isTestNamed({ kind, key }: Chunk, given: string): boolean {
  return kind === 'Test' && namesOfTest(key).includes(wordsOfName(given));
}
