import path from 'node:path';
import { MAX_PARSED_BYTES, MAX_RANKED_BYTES, SourceText } from '../symbols/source-text.ts';
import { c, cpp } from './c.ts';
import { svelte, vue } from './components.ts';
import { csharp } from './csharp.ts';
import { dart } from './dart.ts';
import { go } from './go.ts';
import type { ImportSite, ImportTarget } from './import-rules.ts';
import { java } from './java.ts';
import { javascript, tsx, typescript } from './javascript.ts';
import { kotlin } from './kotlin.ts';
import type { Language } from './language.ts';
import { markdown } from './markdown.ts';
import { jupyter } from './notebook.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';
import { shell } from './shell.ts';
import { swift } from './swift.ts';

/** Where a script's first line fits several, the first one wins. */
const LANGUAGES: Language[] = [
  shell,
  python,
  javascript,
  typescript,
  tsx,
  ruby,
  go,
  rust,
  java,
  c,
  cpp,
  csharp,
  php,
  kotlin,
  swift,
  dart,
  vue,
  svelte,
  jupyter,
  markdown,
];

const BY_ENDING = new Map(
  LANGUAGES.flatMap((language) => language.endings.map((ending) => [ending, language])),
);
const MANIFESTS = new Set(LANGUAGES.flatMap(({ scopes }) => scopes?.manifests ?? []));
const WITH_SIGNS = LANGUAGES.filter(({ signs }) => signs);

/** Languages with no parser, whose names differ from their endings. */
const ENDINGS_OF_UNPARSED = new Map([
  ['yaml', ['yaml', 'yml']],
  ['protobuf', ['proto']],
]);
const SHEBANG_LENGTH = 128;

export function extensionOf(file: string): string {
  return path.extname(file).slice(1).toLowerCase();
}

/** Without `text`, a C++ header passes for C, and a script with no ending for plain text. */
export function languageOf(file: string, text?: string): Language | undefined {
  const ending = extensionOf(file);
  if (text === undefined) return BY_ENDING.get(ending);
  if (ending === '')
    return LANGUAGES.find(({ shebang }) => shebang?.test(text.slice(0, SHEBANG_LENGTH)));
  const borrower = WITH_SIGNS.find(
    ({ borrowedEndings, signs }) => borrowedEndings?.includes(ending) && signs?.test(text),
  );
  return borrower ?? BY_ENDING.get(ending);
}

/** A file's text, with the places of its code if that lies within another format. */
export function sourceOf(file: string, text: string): SourceText {
  return new SourceText(text, languageOf(file)?.embedded);
}

/** The same as `languageOf`, but that a notebook's kernel or a script's `lang` decides. */
export function languageOfCode(file: string, { text, embedded }: SourceText): Language | undefined {
  return embedded?.language ? languageNamed(embedded.language) : languageOf(file, text);
}

function languageNamed(name: string): Language | undefined {
  return (
    LANGUAGES.find((each) => each.name === name || each.aliases?.includes(name)) ??
    BY_ENDING.get(name)
  );
}

export function maxBytesOf(file: string, purpose: 'parsed' | 'ranked'): number {
  const usual = purpose === 'parsed' ? MAX_PARSED_BYTES : MAX_RANKED_BYTES;
  return usual * (languageOf(file)?.sizeFactor ?? 1);
}

export function mayHaveSymbols(file: string): boolean {
  return extensionOf(file) === '' || languageOf(file) !== undefined;
}

/** The endings that a caller means by a language. An unknown name is taken for an ending. */
export function extensionsOfLanguage(given: string): string[] {
  const name = given.trim().toLowerCase().replace(/^\./, '');
  const language = languageNamed(name);
  if (!language) return ENDINGS_OF_UNPARSED.get(name) ?? [name];
  return [...language.endings, ...(language.borrowedEndings ?? [])];
}

/** Whether resolving a name may need to know of a file. */
export function isInLayout(name: string): boolean {
  return MANIFESTS.has(name) || languageOf(name)?.scopes !== undefined;
}

export function importTargetOf(file: string): ImportTarget {
  const { name, imports } = languageOf(file) ?? {};
  return { file, language: name, module: imports?.moduleOf(file) ?? file };
}

/** `language` is the importer's. */
export function importsTarget(
  { name, imports }: Language,
  site: ImportSite,
  target: ImportTarget,
): boolean {
  const isOther = name === target.language && site.importer !== target.file;
  return (imports?.crossesLanguages || isOther) && (imports?.resolves?.(site, target) ?? false);
}
