import { field, type GrammarRules, named, unlessLocal, valueKind } from './grammar-rules.ts';

export const shellRules: GrammarRules = {
  definitions: {
    function_definition: named('Function'),
    variable_assignment: unlessLocal((node, surroundings) => {
      const name = field(node, 'name');
      // One before a command lasts only for that command.
      if (name?.type !== 'variable_name' || node.parent?.type === 'command') return undefined;
      return { name, kind: valueKind(name, surroundings) };
    }),
  },
  importCalls:
    /(?<=(?:^|&&|\|\||;|\bthen)[ \t]{0,40})(source|\.)[ \t]{1,40}["']?([^\n;&|#]{1,400}?)["']?[ \t]{0,40}(?=$|[;&|#])/gm,
  comments: ['comment'],
  strings: ['string_content', 'raw_string', 'heredoc_content'],
};
