import type { Node } from 'web-tree-sitter';
import { partsOf, type ScopeReader, type ScopeRule } from '../references/scope-reader.ts';
import {
  addTo,
  type Declaration,
  declared,
  type Expression,
  either,
  fieldKey,
  instanceOf,
  newScope,
} from '../references/scopes.ts';
import { readTypeParameters } from './class-scopes.ts';
import { childOfType, field } from './grammar-rules.ts';

export type Child = Node | null | undefined;

const TYPES = [
  'user_type',
  'nullable_type',
  'function_type',
  'parenthesized_type',
  'non_nullable_type',
];

/** The type before the name of an extension function or property. */
export function receiverIn(node: Node): Node | undefined {
  const name = field(node, 'name') ?? childOfType(node, 'variable_declaration');
  const type = childOfType(node, ...TYPES);
  return name && type && type.startIndex < name.startIndex ? type : undefined;
}

/** The type and the value that follow a name. */
export function after(name: Child, node: Node): { type: Child; rest: Node[] } {
  const later = partsOf(node).filter(({ startIndex }) => startIndex > (name?.startIndex ?? -1));
  const type = later.find((each) => TYPES.includes(each.type));
  return { type, rest: later.filter((each) => each !== type) };
}

/** An extension is found as its name is, so it is kept in its scope under a second key, which follows a dot. */
export function declareIn(
  node: Node,
  reader: ScopeReader,
  kind: Declaration['kind'],
  name: Child,
): Declaration {
  const declaration = reader.declareHere(kind, name);
  const isPrivate = /\bprivate\b/.test(childOfType(node, 'modifiers')?.lastChild?.text ?? '');
  const scopes = [declaration.owner?.members ?? reader.scope];
  if (reader.scope === reader.top && !isPrivate) {
    addTo(reader.file.exports, declaration);
    scopes.push(reader.file.exports);
  }
  if (receiverIn(node))
    for (const scope of scopes) addTo(scope, declaration, fieldKey(declaration.name));
  reader.read(childOfType(node, 'modifiers'));
  return declaration;
}

/** The members of a receiver need no `this`. */
export function receive(receiver: Expression, reader: ScopeReader): void {
  reader.declare('value', 'this', { value: receiver });
  reader.scope.wildcards.push(receiver);
}

function readBases(type: Declaration, node: Node, reader: ScopeReader): void {
  reader.inherit(type, reader.parts(childOfType(node, 'delegation_specifiers')));
}

export function readBody(type: Declaration, node: Node, reader: ScopeReader): void {
  const receiver = reader.receiverOf(type);
  type.members ??= newScope();
  reader.inBodyOf(type, newScope(reader.scope), () => {
    receive(receiver, reader);
    reader.declare('value', 'super', { value: either(...(type.bases ?? [])) });
    reader.parts(childOfType(node, 'class_body', 'enum_class_body'));
  });
}

export const namedType: ScopeRule = (node, reader) => {
  const type = declareIn(node, reader, 'type', field(node, 'name'));
  type.isInterface = childOfType(node, 'interface') !== undefined;
  return reader.inScope(() => {
    type.typeParameters = readTypeParameters(node, reader);
    const list = childOfType(childOfType(node, 'primary_constructor'), 'class_parameters');
    type.parameters = partsOf(list).map((each) => {
      const name = childOfType(each, 'identifier');
      const { type: stated, rest } = after(name, each);
      const value = reader.read(stated);
      for (const part of [childOfType(each, 'modifiers'), ...rest]) reader.read(part, value);
      if (!childOfType(each, 'val', 'var')) reader.declare('value', name, { value });
      else addTo(reader.scope, reader.declareMember(type, 'value', name, { value }));
      return value;
    });
    readBases(type, node, reader);
    return void readBody(type, node, reader);
  });
};

/** Its members are reached through the class around it. */
export const companion: ScopeRule = (node, reader) => {
  const { owner } = reader;
  const type = reader.declareHere('type', field(node, 'name'));
  readBases(type, node, reader);
  readBody(type, node, reader);
  if (!owner?.members) return undefined;
  if (!type.name) addTo(owner.members, type, 'Companion');
  for (const [key, members] of type.members?.names ?? []) {
    for (const member of members) {
      member.owner = owner;
      addTo(owner.members, member, key);
    }
  }
  return undefined;
};

export const anonymousObject: ScopeRule = (node, reader) => {
  const type = reader.create('type', '');
  readBases(type, node, reader);
  readBody(type, node, reader);
  return instanceOf(declared(type));
};

export const anyFunction: ScopeRule = (node, reader) => {
  const name = field(node, 'name');
  const declaration = name
    ? declareIn(node, reader, 'function', name)
    : reader.create('function', '');
  const list = childOfType(node, 'function_value_parameters');
  const readHead = (): Expression => {
    declaration.typeParameters = readTypeParameters(node, reader);
    const receiver = receiverIn(node);
    if (receiver) receive(reader.read(receiver), reader);
    declaration.parameters = partsOf(list).flatMap((each) => {
      const given = reader.read(each);
      return each.type === 'parameter' ? [given] : [];
    });
    reader.read(childOfType(node, 'constructor_delegation_call'));
    return reader.read(after(list, node).type);
  };
  return reader.readFunction(declaration, readHead, childOfType(node, 'function_body', 'block'));
};

/** Declares `name` or `name: Type`, or each name of `(a, b)`. */
export function bind(node: Child, given: Expression, reader: ScopeReader): Expression {
  if (node?.type === 'multi_variable_declaration') {
    for (const each of partsOf(node)) bind(each, undefined, reader);
    return undefined;
  }
  const value = reader.read(childOfType(node, ...TYPES)) ?? given;
  reader.declare('value', childOfType(node, 'identifier'), { value });
  return value;
}

export const property: ScopeRule = (node, reader) => {
  const variable = childOfType(node, 'variable_declaration', 'multi_variable_declaration');
  const { rest } = after(variable, node);
  if (variable?.type !== 'variable_declaration') {
    for (const part of rest) reader.read(part);
    return void bind(variable, undefined, reader);
  }
  const declaration = declareIn(node, reader, 'value', childOfType(variable, 'identifier'));
  if (declaration.isLocal) declaration.visibleFrom = node.endIndex;
  return reader.inScope(() => {
    readTypeParameters(node, reader);
    const receiver = receiverIn(node);
    if (receiver) receive(reader.read(receiver), reader);
    const stated = reader.read(childOfType(variable, ...TYPES));
    const [given] = rest.map((part) => reader.read(part, stated));
    declaration.value = stated ?? given;
    return undefined;
  });
};
