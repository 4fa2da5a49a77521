/** What one file offers to others, and which names it takes from them. It depends on its path and text alone. */
import { posix } from 'node:path';
import { preview } from '@repohub/core';
import type { Language } from '../languages/language.ts';
import { languageOf } from '../languages/languages.ts';
import type { CodeFile } from '../parsing/code-file.ts';
import { PassageRoles } from '../ranking/roles.ts';
import { FIELD, termOf } from '../ranking/terms.ts';
import {
  type ChunkKind,
  type CodeSymbol,
  definesName,
  type Import,
  type Outline,
} from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';

const MAX_OFFERED = 1000;
const MAX_STATEMENT_LINES = 400;
const MAX_ORIGIN_LENGTH = 300;
const MAX_ABOUT_LENGTH = 100;
const HEAD_LENGTH = 6000;

const MANIFEST = /^(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|go\.mod)$/;
const README = /^readme(?:\.(?:md|markdown|rst|txt))?$/i;
const PACKAGE_NAME = /^(?:\{?\s{0,4}"name": ?"|name ?= ?"|module\s+"?)([^\s"]+)/m;
const DESCRIPTION = /^(?:\s{0,4}"description": ?"|description ?= ?"(?:""\s*)?)([^"]+)/m;

const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** A name that a local variable may well have. */
const PLAIN_WORD = /^[a-z\d]+$|^.$/;
const PRIVATE = /^(?:private|static(?!.*\binline\b))\b/;
/** Such a file's macros and types are its own. */
const COMPILED_ALONE = /\.(?:c|cc|cpp|cxx)$/;
const MAIN_SCRIPT = /^_*main_*\.(?:py|rb|php|[cm]?[jt]sx?)$/;
const NOT_OFFERED: ReadonlySet<ChunkKind> = new Set(['Method', 'Field', 'Section', 'Module']);

/** The origin of the names that no import brings in. */
export const UNIMPORTED = '';

/** Names are kept as hashes, since a project's files hold millions. */
export interface FileUses {
  /** Its outermost symbols: the key of each, and the hash of its name. */
  keys: string[];
  names: number[];
  /** The places in those lists of what it only declares. */
  declared: number[];
  /** The names that it uses, by the module that it says they come from. */
  taken: [origin: string, names: number[]][];
  /** The modules of which it imports everything. */
  wildcards: string[];
  isGenerated?: boolean;
  isProgram?: boolean;
  /** What a manifest calls its package. */
  packageName?: string;
  /** What a manifest or a README says that its folder is. */
  about?: string;
}

export const NO_USES: FileUses = { keys: [], names: [], declared: [], taken: [], wildcards: [] };

export function hashOf(name: string): number {
  return termOf(name, FIELD.body) >>> 2;
}

export function isParsed(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && language.name !== 'markdown';
}

export function describesFolder(name: string): boolean {
  return MANIFEST.test(name) || README.test(name);
}

export function usesOfFile({ path, source }: CodeFile, outline: Outline): FileUses {
  const name = posix.basename(path);
  const head = source.text.slice(0, HEAD_LENGTH);
  if (README.test(name)) return { ...NO_USES, about: firstSentenceOf(openingOf(head)) };
  if (MANIFEST.test(name)) {
    const about = firstSentenceOf(DESCRIPTION.exec(head)?.[1]);
    return { ...NO_USES, packageName: PACKAGE_NAME.exec(head)?.[1], about };
  }
  const language = languageOf(path);
  if (!language || !isParsed(path)) return NO_USES;
  if (new PassageRoles(path, source, outline).ofFile === 'generated')
    return { ...NO_USES, isGenerated: true };

  // A module that has methods, as in Ruby, is more than a namespace.
  const withMethods = new Set(
    outline.symbols
      .filter(({ kind }) => kind === 'Method')
      .map(({ parent }) => outline.symbols[parent])
      .filter((around) => around?.kind === 'Module' && around.signature.startsWith('module')),
  );
  const offered = outline.symbols
    .filter((symbol) => isOffered(symbol, outline.symbols) || withMethods.has(symbol))
    .filter(({ kind }) => !COMPILED_ALONE.test(name) || kind === 'Function' || kind === 'Variable')
    .slice(0, MAX_OFFERED);
  const taken = new TakenNames(path, language, source, outline);
  const hasMain = outline.symbols.some(
    (symbol) => /^[mM]ain$/.test(symbol.name) && /^(?:Function|Method)$/.test(symbol.kind),
  );
  return {
    keys: offered.map(({ key }) => key),
    names: offered.map((symbol) => hashOf(symbol.name)),
    declared: offered.flatMap(({ isDeclaration }, at) => (isDeclaration ? [at] : [])),
    taken: Array.from(taken.byOrigin, ([origin, names]) => [origin, Array.from(names, hashOf)]),
    wildcards: taken.wildcards,
    isProgram:
      hasMain || MAIN_SCRIPT.test(name) || (head.startsWith('#!') && language.name !== 'shell'),
  };
}

function isOffered(symbol: CodeSymbol, symbols: CodeSymbol[]): boolean {
  const around = symbols[symbol.parent];
  const isOutermost = !around || (around.kind === 'Module' && !/^tests?$/.test(around.name));
  return (
    isOutermost &&
    definesName(symbol) &&
    !NOT_OFFERED.has(symbol.kind) &&
    !PRIVATE.test(symbol.signature)
  );
}

/** Reads a file's names outside comments and strings, and tells from its imports where each comes from. */
class TakenNames {
  readonly byOrigin = new Map<string, Set<string>>();
  readonly wildcards: string[] = [];
  private readonly origins = new Map<string, string>();

  constructor(
    private readonly path: string,
    private readonly language: Language,
    source: SourceText,
    outline: Outline,
  ) {
    for (const each of outline.imports) {
      const lastLine = Math.min(each.endLine, each.line + MAX_STATEMENT_LINES);
      if (/::|\{/.test(each.imported)) this.readTree(each.imported);
      else this.readImport(each, source.lines(each.line, lastLine));
    }
    this.readCode(source.text, outline);
  }

  private readImport({ imported, kind }: Import, statement: string): void {
    const module = this.language.imports?.moduleOf(imported) || imported;
    const isPath = /^\.\.?(?:\/|$)/.test(imported) && kind !== 'from';
    const given = isPath ? posix.join(this.path, '..', imported) : imported;
    // A module that the file itself declares lies near it.
    const origin =
      kind === 'mod' ? `self::${given}` : given.replace(/\.[cm]?[jt]sx?$|\/index(?:\.\w+)?$/, '');
    const last = posix.basename(origin.replace(/\/v\d+$/, ''));
    for (const name of [last, posix.basename(module), last.replace(/.*[.:\\]/, '')])
      if (kind !== 'mod') this.take(origin, name);
    if (/\*(?! as )/.test(statement)) this.wildcards.push(origin);

    const unquoted = statement.replace(/(["'`]).*?\1|<.*>|\/[/*].*/g, '');
    for (const name of unquoted.match(IDENTIFIER) ?? []) this.origins.set(name, origin);
    // An import that names nothing, as in Go, gives its module's last name.
    if (!this.origins.has(last)) this.origins.set(last, origin);
  }

  /** Reads paths that may branch, such as `a::{b::C, D}`. */
  private readTree(tree: string): void {
    const branches: number[] = [];
    const parts: string[] = [];
    for (const [token, alias] of `${tree},`.matchAll(/[\w*]+(?: as (\w+))?|[{},]/g)) {
      if (token === '{') branches.push(parts.length);
      else if (token !== '}' && token !== ',') {
        const name = alias ? (token.split(' ')[0] as string) : token;
        const origin = parts.join('::') || name;
        if (name === '*') this.wildcards.push(origin);
        else if (!/^(?:self|super|crate)$/.test(name)) this.origins.set(alias ?? name, origin);
        this.take(origin, name);
        parts.push(name);
      } else parts.length = (token === '}' ? branches.pop() : branches.at(-1)) ?? 0;
    }
  }

  private readCode(text: string, { symbols, prose }: Outline): void {
    const own = new Set(symbols.filter((each) => !each.isDeclaration).map(({ name }) => name));
    const declarations = new Set(symbols.map(({ nameAt }) => nameAt));
    const takesUnimported = this.language.imports?.reach !== 'imports' || this.wildcards.length > 0;
    /** The module that the name before this one stands for, and where that name ends. */
    let qualifier: string | undefined;
    let end = 0;
    for (const { 0: name, index } of namesInCode(text, prose)) {
      if (declarations.has(index)) continue;
      const isMember = isAfterAccess(text, index);
      const inherited = index - end <= 2 ? qualifier : undefined;
      const origin = isMember ? inherited : this.origins.get(name);
      end = index + name.length;

      if (origin) this.take(origin, name);
      else if (!isMember && takesUnimported && !own.has(name))
        if (text[end] === '(' || !PLAIN_WORD.test(name)) this.take(UNIMPORTED, name);

      // What follows a type's name is a member, and no file offers those.
      if (/^[A-Z]/.test(name)) qualifier = undefined;
      else if (text.startsWith('::', end)) qualifier = origin ? `${origin}::${name}` : name;
      else qualifier = isMember ? undefined : origin;
    }
  }

  private take(origin: string, name: string): void {
    if (origin.length > MAX_ORIGIN_LENGTH) return;
    const names = this.byOrigin.get(origin);
    if (names) names.add(name);
    else this.byOrigin.set(origin, new Set([name]));
  }
}

function* namesInCode(text: string, prose: Uint32Array): Generator<RegExpExecArray> {
  const names = new RegExp(IDENTIFIER);
  let edge = 0;
  for (let name = names.exec(text); name; name = names.exec(text)) {
    while ((prose[edge] ?? Infinity) <= name.index) edge++;
    if (edge % 2 === 0) yield name;
    else names.lastIndex = prose[edge] as number;
  }
}

function isAfterAccess(text: string, offset: number): boolean {
  const [first, second] = [text[offset - 2], text[offset - 1]];
  return second === '.'
    ? first !== '.'
    : (second === ':' && first === ':') || (second === '>' && first === '-');
}

/** The first paragraph of prose, past titles, badges and markup. */
function openingOf(readme: string): string | undefined {
  return readme
    .replace(/^(?:#.*|.*\n[-=~*]{3,})$|<h\d.*|<!--[^>]*>/gm, '')
    .replace(/<\/?(?:p|div|br)\b[^<>]*>/g, '\n\n')
    .replace(/<[^<>]*>/g, '')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .find((paragraph) => /^[*`]{0,2}\p{L}/u.test(paragraph) && /(?: \p{L}+){3}/u.test(paragraph))
    ?.replace(/\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])?|[*`]/g, '$1');
}

function firstSentenceOf(text: string | undefined): string | undefined {
  return text && preview(text.split(/(?<=\p{Ll}{2}[.!])\s/u)[0] as string, MAX_ABOUT_LENGTH);
}
