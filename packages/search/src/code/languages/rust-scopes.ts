import type { Node } from 'web-tree-sitter';
import {
  anyChild,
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
  fieldKey,
  indexed,
  instanceOf,
  itemOf,
  memberOf,
  newScope,
  parameterOf,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';
import { CRATES, packageFolderOf, rustModules } from './rust-modules.ts';
import { moduleItem, readPath, readUse, scoped } from './rust-paths.ts';

const UNWRAPS = /^(?:Some|Ok|(?:Poll::)?Ready)$/;

function fieldOf(holder: Expression, name: Node | null, reader: ScopeReader): Expression {
  return reader.member(holder, name, fieldKey(name?.text ?? ''));
}

function bind(
  pattern: Node | null | undefined,
  value: Expression,
  reader: ScopeReader,
  visibleFrom = 0,
): void {
  if (!pattern) return;
  const { type } = pattern;
  const parts = partsOf(pattern);
  const bindPart = (part: Node | null | undefined, its: Expression): void =>
    bind(part, its, reader, visibleFrom);
  if (type === 'identifier' && !/^[A-Z]/.test(pattern.text)) {
    reader.declare('value', pattern, { value, visibleFrom });
  } else if (type === 'tuple_pattern') {
    const places = pattern.children.filter((each) => each.isNamed || each.type === '_');
    for (const [at, part] of places.entries()) bindPart(part, indexed(value, at));
  } else if (type === 'tuple_struct_pattern') {
    const [head, ...rest] = pattern.children.filter((each) => each.isNamed || each.type === '_');
    const variant = reader.read(head);
    const isWrapper = UNWRAPS.test(head?.text ?? '');
    for (const [at, part] of rest.entries())
      bindPart(part, isWrapper ? value : parameterOf(variant, at));
  } else if (type === 'struct_pattern') {
    const holder = reader.field(pattern, 'type');
    for (const part of parts.filter((each) => each.type === 'field_pattern')) {
      const name = field(part, 'name');
      const its = fieldOf(holder, name, reader);
      if (field(part, 'pattern')) bindPart(field(part, 'pattern'), its);
      else reader.declare('value', name, { value: its, visibleFrom });
    }
  } else if (type.endsWith('_pattern')) {
    const test = field(pattern, 'condition');
    for (const part of parts) if (part.id !== test?.id) bindPart(part, value);
    reader.read(test);
  } else reader.read(pattern);
}

function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
  const given = partsOf(field(node, 'type_parameters')).filter(
    ({ type }) => !/lifetime|attribute/.test(type),
  );
  const parameters = given.map((each) => {
    const parameter = reader.declare(
      'typeParameter',
      field(each, 'name') ?? field(each, 'left') ?? each,
    );
    parameter.value = reader.field(each, 'bounds');
    return parameter;
  });
  const clause = partsOf(node).find(({ type }) => type === 'where_clause');
  for (const each of partsOf(clause)) {
    reader.field(each, 'left');
    const bounds = reader.field(each, 'bounds');
    const parameter = parameters.find(({ name }) => name === field(each, 'left')?.text);
    if (parameter) parameter.value = either(parameter.value, bounds);
  }
  return parameters.map(declared);
}

function readFunction(
  node: Node,
  reader: ScopeReader,
  declaration: Declaration,
  expected?: Expression,
): Expression {
  const readHead = (): Expression => {
    declaration.typeParameters = readTypeParameters(node, reader);
    const given = partsOf(field(node, 'parameters')).filter(
      ({ type }) => !/^(?:self_|attribute)/.test(type),
    );
    declaration.parameters = given.map((each, index) => {
      if (node.type === 'function_type') return reader.read(each);
      const value = reader.field(each, 'type') ?? parameterOf(expected, index);
      bind(each.type === 'parameter' ? field(each, 'pattern') : each, value, reader);
      return value;
    });
    return reader.field(node, 'return_type');
  };
  return reader.readFunction(declaration, readHead, field(node, 'body'));
}

/** Reads the body of a trait or an `impl`. */
function readItems(body: Node | null, reader: ScopeReader, owner: Declaration): void {
  const receiver = reader.receiverOf(owner);
  reader.declare('import', 'Self', { value: declared(owner.self as Declaration), owner });
  reader.declare('value', 'self', { value: receiver });
  owner.members ??= newScope();
  for (const item of partsOf(body)) {
    const name = field(item, 'name');
    if (item.type.startsWith('function_'))
      readFunction(item, reader, reader.declareMember(owner, 'function', name));
    else if (item.type === 'mod_item') readItems(field(item, 'body'), reader, owner);
    else if (!name) reader.read(item);
    else {
      const value = reader.field(item, 'type') ?? reader.field(item, 'bounds');
      reader.field(item, 'value');
      reader.declareMember(owner, item.type === 'const_item' ? 'value' : 'alias', name, { value });
      if (name.text === 'Target') owner.embedded = [value];
      if (name.text === 'Item') owner.embedded = [builtin('Iterator', value)];
    }
  }
}

