/** Rust's paths, and the `use` and `mod` items that start them. */
import type { Node } from 'web-tree-sitter';
import { partsOf, type ScopeReader, type ScopeRule } from '../references/scope-reader.ts';
import { declared, type Expression, newScope } from '../references/scopes.ts';
import { field } from './grammar-rules.ts';
import { CRATES } from './rust-modules.ts';

/** The grammar's `prepare` gives this name to a macro whose braces hold items. */
export const MACRO_STAND_IN = 'm_';
/** The start of a path, which no variable hides. */
export function readPath(node: Node | null | undefined, reader: ScopeReader): Expression {
  if (node?.type === 'self') return reader.implicit('<module>');
  if (node?.type === 'identifier') return reader.name(node, 'type');
  const value = reader.read(node);
  return value?.op === 'instance' && value.typeArgs.length === 0 ? value.of : value;
}

export function scoped(node: Node, reader: ScopeReader): Expression {
  const start = field(node, 'path');
  return reader.member(
    start ? readPath(start, reader) : reader.module(CRATES),
    field(node, 'name'),
  );
}

export function readUse(
  node: Node | null,
  prefix: Expression,
  reader: ScopeReader,
  statement: Node,
): void {
  if (!node) return;
  const follow = (each: Node | null): Expression => {
    if (!each || (prefix && each.type === 'self')) return prefix;
    if (each.type !== 'scoped_identifier')
      return prefix ? reader.member(prefix, each) : readPath(each, reader);
    return reader.member(
      field(each, 'path') ? follow(field(each, 'path')) : reader.module(CRATES),
      field(each, 'name'),
    );
  };
  if (node.type === 'scoped_use_list')
    readUse(field(node, 'list'), follow(field(node, 'path')), reader, statement);
  else if (node.type === 'use_list')
    for (const each of partsOf(node)) readUse(each, prefix, reader, statement);
  else if (node.type === 'use_wildcard')
    reader.scope.wildcards.push(reader.imported(statement, follow(node.firstNamedChild)));
  else {
    const whole = node.type === 'use_as_clause' ? field(node, 'path') : node;
    const value = reader.imported(statement, follow(whole));
    if (value?.op === 'member') reader.imported(statement, value.of);
    const own =
      whole?.type === 'self' && (value?.op === 'name' || value?.op === 'member')
        ? value.name
        : undefined;
    const name = field(node, 'alias') ?? own ?? field(whole, 'name') ?? whole;
    // `use serde;` must not hide the crate that it names.
    if (value?.op !== 'name' || field(node, 'alias')) reader.declare('import', name, { value });
  }
}

export const moduleItem: ScopeRule = (node, reader) => {
  const [name, body] = [field(node, 'name'), field(node, 'body')];
  if (name?.text === MACRO_STAND_IN) return void reader.parts(body);
  const inline = reader.nearest('<module>')?.owner?.name;
  if (!body) {
    const given = /^#\[path ?= ?"(.+)"/.exec(node.previousNamedSibling?.text ?? '')?.[1];
    const value = reader.imported(
      node,
      reader.module(given ?? [inline, name?.text].filter(Boolean).join('/')),
    );
    return void reader.declare('import', name, { value });
  }
  const parent = reader.implicit('<module>');
  const members = newScope(reader.scope);
  const module = reader.declare('namespace', name, { members });
  return reader.inScope(() => {
    reader.declare('import', 'super', { value: parent });
    reader.declare('import', '<module>', { value: declared(module), owner: module });
    return void reader.parts(body);
  }, members);
};
