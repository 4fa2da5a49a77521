import type { ChunkKind } from '../outline.ts';
import {
  type DefinitionRule,
  field,
  type GrammarRules,
  importOf,
  named,
  unlessLocal,
} from './grammar-rules.ts';

const TYPE_KINDS: Record<string, ChunkKind> = {
  struct_type: 'Struct',
  interface_type: 'Interface',
};

function everyName(kind: ChunkKind): DefinitionRule {
  return unlessLocal((node) =>
    node
      .childrenForFieldName('name')
      .filter((name) => name.isNamed && name.text !== '_')
      .map((name) => ({ name, kind })),
  );
}

export const goRules: GrammarRules = {
  definitions: {
    function_declaration: named('Function'),
    method_declaration: (node) => ({
      name: field(node, 'name'),
      kind: 'Method',
      owner: field(node, 'receiver')?.descendantsOfType('type_identifier')[0]?.text,
    }),
    method_elem: unlessLocal(named('Method')),
    type_spec: (node) => ({
      name: field(node, 'name'),
      kind: TYPE_KINDS[field(node, 'type')?.type ?? ''] ?? 'TypeAlias',
    }),
    type_alias: named('TypeAlias'),
    const_spec: everyName('Const'),
    var_spec: everyName('Variable'),
  },
  imports: { import_spec: (node) => importOf(field(node, 'path'), 'import') },
  comments: ['comment'],
  strings: ['interpreted_string_literal', 'raw_string_literal'],
  closures: ['func_literal'],
};
