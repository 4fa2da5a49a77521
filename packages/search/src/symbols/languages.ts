import path from 'node:path';

/** The languages that have symbols, each with its file name endings. */
const EXTENSIONS = {
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx'],
  javascript: ['js', 'jsx', 'mjs', 'cjs'],
  python: ['py', 'pyi', 'pyw'],
  go: ['go'],
  rust: ['rs'],
  java: ['java'],
  c: ['c', 'h'],
  cpp: ['cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx', 'ipp', 'inl'],
  csharp: ['cs'],
  ruby: ['rb', 'rake', 'gemspec'],
  php: ['php', 'phtml'],
  shell: ['sh', 'bash', 'zsh', 'bats'],
  markdown: ['md', 'markdown', 'mdx'],
};

export type Language = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, extensions]) =>
    extensions.map((extension) => [extension, language as Language]),
  ),
);

const BY_INTERPRETER: [RegExp, Language][] = [
  [/^#!.*\b(?:ba|z|k|da)?sh\b/, 'shell'],
  [/^#!.*\bpython/, 'python'],
  [/^#!.*\bnode\b/, 'javascript'],
  [/^#!.*\bruby\b/, 'ruby'],
];

/** What callers may write for a language, besides its name and its endings. */
const OTHER_NAMES = new Map<string, Language>([
  ['c++', 'cpp'],
  ['c#', 'csharp'],
  ['c_sharp', 'csharp'],
  ['golang', 'go'],
]);
const ENDINGS_OF_UNPARSED = new Map([
  ['yaml', ['yaml', 'yml']],
  ['kotlin', ['kt', 'kts']],
  ['protobuf', ['proto']],
  ['jupyter', ['ipynb']],
]);

const CPP_ONLY =
  /^[ \t]*(?:class \w[^;\n]*$|namespace \w|template ?<|(?:public|private):|#include <[a-z_]+>)|\bstd::\w|\) const ?[{;]/m;
const SHEBANG_LENGTH = 128;

export function extensionOf(file: string): string {
  return path.extname(file).slice(1).toLowerCase();
}

/** Without `text`, a C++ header passes for C, and a script with no ending for plain text. */
export function languageOf(file: string, text = ''): Language | undefined {
  const extension = extensionOf(file);
  if (extension === 'h' && CPP_ONLY.test(text)) return 'cpp';
  if (extension !== '') return BY_EXTENSION.get(extension);
  const start = text.slice(0, SHEBANG_LENGTH);
  return BY_INTERPRETER.find(([shebang]) => shebang.test(start))?.[1];
}

export function mayHaveSymbols(file: string): boolean {
  return extensionOf(file) === '' || languageOf(file) !== undefined;
}

/** The endings that a caller means by a language. An unknown name is taken for an ending. */
export function extensionsOfLanguage(given: string): string[] {
  const name = given.trim().toLowerCase().replace(/^\./, '');
  const language = Object.hasOwn(EXTENSIONS, name)
    ? (name as Language)
    : (OTHER_NAMES.get(name) ?? BY_EXTENSION.get(name));
  if (language === 'typescript') return [...EXTENSIONS.typescript, ...EXTENSIONS.tsx];
  if (language === 'cpp') return [...EXTENSIONS.cpp, 'h'];
  return language ? EXTENSIONS[language] : (ENDINGS_OF_UNPARSED.get(name) ?? [name]);
}
