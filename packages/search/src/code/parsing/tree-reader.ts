import { preview } from '@repohub/core';
import type { Node } from 'web-tree-sitter';
import {
  type Definition,
  field,
  type Grammar,
  type Skimmed,
  type Surroundings,
} from '../languages/grammar-rules.ts';
import type { ImportRules } from '../languages/import-rules.ts';
import {
  type CodeSymbol,
  type Import,
  isInProse,
  MAX_SIGNATURE_LENGTH,
  NO_PARENT,
  type Outline,
} from '../symbols/outline.ts';
import type { SourceText, Stretch } from '../symbols/source-text.ts';
import type { TitledTest } from '../tests/reading/titled-tests.ts';

const MAX_NESTING = 24;
const MAX_NAME_LENGTH = 200;
/** Keywords such as `export const` stand before a node on its line, but no further than this. */
const MAX_LEAD = 60;
const CALLBACK_HEAD = /, (?:async )?(?:(?:func|function) ?)?\([^()]*\)$/;
const ANNOTATION_LINE = /^\s*(?:@|#?\[)/;

/** A definition with its offsets in the text. */
interface PlacedDefinition
  extends Stretch,
    Pick<Definition, 'kind' | 'owner' | 'title' | 'isDeclaration'> {
  name: string;
  nameAt: number;
  /** Without it, the signature is the rest of the name's line. */
  headEnd?: number;
}

interface Scope extends Surroundings {
  end: number;
  symbol: number;
  /** The qualifier of the names in this scope, such as `Cart.`. */
  prefix: string;
  mark?: string;
  /** How many symbols and functions are around it, not counting tests with titles. */
  depth: number;
}

/** Reads one tree's symbols, imports, comments and strings in a single pass. */
export class TreeReader {
  private readonly symbols: CodeSymbol[] = [];
  private readonly imports: Import[] = [];
  private readonly prose: number[] = [];
  /** Maps the last line of a comment or preamble that stands alone to its first line. */
  private readonly commentStarts = new Map<number, number>();
  private readonly preambleStarts = new Map<number, number>();
  private readonly scopes: Scope[] = [
    { end: Infinity, symbol: NO_PARENT, prefix: '', inside: undefined, isLocal: false, depth: 0 },
  ];
  private nextTest = 0;
  private nextSkimmed = 0;

  constructor(
    private readonly grammar: Grammar,
    private readonly importRules: ImportRules | null,
    private readonly source: SourceText,
    private readonly tests: TitledTest[],
    private readonly skimmed: Skimmed | undefined,
  ) {}

  read(root: Node): Outline {
    const { definitions, comments, strings, closures = [], preambles = [] } = this.grammar;
    const ruled = [...Object.keys(definitions), ...Object.keys(this.importRules?.nodes ?? {})];
    const types = new Set([...ruled, ...comments, ...strings, ...closures, ...preambles]);
    for (const node of root.descendantsOfType([...types])) {
      const start = this.startOf(node);
      this.addTestsBefore(start);
      this.addSkimmedBefore(start);
      this.moveTo(start);
      const { type } = node;
      if (strings.includes(type)) this.addString(this.stretchOf(node));
      else if (comments.includes(type)) this.addComment(this.stretchOf(node));
      else if (preambles.includes(type)) this.addPreamble(this.stretchOf(node));
      else if (closures.includes(type)) this.enterClosure(node);
      else this.applyRules(node, type);
    }
    this.addTestsBefore(Infinity);
    this.addSkimmedBefore(Infinity);
    const prose = withFormatAsProse(this.prose, this.source);
    this.addImportCalls(prose);
    return {
      symbols: this.symbols,
      imports: this.imports.sort((left, right) => left.line - right.line),
      prose: Uint32Array.from(prose),
      problem: root.hasError ? 'syntax_errors' : undefined,
    };
  }

  private get scope(): Scope {
    return this.scopes.at(-1) as Scope;
  }

  private moveTo(offset: number): void {
    while (offset >= this.scope.end) this.scopes.pop();
  }

  private applyRules(node: Node, type: string): void {
    for (const found of this.importRules?.nodes?.[type]?.(node) ?? []) {
      const stretch = this.stretchOf(node);
      this.imports.push({ ...found, line: this.lineOf(stretch), endLine: this.lastLine(stretch) });
    }
    const { scope } = this;
    if (scope.depth >= MAX_NESTING) return;
    const found = this.grammar.definitions[type]?.(node, scope);
    for (const definition of [found ?? []].flat()) {
      const placed = this.place(definition.node ?? node, definition);
      if (placed && this.addSymbol(placed) && definition === found)
        this.enterSymbol(placed, definition);
    }
  }

  private place(node: Node, definition: Definition): PlacedDefinition | undefined {
    const { name, spelling, kind, owner, title, isDeclaration, last = node } = definition;
    if (!name) return undefined;
    return {
      name: (spelling ?? name.text).replace(/\s+/g, ' '),
      nameAt: this.startOf(name) + (spelling ? name.text.search(/[^:`'"]|$/) : 0),
      start: this.startOf(node),
      end: this.endOf(last),
      headEnd: this.headEndOf(node, definition),
      kind,
      owner,
      title,
      isDeclaration,
    };
  }

  private headEndOf(node: Node, { body: given, kind }: Definition): number | undefined {
    const body = given === undefined ? field(node, 'body') : given;
    if (body) return this.startOf(body);
    const isCallable = kind === 'Function' || kind === 'Method';
    return isCallable && given === undefined ? this.endOf(node) : undefined;
  }

  private addSkimmedBefore(offset: number): void {
    const parts = this.skimmed?.parts;
    for (
      let part = parts?.[this.nextSkimmed];
      part && part.start < offset;
      part = parts?.[++this.nextSkimmed]
    ) {
      const { start, end, is } = part;
      this.moveTo(start);
      if (is === 'comment') this.addComment(part);
      else if (is === 'string') this.addString(part);
      else this.addSymbol({ start, end, ...is });
    }
  }

  private addSymbol(definition: PlacedDefinition): boolean {
    const { name, nameAt, kind, owner, title, isDeclaration = false } = definition;
    if (name === '' || name.length > MAX_NAME_LENGTH) return false;

    const { prefix, mark, symbol: parent } = this.scope;
    const qualifiedName = `${prefix}${owner ? `${owner}.` : ''}${name}`;
    const line = this.source.lineAt(nameAt);
    const startLine = this.climb(this.lineOf(definition), this.preambleStarts);
    const key = title ? prefix + title.replace(/\s+/g, ' ') : qualifiedName;
    this.symbols.push({
      key: mark ? `${key}~${mark}` : key,
      name,
      qualifiedName,
      kind,
      signature: this.signatureOf(definition, line),
      nameAt,
      line,
      startLine,
      endLine: this.lastLine(definition),
      docLine: this.docLineAbove(startLine),
      isDeclaration,
      parent,
    });
    return true;
  }

  private enterSymbol({ end }: Stretch, { memberMark, isUnspoken }: Definition): void {
    const { kind, qualifiedName } = this.symbols.at(-1) as CodeSymbol;
    this.scopes.push({
      end,
      symbol: this.symbols.length - 1,
      prefix: isUnspoken ? this.scope.prefix : `${qualifiedName}.`,
      mark: memberMark ?? this.scope.mark,
      inside: kind,
      isLocal: kind === 'Function' || kind === 'Method',
      depth: this.scope.depth + 1,
    });
  }

  private enterClosure(node: Node): void {
    const { scope } = this;
    if (!scope.isLocal)
      this.scopes.push({ ...scope, end: this.endOf(node), isLocal: true, depth: scope.depth + 1 });
  }

  /** A test holds the symbols in it, but is no part of their names. */
  private addTestsBefore(offset: number): void {
    const { source, tests } = this;
    for (
      let test = tests[this.nextTest];
      test && test.start < offset;
      test = tests[++this.nextTest]
    ) {
      const { title, name, start, bodyStart, end } = test;
      this.moveTo(start);
      const line = source.lineAt(start);
      this.symbols.push({
        key: name,
        name: title,
        qualifiedName: name,
        kind: 'Test',
        signature: this.signatureBetween(start, bodyStart).replace(CALLBACK_HEAD, ')'),
        nameAt: start,
        line,
        startLine: line,
        endLine: source.lineAt(end - 1),
        docLine: this.docLineAbove(line),
        isDeclaration: false,
        parent: this.scope.symbol,
      });
      this.scopes.push({ ...this.scope, end, symbol: this.symbols.length - 1 });
    }
  }

  private signatureOf(definition: PlacedDefinition, nameLine: number): string {
    const { source } = this;
    const { start, headEnd = source.startOf(nameLine + 1) } = definition;
    let first = this.lineOf(definition);
    const startOfLine = (): string => source.text.substr(source.startOf(first), MAX_LEAD);
    if (first < nameLine && ANNOTATION_LINE.test(startOfLine())) first = nameLine;
    const lineStart = source.startOf(first);
    const isCrowded = start - lineStart > MAX_LEAD;
    // Embedded code may begin within a line.
    const isLed = source.embedded && /[>\n]/.test(source.text.slice(lineStart, start));
    return this.signatureBetween(isCrowded || isLed ? start : lineStart, headEnd);
  }

  private signatureBetween(start: number, end: number): string {
    const text = this.source.text.slice(start, Math.min(end, start + MAX_SIGNATURE_LENGTH * 8));
    return preview(text, MAX_SIGNATURE_LENGTH).replace(/ ?(?:[{:;,]|=>)$/, '');
  }

  private docLineAbove(startLine: number): number {
    const { commentStarts, preambleStarts, source } = this;
    // Some authors leave a blank line under a doc comment.
    const apart = commentStarts.get(startLine - 2);
    const isDocApart =
      apart !== undefined &&
      source.lines(startLine - 1).trim() === '' &&
      source.lines(apart).trimStart().startsWith('/**');
    if (isDocApart) return apart;

    let line = startLine;
    for (let before = 0; before !== line; ) {
      before = line;
      line = this.climb(this.climb(line, commentStarts), preambleStarts);
    }
    return line;
  }

  private climb(from: number, starts: Map<number, number>): number {
    let line = from;
    while (starts.has(line - 1)) line = starts.get(line - 1) as number;
    return line;
  }

  private addComment(comment: Stretch): void {
    const { start, end } = comment;
    this.addProse(start, end);
    const line = this.lineOf(comment);
    const lineStart = this.source.startOf(line);
    if (start - lineStart > MAX_LEAD) return;
    const before = this.source.text.slice(lineStart, start);
    if (before.trim() === '') this.commentStarts.set(this.lastLine(comment), line);
  }

  /** One that shares its line with its definition is no part of the next. */
  private addPreamble(preamble: Stretch): void {
    const rest = this.source.text.substr(preamble.end, MAX_LEAD).split('\n', 1)[0] ?? '';
    if (!/^\s*\w/.test(rest))
      this.preambleStarts.set(this.lastLine(preamble), this.lineOf(preamble));
  }

  private addString({ start, end }: Stretch): void {
    const { interpolation } = this.grammar;
    const holes = interpolation && this.source.text.slice(start, end).matchAll(interpolation);
    let from = start;
    for (const { 0: code, index } of holes ?? []) {
      this.addProse(from, start + index);
      from = start + index + code.length;
    }
    this.addProse(from, end);
  }

  private addProse(start: number, end: number): void {
    if (start >= (this.prose.at(-1) ?? 0)) this.prose.push(start, end);
  }

  private addImportCalls(prose: number[]): void {
    const calls = this.importRules?.calls;
    if (!calls) return;
    for (const match of this.source.text.matchAll(calls)) {
      if (isInProse(prose, match.index)) continue;
      const [, word = '', imported = ''] = match;
      const line = this.source.lineAt(match.index);
      this.imports.push({ imported, kind: word === '.' ? 'source' : word, line, endLine: line });
    }
  }

  private startOf({ startIndex }: Node): number {
    return this.skimmed?.offsetInText(startIndex) ?? startIndex;
  }

  private endOf({ endIndex }: Node): number {
    return this.skimmed?.offsetInText(endIndex) ?? endIndex;
  }

  private stretchOf(node: Node): Stretch {
    return { start: this.startOf(node), end: this.endOf(node) };
  }

  private lineOf({ start }: Stretch): number {
    return this.source.lineAt(start);
  }

  /** Some nodes take in the line feed that ends them. */
  private lastLine({ start, end }: Stretch): number {
    return this.source.lineAt(Math.max(start, end - 1));
  }
}

/** The text around embedded code is prose too. */
function withFormatAsProse(prose: number[], { text, embedded }: SourceText): number[] {
  if (!embedded) return prose;
  const { code, expressions = [] } = embedded;
  const edges = [...code, ...expressions].flatMap(({ start, end }) => [start, end]);
  // Each edge opens or closes prose, since no comment or string of the code lies outside it.
  return [0, ...edges, ...prose, text.length].sort((left, right) => left - right);
}
