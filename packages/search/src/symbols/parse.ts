import { createRequire } from 'node:module';
import { Language as Grammar, Parser } from 'web-tree-sitter';
import { assignKeys } from './chunk-keys.ts';
import { languageOf } from './languages.ts';
import { markdownOutline } from './markdown.ts';
import { emptyOutline, type Outline } from './outline.ts';
import { GRAMMARS, type ParsedLanguage } from './rules/index.ts';
import type { SourceText } from './source-text.ts';
import { TreeReader } from './tree-reader.ts';

/** Recovery from syntax errors can take quadratic time. */
const MAX_PARSE_MS = 10_000;

const { resolve } = createRequire(import.meta.url);
const parsers = new Map<ParsedLanguage, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/** A file in no known language has an empty outline. One with syntax errors has what can be read. */
export async function parseOutline(path: string, source: SourceText): Promise<Outline> {
  const language = languageOf(path, source.text);
  if (!language) return emptyOutline();
  const outline =
    language === 'markdown' ? markdownOutline(source) : await parseCode(language, source);
  assignKeys(outline.symbols, source);
  return outline;
}

async function parseCode(language: ParsedLanguage, source: SourceText): Promise<Outline> {
  if (source.isMinified) return emptyOutline('not_parsed');
  const { rules } = GRAMMARS[language];
  const loading = parsers.get(language) ?? loadParser(language);
  parsers.set(language, loading);
  const parser = await loading;

  const giveUpAt = Date.now() + MAX_PARSE_MS;
  const tree = parser.parse(rules.prepare?.(source.text) ?? source.text, null, {
    progressCallback: () => Date.now() > giveUpAt,
  });
  if (!tree) {
    parser.reset();
    return emptyOutline('not_parsed');
  }
  try {
    return new TreeReader(rules, source).read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function loadParser(language: ParsedLanguage): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  return new Parser().setLanguage(await Grammar.load(resolve(GRAMMARS[language].wasm)));
}
