import type { ChunkKind } from '../outline.ts';
import {
  type DefinitionRule,
  field,
  type GrammarRules,
  named,
  unlessLocal,
} from './grammar-rules.ts';

/** The name may be qualified, as in `class Billing::Invoice`. */
function constant(kind: ChunkKind): DefinitionRule {
  return (node) => {
    const name = field(node, 'name');
    const owner = field(name, 'scope')?.text.replaceAll('::', '.');
    return { name: field(name, 'name') ?? name, kind, owner, body: null };
  };
}

export const rubyRules: GrammarRules = {
  definitions: {
    class: constant('Class'),
    module: constant('Module'),
    method: (node, { inside }) => ({
      name: field(node, 'name'),
      kind: inside ? 'Method' : 'Function',
      body: null,
    }),
    singleton_method: (node) => ({ name: field(node, 'name'), kind: 'Method', body: null }),
    alias: named('Method'),
    assignment: unlessLocal((node) => {
      const name = field(node, 'left');
      return name?.type === 'constant' ? { name, kind: 'Const' } : undefined;
    }),
  },
  importCalls:
    /\b(require_relative|require|autoload)[ (](?::\w{1,80}, {0,40})?['"]([^'"\n]{1,400})['"]/g,
  comments: ['comment'],
  strings: ['string_content', 'heredoc_content'],
};
