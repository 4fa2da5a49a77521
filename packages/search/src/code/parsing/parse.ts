import type { Node } from 'web-tree-sitter';
import type { Grammar } from '../languages/grammar-rules.ts';
import type { Language } from '../languages/language.ts';
import { languageOfCode } from '../languages/languages.ts';
import { assignKeys } from '../symbols/chunk-keys.ts';
import { emptyOutline, type Outline } from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';
import { mayHoldTests } from '../tests/reading/read-tests.ts';
import { titledTestsIn } from '../tests/reading/titled-tests.ts';
import { TreeReader } from './tree-reader.ts';
import { withTree } from './trees.ts';

/** A file in no known language has an empty outline. One with syntax errors has what can be read. */
export async function parseOutline(path: string, source: SourceText): Promise<Outline> {
  const language = languageOfCode(path, source);
  if (!language) return emptyOutline();
  const { parser } = language;
  const outline =
    typeof parser === 'function' ? parser(source) : await readTree(path, source, language, parser);
  if (!outline) return emptyOutline('not_parsed');
  assignKeys(outline.symbols, source);
  return outline;
}

function readTree(
  path: string,
  source: SourceText,
  { imports, tests: rules }: Language,
  grammar: Grammar,
): Promise<Outline | undefined> {
  const hasTests = rules?.declarers && mayHoldTests(path, source.text);
  // Tests are declared inside bodies, which skimming passes over.
  const skimmed = hasTests || source.embedded ? undefined : grammar.skim?.(source.text);
  const read = (root: Node): Outline => {
    const tests = hasTests ? titledTestsIn(root, source, { path, grammar, rules }) : [];
    const reader = new TreeReader(grammar, imports, source, tests ?? [], skimmed);
    return tests ? reader.read(root) : { ...reader.read(root), problem: 'syntax_errors' };
  };
  return withTree(grammar, source, read, skimmed?.code);
}
