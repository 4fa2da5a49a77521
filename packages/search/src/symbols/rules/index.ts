import type { Language } from '../languages.ts';
import { cppRules, cRules } from './c.ts';
import { csharpRules } from './csharp.ts';
import { goRules } from './go.ts';
import type { GrammarRules } from './grammar-rules.ts';
import { javaRules } from './java.ts';
import { javascriptRules } from './javascript.ts';
import { phpRules } from './php.ts';
import { pythonRules } from './python.ts';
import { rubyRules } from './ruby.ts';
import { rustRules } from './rust.ts';
import { shellRules } from './shell.ts';

export type ParsedLanguage = Exclude<Language, 'markdown'>;

interface Grammar {
  /** A module specifier. */
  wasm: string;
  rules: GrammarRules;
}

function packaged(name: string, rules: GrammarRules): Grammar {
  return { wasm: `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`, rules };
}

export const GRAMMARS: Record<ParsedLanguage, Grammar> = {
  typescript: packaged('typescript', javascriptRules),
  tsx: packaged('tsx', javascriptRules),
  javascript: packaged('javascript', javascriptRules),
  python: packaged('python', pythonRules),
  go: packaged('go', goRules),
  rust: packaged('rust', rustRules),
  java: packaged('java', javaRules),
  c: packaged('c', cRules),
  cpp: packaged('cpp', cppRules),
  csharp: packaged('c_sharp', csharpRules),
  ruby: packaged('ruby', rubyRules),
  php: packaged('php', phpRules),
  shell: { wasm: './tree-sitter-bash.wasm', rules: shellRules },
};
