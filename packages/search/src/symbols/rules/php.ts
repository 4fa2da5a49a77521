import { field, type GrammarRules, type ImportRule, importOf, named } from './grammar-rules.ts';

const uses: ImportRule = (node) => {
  const group = field(node, 'body');
  const prefix = group ? `${node.firstNamedChild?.text}\\` : '';
  return node
    .descendantsOfType('namespace_use_clause')
    .flatMap((clause) => importOf(clause.firstNamedChild, 'use'))
    .map(({ imported, kind }) => ({ imported: prefix + imported, kind }));
};

export const phpRules: GrammarRules = {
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
  imports: { namespace_use_declaration: uses },
  importCalls: /\b(require|include)(?:_once)?\b[^'";\n]{1,80}['"]([^'"\n]{1,400})['"]/g,
  comments: ['comment'],
  strings: ['string_content', 'nowdoc_string', 'text'],
  closures: ['anonymous_function', 'arrow_function'],
};
