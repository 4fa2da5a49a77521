import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { type Node, Parser, Language as TreeSitterLanguage } from 'web-tree-sitter';
import { blanks, type Grammar } from '../languages/grammar-rules.ts';
import type { SourceText } from '../symbols/source-text.ts';

/** Recovery from syntax errors can take quadratic time. */
const MAX_PARSE_MS = 10_000;
const OPTIMISING_FLAGS = ['wasm-tier-up', 'wasm-dynamic-tiering', 'wasm-lazy-compilation'];

const { resolve } = createRequire(import.meta.url);
const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/**
 * The tree lasts only while `read` runs. Undefined for a text that is minified or takes too long.
 * `code` is parsed in place of the text.
 */
export type TreeParser = <Result>(
  source: SourceText,
  read: (root: Node) => Result,
  code?: string,
) => Result | undefined;

export async function treeParserFor(grammar: Grammar): Promise<TreeParser> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;

  return (source, read, code = codeOf(source)) => {
    if (source.isMinified) return undefined;
    const giveUpAt = Date.now() + MAX_PARSE_MS;
    const tree = parser.parse(grammar.prepare?.(code) ?? code, null, {
      progressCallback: () => Date.now() > giveUpAt,
    });
    if (!tree) {
      parser.reset();
      return undefined;
    }
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

export async function withTree<Result>(
  grammar: Grammar,
  source: SourceText,
  read: (root: Node) => Result,
  code?: string,
): Promise<Result | undefined> {
  return (await treeParserFor(grammar))(source, read, code);
}

/** The text with all but its code blanked out, so that each offset in the tree is one in the text. */
function codeOf({ text, embedded }: SourceText): string {
  if (!embedded) return text;
  const pieces: string[] = [];
  let done = 0;
  for (const { start, end } of embedded.code) {
    pieces.push(blanks(text.slice(done, start)), text.slice(start, end));
    done = end;
  }
  return pieces.join('');
}

async function loadParser({ wasm, isTooLargeToOptimise }: Grammar): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  const language = isTooLargeToOptimise
    ? TreeSitterLanguage.loadSync(compileUnoptimised(resolve(wasm)))
    : await TreeSitterLanguage.load(resolve(wasm));
  return new Parser().setLanguage(language);
}

/** V8 has no such setting for one module, so the whole process has it for as long as this compiles. */
function compileUnoptimised(file: string): WebAssembly.Module {
  const bytes = readFileSync(file);
  for (const flag of OPTIMISING_FLAGS) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of OPTIMISING_FLAGS.toReversed()) setFlagsFromString(`--${flag}`);
  }
}
