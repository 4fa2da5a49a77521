import { firstAbove } from './source-text.ts';

/** `Impl`, `Block` and `Test`, which is a test or group with a title, define no name in code. */
export const CHUNK_KINDS = [
  'Function',
  'Method',
  'Class',
  'Struct',
  'Trait',
  'Enum',
  'TypeAlias',
  'Interface',
  'Module',
  'Macro',
  'Const',
  'Variable',
  'Field',
  'Section',
  'Impl',
  'Block',
  'Test',
] as const;

export type ChunkKind = (typeof CHUNK_KINDS)[number];

export const MAX_SIGNATURE_LENGTH = 160;
export const NO_PARENT = -1;

/** A symbol, or a stretch of lines outside every symbol. Lines count from 1, and both ends count. */
export interface Chunk {
  /** Unique in its file: what follows `#` in a chunk id. */
  key: string;
  name: string;
  kind: ChunkKind;
  signature: string;
  /** Where the name stands. */
  line: number;
  startLine: number;
  endLine: number;
  /** A prototype or an overload's signature, whose body is elsewhere. */
  isDeclaration: boolean;
}

export interface CodeSymbol extends Chunk {
  /** The name with those around it, joined by dots. */
  qualifiedName: string;
  /** The offset of the name in the text. */
  nameAt: number;
  /** Where the comment above it starts; `startLine` if it has none. */
  docLine: number;
  /** The index of the symbol that holds it. */
  parent: number;
}

export interface Import {
  imported: string;
  /** The language's own word, such as `import`, `use` or `include`. */
  kind: string;
  line: number;
  endLine: number;
}

/** What a parser can tell about one text. */
export interface Outline {
  /** In the order of the text, so each comes after the one that holds it. */
  symbols: CodeSymbol[];
  imports: Import[];
  /** The start and end offset of each comment and string, in order. */
  prose: Uint32Array;
  problem?: 'syntax_errors' | 'not_parsed';
}

export function emptyOutline(problem?: Outline['problem']): Outline {
  return { symbols: [], imports: [], prose: new Uint32Array(), problem };
}

/** Copies the fields of a chunk, and drops those that only a symbol has. */
export function chunkOf(chunk: Chunk): Chunk {
  const { key, name, kind, signature, line, startLine, endLine, isDeclaration } = chunk;
  return { key, name, kind, signature, line, startLine, endLine, isDeclaration };
}

/** A chunk for lines that are no symbol, and have no id of their own. */
export function namelessBlock(startLine: number, endLine: number): Chunk {
  const lines = { line: startLine, startLine, endLine };
  return { key: '', name: '', kind: 'Block', signature: '', isDeclaration: false, ...lines };
}

export function definesName({ kind }: Pick<Chunk, 'kind'>): boolean {
  return kind !== 'Impl' && kind !== 'Block' && kind !== 'Test';
}

/** The nearest symbol around one that is no `Test`. */
export function ownerOf({ parent }: CodeSymbol, symbols: CodeSymbol[]): CodeSymbol | undefined {
  const around = symbols[parent];
  return around?.kind === 'Test' ? ownerOf(around, symbols) : around;
}

export function isInProse(prose: ArrayLike<number>, offset: number): boolean {
  return firstAbove(prose, offset) % 2 === 1;
}
