import type { Node } from 'web-tree-sitter';
import type { ChunkKind, Import } from '../outline.ts';

/** A symbol, as a rule reads it from a node. */
export interface Definition {
  name: Node | null | undefined;
  kind: ChunkKind;
  /** Its own node, for one of a list that has several. */
  node?: Node;
  /** What it belongs to, where that is not the symbol around it: a receiver, or a qualifier. */
  owner?: string;
  /** In place of the name in its own key, though not in those of its members. */
  title?: string;
  /** Follows the keys of its members, which would else be like those of another such block. */
  memberMark?: string;
  /** Where the signature ends: null for the end of the name's line, or else the node's `body`. */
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

/** Definitions in a list hold no others, where one on its own holds all that is in its node. */
export type DefinitionRule = (
  node: Node,
  surroundings: Surroundings,
) => Definition | Definition[] | undefined;

export type ImportRule = (node: Node) => Pick<Import, 'imported' | 'kind'>[];

/** How to read one language's trees. The keys and lists hold types of node. */
export interface GrammarRules {
  definitions: Record<string, DefinitionRule>;
  imports?: Record<string, ImportRule>;
  /** For imports that are ordinary calls. Its groups are the kind and what is imported. */
  importCalls?: RegExp;
  comments: string[];
  /** The literal parts of strings, so that code in a template stays code. */
  strings: string[];
  /** Functions with no name. */
  closures?: string[];
  /** Decorators and the like, which stand above a definition and belong to it. */
  preambles?: string[];
  /** Rewrites what the grammar cannot read. No character may move. */
  prepare?(text: string): string;
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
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

export function importOf(node: Node | null | undefined, kind: string): ReturnType<ImportRule> {
  const imported = node?.text.replace(/^["'`<]|["'`>]$/g, '').replace(/\s+/g, ' ');
  return imported ? [{ imported, kind }] : [];
}

export function blanks(text: string): string {
  return ' '.repeat(text.length);
}
