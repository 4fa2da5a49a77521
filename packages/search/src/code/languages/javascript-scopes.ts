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
  bind,
  FUNCTION_VALUE,
  isImported,
  namedType,
  object,
  readFunction,
  readTypeParameters,
  variable,
} from './javascript-declarations.ts';
import {
  exportAs,
  exportStatement,
  hasToken,
  importStatement,
  specifierOf,
} from './javascript-exports.ts';
import { javascriptModules } from './javascript-modules.ts';

const EXPORTS = /^(?:module\.)?exports$/;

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
