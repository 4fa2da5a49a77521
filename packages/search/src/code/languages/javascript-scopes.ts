/** The names of JavaScript and TypeScript, with ES and CommonJS modules. */

import type { Node } from 'web-tree-sitter';
import {
  anyChild,
  block,
  children,
  ignored,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { ScopeRules } from '../references/scope-rules.ts';
import {
  addTo,
  builtin,
  type Declaration,
  declared,
  type Expression,
  either,
  indexed,
  instanceOf,
  itemOf,
  memberOf,
  newScope,
  parameterOf,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';
import {
  exportAs,
  exportStatement,
  hasToken,
  importStatement,
  specifierOf,
} from './javascript-exports.ts';
import { javascriptModules } from './javascript-modules.ts';

const FUNCTION_VALUE = /^(?:arrow_function|function_expression|generator_function)$/;
const METHOD = /^(?:method_definition|method_signature|abstract_method_signature)$/;
const FIELD = /^(?:(?:public_)?field_definition|property_signature)$/;
const EXPORTS = /^(?:module\.)?exports$/;

function isImported(value: Expression): boolean {
  if (value?.op === 'member') return isImported(value.of);
  return value?.op === 'module' || (value?.op === 'either' && value.of.every(isImported));
}

function bind(pattern: Node | null | undefined, value: Expression, reader: ScopeReader): void {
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

function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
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

function readFunction(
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

const namedType: ScopeRule = (node, reader) => {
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

const object: ScopeRule = (node, reader, expected) => {
  const type = reader.create('type', '', { isInterface: node.type === 'object_type' });
  reader.inherit(type, [expected]);
  for (const member of partsOf(node)) readMember(member, reader, type, expected);
  return instanceOf(declared(type));
};

const variable: ScopeRule = (node, reader) => {
  const [name, value] = [field(node, 'name'), field(node, 'value')];
  const type = reader.field(node, 'type');
  const given = reader.read(value, type);
  bind(name, type ?? given, reader);
  return undefined;
};

const call: ScopeRule = (node, reader) => {
  const callee = field(node, 'function');
  const list = field(node, 'arguments');
  const isImport = callee?.type === 'import' || callee?.text === 'require';
  const specifier = isImport ? specifierOf(list?.firstNamedChild) : undefined;
  if (specifier === undefined) {
    const called = reader.read(callee);
    if (called?.op === 'member' && /^(?:call|apply)$/.test(called.name))
      reader.call(called.of, null);
    return reader.call(called, list, reader.parts(field(node, 'type_arguments')));
  }
  const module = reader.imported(node, reader.module(specifier));
  // What CommonJS assigns to `module.exports` is kept as its default.
  return callee?.type === 'import' ? module : either(memberOf(module, 'module.exports'), module);
};

const construction: ScopeRule = (node, reader) => {
  const type = reader.field(node, 'constructor');
  const typeArgs = reader.parts(field(node, 'type_arguments'));
  reader.call(type, field(node, 'arguments'), [], memberOf(type, 'constructor'));
  return instanceOf(type, typeArgs);
};

const assignment: ScopeRule = (node, reader) => {
  const [target, right] = [field(node, 'left'), field(node, 'right')];
  const [holder, name] = [field(target, 'object'), field(target, 'property')];
  const isFunction = right !== null && FUNCTION_VALUE.test(right.type);
  if (isFunction && name && field(holder, 'property')?.text === 'prototype') {
    const type = field(holder, 'object');
    const extension = reader.extend(instanceOf(reader.read(type)), type?.text);
    const method = reader.declareMember(extension, 'function', name);
    return readFunction(right, reader, method, { receiver: reader.receiverOf(extension) });
  }
  if (target?.text === 'module.exports') {
    const value = reader.read(right);
    for (const each of ['default', 'module.exports']) exportAs(reader, each, value);
    reader.file.exports.wildcards.push(value);
    return value;
  }
  if (name && EXPORTS.test(holder?.text ?? '')) {
    const value = reader.read(right);
    const kind = value?.op === 'name' || isImported(value) ? 'import' : 'value';
    addTo(reader.file.exports, reader.create(kind, name, { value }));
    return value;
  }
  const value = reader.read(right, reader.read(target));
  if (holder?.type === 'this' && name) addAssignedField(reader, name, value);
  else if (target?.type === 'identifier') fillIn(reader, target.text, value);
  return value;
};

/** A variable that was declared bare holds what it is first given, as in a test's set-up. */
function fillIn(reader: ScopeReader, name: string, value: Expression): void {
  const variable = reader.nearest(name);
  if (variable?.kind === 'value') variable.value ??= value;
}

/** Plain JavaScript declares a field by assigning to it. */
function addAssignedField(reader: ScopeReader, name: Node, value: Expression): void {
  const receiver = reader.nearest('this')?.value;
  const self =
    receiver?.op === 'instance' && receiver.of?.op === 'declared' ? receiver.of : undefined;
  const owner = self?.declaration.owner;
  if (!owner || /\.[cm]?tsx?$/.test(reader.path)) return;
  const [known] = owner.members?.names.get(name.text) ?? [];
  if (known?.kind === 'value') known.value ??= value;
  else if (!known) reader.declareMember(owner, 'value', name, { value });
}

const condition: ScopeRule = (node, reader, expected) => {
  const test = field(node, 'condition');
  const inner = test?.type === 'parenthesized_expression' ? test.firstNamedChild : test;
  const isTypeTest = field(inner, 'operator')?.text === 'instanceof';
  const subject = isTypeTest ? field(inner, 'left') : null;
  reader.read(test);
  const readThen = (): Expression => reader.field(node, 'consequence', expected);
  const then =
    subject?.type === 'identifier'
      ? reader.narrowing(subject.text, instanceOf(reader.field(inner, 'right')), readThen)
      : readThen();
  return either(then, reader.field(node, 'alternative', expected));
};

const nodes: Record<string, ScopeRule> = {
  program(node, reader) {
    reader.file.exports = newScope();
    return children(node, reader, undefined);
  },
  ...sameFor('identifier shorthand_property_identifier', (node, reader) => reader.name(node)),
  ...sameFor('this super this_type', (node, reader) => reader.implicit(node.text)),
  ...sameFor('member_expression nested_identifier', (node, reader) =>
    reader.member(reader.field(node, 'object'), field(node, 'property')),
  ),
  subscript_expression(node, reader) {
    const index = field(node, 'index');
    const [holder] = reader.parts(node);
    return indexed(holder, index?.type === 'number' ? Number(index.text) : undefined);
  },
  call_expression: call,
  new_expression: construction,
  assignment_expression: assignment,
  ...sameFor('object object_type', object),
  array(node, reader, expected) {
    const items = partsOf(node).map((each) => {
      const isSpread = each.type === 'spread_element';
      return isSpread ? itemOf(reader.read(each)) : reader.read(each, itemOf(expected));
    });
    return builtin('tuple', ...items);
  },
  ...sameFor('string template_string number regex predefined_type', (node, reader) => {
    reader.parts(node);
    return /^(?:any|unknown|never|void|object)$/.test(node.text) ? undefined : builtin('primitive');
  }),
  ...sameFor('literal_type undefined null', ignored),
  ...sameFor(
    'await_expression non_null_expression spread_element type_annotation parenthesized_type readonly_type constraint default_type type_query jsx_expression',
    passing(0),
  ),
  ...sameFor('parenthesized_expression sequence_expression', passing(-1)),
  ...sameFor('as_expression satisfies_expression', (node, reader) => {
    const [value, type] = partsOf(node);
    const stated = reader.read(type);
    const given = reader.read(value, stated);
    return node.type === 'as_expression' && type ? stated : given;
  }),
  binary_expression(node, reader, expected) {
    const operator = field(node, 'operator')?.text;
    const [left, right] = reader.parts(node, () => expected);
    if (operator === '&&') return right;
    return operator === '??' || operator === '||' ? either(left, right) : undefined;
  },
  ...sameFor('ternary_expression if_statement', condition),
  ...sameFor(
    'arrow_function function_expression generator_function function_type',
    (node, reader, expected) =>
      readFunction(node, reader, reader.create('function', field(node, 'name')), { expected }),
  ),
  ...sameFor(
    'function_declaration generator_function_declaration function_signature',
    (node, reader) => {
      const declaration = reader.declare('function', field(node, 'name'));
      const receiver = /^[A-Z]/.test(declaration.name) ? reader.receiverOf(declaration) : undefined;
      return readFunction(node, reader, declaration, { receiver });
    },
  ),
  ...sameFor('class class_declaration abstract_class_declaration interface_declaration', namedType),
  enum_declaration(node, reader) {
    const type = reader.declare('type', field(node, 'name'));
    for (const each of partsOf(field(node, 'body'))) {
      reader.field(each, 'value');
      reader.declareMember(type, 'value', field(each, 'name') ?? each);
    }
    return undefined;
  },
  internal_module(node, reader) {
    const members = newScope(reader.scope);
    reader.declare('namespace', field(node, 'name'), { members });
    return void reader.inScope(() => reader.parts(field(node, 'body')), members);
  },
  type_alias_declaration(node, reader) {
    const alias = reader.declare('alias', field(node, 'name'));
    reader.inScope(() => {
      alias.typeParameters = readTypeParameters(node, reader);
      alias.value = reader.field(node, 'value');
    });
    return undefined;
  },
  variable_declarator: variable,
  ...sameFor('statement_block for_statement switch_body', block),
  for_in_statement: (node, reader) =>
    reader.inScope(() => {
      const all = reader.field(node, 'right');
      bind(field(node, 'left'), hasToken(node, 'of') ? itemOf(all) : undefined, reader);
      return void reader.field(node, 'body');
    }),
  catch_clause: (node, reader) =>
    reader.inScope(() => {
      bind(field(node, 'parameter'), undefined, reader);
      return void reader.field(node, 'body');
    }),
  return_statement: (node, reader) => reader.returned(partsOf(node)[0]),
  import_statement: importStatement,
  export_statement: exportStatement,
  ...sameFor('jsx_opening_element jsx_self_closing_element', (node, reader) => {
    const component = reader.field(node, 'name');
    reader.call(component, null);
    const props = parameterOf(component, 0);
    for (const each of node.childrenForFieldName('attribute')) {
      const [name, value] = each.type === 'jsx_attribute' ? partsOf(each) : [undefined, each];
      reader.read(value, reader.member(props, name));
    }
    return undefined;
  }),

  type_identifier: (node, reader) => instanceOf(reader.name(node, 'type')),
  nested_type_identifier: (node, reader) =>
    instanceOf(reader.member(reader.field(node, 'module'), field(node, 'name'))),
  generic_type: (node, reader) =>
    instanceOf(reader.field(node, 'name'), reader.parts(field(node, 'type_arguments'))),
  array_type: (node, reader) => builtin('Array', ...reader.parts(node)),
  tuple_type: (node, reader) => builtin('tuple', ...reader.parts(node)),
  ...sameFor('required_parameter optional_parameter', (node, reader) => reader.field(node, 'type')),
  ...sameFor('union_type intersection_type', anyChild),
  lookup_type(node, reader) {
    const [holder] = reader.parts(node);
    const key = specifierOf(partsOf(node)[1]?.firstNamedChild);
    return key === undefined ? indexed(holder) : memberOf(holder, key);
  },
};

export const javascriptScopes: ScopeRules = {
  nodes,
  manifests: ['package.json'],
  relatives: 'siblings',
  modules: javascriptModules,
};
