import { field, named, packaged } from './grammar-rules.ts';
import { type ImportReader, importOf, matchesPath, matchesVendorName } from './import-rules.ts';
import type { Language } from './language.ts';
import { phpTests } from './php-tests.ts';

const uses: ImportReader = (node) => {
  const group = field(node, 'body');
  const prefix = group ? `${node.firstNamedChild?.text}\\` : '';
  return node
    .descendantsOfType('namespace_use_clause')
    .flatMap((clause) => importOf(clause.firstNamedChild, 'use'))
    .map(({ imported, kind }) => ({ imported: prefix + imported, kind }));
};

export const php: Language = {
  name: 'php',
  endings: ['php', 'phtml'],
  parser: {
    wasm: packaged('php'),
    definitions: {
      function_definition: named('Function'),
      method_declaration: named('Method'),
      class_declaration: named('Class'),
      interface_declaration: named('Interface'),
      trait_declaration: named('Trait'),
      enum_declaration: named('Enum'),
      enum_case: named('Const'),
      const_element: (node) => ({ name: node.firstNamedChild, kind: 'Const' }),
      property_element: (node) => ({ name: field(node, 'name')?.firstNamedChild, kind: 'Field' }),
    },
    comments: ['comment'],
    strings: ['string_content', 'nowdoc_string', 'text'],
    closures: ['anonymous_function', 'arrow_function'],
  },
  tests: phpTests,
  imports: {
    nodes: { namespace_use_declaration: uses },
    calls: /\b(require|include)(?:_once)?\b[^'";\n]{1,80}['"]([^'"\n]{1,400})['"]/g,
    moduleOf: (file) => file.replace(/\.php$/i, ''),
    resolves: (site, target) =>
      site.kind === 'use' ? matchesVendorName(site, target) : matchesPath(site, target.file),
    crossesLanguages: true,
    ignoresCase: true,
  },
  // A property is declared as `$email`, and used as `->email`.
  usedAs: (name) => name.replace(/^\$(?=.)/, ''),
};
