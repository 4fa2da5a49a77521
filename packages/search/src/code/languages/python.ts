import { field, functionKind, named, packaged, unlessLocal, valueKind } from './grammar-rules.ts';
import { importOf } from './import-rules.ts';
import type { Language } from './language.ts';
import { pythonDoctests } from './python-doctests.ts';
import { pythonScopes } from './python-scopes.ts';
import { pythonTests } from './python-tests.ts';

export const python: Language = {
  name: 'python',
  endings: ['py', 'pyi', 'pyw'],
  shebang: /^#!.*\bpython/,
  parser: {
    wasm: packaged('python'),
    definitions: {
      function_definition: (node, surroundings) => ({
        name: field(node, 'name'),
        kind: functionKind(surroundings),
        isDeclaration: field(node, 'body')?.text === '...',
      }),
      class_definition: named('Class'),
      type_alias_statement: (node) => ({
        name: field(node, 'left')?.descendantsOfType('identifier')[0],
        kind: 'TypeAlias',
      }),
      assignment: unlessLocal((node, surroundings) => {
        const name = field(node, 'left');
        const names = name?.type === 'pattern_list' ? name.namedChildren : [name];
        return names.flatMap((each) =>
          each?.type === 'identifier' ? [{ name: each, kind: valueKind(each, surroundings) }] : [],
        );
      }),
    },
    comments: ['comment'],
    strings: ['string_content'],
    preambles: ['decorator'],
  },
  scopes: pythonScopes,
  tests: pythonTests,
  doctests: pythonDoctests,
  imports: {
    nodes: {
      import_statement: (node) =>
        node
          .childrenForFieldName('name')
          .flatMap((module) => importOf(field(module, 'name') ?? module, 'import')),
      import_from_statement: (node) => importOf(field(node, 'module_name'), 'from'),
    },
    moduleOf: (file) => file.replace(/(?:^|\/)__init__\.pyi?$|\.pyi?$/i, ''),
    reach: 'imports',
    namelessImport: String.raw`^\s*from \.+ import`,
  },
  roles: { generated: /_pb2\.py$/i, test: /(?:^|\/)conftest\.py$/i, declarations: /\.pyi$/ },
};