function readFields(body: Node | null, reader: ScopeReader, type: Declaration): void {
  if (body?.type === 'ordered_field_declaration_list') {
    type.parameters = body.childrenForFieldName('type').map((each) => reader.read(each));
    for (const [at, value] of type.parameters.entries())
      reader.declareMember(type, 'value', String(at), { value });
    return;
  }
  for (const each of partsOf(body)) {
    const name = field(each, 'name');
    if (each.type === 'enum_variant') {
      const variant = reader.declareMember(type, 'type', name, {
        embedded: [instanceOf(declared(type))],
      });
      readFields(field(each, 'body'), reader, variant);
    } else if (name) {
      const details = { value: reader.field(each, 'type'), owner: type, isLocal: false };
      type.members ??= newScope();
      addTo(type.members, reader.create('value', name, details), fieldKey(name.text));
    }
  }
}

const namedType: ScopeRule = (node, reader) => {
  const isInterface = node.type === 'trait_item';
  const type = reader.declare('type', field(node, 'name'), { isInterface });
  return reader.inScope(() => {
    type.typeParameters = readTypeParameters(node, reader);
    if (!isInterface) return void readFields(field(node, 'body'), reader, type);
    reader.inherit(type, reader.parts(field(node, 'bounds')));
    return void readItems(field(node, 'body'), reader, type);
  });
};

const implementation: ScopeRule = (node, reader) =>
  reader.inScope(() => {
    readTypeParameters(node, reader);
    const type = reader.field(node, 'type');
    const named = type?.op === 'instance' ? type.of : undefined;
    const extension = reader.extend(
      type,
      named?.op === 'name' || named?.op === 'member' ? named.name : '',
    );
    const given = type?.op === 'instance' ? type.typeArgs : [];
    extension.typeParameters = given.map((each) => (each?.op === 'instance' ? each.of : each));
    reader.inherit(extension, [reader.field(node, 'trait')]);
    return void readItems(field(node, 'body'), reader, extension);
  });

/** The grammar sees only tokens in a macro's arguments. Chains of names and calls are read from those. */
const tokens: ScopeRule = (node, reader) => {
  let value: Expression;
  let link = '';
  const all = node.children;
  for (const [at, token] of all.entries()) {
    const { type } = token;
    const isCalled = all[at + 1]?.text.startsWith('(') ?? false;
    if (type === 'token_tree') {
      reader.read(token);
      value = token.text.startsWith('(') ? reader.call(value, null) : indexed(value);
    } else if (link && type === 'await') link = '';
    else if (link === '.' && !isCalled) value = fieldOf(value, token, reader);
    else if (link) value = reader.member(value, token);
    else if (type === 'identifier' && all[at + 1]?.type !== ':')
      value = reader.name(token, all[at + 1]?.type === '::' ? 'type' : undefined);
    else if (/^(?:self|super|crate)$/.test(type)) value = reader.implicit(type, token.startIndex);
    else if (!/^(?:\.|::|\?)$/.test(type)) value = undefined;
    link = type === '.' || type === '::' ? type : '';
  }
  return undefined;
};

const branch: ScopeRule = (node, reader, expected) =>
  reader.inScope(() => {
    reader.field(node, 'condition');
    const then = reader.field(node, 'consequence', expected) ?? reader.field(node, 'body');
    return either(then, reader.field(node, 'alternative', expected));
  });

