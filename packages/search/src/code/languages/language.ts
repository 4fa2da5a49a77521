import type { ScopeRules } from '../references/scope-rules.ts';
import type { Outline } from '../symbols/outline.ts';
import type { Embedded, SourceText } from '../symbols/source-text.ts';
import type { DoctestRules } from '../tests/reading/doctests.ts';
import type { TestRules } from '../tests/reading/test-rules.ts';
import type { Grammar } from './grammar-rules.ts';
import type { ImportRules } from './import-rules.ts';

/** All that the hub knows of one language. `languages.ts` lists them. */
export interface Language {
  /** In lower case, as the argument `language` takes it. */
  name: string;
  /** What else callers may write for it, besides its endings. */
  aliases?: string[];
  endings: string[];
  /** Endings of another language that a filter for this one covers too. */
  borrowedEndings?: string[];
  /** Text that shows a file with a borrowed ending to be in this language. */
  signs?: RegExp;
  /** Recognises a script with no ending by its first line. */
  shebang?: RegExp;
  /** For a format that holds code among other text: where that lies. */
  embedded?(text: string): Embedded;
  /** Its files may be this many times as large as others before they are passed over. */
  sizeFactor?: number;
  /** A grammar, or a function for a language that needs none. */
  parser: Grammar | ((source: SourceText) => Outline);
  /** It is required, so a language without imports must say so with null. */
  imports: ImportRules | null;
  /** Without these, its names are matched by their spelling alone. */
  scopes?: ScopeRules;
  /** How its test frameworks declare, skip and set up tests. */
  tests?: TestRules;
  doctests?: DoctestRules;
  /** The paths of its files that are not working code, beyond those that `roles.ts` knows. */
  roles?: Partial<Record<'generated' | 'test' | 'docs' | 'declarations', RegExp>>;
  /** For a language without scopes: whether only its own file can name a symbol. */
  isFileLocal?(path: string, signature: string): boolean;
  /** How a name is spelled where it is used, if not as where it is declared. */
  usedAs?(name: string): string;
  /** Its further spellings, such as `user-card` in a template. */
  alsoUsedAs?(name: string): string[];
  /** For names that may hold punctuation: whether the word at these offsets is only part of one. */
  isPartOfLongerName?(text: string, start: number, end: number, wanted: string): boolean;
}
