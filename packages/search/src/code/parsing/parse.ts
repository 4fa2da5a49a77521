import { createRequire } from 'node:module';
import { Parser, Language as TreeSitterLanguage } from 'web-tree-sitter';
import type { Grammar } from '../languages/grammar-rules.ts';
import type { ImportRules } from '../languages/import-rules.ts';
import { languageOf } from '../languages/languages.ts';
import { assignKeys } from '../symbols/chunk-keys.ts';
import { emptyOutline, type Outline } from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';
import { TreeReader } from './tree-reader.ts';

/** Recovery from syntax errors can take quadratic time. */
const MAX_PARSE_MS = 10_000;

const { resolve } = createRequire(import.meta.url);
const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/** A file in no known language has an empty outline. One with syntax errors has what can be read. */
export async function parseOutline(path: string, source: SourceText): Promise<Outline> {
  const language = languageOf(path, source.text);
  if (!language) return emptyOutline();
  const { parser, imports } = language;
  const outline =
    typeof parser === 'function' ? parser(source) : await parseCode(parser, imports, source);
  assignKeys(outline.symbols, source);
  return outline;
}

async function parseCode(
  grammar: Grammar,
  imports: ImportRules | null,
  source: SourceText,
): Promise<Outline> {
  if (source.isMinified) return emptyOutline('not_parsed');
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;

  const giveUpAt = Date.now() + MAX_PARSE_MS;
  const tree = parser.parse(grammar.prepare?.(source.text) ?? source.text, null, {
    progressCallback: () => Date.now() > giveUpAt,
  });
  if (!tree) {
    parser.reset();
    return emptyOutline('not_parsed');
  }
  try {
    return new TreeReader(grammar, imports, source).read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function loadParser({ wasm }: Grammar): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  return new Parser().setLanguage(await TreeSitterLanguage.load(resolve(wasm)));
}
