import type { ChunkKind } from '../symbols/outline.ts';
import { type DefinitionRule, field, named, packaged, unlessLocal } from './grammar-rules.ts';
import { matchesPath } from './import-rules.ts';
import type { Language } from './language.ts';
import { rubyTests } from './ruby-tests.ts';

/** The name may be qualified, as in `class Billing::Invoice`. */
function constant(kind: ChunkKind): DefinitionRule {
  return (node) => {
    const name = field(node, 'name');
    const owner = field(name, 'scope')?.text.replaceAll('::', '.');
    return { name: field(name, 'name') ?? name, kind, owner, body: null };
  };
}

export const ruby: Language = {
  name: 'ruby',
  endings: ['rb', 'rake', 'gemspec'],
  shebang: /^#!.*\bruby\b/,
  parser: {
    wasm: packaged('ruby'),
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
    comments: ['comment'],
    strings: ['string_content', 'heredoc_content'],
  },
  tests: rubyTests,
  imports: {
    calls:
      /\b(require_relative|require|autoload)[ (](?::\w{1,80}, {0,40})?['"]([^'"\n]{1,400})['"]/g,
    moduleOf: (file) => file.replace(/\.rb$/, ''),
    resolves(site, { file, language, module }) {
      const isRelative = site.kind === 'require_relative';
      return [file, language === 'ruby' ? module : file].some((name) =>
        matchesPath(site, name, isRelative),
      );
    },
    crossesLanguages: true,
  },
  // `save!` is not `save`.
  isPartOfLongerName: (text, _start, end) => /^[!?](?!=)/.test(text.slice(end, end + 2)),
};
