import { posix as path } from 'node:path';
import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';
import { dartTests } from './dart-tests.ts';
import {
  blanks,
  childOfType,
  type DefinitionRule,
  field,
  functionKind,
  named,
  packaged,
  unlessLocal,
} from './grammar-rules.ts';
import { type ImportReader, importOf, packageNameOf } from './import-rules.ts';
import type { Language } from './language.ts';

const PACKAGE_NAME = /^name:[ \t]*['"]?(\w+)/m;

/** The grammar has a function's body beside its signature, or beside the node around that. */
const signature: DefinitionRule = (node, surroundings) => {
  const isWrapped = /^(?:method_signature|declaration)$/.test(node.parent?.type ?? '');
  const head = isWrapped ? (node.parent as Node) : node;
  let next = head.nextNamedSibling;
  while (next?.isExtra) next = next.nextNamedSibling;
  const body = next?.type === 'function_body' ? next : undefined;
  // A constructor's name is the last before its parameters, as in `Cart.empty()`.
  const end = childOfType(node, 'formal_parameter_list')?.startIndex ?? node.endIndex;
  const name = node.namedChildren.findLast(
    ({ type, startIndex }) => type === 'identifier' && startIndex < end,
  );
  return { name, kind: functionKind(surroundings), body, last: body ?? head };
};

function type(kind: ChunkKind): DefinitionRule {
  return (node) => ({
    name: childOfType(childOfType(node, 'mixin_application_class') ?? node, 'identifier'),
    kind,
    body: childOfType(node, 'class_body') ?? null,
  });
}

const extension: DefinitionRule = (node) => {
  const [name, extended] = [field(node, 'name'), field(node, 'class')];
  return name
    ? { name, kind: 'Class' }
    : { name: extended, kind: 'Impl', title: `extension on ${extended?.text}` };
};

/** The name follows the result's type in `typedef int Count()`, and comes first in `typedef Id = int`. */
const typeAlias: DefinitionRule = (node) => {
  const names = node.namedChildren.filter((each) => each.type === 'type_identifier');
  return { name: childOfType(node, '=') ? names[0] : names.at(-1), kind: 'TypeAlias' };
};

function variable(kindAtTop: ChunkKind): DefinitionRule {
  return unlessLocal((node, { inside }) => [
    { name: node.firstNamedChild, kind: inside ? 'Field' : kindAtTop },
  ]);
}

/** An import may name another file for each platform. */
function uris(kind: string): ImportReader {
  return (node) => node.descendantsOfType('uri').flatMap((uri) => importOf(uri, kind));
}

export const dart: Language = {
  name: 'dart',
  endings: ['dart'],
  parser: {
    wasm: packaged('dart'),
    definitions: {
      class_definition: type('Class'),
      mixin_declaration: type('Trait'),
      extension_declaration: extension,
      extension_type_declaration: named('Class'),
      enum_declaration: named('Enum'),
      enum_constant: named('Const'),
      type_alias: typeAlias,
      function_signature: signature,
      getter_signature: signature,
      setter_signature: signature,
      constructor_signature: signature,
      constant_constructor_signature: signature,
      factory_constructor_signature: signature,
      redirecting_factory_constructor_signature: signature,
      static_final_declaration: variable('Const'),
      initialized_identifier: variable('Variable'),
    },
    comments: ['comment', 'documentation_comment'],
    strings: ['string_literal'],
    interpolation: /(?<!\\)\$(?:\w+|\{[^}]{0,400}\})/g,
    closures: ['function_expression', 'function_body'],
    preambles: ['annotation'],
    // The grammar knows no library without a name.
    prepare: (text) => text.replace(/^library;/m, blanks),
  },
  tests: dartTests,
  imports: {
    nodes: {
      library_import: uris('import'),
      library_export: uris('export'),
      part_directive: uris('part'),
      part_of_directive: uris('part of'),
    },
    moduleOf: (file) => file,
    reach: 'imports',
    resolves({ imported, importer, root }, { file }) {
      const [, name, inLibrary] = /^package:(\w+)\/(.+)/.exec(imported) ?? [];
      if (!name) return path.join(path.dirname(importer), imported) === file;
      if (!`/${file}`.endsWith(`/lib/${inLibrary}`)) return false;
      const [own = name] = packageNameOf(root, file, 'pubspec.yaml', PACKAGE_NAME);
      return own === name;
    },
  },
  roles: {
    generated: /\.(?:g|freezed|gr|mocks|pb\w*)\.dart$/,
    test: /(?:^|\/)test_driver\//,
  },
  // Generated code names its own classes `_$Cart`.
  isPartOfLongerName: (text, start) => text.startsWith('_$', start - 2),
};
