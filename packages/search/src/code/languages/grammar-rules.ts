import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';
import type { Stretch } from '../symbols/source-text.ts';

/** A symbol, as a rule reads it from a node. */
export interface Definition {
  name: Node | null | undefined;
  /** The name, where that is not the node's text, as for Ruby's `:total`. */
  spelling?: string;
  kind: ChunkKind;
  /** Its own node, where one node declares several symbols. */
  node?: Node;
  /** The node with which it ends, where that lies beside its own. */
  last?: Node;
  /** Its receiver or qualifier, where that is not the symbol around it. */
  owner?: string;
  /** Replaces the name in its own key. The keys of its members keep the name. */
  title?: string;
  /** Is added to the keys of its members, to tell `impl A for T` from `impl B for T`. */
  memberMark?: string;
  /** Code leaves its name out of its members' names, as it does a companion object's. */
  isUnspoken?: boolean;
  /** The signature ends at this node, by default the `body` field; with null, at the line's end. */
  body?: Node | null;
  isDeclaration?: boolean;
}

/** Where a node stands. */
export interface Surroundings {
  /** The kind of the nearest symbol around it. */
  inside: ChunkKind | undefined;
  /** It is in the body of a function, which may have no name. */
  isLocal: boolean;
}

/** A single definition is the parent of the symbols inside its node. Those in a list have no children. */
export type DefinitionRule = (
  node: Node,
  surroundings: Surroundings,
) => Definition | Definition[] | undefined;

export interface SkimmedPart extends Stretch {
  is: 'comment' | 'string' | { name: string; nameAt: number; kind: ChunkKind };
}

export interface Skimmed {
  /** What is left for the grammar. */
  code: string;
  offsetInText(offsetInCode: number): number;
  /** In the order of the text. */
  parts: SkimmedPart[];
}

/** How to read one language's syntax trees. The keys and the lists hold tree-sitter's node types. */
export interface Grammar {
  /** The module specifier of the tree-sitter grammar. */
  wasm: string;
  /** Its lexer is one function, for which V8's optimiser would take gigabytes. */
  isTooLargeToOptimise?: boolean;
  definitions: Record<string, DefinitionRule>;

  comments: string[];
  /** The literal parts of strings, so that code in a template stays code. */
  strings: string[];
  /** Matches the code within a string, where the grammar has no node for the rest. It is global. */
  interpolation?: RegExp;
  /** Functions with no name. */
  closures?: string[];
  /** Decorators and the like, which stand above a definition and belong to it. */
  preambles?: string[];
  /** Rewrites what the grammar cannot read. No character may move. */
  prepare?(text: string): string;
  /** Reads what it can without the grammar, which is then left with less. */
  skim?(text: string): Skimmed;
}

/** A grammar of the pack that is installed with the hub. */
export function packaged(name: string): string {
  return `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childOfType(node: Node | null | undefined, ...types: string[]): Node | undefined {
  return node?.children.find(({ type }) => types.includes(type));
}

/** For a node with a `name` field. */
export function named(kind: ChunkKind): DefinitionRule {
  return (node) => ({ name: field(node, 'name'), kind });
}

export function unlessLocal(rule: DefinitionRule): DefinitionRule {
  return (node, surroundings) => (surroundings.isLocal ? undefined : rule(node, surroundings));
}

const TYPE_KINDS: ReadonlySet<ChunkKind | undefined> = new Set([
  'Class',
  'Struct',
  'Trait',
  'Enum',
  'Interface',
  'Impl',
] as const);

export function functionKind({ inside, isLocal }: Surroundings): ChunkKind {
  return TYPE_KINDS.has(inside) && !isLocal ? 'Method' : 'Function';
}

export const namedFunction: DefinitionRule = (node, surroundings) => ({
  name: field(node, 'name'),
  kind: functionKind(surroundings),
});

/** For languages in which only the spelling marks a constant. */
export function valueKind(name: Node, { inside }: Surroundings): ChunkKind {
  if (/^[A-Z][A-Z0-9_]+$/.test(name.text)) return 'Const';
  return TYPE_KINDS.has(inside) ? 'Field' : 'Variable';
}

/** As many spaces, with the line feeds in their places. */
export function blanks(text: string): string {
  return text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
}

/** Brackets, and the strings and comments in which they do not count. A Rust lifetime opens no string. */
const BRACKETS =
  /[{(})]|"(?:\\.|[^"\\\n]){0,400}"|(?<![&<\w]|[,+:] (?='\w+[,>]))'(?:\\.|[^'\\\n]){0,400}'(?!\w)|(?<=\s)\/\/.*|\/\*[\s\S]{0,2000}?\*\//g;
const MAX_BRACKETED_LENGTH = 65_536;

/** The offset of the bracket that closes the one at `open`, or else the text's length. */
export function closingBracket(
  text: string,
  open: number,
  maxLength = MAX_BRACKETED_LENGTH,
): number {
  let depth = 0;
  for (const { 0: token, index } of text.substr(open, maxLength).matchAll(BRACKETS)) {
    if (token === '{' || token === '(') depth++;
    else if ((token === '}' || token === ')') && --depth === 0) return open + index;
  }
  return text.length;
}
