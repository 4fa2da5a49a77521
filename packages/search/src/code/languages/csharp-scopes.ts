import type { Node } from 'web-tree-sitter';
import {
  block,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { ScopeRules } from '../references/scope-rules.ts';
import {
  builtin,
  type Expression,
  either,
  indexed,
  instanceOf,
  itemOf,
  newScope,
} from '../references/scopes.ts';
import { ClassRules, namespaceModules, qualifiedName } from './class-scopes.ts';
import { field } from './grammar-rules.ts';

/** The grammar has the same nodes for a type's name as for a variable's. */
function readType(node: Node | null | undefined, reader: ScopeReader): Expression {
  if (!node || node.type === 'implicit_type') return undefined;
  const [first, second] = partsOf(node);
  if (node.type === 'identifier') return instanceOf(reader.name(node, 'type'));
  if (node.type === 'predefined_type')
    return node.text === 'object' ? undefined : builtin('primitive');
  if (node.type === 'array_type') return builtin('Array', readType(first, reader));
  if (node.type === 'generic_name')
    return instanceOf(
      readType(first, reader),
      partsOf(second).map((each) => readType(each, reader)),
    );
  if (node.type !== 'qualified_name') return readType(first, reader);
  const nested = reader.member(readType(first, reader), second);
  const length = node.descendantsOfType('identifier').length - 1;
  return instanceOf(
    reader.site(second?.startIndex ?? 0, either(nested, qualifiedName(node, reader, length))),
  );
}

const rules = new ClassRules(readType);

/** A namespace sees the types of those around it. */
const namespace: ScopeRule = (node, reader) => {
  const parts = field(node, 'name')?.text.split('.') ?? [];
  reader.top.wildcards.unshift(
    ...parts.map((_, at) => reader.module(parts.slice(0, parts.length - at).join('.'))),
  );
  for (const part of partsOf(node).slice(1)) reader.read(part);
  return undefined;
};

function memberAt(holder: Expression, name: Node | null, reader: ScopeReader): Expression {
  if (name?.type !== 'generic_name') return reader.member(holder, name);
  for (const each of partsOf(name.lastNamedChild)) readType(each, reader);
  return reader.member(holder, name.firstNamedChild);
}

const nodes: Record<string, ScopeRule> = {
  compilation_unit(node, reader) {
    reader.file.exports = newScope();
    reader.top.wildcards.push(reader.module(''));
    return void reader.parts(node);
  },
  ...sameFor('namespace_declaration file_scoped_namespace_declaration', namespace),
  using_directive(node, reader) {
    const [alias, name] = [field(node, 'name'), node.lastNamedChild as Node];
    const isType = alias !== null || /^(?:global )?using static /.test(node.text);
    const length = name.descendantsOfType('identifier').length - Number(isType);
    const value = reader.imported(node, qualifiedName(name, reader, length));
    if (alias) reader.declare('import', alias, { value });
    else reader.top.wildcards.push(value);
    return undefined;
  },
  identifier: (node, reader) => reader.name(node),
  generic_name: (node, reader) => readType(node, reader),
  member_access_expression(node, reader) {
    const holder = node.firstChild;
    const own = { this: 'this', base: 'super' }[holder?.text ?? ''];
    return memberAt(own ? reader.implicit(own) : reader.read(holder), field(node, 'name'), reader);
  },
  conditional_access_expression(node, reader) {
    const [holder, binding] = partsOf(node);
    const value = reader.read(holder);
    return field(binding, 'name')
      ? memberAt(value, field(binding, 'name'), reader)
      : void reader.read(binding);
  },
  invocation_expression(node, reader) {
    const callee = field(node, 'function');
    const bare = callee?.type === 'generic_name' ? callee.firstNamedChild : callee;
    return reader.call(
      bare?.type === 'identifier' ? reader.name(bare) : reader.read(callee),
      field(node, 'arguments'),
    );
  },
  object_creation_expression: rules.construction,
  element_access_expression: (node, reader) => indexed(reader.parts(node)[0]),
  ...sameFor(
    'parenthesized_expression await_expression postfix_unary_expression arrow_expression_clause',
    passing(0),
  ),
  argument: (node, reader, expected) => reader.read(node.lastNamedChild, expected),
  ...sameFor('cast_expression as_expression', (node, reader) => {
    reader.read(field(node, 'value') ?? field(node, 'left'));
    return readType(field(node, 'type') ?? field(node, 'right'), reader);
  }),
  string_literal: () => builtin('primitive'),
  ...sameFor(
    'class_declaration interface_declaration struct_declaration record_declaration enum_declaration',
    rules.type,
  ),
  ...sameFor(
    'method_declaration constructor_declaration local_function_statement lambda_expression',
    rules.method,
  ),
  variable_declaration: rules.variables,
  enum_member_declaration: rules.constant,
  property_declaration(node, reader) {
    reader.declareHere('value', field(node, 'name'), {
      value: readType(field(node, 'type'), reader),
    });
    return reader.inScope(
      () => void [reader.field(node, 'accessors'), reader.field(node, 'value')],
    );
  },
  ...sameFor('block for_statement catch_clause using_statement', block),
  foreach_statement: (node, reader) =>
    reader.inScope(() => {
      const item = itemOf(reader.field(node, 'right'));
      reader.declare('value', field(node, 'left'), {
        value: readType(field(node, 'type'), reader) ?? item,
      });
      return void reader.field(node, 'body');
    }),
  ...sameFor('declaration_pattern declaration_expression catch_declaration', (node, reader) => {
    const value = readType(field(node, 'type'), reader);
    return void reader.declare('value', field(node, 'name'), { value });
  }),
  return_statement: (node, reader) => reader.returned(partsOf(node)[0]),
};

export const csharpScopes: ScopeRules = {
  nodes,
  manifests: [],
  relatives: 'siblings',
  modules: namespaceModules('cs'),
};
