import { withoutConditionals } from './conditionals.ts';
import { csharpScopes } from './csharp-scopes.ts';
import { csharpTests } from './csharp-tests.ts';
import { field, named, packaged, unlessLocal } from './grammar-rules.ts';
import { folderNameOf, importOf, matchesVendorName } from './import-rules.ts';
import type { Language } from './language.ts';

const fields = unlessLocal((node) => {
  const declaration = node.namedChildren.find(({ type }) => type === 'variable_declaration');
  return declaration?.namedChildren
    .filter(({ type }) => type === 'variable_declarator')
    .map((declarator) => ({ name: field(declarator, 'name'), kind: 'Field' }));
});

export const csharp: Language = {
  name: 'csharp',
  aliases: ['c#', 'c_sharp'],
  endings: ['cs'],
  parser: {
    wasm: packaged('c_sharp'),
    definitions: {
      namespace_declaration: named('Module'),
      class_declaration: named('Class'),
      record_declaration: named('Class'),
      struct_declaration: named('Struct'),
      interface_declaration: named('Interface'),
      enum_declaration: named('Enum'),
      enum_member_declaration: named('Const'),
      delegate_declaration: named('TypeAlias'),
      method_declaration: named('Method'),
      constructor_declaration: named('Method'),
      local_function_statement: named('Function'),
      property_declaration: named('Field'),
      event_declaration: named('Field'),
      field_declaration: fields,
      event_field_declaration: fields,
    },
    comments: ['comment'],
    strings: ['string_literal', 'verbatim_string_literal', 'raw_string_literal', 'string_content'],
    prepare: (text) => withoutConditionals(text, 'broken'),
  },
  scopes: csharpScopes,
  tests: csharpTests,
  imports: {
    nodes: { using_directive: (node) => importOf(node.lastNamedChild, 'using') },
    moduleOf: (file) => file.replace(/\.cs$/i, ''),
    resolves: matchesVendorName,
    otherNamesOf: folderNameOf,
    ignoresCase: true,
  },
};
