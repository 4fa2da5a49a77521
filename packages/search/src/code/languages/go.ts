import { posix as path } from 'node:path';
import { statIfPresent } from '@repohub/core/files';
import type { ChunkKind } from '../symbols/outline.ts';
import { goScopes } from './go-scopes.ts';
import { goTests } from './go-tests.ts';
import { type DefinitionRule, field, named, packaged, unlessLocal } from './grammar-rules.ts';
import { importOf, packageNameOf } from './import-rules.ts';
import type { Language } from './language.ts';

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

export const go: Language = {
  name: 'go',
  aliases: ['golang'],
  endings: ['go'],
  parser: {
    wasm: packaged('go'),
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
    comments: ['comment'],
    strings: ['interpreted_string_literal', 'raw_string_literal'],
    closures: ['func_literal'],
  },
  scopes: goScopes,
  tests: goTests,
  imports: {
    nodes: { import_spec: (node) => importOf(field(node, 'path'), 'import') },
    moduleOf: (file) => (file.includes('/') ? path.dirname(file) : ''),
    reach: 'folder',
    otherNamesOf: ({ file, module }, root) =>
      module === '' || statIfPresent(path.join(root, module, 'go.mod'))
        ? packageNameOf(root, file, 'go.mod', /^module\s+"?([^\s"]+)/m)
        : [],
  },
};
