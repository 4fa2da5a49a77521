import { posix as path } from 'node:path';
import { field, functionKind, named, packaged, unlessLocal, valueKind } from './grammar-rules.ts';
import {
  beside,
  endsWith,
  type ImportSite,
  type ImportTarget,
  importOf,
  isBeside,
} from './import-rules.ts';
import type { Language } from './language.ts';
import { pythonDoctests } from './python-doctests.ts';
import { pythonTests } from './python-tests.ts';

function resolves(site: ImportSite, { module: wanted }: ImportTarget): boolean {
  const { imported, importer, kind, statement } = site;
  const dotted = imported.replace(/^\.+/, '');
  const levels = imported.length - dotted.length;
  const base = dotted.replaceAll('.', '/');
  const names =
    kind === 'from' ? statement.replace(/^.*?\bimport\b/s, '').replace(/#.*|\bas\s+\w+/g, '') : '';
  const modules = [
    base,
    ...(names.match(/[\p{L}\p{N}_]+/gu) ?? []).map((name) => path.join(base, name)),
  ];
  if (levels > 0)
    return modules.some((each) => beside(importer, '../'.repeat(levels - 1) + each) === wanted);
  // `import json` means a json.py only at the top of a source folder, or beside a script.
  const tops = [
    '.',
    'src',
    'lib',
    ...(isBeside(site, '__init__.py') ? [] : [path.dirname(importer)]),
  ];
  return modules.some((each) =>
    base.includes('/')
      ? endsWith(wanted, each)
      : tops.some((top) => path.join(top, each) === wanted),
  );
}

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
    resolves,
    namelessImport: String.raw`^\s*from \.+ import`,
  },
  roles: { generated: /_pb2\.py$/i, test: /(?:^|\/)conftest\.py$/i, declarations: /\.pyi$/ },
};
