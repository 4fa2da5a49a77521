import { posix as path } from 'node:path';
import type { Node } from 'web-tree-sitter';
import {
  anyChild,
  block,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { Layout, ModuleFinder, ScopeRules } from '../references/scope-rules.ts';
import {
  builtin,
  type Declaration,
  declared,
  type Expression,
  indexed,
  instanceOf,
  itemOf,
  newScope,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';

/** Stands for the importer's own package, which no import path can. */
const OWN_PACKAGE = '.';
const PACKAGE_CLAUSE = /^package\s+(\S+)/m;

function modules(layout: Layout): ModuleFinder {
  const roots = layout
    .filesNamed('go.mod')
    .map((file) => ({
      folder: path.dirname(file),
      name: /^module\s+"?([^\s"]+)/m.exec(layout.textOf(file))?.[1] ?? '',
    }))
    .sort((left, right) => right.name.length - left.name.length);
  const packageOf = (file: string): string | undefined =>
    PACKAGE_CLAUSE.exec(layout.textOf(file))?.[1];
  const folderOf = (specifier: string): string | undefined => {
    const root = roots.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    if (root) return path.join(root.folder, specifier.slice(root.name.length), '.');
    // Without a go.mod, a path with a host name at its start ends in its folder.
    const [, ...parts] =
      roots.length === 0 && /^[^/]+\./.test(specifier) ? specifier.split('/') : [];
    return parts
      .map((_, at) => parts.slice(at).join('/'))
      .find((each) => layout.filesIn(each).length > 0);
  };

  return (specifier, importer) => {
    const isOwn = specifier === OWN_PACKAGE;
    const folder = isOwn ? path.dirname(importer) : folderOf(specifier);
    const all = layout.filesIn(folder ?? '').filter((file) => file.endsWith('.go'));
    if (all.length === 0) return undefined;
    const isMeant = (file: string): boolean =>
      isOwn ? packageOf(file) === packageOf(importer) : !packageOf(file)?.endsWith('_test');
    return {
      files: all.filter((file) => !file.endsWith('_test.go')),
      filesDeclaring: (name) =>
        all.filter((file) => layout.textOf(file).includes(name) && isMeant(file)),
    };
  };
}

/** Binds several names to as many values, or to the parts of one. */
function bindAll(
  names: Node[],
  values: Expression[],
  reader: ScopeReader,
  visibleFrom: number,
): void {
  const [only] = values;
  for (const [at, name] of names.entries()) {
    const isSpread = names.length > values.length && only?.op === 'call';
    const value = isSpread ? indexed(only, at) : values[at];
    reader.declare('value', name, {
      value,
      visibleFrom: reader.isInFunction ? visibleFrom : undefined,
    });
  }
}

function readParameters(list: Node | null, reader: ScopeReader): Expression[] {
  return partsOf(list).flatMap((each) => {
    const type = reader.field(each, 'type');
    const value = each.type === 'variadic_parameter_declaration' ? builtin('slice', type) : type;
    const names = each.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
    for (const name of names) reader.declare('value', name, { value });
    return names.length > 0 ? names.map(() => value) : [value];
  });
}

function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
  return partsOf(field(node, 'type_parameters')).flatMap((each) => {
    const value = reader.field(each, 'type');
    const names = each.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
    return names.map((name) => declared(reader.declare('typeParameter', name, { value })));
  });
}

function readFunction(node: Node, reader: ScopeReader, declaration: Declaration): Expression {
  const readHead = (): Expression => {
    declaration.typeParameters = readTypeParameters(node, reader);
    declaration.parameters = readParameters(field(node, 'parameters'), reader);
    const result = field(node, 'result');
    if (result?.type !== 'parameter_list') return reader.read(result);
    const results = readParameters(result, reader);
    return results.length === 1 ? results[0] : builtin('tuple', ...results);
  };
  return reader.readFunction(declaration, readHead, field(node, 'body'));
}

