import {
  field,
  functionKind,
  type GrammarRules,
  importOf,
  named,
  unlessLocal,
  valueKind,
} from './grammar-rules.ts';

export const pythonRules: GrammarRules = {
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
  imports: {
    import_statement: (node) =>
      node
        .childrenForFieldName('name')
        .flatMap((module) => importOf(field(module, 'name') ?? module, 'import')),
    import_from_statement: (node) => importOf(field(node, 'module_name'), 'from'),
  },
  comments: ['comment'],
  strings: ['string_content'],
  preambles: ['decorator'],
};
