import {
  block,
  ignored,
  partsOf,
  passing,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { ScopeRules } from '../references/scope-rules.ts';
import { builtin, either, indexed, instanceOf, itemOf, newScope } from '../references/scopes.ts';
import { ClassRules, namespaceModules, qualifiedName } from './class-scopes.ts';
import { field } from './grammar-rules.ts';

const rules = new ClassRules((node, reader) =>
  node?.text === 'var' ? undefined : reader.read(node),
);

const nodes: Record<string, ScopeRule> = {
  program(node, reader) {
    reader.file.exports = newScope();
    const clause = partsOf(node).find(({ type }) => type === 'package_declaration');
    reader.top.wildcards.push(reader.module(clause?.lastNamedChild?.text ?? ''));
    return void reader.parts(node);
  },
  package_declaration: ignored,
  import_declaration(node, reader) {
    const [name, star] = partsOf(node);
    const value = name && qualifiedName(name, reader);
    reader.imported(node, value);
    if (star) reader.top.wildcards.push(value);
    else reader.declare('import', field(name, 'name'), { value });
    return undefined;
  },
  identifier: (node, reader) => reader.name(node),
  ...sameFor('this super', (node, reader) => reader.implicit(node.text)),
  field_access: (node, reader) => reader.member(reader.field(node, 'object'), field(node, 'field')),
  method_invocation(node, reader) {
    const [holder, name] = [field(node, 'object'), field(node, 'name')];
    const callee = holder
      ? reader.member(reader.read(holder), name)
      : name
        ? reader.name(name, 'callee')
        : undefined;
    return reader.call(callee, field(node, 'arguments'));
  },
  method_reference: (node, reader) =>
    reader.member(reader.read(node.firstNamedChild), node.lastChild),
  object_creation_expression: rules.construction,
  array_access: (node, reader) => indexed(reader.parts(node)[0]),
  ...sameFor('parenthesized_expression cast_expression', passing(0)),
  ...sameFor('annotated_type wildcard', passing(-1)),
  ternary_expression: (node, reader) => either(...reader.parts(node).slice(1)),
  string_literal: () => builtin('String'),
  ...sameFor(
    'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
    rules.type,
  ),
  ...sameFor('method_declaration constructor_declaration lambda_expression', rules.method),
  ...sameFor('field_declaration constant_declaration local_variable_declaration', rules.variables),
  enum_constant: rules.constant,
  ...sameFor('block for_statement catch_clause try_with_resources_statement', block),
  enhanced_for_statement: (node, reader) =>
    reader.inScope(() => {
      const item = itemOf(reader.field(node, 'value'));
      const type = field(node, 'type')?.text === 'var' ? undefined : reader.field(node, 'type');
      reader.declare('value', field(node, 'name'), { value: type ?? item });
      return void reader.field(node, 'body');
    }),
  ...sameFor('catch_formal_parameter resource instanceof_expression', (node, reader) => {
    const name = field(node, 'name');
    const parts = partsOf(node).filter((part) => part.id !== name?.id);
    const values = parts.map((part) =>
      part.type === 'catch_type' ? either(...reader.parts(part)) : reader.read(part),
    );
    if (name) reader.declare('value', name, { value: either(...values.toReversed()) });
    return undefined;
  }),
  return_statement: (node, reader) => reader.returned(partsOf(node)[0]),
  type_identifier: (node, reader) => instanceOf(reader.name(node, 'type')),
  scoped_type_identifier(node, reader) {
    if (/^[a-z]/.test(node.text)) return instanceOf(qualifiedName(node, reader));
    return instanceOf(reader.member(reader.read(node.firstNamedChild), node.lastNamedChild));
  },
  generic_type: (node, reader) =>
    instanceOf(reader.read(node.firstNamedChild), reader.parts(node.lastNamedChild)),
  array_type: (node, reader) => builtin('Array', reader.field(node, 'element')),
};

export const javaScopes: ScopeRules = {
  nodes,
  manifests: [],
  relatives: 'siblings',
  modules: namespaceModules('java', 'kt'),
};