const method: ScopeRule = (node, reader) =>
  reader.inScope(() => {
    const receiver = field(node, 'receiver');
    const [type, ...parameters] = receiver?.descendantsOfType('type_identifier') ?? [];
    const typeParameters = parameters.map((name) =>
      declared(reader.declare('typeParameter', name)),
    );
    const extension = reader.extend(readParameters(receiver, reader)[0], type?.text);
    extension.typeParameters = typeParameters;
    return void readFunction(
      node,
      reader,
      reader.declareMember(extension, 'function', field(node, 'name')),
    );
  });

function readBody(node: Node | null, reader: ScopeReader, type: Declaration): void {
  type.members = newScope();
  type.embedded = [];
  if (node?.type === 'interface_type') {
    type.isInterface = 'byShape';
    const [methods, others] = [true, false].map((isMethod) =>
      partsOf(node).filter((each) => (each.type === 'method_elem') === isMethod),
    ) as [Node[], Node[]];
    for (const each of methods)
      readFunction(each, reader, reader.declareMember(type, 'function', field(each, 'name')));
    reader.inherit(
      type,
      others.map((each) => reader.read(each)),
    );
  } else if (node?.type === 'struct_type') {
    for (const each of partsOf(node.firstNamedChild)) {
      const value = reader.field(each, 'type');
      const names = each.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
      for (const name of names) reader.declareMember(type, 'value', name, { value });
      if (names.length > 0) continue;
      type.embedded.push(value);
      reader.declareMember(type, 'value', field(each, 'type')?.text.replace(/^.*\.|\[.*/g, ''), {
        value,
      });
    }
  } else {
    const underlying = reader.read(node);
    type.embedded.push(underlying);
    if (node?.type === 'function_type')
      reader.declareMember(type, 'import', '__call__', { value: underlying });
  }
}

const literalValue: ScopeRule = (node, reader, type) => {
  for (const each of partsOf(node)) {
    const [key, value] = each.type === 'keyed_element' ? partsOf(each) : [undefined, each];
    const name = key?.firstNamedChild;
    const isField = name?.type === 'identifier' && type?.op !== 'builtin';
    const wanted = isField ? reader.member(type, name) : void reader.read(key);
    reader.read(value, wanted ?? indexed(type));
  }
  return type;
};

const typeSwitch: ScopeRule = (node, reader) =>
  reader.inScope(() => {
    reader.field(node, 'initializer');
    const subject = reader.field(node, 'value');
    const name = field(node, 'alias')?.text ?? '';
    for (const each of partsOf(node).filter(({ type }) => type.endsWith('_case'))) {
      const types = each.childrenForFieldName('type').filter(({ isNamed }) => isNamed);
      const narrowed = types.map((type) => reader.read(type));
      const statements = partsOf(each).slice(types.length);
      reader.narrowing(name, narrowed.length === 1 ? narrowed[0] : subject, () => {
        for (const statement of statements) reader.read(statement);
        return undefined;
      });
    }
    return undefined;
  });

const nodes: Record<string, ScopeRule> = {
  source_file(node, reader) {
    reader.file.exports = { ...reader.top, wildcards: [] };
    // Imports belong to one file, and all else to its package.
    reader.top.outer = newScope();
    reader.top.wildcards.push(reader.module(OWN_PACKAGE));
    return void reader.parts(node);
  },
  import_spec(node, reader) {
    const specifier = field(node, 'path')?.text.slice(1, -1) ?? '';
    const module = reader.imported(node, reader.module(specifier));
    const given = field(node, 'name');
    const name = specifier.replace(/[/.]v\d+$/, '').replace(/^.*[/-]/, '');
    const imports = reader.top.outer ?? reader.top;
    if (given?.type === 'dot') imports.wildcards.push(module);
    else reader.inScope(() => reader.declare('import', given ?? name, { value: module }), imports);
    return undefined;
  },
  ...sameFor('identifier package_identifier', (node, reader) => reader.name(node)),
  selector_expression: (node, reader) =>
    reader.member(reader.field(node, 'operand'), field(node, 'field')),
  call_expression(node, reader) {
    const [callee, list] = [field(node, 'function'), field(node, 'arguments')];
    if (/^(?:new|make)$/.test(callee?.text ?? '')) {
      const [type] = reader.parts(list);
      return type?.op === 'name' || type?.op === 'member' ? instanceOf(type) : type;
    }
    return reader.call(reader.read(callee), list, reader.parts(field(node, 'type_arguments')));
  },
  index_expression: (node, reader) => indexed(reader.parts(node)[0]),
  unary_expression(node, reader, expected) {
    const operand = reader.field(node, 'operand', expected);
    return field(node, 'operator')?.text === '<-' ? itemOf(operand) : operand;
  },
  ...sameFor(
    'parenthesized_expression slice_expression pointer_type parenthesized_type literal_element type_conversion_expression',
    passing(0),
  ),
  type_assertion_expression: passing(-1),
  composite_literal: (node, reader) => reader.field(node, 'body', reader.field(node, 'type')),
  literal_value: literalValue,
  ...sameFor('interpreted_string_literal raw_string_literal', () => builtin('string')),
  ...sameFor('func_literal function_type', (node, reader) =>
    readFunction(node, reader, reader.create('function', '')),
  ),
  function_declaration: (node, reader) =>
    void readFunction(node, reader, reader.declare('function', field(node, 'name'))),
  method_declaration: method,
  ...sameFor('var_spec const_spec', (node, reader) => {
    const type = reader.field(node, 'type');
    const values = reader.parts(field(node, 'value'));
    const names = node.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
    return void bindAll(names, type ? names.map(() => type) : values, reader, node.endIndex);
  }),
  short_var_declaration: (node, reader) =>
    void bindAll(
      partsOf(field(node, 'left')),
      reader.parts(field(node, 'right')),
      reader,
      node.endIndex,
    ),
  range_clause(node, reader) {
    const all = reader.field(node, 'right');
    // A lone name is an index or a key, but of a channel the item.
    return void bindAll(
      partsOf(field(node, 'left')),
      [itemOf(all), indexed(all)],
      reader,
      node.endIndex,
    );
  },
  ...sameFor(
    'block if_statement for_statement expression_switch_statement expression_case communication_case default_case',
    block,
  ),
  type_switch_statement: typeSwitch,
  type_spec(node, reader) {
    const type = reader.declare('type', field(node, 'name'));
    return reader.inScope(() => {
      type.typeParameters = readTypeParameters(node, reader);
      return void readBody(field(node, 'type'), reader, type);
    });
  },
  type_alias: (node, reader) =>
    void reader.declare('alias', field(node, 'name'), { value: reader.field(node, 'type') }),
  ...sameFor('struct_type interface_type', (node, reader) => {
    const type = reader.create('type', '');
    readBody(node, reader, type);
    return instanceOf(declared(type));
  }),
  // Any of the project's types may be an `error`.
  type_identifier: (node, reader) =>
    node.text === 'error' ? undefined : instanceOf(reader.name(node, 'type')),
  qualified_type: (node, reader) =>
    instanceOf(reader.member(reader.field(node, 'package'), field(node, 'name'))),
  generic_type: (node, reader) =>
    instanceOf(reader.field(node, 'type'), reader.parts(field(node, 'type_arguments'))),
  ...sameFor('type_elem type_constraint', anyChild),
  ...sameFor('slice_type array_type implicit_length_array_type channel_type', (node, reader) =>
    builtin('slice', reader.parts(node).at(-1)),
  ),
  map_type: (node, reader) => builtin('map', ...reader.parts(node)),
};

export const goScopes: ScopeRules = {
  nodes,
  manifests: ['go.mod'],
  hasPlainModules: true,
  relatives: 'overridden',
  modules,
  extensions: {
    heads: /^func ?\([^)]*/gm,
    groupOf: (file, layout) => layout.filesIn(path.dirname(file)),
  },
};
