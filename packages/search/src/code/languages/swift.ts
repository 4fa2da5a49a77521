import type { ChunkKind } from '../symbols/outline.ts';
import { withoutConditionals } from './conditionals.ts';
import {
  blanks,
  childOfType,
  type DefinitionRule,
  field,
  functionKind,
  named,
  namedFunction,
  packaged,
  unlessLocal,
  valueKind,
} from './grammar-rules.ts';
import { importOf } from './import-rules.ts';
import type { Language } from './language.ts';
import { moduleOf, swiftScopes } from './swift-scopes.ts';
import { swiftTests } from './swift-tests.ts';

const TYPE_KINDS: Record<string, ChunkKind> = { struct: 'Struct', enum: 'Enum' };

/** The grammar has one node for classes, structs, enums, actors and extensions. */
const typeDeclaration: DefinitionRule = (node) => {
  const word = field(node, 'declaration_kind')?.text ?? '';
  const name = field(node, 'name');
  if (word !== 'extension') return { name, kind: TYPE_KINDS[word] ?? 'Class' };
  const parts = name?.namedChildren.filter(({ type }) => type === 'type_identifier') ?? [];
  const owner = parts.slice(0, -1).map(({ text }) => text);
  const title = `extension ${name?.text}`;
  return { name: parts.at(-1) ?? name, kind: 'Impl', title, owner: owner.join('.') };
};

const properties = unlessLocal((node, surroundings) =>
  node
    .childrenForFieldName('name')
    .flatMap((pattern) => pattern.descendantsOfType('simple_identifier'))
    .map((name) => ({
      name,
      spelling: name.text.replaceAll('`', ''),
      kind: valueKind(name, surroundings),
    })),
);

function namedByKeyword(keyword: string): DefinitionRule {
  return (node) => ({
    name: childOfType(node, keyword),
    kind: 'Method',
    body: childOfType(node, 'function_body', 'computed_property'),
  });
}

const NEWER_WORDS = /\bnonisolated\(\w+\)|(?<=[:=>] )(?:sending|consume) (?=[\w@(])/g;

/** The grammar reads neither `()` as a value nor most words that start with `#`, so these become names. */
function prepare(text: string): string {
  return withoutConditionals(text, 'all')
    .replace(/(?<=#(?:un)?available\()[^()]{1,400}/g, blanks)
    .replace(/^[ \t]*#(?:error|warning)\(.*\)$/gm, blanks)
    .replace(NEWER_WORDS, blanks)
    .replace(/(?<=[(:,=] ?|return )\(\)(?=[,)\n])/g, '__')
    .replace(/(?<![\\"#])#(?!externalMacro)(?=[A-Za-z])/g, '_');
}

export const swift: Language = {
  name: 'swift',
  endings: ['swift'],
  parser: {
    wasm: packaged('swift'),
    isTooLargeToOptimise: true,
    definitions: {
      class_declaration: typeDeclaration,
      protocol_declaration: named('Interface'),
      typealias_declaration: named('TypeAlias'),
      associatedtype_declaration: named('TypeAlias'),
      function_declaration: (node, surroundings) => ({
        name: field(node, 'name'),
        spelling: field(node, 'name')?.text.replaceAll('`', ''),
        kind: functionKind(surroundings),
      }),
      protocol_function_declaration: namedFunction,
      init_declaration: namedByKeyword('init'),
      deinit_declaration: namedByKeyword('deinit'),
      subscript_declaration: namedByKeyword('subscript'),
      property_declaration: properties,
      protocol_property_declaration: properties,
      enum_entry: (node) =>
        node
          .childrenForFieldName('name')
          .map((name) => ({ name, spelling: name.text.replaceAll('`', ''), kind: 'Const' })),
      macro_declaration: (node) => ({
        name: childOfType(node, 'simple_identifier'),
        kind: 'Macro',
      }),
    },
    comments: ['comment', 'multiline_comment'],
    strings: ['line_str_text', 'multi_line_str_text', 'raw_str_part', 'raw_str_end_part'],
    closures: ['lambda_literal', 'computed_property', 'willset_didset_block'],
    prepare,
  },
  scopes: swiftScopes,
  tests: swiftTests,
  imports: {
    nodes: { import_declaration: (node) => importOf(childOfType(node, 'identifier'), 'import') },
    moduleOf,
  },
  // Xcode names a target's folder so.
  roles: { test: /(?:^|\/)[^/]+Tests\// },
};
