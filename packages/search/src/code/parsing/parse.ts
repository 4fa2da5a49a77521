import { preview } from '@repohub/core';
import type { Node } from 'web-tree-sitter';
import {
  type Definition,
  field,
  type Grammar,
  type Surroundings,
} from '../languages/grammar-rules.ts';
import type { ImportRules } from '../languages/import-rules.ts';
import { languageOfCode } from '../languages/languages.ts';
import { assignKeys } from '../symbols/chunk-keys.ts';
import {
  type CodeSymbol,
  emptyOutline,
  type Import,
  isInProse,
  MAX_SIGNATURE_LENGTH,
  NO_PARENT,
  type Outline,
} from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';
import { mayHoldTests } from '../tests/reading/read-tests.ts';
import { type TitledTest, titledTestsIn } from '../tests/reading/titled-tests.ts';
import { withTree } from './trees.ts';

const MAX_NESTING = 24;
const MAX_NAME_LENGTH = 200;
/** Keywords such as `export const` stand before a node on its line, but no further than this. */
const MAX_LEAD = 60;
const CALLBACK_HEAD = /, (?:async )?(?:(?:func|function) ?)?\([^()]*\)$/;
const ANNOTATION_LINE = /^\s*(?:@|#?\[)/;

/** A file in no known language has an empty outline. One with syntax errors has what can be read. */
export async function parseOutline(path: string, source: SourceText): Promise<Outline> {
  const language = languageOfCode(path, source);
  if (!language) return emptyOutline();
  const { parser, imports, tests: rules } = language;
  const outline =
    typeof parser === 'function'
      ? parser(source)
      : await withTree(parser, source, (root) => {
          const hasTests = rules?.declarers && mayHoldTests(path, source.text);
          const tests = hasTests
            ? titledTestsIn(root, source, { path, grammar: parser, rules })
            : [];
          const read = new TreeReader(parser, imports, source, tests ?? []).read(root);
          return tests ? read : { ...read, problem: 'syntax_errors' as const };
        });
  if (!outline) return emptyOutline('not_parsed');
  assignKeys(outline.symbols, source);
  return outline;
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
class TreeReader {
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

  constructor(
    private readonly grammar: Grammar,
    private readonly importRules: ImportRules | null,
    private readonly source: SourceText,
    private readonly tests: TitledTest[],
  ) {}

  read(root: Node): Outline {
    const { definitions, comments, strings, closures = [], preambles = [] } = this.grammar;
    const ruled = [...Object.keys(definitions), ...Object.keys(this.importRules?.nodes ?? {})];
    const types = new Set([...ruled, ...comments, ...strings, ...closures, ...preambles]);
    for (const node of root.descendantsOfType([...types])) {
      this.addTestsBefore(node.startIndex);
      this.moveTo(node.startIndex);
      const { type } = node;
      if (strings.includes(type)) this.addString(node);
      else if (comments.includes(type)) this.addComment(node);
      else if (preambles.includes(type)) this.addPreamble(node);
      else if (closures.includes(type)) this.enterClosure(node);
      else this.applyRules(node, type);
    }
    this.addTestsBefore(Infinity);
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
      this.imports.push({ ...found, line: this.lineOf(node), endLine: this.lastLine(node) });
    }
    const { scope } = this;
    if (scope.depth >= MAX_NESTING) return;
    const found = this.grammar.definitions[type]?.(node, scope);
    if (Array.isArray(found)) for (const each of found) this.addSymbol(each.node ?? node, each);
    else if (found && this.addSymbol(node, found)) this.enterSymbol(node, found);
  }

  private addSymbol(node: Node, definition: Definition): boolean {
    const { name: nameNode, kind, owner, title, isDeclaration = false } = definition;
    const name = (definition.spelling ?? nameNode?.text)?.replace(/\s+/g, ' ');
    if (!nameNode || !name || name.length > MAX_NAME_LENGTH) return false;

    const { prefix, mark, symbol: parent } = this.scope;
    const qualifiedName = `${prefix}${owner ? `${owner}.` : ''}${name}`;
    const startLine = this.climb(this.lineOf(node), this.preambleStarts);
    const key = title ? prefix + title.replace(/\s+/g, ' ') : qualifiedName;
    this.symbols.push({
      key: mark ? `${key}~${mark}` : key,
      name,
      qualifiedName,
      kind,
      signature: this.signatureOf(node, nameNode, definition),
      nameAt: nameNode.startIndex + (definition.spelling ? nameNode.text.search(/[^:`'"]|$/) : 0),
      line: this.lineOf(nameNode),
      startLine,
      endLine: this.lastLine(definition.last ?? node),
      docLine: this.docLineAbove(startLine),
      isDeclaration,
      parent,
    });
    return true;
  }

  private enterSymbol(node: Node, { memberMark, last = node, isUnspoken }: Definition): void {
    const { kind, qualifiedName } = this.symbols.at(-1) as CodeSymbol;
    this.scopes.push({
      end: last.endIndex,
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
      this.scopes.push({ ...scope, end: node.endIndex, isLocal: true, depth: scope.depth + 1 });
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

  private signatureOf(node: Node, name: Node, definition: Definition): string {
    const { source } = this;
    const nameLine = this.lineOf(name);
    let first = this.lineOf(node);
    const startOfLine = (): string => source.text.substr(source.startOf(first), MAX_LEAD);
    if (first < nameLine && ANNOTATION_LINE.test(startOfLine())) first = nameLine;
    const isCrowded = first === this.lineOf(node) && node.startPosition.column > MAX_LEAD;
    const lineStart = source.startOf(first);
    // Embedded code may begin within a line.
    const isLed = source.embedded && /[>\n]/.test(source.text.slice(lineStart, node.startIndex));
    const start = isCrowded || isLed ? node.startIndex : lineStart;

    return this.signatureBetween(
      start,
      signatureEnd(node, definition) ?? source.startOf(nameLine + 1),
    );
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

  private addComment(node: Node): void {
    this.addProse(node.startIndex, node.endIndex);
    const line = this.lineOf(node);
    if (node.startPosition.column > MAX_LEAD) return;
    const before = this.source.text.slice(this.source.startOf(line), node.startIndex);
    if (before.trim() === '') this.commentStarts.set(this.lastLine(node), line);
  }

  /** One that shares its line with its definition is no part of the next. */
  private addPreamble(node: Node): void {
    const last = this.lastLine(node);
    const rest = this.source.text.substr(node.endIndex, MAX_LEAD).split('\n', 1)[0] ?? '';
    if (!/^\s*\w/.test(rest)) this.preambleStarts.set(last, this.lineOf(node));
  }

  private addString({ startIndex, endIndex }: Node): void {
    const { interpolation } = this.grammar;
    const holes =
      interpolation && this.source.text.slice(startIndex, endIndex).matchAll(interpolation);
    let start = startIndex;
    for (const { 0: code, index } of holes ?? []) {
      this.addProse(start, startIndex + index);
      start = startIndex + index + code.length;
    }
    this.addProse(start, endIndex);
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

  private lineOf(node: Node): number {
    return this.source.lineAt(node.startIndex);
  }

  /** Some nodes take in the line feed that ends them. */
  private lastLine(node: Node): number {
    return this.source.lineAt(Math.max(node.startIndex, node.endIndex - 1));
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

/** Undefined where the signature is the rest of the line. */
function signatureEnd(node: Node, { body, kind }: Definition): number | undefined {
  if (body !== undefined) return body?.startIndex;
  const isCallable = kind === 'Function' || kind === 'Method';
  return field(node, 'body')?.startIndex ?? (isCallable ? node.endIndex : undefined);
}