const nodes: Record<string, ScopeRule> = {
  source_file(node, reader) {
    reader.top.outer = { ...newScope(), wildcards: [reader.module(CRATES)] };
    for (const name of ['crate', 'super'])
      reader.declare('import', name, { value: reader.module(name) });
    reader.declare('import', '<module>', { value: reader.module('self') });
    return void reader.parts(node);
  },
  identifier: (node, reader) => reader.name(node),
  ...sameFor('self super crate', (node, reader) => reader.implicit(node.text, node.startIndex)),
  scoped_identifier: scoped,
  field_expression(node, reader) {
    const [holder, name] = [reader.field(node, 'value'), field(node, 'field')];
    const isCalled = /^(?:call_expression|generic_function)$/.test(node.parent?.type ?? '');
    if (name?.type === 'integer_literal')
      return either(memberOf(holder, name.text), indexed(holder, Number(name.text)));
    return isCalled ? reader.member(holder, name) : fieldOf(holder, name, reader);
  },
  call_expression(node, reader) {
    const callee = field(node, 'function');
    const typeArgs = reader.parts(field(callee, 'type_arguments'));
    const plain = callee?.type === 'generic_function' ? field(callee, 'function') : callee;
    const result = reader.call(reader.read(plain), field(node, 'arguments'), typeArgs);
    // A derived `Default` has no function to read.
    return field(callee, 'name')?.text === 'default'
      ? instanceOf(readPath(field(callee, 'path'), reader))
      : result;
  },
  index_expression: (node, reader) => indexed(reader.parts(node)[0]),
  ...sameFor(
    'await_expression try_expression parenthesized_expression unary_expression else_clause async_block unsafe_block',
    passing(0),
  ),
  ...sameFor(
    'reference_expression type_cast_expression reference_type pointer_type abstract_type dynamic_type type_binding higher_ranked_trait_bound',
    passing(-1),
  ),
  ...sameFor('tuple_expression tuple_type', (node, reader) =>
    builtin('tuple', ...reader.parts(node)),
  ),
  ...sameFor('array_expression array_type', (node, reader) =>
    builtin('slice', reader.parts(node)[0]),
  ),
  ...sameFor('string_literal raw_string_literal primitive_type', () => builtin('primitive')),
  struct_expression(node, reader) {
    const type = reader.field(node, 'name');
    for (const each of partsOf(field(node, 'body'))) {
      if (each.type === 'field_initializer')
        reader.field(each, 'value', fieldOf(type, field(each, 'field'), reader));
      else reader.read(each);
    }
    return type;
  },
  closure_expression: (node, reader, expected) =>
    readFunction(node, reader, reader.create('function', ''), expected),
  function_type: (node, reader) => readFunction(node, reader, reader.create('function', '')),
  block: (node, reader, expected) =>
    reader.inScope(() => {
      const last = partsOf(node).length - 1;
      return reader.parts(node, (index) => (index === last ? expected : undefined)).at(-1);
    }),
  expression_statement: (node, reader, expected) =>
    node.text.endsWith(';') ? void reader.parts(node) : reader.parts(node, () => expected)[0],
  ...sameFor('if_expression while_expression', branch),
  match_expression(node, reader, expected) {
    const subject = reader.field(node, 'value');
    const arms = partsOf(field(node, 'body')).map((arm) =>
      reader.inScope(() => {
        bind(field(arm, 'pattern'), subject, reader);
        return reader.field(arm, 'value', expected);
      }),
    );
    return either(...arms);
  },
  for_expression: (node, reader) =>
    reader.inScope(() => {
      const source = field(node, 'value');
      bind(field(node, 'pattern'), itemOf(reader.read(source)), reader, source?.endIndex);
      return void reader.field(node, 'body');
    }),
  ...sameFor('let_declaration let_condition', (node, reader) => {
    const type = reader.field(node, 'type');
    const value = reader.field(node, 'value', type);
    reader.field(node, 'alternative');
    return void bind(field(node, 'pattern'), type ?? value, reader, node.endIndex);
  }),
  return_expression: (node, reader) => reader.returned(partsOf(node)[0]),
  macro_invocation(node, reader) {
    reader.call(reader.field(node, 'macro'), null);
    return void reader.read(node.lastNamedChild);
  },
  token_tree: tokens,
  ...sameFor(
    'attribute_item inner_attribute_item lifetime label visibility_modifier mutable_specifier',
    ignored,
  ),
  macro_definition: (node, reader) => void reader.declare('function', field(node, 'name')),
  ...sameFor(
    'function_item function_signature_item',
    (node, reader) =>
      void readFunction(node, reader, reader.declare('function', field(node, 'name'))),
  ),
  ...sameFor('struct_item union_item enum_item trait_item', namedType),
  impl_item: implementation,
  type_item(node, reader) {
    const alias = reader.declare('alias', field(node, 'name'));
    return reader.inScope(() => {
      alias.typeParameters = readTypeParameters(node, reader);
      alias.value = reader.field(node, 'type');
      return undefined;
    });
  },
  ...sameFor('const_item static_item', (node, reader) => {
    const value = reader.field(node, 'type');
    reader.field(node, 'value', value);
    return void reader.declare('value', field(node, 'name'), { value });
  }),
  mod_item: moduleItem,
  use_declaration: (node, reader) => void readUse(field(node, 'argument'), undefined, reader, node),
  extern_crate_declaration(node, reader) {
    const value = reader.imported(node, reader.member(reader.module(CRATES), field(node, 'name')));
    return void reader.declare('import', field(node, 'alias') ?? field(node, 'name'), { value });
  },

  type_identifier: (node, reader) => instanceOf(reader.name(node, 'type')),
  scoped_type_identifier: (node, reader) => instanceOf(scoped(node, reader)),
  ...sameFor('generic_type generic_type_with_turbofish', (node, reader) => {
    const given = partsOf(field(node, 'type_arguments')).filter(({ type }) => type !== 'lifetime');
    return instanceOf(
      reader.field(node, 'type'),
      given.map((each) => reader.read(each)),
    );
  }),
  ...sameFor('trait_bounds bounded_type bracketed_type qualified_type', anyChild),
};

export const rustScopes: ScopeRules = {
  nodes,
  manifests: ['Cargo.toml'],
  modules: rustModules,
  extensions: {
    heads: /^\s*(?:unsafe )?impl\b[^{;]*/gm,
    groupOf: (file, layout) => layout.filesBelow(packageFolderOf(file, layout)),
  },
};
