import { preview } from '@repohub/core';
import { markOf, numberCopies } from './chunk-keys.ts';
import {
  type Chunk,
  type ChunkKind,
  type CodeSymbol,
  MAX_SIGNATURE_LENGTH,
  NO_PARENT,
  namelessBlock,
  type Outline,
  ownerOf,
} from './outline.ts';
import type { SourceText } from './source-text.ts';

/** A passage ends at the first blank line past `usual` characters, and at any line past `most`. */
const PASSAGE_LENGTH = { usual: 1000, most: 1600 };
const MAX_PASSAGE_TEXT = 16_384;
const MIN_LINES_OF_SMALL_KIND = 4;
const SMALL_KINDS: ReadonlySet<ChunkKind> = new Set(['Macro', 'Const', 'Variable', 'Field']);
const WORD = /[\p{L}\p{N}]{2}/u;

/** What is ranked: a chunk's own lines, without the symbols in it, or a part of those. */
export interface Passage {
  /** An index into `chunks`. */
  chunk: number;
  lines: number[];
  text: string;
}

export interface FileChunks {
  /** The outline's symbols, then the blocks. */
  chunks: Chunk[];
  /** Every line with a word is in exactly one. */
  passages: Passage[];
}

/** `withTests` is false for the blocks that a file had before its tests were symbols. */
export function cutIntoPassages(
  source: SourceText,
  { symbols }: Outline,
  withTests = true,
): FileChunks {
  const owners = new Int32Array(source.lineCount + 1).fill(NO_PARENT);
  symbols.forEach((symbol, index) => {
    const isOwner = symbol.kind === 'Test' ? withTests : standsAlone(symbol, symbols);
    if (isOwner) owners.fill(index, symbol.docLine, symbol.endLine + 1);
  });

  const passages: Passage[] = [];
  const open = new Map<number, Passage>();
  for (let line = 1; line <= source.lineCount; line++) {
    const owner = owners[line] as number;
    const text = source.lines(line);
    const isBlank = text.trim() === '';
    // Any symbol ends a block, whose lines must be consecutive. A class's passage goes on after
    // each method.
    if (owner !== NO_PARENT) open.delete(NO_PARENT);
    let passage = open.get(owner);
    if (!isBlank) {
      if (!passage) {
        passage = { chunk: owner, lines: [], text: '' };
        passages.push(passage);
        open.set(owner, passage);
      }
      passage.lines.push(line);
      passage.text += `${text.slice(0, MAX_PASSAGE_TEXT)}\n`;
    }
    const room = isBlank ? PASSAGE_LENGTH.usual : PASSAGE_LENGTH.most;
    if (passage && passage.text.length > room) open.delete(owner);
  }

  const worded = passages.filter(({ text }) => WORD.test(text));
  const blocks: Chunk[] = [];
  for (const passage of worded) {
    if (passage.chunk !== NO_PARENT) continue;
    passage.chunk = symbols.length + blocks.length;
    blocks.push(blockOf(passage, source));
  }
  numberCopies(blocks);
  return { chunks: [...symbols, ...blocks], passages: worded };
}

/** A short constant, a bare prototype or a small helper in a function is ranked with its neighbours. */
function standsAlone(symbol: CodeSymbol, symbols: CodeSymbol[]): boolean {
  const around = ownerOf(symbol, symbols)?.kind;
  const isSmall =
    SMALL_KINDS.has(symbol.kind) ||
    symbol.isDeclaration ||
    around === 'Function' ||
    around === 'Method';
  return !isSmall || symbol.endLine - symbol.docLine + 1 >= MIN_LINES_OF_SMALL_KIND;
}

function blockOf({ lines }: Passage, source: SourceText): Chunk {
  const startLine = lines[0] as number;
  const endLine = lines.at(-1) as number;
  const line = lines.find((each) => WORD.test(source.lines(each))) ?? startLine;
  const key = `@${markOf(source.lines(startLine, endLine))}`;
  const signature = preview(source.lines(line), MAX_SIGNATURE_LENGTH);
  return { ...namelessBlock(startLine, endLine), key, signature, line };
}
