/** What a passage is for. Most questions are about the code that does the work. */
import { isTestPath } from '@repohub/core';
import { extensionOf, languageOf } from '../languages/languages.ts';
import type { ChunkKind, CodeSymbol, Outline } from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';

export const ROLES = [
  'source',
  'test',
  'example',
  'docs',
  'data',
  'generated',
  'declarations',
  'preamble',
  /** A prototype or a type, which says what code looks like and not what it does. */
  'signature',
  /** A copy of another project's code. */
  'vendored',
] as const;

export type Role = (typeof ROLES)[number];

const EXAMPLE_PATH = /(?:^|\/)_?(?:examples?|samples?|demos?|playgrounds?|bench(?:es|marks?)?)\//i;
const DOCS_NAME =
  /(?:^|\/)(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS|MAINTAINERS|CHANGE(?:LOG|S)(?:\.old)?|HISTORY|NEWS|CONTRIBUT\w+|THANKS|README)$/i;
const DOCS_FOLDER = /^(?:docs?|documentation|changelogs?(?:\.d)?)\//i;
/** Searches cover these, since some projects keep code of their own there. */
const VENDORED_PATH =
  /(?:^|\/)(?:(?:third|3rd)[-_]?party|vendored|_vendor|extern)\/|^(?:deps|externals?)\/|-\d+\.\d+(?:\.\d+)?\.(?:js|css)$/i;
/** A script for browsers keeps its name, version and licence in its first comment. */
const LIBRARY_BANNER = /^\s*(?:\/\*!|\/\/)(?=.{0,200}\bv?\d+\.\d+\.\d+)(?=.*\blicen[cs]e)/is;
const ASSET_PATH = /(?:^|\/)(?:_?static|assets|public|www|themes?)\/.*\.(?:js|css)$/;
const DOCS_EXTENSIONS = new Set('rst txt adoc org tex'.split(' '));
const DATA_EXTENSIONS = new Set(
  'json jsonc jsonl yaml yml toml ini cfg conf xml csv tsv properties mod plist'.split(' '),
);
const GENERATED_NAME =
  /\.(?:min\.\w+|map|lock|sum|snap|svg|stderr|log|pot?|pb\.\w+)$|[-_.]lock\.\w+$/i;
const GENERATED_FOLDER = /(?:^|\/)(?:dist|generated)\//;
const GENERATED_MARK =
  /@generated|generated\b[\s\S]{0,120}\b(?:do not|don't|never) (?:edit|modify)/i;

const LICENCE = /\bcopyright\b|SPDX-License|\bthe above copyright\b|\bwithout warrant/i;
const SIGNATURE_KINDS: ReadonlySet<ChunkKind> = new Set(['TypeAlias', 'Interface']);
const HEAD_LENGTH = 600;

export function roleOfPath(path: string): Role {
  const extension = extensionOf(path);
  const own = languageOf(path)?.roles;
  if (GENERATED_NAME.test(path) || own?.generated?.test(path)) return 'generated';
  if (GENERATED_FOLDER.test(path)) return 'generated';
  if (isTestPath(path) || own?.test?.test(path)) return 'test';
  if (VENDORED_PATH.test(path)) return 'vendored';
  if (EXAMPLE_PATH.test(path)) return 'example';
  if (DOCS_FOLDER.test(path)) return 'docs';
  if (DOCS_EXTENSIONS.has(extension) || DOCS_NAME.test(path) || own?.docs?.test(path))
    return 'docs';
  if (DATA_EXTENSIONS.has(extension)) return 'data';
  return own?.declarations?.test(path) ? 'declarations' : 'source';
}

function roleOfFile(path: string, source: SourceText): Role {
  const head = source.text.slice(0, HEAD_LENGTH);
  if (source.isMinified || GENERATED_MARK.test(head)) return 'generated';
  return ASSET_PATH.test(path) && LIBRARY_BANNER.test(head) ? 'vendored' : roleOfPath(path);
}

/** Tells the roles of one file's passages. */
export class PassageRoles {
  readonly ofFile: Role;
  private readonly importLines = new Set<number>();
  private readonly symbols: CodeSymbol[];
  private readonly testModules: Outline['symbols'];

  constructor(path: string, source: SourceText, { imports, symbols }: Outline) {
    this.ofFile = roleOfFile(path, source);
    for (const { line, endLine } of imports) {
      for (let each = line; each <= endLine; each++) this.importLines.add(each);
    }
    this.symbols = symbols;
    this.testModules = symbols.filter(
      ({ kind, name }) => kind === 'Module' && /^tests?$/.test(name),
    );
  }

  of({ lines, text }: { lines: number[]; text: string }, symbol: CodeSymbol | undefined): Role {
    if (this.ofFile !== 'source') return this.ofFile;
    const first = lines[0] as number;
    const isInTest = this.testModules.some(
      ({ startLine, endLine }) => startLine <= first && first <= endLine,
    );
    if (isInTest || symbol?.kind === 'Test') return 'test';
    if (symbol) {
      const kinds = [symbol.kind, this.symbols[symbol.parent]?.kind];
      return symbol.isDeclaration || kinds.some((kind) => kind && SIGNATURE_KINDS.has(kind))
        ? 'signature'
        : 'source';
    }
    const imported = lines.filter((line) => this.importLines.has(line)).length;
    return imported * 2 > lines.length || LICENCE.test(text) ? 'preamble' : 'source';
  }
}
