/** What the functions, classes, objects and variables of JavaScript and TypeScript declare. */
import type { Node } from 'web-tree-sitter';
import { partsOf, type ScopeReader, type ScopeRule } from '../references/scope-reader.ts';
import {
  type Declaration,
  declared,
  type Expression,
  either,
  indexed,
  instanceOf,
  memberOf,
  parameterOf,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';
import { hasToken } from './javascript-exports.ts';

export const FUNCTION_VALUE = /^(?:arrow_function|function_expression|generator_function)$/;
const METHOD = /^(?:method_definition|method_signature|abstract_method_signature)$/;
const FIELD = /^(?:(?:public_)?field_definition|property_signature)$/;

export function isImported(value: Expression): boolean {
  if (value?.op === 'member') return isImported(value.of);
  return value?.op === 'module' || (value?.op === 'either' && value.of.every(isImported));
}

export function bind(
  pattern: Node | null | undefined,
  value: Expression,
  reader: ScopeReader,
): void {
  if (!pattern) return;
  const { type } = pattern;
  const kind = isImported(value) ? 'import' : 'value';
  if (type === 'identifier') reader.declare(kind, pattern, { value });
  else if (type === 'shorthand_property_identifier_pattern')
    reader.declare(kind, pattern, { value: reader.member(value, pattern) });
  else if (type === 'pair_pattern')
    bind(field(pattern, 'value'), reader.member(value, field(pattern, 'key')), reader);
  else if (type.endsWith('assignment_pattern'))
    bind(field(pattern, 'left'), either(value, reader.field(pattern, 'right')), reader);
  else if (type === 'array_pattern') {
    const items = partsOf(pattern);
    for (const [at, item] of items.entries())
      bind(item, item.type === 'rest_pattern' ? value : indexed(value, at), reader);
  } else for (const part of partsOf(pattern)) bind(part, value, reader);
}

export function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
  return partsOf(field(node, 'type_parameters')).map((each) => {
    const parameter = reader.declare('typeParameter', field(each, 'name'));
    parameter.value = either(reader.field(each, 'constraint'), reader.field(each, 'value'));
    return declared(parameter);
  });
}

interface FunctionPlace {
  expected?: Expression;
  /** What `this` is in it, unless it is an arrow function. */
  receiver?: Expression;
}

export function readFunction(
  node: Node,
  reader: ScopeReader,
  declaration: Declaration,
  { expected, receiver }: FunctionPlace = {},
): Expression {
  const readParameter = (each: Node, index: number): Expression => {
    const pattern = field(each, 'pattern') ?? each;
    const type = reader.field(each, 'type');
    const value = type ?? either(parameterOf(expected, index), reader.field(each, 'value'));
    if (type) reader.field(each, 'value', type);
    if (pattern.type === 'this') reader.scope.names.delete('this');
    if (pattern.type === 'this') reader.declare('value', 'this', { value });
    else bind(pattern, value, reader);
    if (declaration.owner && hasToken(each, 'accessibility_modifier', 'readonly'))
      reader.declareMember(declaration.owner, 'value', pattern, { value });
    return value;
  };
  const readHead = (): Expression => {
    if (node.type !== 'arrow_function') reader.declare('value', 'this', { value: receiver });
    declaration.typeParameters = readTypeParameters(node, reader);
    const lone = field(node, 'parameter');
    const all = lone ? [lone] : partsOf(field(node, 'parameters'));
    const values = all.map(readParameter);
    declaration.parameters = values.slice(field(all[0], 'pattern')?.type === 'this' ? 1 : 0);
    declaration.hasRest = all.at(-1)?.text.startsWith('...');
    return reader.field(node, 'return_type');
  };
  return reader.readFunction(declaration, readHead, field(node, 'body'));
}

/** Reads one member of a class, an interface or an object. `expected` is the type that it should fit. */
function readMember(
  node: Node,
  reader: ScopeReader,
  owner: Declaration,
  expected?: Expression,
): void {
  const name = field(node, 'name') ?? field(node, 'property') ?? field(node, 'key');
  if (name?.type === 'computed_property_name') reader.read(name);
  const wanted = name ? memberOf(expected, name.text) : undefined;
  const receiver = reader.receiverOf(owner);
  for (const decorator of node.childrenForFieldName('decorator')) reader.read(decorator);
  if (METHOD.test(node.type)) {
    const kind = hasToken(node, 'get', 'set') ? 'value' : 'function';
    const method = reader.declareMember(owner, kind, name);
    readFunction(node, reader, method, { expected: wanted, receiver });
  } else if (FIELD.test(node.type) || node.type === 'pair') {
    const type = reader.field(node, 'type');
    const value = reader.field(node, 'value', type ?? wanted);
    // As in `module.exports = { add: addItem }`.
    const isAlias =
      node.type === 'pair' &&
      !reader.isInFunction &&
      !expected &&
      field(node, 'value')?.type === 'identifier';
    reader.declareMember(owner, isAlias ? 'import' : 'value', name, { value: type ?? value });
    // The key of a typed object is a use of that type's member, unless it implements a method.
    if (expected && node.type === 'pair' && value?.op !== 'declared') reader.member(expected, name);
  } else if (node.type === 'shorthand_property_identifier') {
    reader.declareMember(owner, 'import', node, { value: reader.name(node) });
  } else if (node.type === 'spread_element') {
    owner.embedded = [...(owner.embedded ?? []), ...reader.parts(node)];
  } else if (node.type === 'call_signature') {
    readFunction(node, reader, reader.declareMember(owner, 'function', '__call__'));
  } else if (node.type === 'index_signature') {
    const value = reader.field(node, 'type');
    reader.declareMember(owner, 'function', '__getitem__', { value });
  } else reader.read(node);
}

function readBases(node: Node, reader: ScopeReader): Expression[] {
  return partsOf(node).flatMap((part) => {
    if (/^(?:class_heritage|implements_clause|extends_type_clause)$/.test(part.type))
      return readBases(part, reader);
    if (part.type === 'extends_clause')
      return instanceOf(reader.field(part, 'value'), reader.parts(field(part, 'type_arguments')));
    if (!/heritage|clause/.test(node.type)) return [];
    const base = reader.read(part);
    return base?.op === 'instance' ? base : instanceOf(base);
  });
}

export const namedType: ScopeRule = (node, reader) => {
  const name = field(node, 'name');
  const isInterface = node.type === 'interface_declaration';
  const type =
    node.type === 'class'
      ? reader.create('type', name)
      : reader.declare('type', name, { isInterface });
  for (const decorator of node.childrenForFieldName('decorator')) reader.read(decorator);
  reader.inScope(() => {
    type.typeParameters = readTypeParameters(node, reader);
    reader.inherit(type, readBases(node, reader));
    reader.declare('value', 'this', { value: reader.receiverOf(type) });
    reader.declare('value', 'super', { value: type.bases?.[0] });
    for (const member of partsOf(field(node, 'body'))) readMember(member, reader, type);
  });
  return declared(type);
};

export const object: ScopeRule = (node, reader, expected) => {
  const type = reader.create('type', '', { isInterface: node.type === 'object_type' });
  reader.inherit(type, [expected]);
  for (const member of partsOf(node)) readMember(member, reader, type, expected);
  return instanceOf(declared(type));
};

export const variable: ScopeRule = (node, reader) => {
  const [name, value] = [field(node, 'name'), field(node, 'value')];
  const type = reader.field(node, 'type');
  const given = reader.read(value, type);
  bind(name, type ?? given, reader);
  return undefined;
};
