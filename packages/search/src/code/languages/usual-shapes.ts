/**
 * The grammars of Kotlin, Swift and Dart give few of their nodes a role, and spread a call over several.
 * These build the shapes that the comparison of tests knows from other languages.
 */
import { BLOCKS } from '../tests/syntax/node-types.ts';
import { Syntax } from '../tests/syntax/syntax.ts';

type Roles = Record<string, Syntax | undefined>;

/** A new node that spans its children. Each has the role under which it is given. */
export function shaped(type: string, roles: Roles, others: Syntax[] = []): Syntax {
  const children = [...withRoles(roles), ...others];
  const start = Math.min(...children.map((child) => child.start));
  const end = Math.max(...children.map((child) => child.end));
  return new Syntax(type, (children[0] as Syntax).source, start, end).holding(children);
}

/** The same node under another type, with roles for some of its children. */
export function recast(node: Syntax, type: string, roles: Roles = {}): Syntax {
  withRoles(roles);
  node.type = type;
  return node;
}

function withRoles(roles: Roles): Syntax[] {
  return Object.entries(roles).flatMap(([field, child]) => {
    if (child) child.field = field;
    return child ?? [];
  });
}

/** `list` is the node that holds the arguments. A closure after the brackets joins those in them. */
export function callOf(callee: Syntax, list: Syntax, given: Syntax[]): Syntax {
  return shaped('call_expression', {
    function: callee,
    arguments: list.remade('arguments').holding(given),
  });
}

/** A closure whose statements stand directly in it. */
export function closureOf(
  node: Syntax,
  parameters: Syntax | undefined,
  statements: Syntax[],
): Syntax {
  const body = node.remade('block').holding(statements);
  return node.remade('lambda').holding(withRoles({ parameters, body }));
}

/** Makes a block of the child in each of these roles, so that braces make no difference. */
export function withBlocks(node: Syntax, type: string, roles: Roles): Syntax {
  const blocks = new Map<Syntax, Syntax>();
  for (const [field, child] of Object.entries(roles)) {
    if (!child) continue;
    const isBlock = BLOCKS.has(child.type);
    const block = isBlock ? child : child.remade('block').holding([child]);
    if (!isBlock) child.field = undefined;
    block.field = field;
    blocks.set(child, block);
  }
  node.type = type;
  return node.holding(node.children.map((child) => blocks.get(child) ?? child));
}

/** A string's text, whichever quotes it has. */
export function titleIn({ text }: Syntax): string {
  return text.replace(/^r?("""|'''|"|')([\s\S]*)\1$/, '$2');
}
