import { createRequire } from 'node:module';
import { type Node, Parser, Language as TreeSitterLanguage } from 'web-tree-sitter';
import type { Grammar } from '../languages/grammar-rules.ts';
import type { SourceText } from '../symbols/source-text.ts';

/** Recovery from syntax errors can take quadratic time. */
const MAX_PARSE_MS = 10_000;

const { resolve } = createRequire(import.meta.url);
const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/** The tree lasts only while `read` runs. Undefined for a text that is minified or takes too long. */
export type TreeParser = <Result>(
  source: SourceText,
  read: (root: Node) => Result,
) => Result | undefined;

export async function treeParserFor(grammar: Grammar): Promise<TreeParser> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;

  return (source, read) => {
    if (source.isMinified) return undefined;
    const giveUpAt = Date.now() + MAX_PARSE_MS;
    const tree = parser.parse(grammar.prepare?.(source.text) ?? source.text, null, {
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
): Promise<Result | undefined> {
  return (await treeParserFor(grammar))(source, read);
}

async function loadParser({ wasm }: Grammar): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  return new Parser().setLanguage(await TreeSitterLanguage.load(resolve(wasm)));
}
