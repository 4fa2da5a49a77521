import {
  field,
  type GrammarRules,
  importOf,
  named,
  unlessLocal,
  valueKind,
} from './grammar-rules.ts';

const fields = unlessLocal((node, surroundings) =>
  node.childrenForFieldName('declarator').flatMap((declarator) => {
    const name = field(declarator, 'name');
    return name ? [{ name, kind: valueKind(name, surroundings) }] : [];
  }),
);

export const javaRules: GrammarRules = {
  definitions: {
    class_declaration: named('Class'),
    record_declaration: named('Class'),
    interface_declaration: named('Interface'),
    annotation_type_declaration: named('Interface'),
    enum_declaration: named('Enum'),
    enum_constant: named('Const'),
    method_declaration: named('Method'),
    constructor_declaration: named('Method'),
    field_declaration: fields,
    constant_declaration: fields,
  },
  imports: { import_declaration: (node) => importOf(node.firstNamedChild, 'import') },
  comments: ['line_comment', 'block_comment'],
  strings: ['string_literal'],
};
