import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';

/** A symbol, as a rule reads it from a node. */
export interface Definition {
  name: Node | null | undefined;
  kind: ChunkKind;
  /** Its own node, where one node declares several symbols. */
  node?: Node;
  /** Its receiver or qualifier, where that is not the symbol around it. */
  owner?: string;
  /** Replaces the name in its own key. The keys of its members keep the name. */
  title?: string;
  /** Is added to the keys of its members, to tell `impl A for T` from `impl B for T`. */
  memberMark?: string;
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

/** How to read one language's syntax trees. The keys and the lists hold tree-sitter's node types. */
export interface Grammar {
  /** The module specifier of the tree-sitter grammar. */
  wasm: string;
  definitions: Record<string, DefinitionRule>;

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

/** A grammar of the pack that is installed with the hub. */
export function packaged(name: string): string {
  return `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;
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
