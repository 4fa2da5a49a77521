/** Copies a parser's tree into plain objects, and leaves out all that a formatter may change. */
import type { Node, TreeCursor } from 'web-tree-sitter';
import type { Grammar } from '../../languages/grammar-rules.ts';
import type { SourceText } from '../../symbols/source-text.ts';
import { BLOCKS, CLOSURES, CONDITIONS, LOOPS } from './node-types.ts';
import { Syntax } from './syntax.ts';

/** Gives the node, what stands for it, or nothing if it means nothing. Its children are tidy already. */
export type Tidy = (node: Syntax) => Syntax | undefined;

export interface PlainTree {
  root: Syntax;
  /** What the grammar could not read. */
  errors: Syntax[];
}

/** All that reads a tree recurses, so a deeper one is not read. */
const MAX_DEPTH = 400;
/** Nor is a larger one, which would take many seconds to compare. */
const MAX_NODES = 250_000;
const MAX_STATEMENTS = 3000;
const PUNCTUATION = /^[\s,;(){}[\]'"`\\]*$/;
const EMPTY_STATEMENTS = new Set(['empty_statement', 'pass_statement', 'line_continuation']);
const WRAPPERS = new Set(['parenthesized_expression', 'expression_statement']);
const BODY_FIELDS = new Set<string | undefined>(['body', 'consequence']);

/**
 * Undefined for a tree past the limits. With `isWanted`, it leaves out the other statements, and all
 * that other blocks hold.
 */
export function plainTreeOf(
  root: Node,
  source: SourceText,
  { comments, strings }: Grammar,
  tidy: Tidy = (node) => node,
  isWanted: (start: number, end: number) => boolean = () => true,
): PlainTree | undefined {
  const errors: Syntax[] = [];
  let nodeCount = 0;
  let isOverLimit = false;

  const copy = (
    cursor: TreeCursor,
    start: number,
    end: number,
    depth: number,
  ): Syntax | undefined => {
    const type = cursor.nodeIsNamed ? cursor.nodeType : 'token';
    const node = new Syntax(type, source, start, end);
    if (start === end && cursor.nodeIsMissing) errors.push(node);
    if (type === 'ERROR') errors.push(node);
    if (type === 'token' && PUNCTUATION.test(node.text)) return undefined;
    if (EMPTY_STATEMENTS.has(type) || (comments.includes(type) && !isShebang(node)))
      return undefined;
    node.field = cursor.currentFieldName ?? undefined;
    isOverLimit ||= depth > MAX_DEPTH || ++nodeCount > MAX_NODES;
    const isLeaf =
      type === 'token' || strings.includes(type) || (BLOCKS.has(type) && !isWanted(start, end));
    if (!isLeaf && !isOverLimit && cursor.gotoFirstChild()) {
      node.holding(copyChildren(cursor, node, depth + 1));
      cursor.gotoParent();
    } else if (!BLOCKS.has(type)) node.value = node.text;
    if (isOverLimit) return undefined;
    const tidied = tidy(withBracedBodies(node));
    return tidied && WRAPPERS.has(tidied.type) ? unwrapped(tidied) : tidied;
  };

  const copyChildren = (cursor: TreeCursor, parent: Syntax, depth: number): Syntax[] => {
    const children: Syntax[] = [];
    let covered = parent.start;
    // Some grammars give no node for a part of the text, such as a format specifier.
    const keepTextUpTo = (end: number): void => {
      if (end <= covered || PUNCTUATION.test(source.text.slice(covered, end))) return;
      const hidden = new Syntax('token', source, covered, end);
      hidden.value = hidden.text.trim();
      children.push(hidden);
    };
    const isBlock = BLOCKS.has(parent.type) || parent.type === 'statement_list';
    do {
      const start = cursor.startIndex;
      keepTextUpTo(start);
      covered = cursor.endIndex;
      if (isBlock && !isWanted(start, covered) && !cursor.currentFieldName) continue;
      const child = copy(cursor, start, covered, depth);
      if (child) children.push(child);
      isOverLimit ||= isBlock && children.length > MAX_STATEMENTS;
    } while (!isOverLimit && cursor.gotoNextSibling());
    keepTextUpTo(parent.end);
    return children;
  };

  const cursor = root.walk();
  try {
    const copied = copy(cursor, root.startIndex, root.endIndex, 0);
    return copied && { root: copied, errors };
  } finally {
    cursor.delete();
  }
}

function isShebang({ start, text }: Syntax): boolean {
  return start === 0 && text.startsWith('#!');
}

/** `if (a) b()` is `if (a) { b() }`, and `() => b()` does what `() => { b() }` does. */
function withBracedBodies(node: Syntax): Syntax {
  const { type } = node;
  if (/^preproc_(?:if|el)/.test(type)) return withGuardedBlock(node);
  if (!CLOSURES.has(type) && !CONDITIONS.has(type) && !LOOPS.has(type)) return node;
  return node.holding(
    node.children.map((child) => (BODY_FIELDS.has(child.field) ? asBlock(child) : child)),
  );
}

/** What an `#if` guards stands beside its condition, and is made a block. */
function withGuardedBlock(node: Syntax): Syntax {
  const isOwn = ({ field, type }: Syntax): boolean => field !== undefined || type === 'token';
  const block = node.remade('block').holding(node.children.filter((each) => !isOwn(each)));
  block.field = 'consequence';
  const head = node.children.filter((each) => isOwn(each) && each.field !== 'alternative');
  return node.holding([...head, block, ...node.childrenAt('alternative')]);
}

export function asBlock(body: Syntax): Syntax {
  const block = body.remade('block').holding(BLOCKS.has(body.type) ? body.children : [body]);
  body.field = undefined;
  return block;
}

/** Puts a namespace's members in its place, so that they are read like the rest of the file. */
export function withoutNamespaces(block: Syntax): Syntax {
  const membersOf = (node: Syntax): Syntax[] =>
    /^namespace_de(?:finition|claration)$/.test(node.type)
      ? (node.child('body')?.children ?? [])
      : [node];
  return BLOCKS.has(block.type) ? block.holding(block.children.flatMap(membersOf)) : block;
}

/** Its only part, in its role. A node with several parts stays. */
export function unwrapped(node: Syntax): Syntax {
  return node.parts.length === 1 ? firstPartOf(node) : node;
}

export function firstPartOf(node: Syntax): Syntax {
  const [part = node] = node.parts;
  part.field = node.field;
  return part;
}

/** A string's content, whichever quotes it needed to escape. */
export function withPlainQuotes(content: string): string {
  return content.replace(/\\(.)/gs, (escaped, character: string) =>
    '\'"`'.includes(character) ? character : escaped,
  );
}
