import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';
import {
  type Definition,
  type DefinitionRule,
  field,
  packaged,
  unlessLocal,
} from './grammar-rules.ts';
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

/** The calls that define a method for each name given, and the endings of those methods. */
const DEFINING_EACH: [RegExp, string[]][] = [
  [/^(?:[cm]?attr_accessor|class_attribute)$/, ['', '=']],
  [/^[cm]?attr_writer$/, ['=']],
  [/^(?:[cm]?attr_reader|attr|delegate|def_delegators)$/, ['']],
];
/** These define the method that their first argument names. The later ones are those of Rails. */
const DEFINING_FIRST =
  /^(?:define_method|define_singleton_method|alias_method|alias_attribute|scope|attribute|belongs_to|has_one|has_many|has_and_belongs_to_many)$/;
const TYPE_MAKERS: Record<string, ChunkKind> = {
  'Struct.new': 'Struct',
  'Data.define': 'Struct',
  'Class.new': 'Class',
  'Module.new': 'Module',
};
const LITERAL_NAME = /^(?::?["']|:)?(\w+[?!=]?)["']?$/;
const ASSIGNS = /^ *(?:\|\||&&|[-+*/%|&^]|<<)?=(?![=~>])/;

function methodNamed(name: Node | null | undefined, ending = ''): Definition[] {
  const spelling = LITERAL_NAME.exec(name?.text ?? '')?.[1];
  return spelling ? [{ name, spelling: spelling + ending, kind: 'Method', body: null }] : [];
}

function makerOf(call: Node | null): ChunkKind | undefined {
  return TYPE_MAKERS[
    `${field(call, 'receiver')?.text.replace(/^::/, '')}.${field(call, 'method')?.text}`
  ];
}

const definingCall: DefinitionRule = (node, { inside, isLocal }) => {
  const callee = field(node, 'method')?.text ?? '';
  const endings = DEFINING_EACH.find(([callees]) => callees.test(callee))?.[1];
  const isMaker = /^(?:new|define)$/.test(callee) && makerOf(node) === 'Struct';
  if (!endings && !isMaker && !DEFINING_FIRST.test(callee) && callee !== 'def_delegator')
    return undefined;
  const given = field(node, 'arguments')?.namedChildren ?? [];
  const names = given.filter(({ type }) =>
    /^(?:simple_symbol|delimited_symbol|string)$/.test(type),
  );
  if (isMaker) {
    const members = isLocal || !inside ? [] : names.filter(({ type }) => type !== 'string');
    return members
      .flatMap((name) => methodNamed(name))
      .map((each) => ({ ...each, kind: 'Field', node: each.name as Node }));
  }
  const isOwn = (field(node, 'receiver')?.text ?? 'self') === 'self';
  if (!isOwn || (!callee.startsWith('define_') && (isLocal || !inside))) return undefined;
  // `def_delegator` and `def_delegators` first name what they delegate to.
  if (callee === 'def_delegator') return methodNamed(names.at(-1));
  if (!endings) return names[0]?.id === given[0]?.id ? methodNamed(names[0])[0] : undefined;
  const own = names.filter(({ id }) => callee !== 'def_delegators' || id !== given[0]?.id);
  return own.flatMap((name) => endings.flatMap((ending) => methodNamed(name, ending)));
};

/** `save!` is not `save`, and `note=` is used only where something is assigned to `.note`. */
function isPartOfLongerName(text: string, start: number, end: number, wanted: string): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 9), start), text.substr(end, 40)];
  const isSetter = /\bdef (?:self\.)?$/.test(before) && after.startsWith('=');
  if (!/\w=$/.test(wanted)) return isSetter || /^[!?](?!=)/.test(after);
  return (
    isSetter ||
    !(before.endsWith('.') ? ASSIGNS.test(after) : before.endsWith(':') && /^=(?!>)/.test(after))
  );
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
      alias(node) {
        const name = field(node, 'name');
        return { name, spelling: name?.text.replace(/^:/, ''), kind: 'Method' };
      },
      call: definingCall,
      assignment: unlessLocal((node) => {
        const name = field(node, 'left');
        if (name?.type !== 'constant') return undefined;
        return { name, kind: makerOf(field(node, 'right')) ?? 'Const' };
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
  usedAs: (name) => name.replace(/(?<=\w)=$/, ''),
  isPartOfLongerName,
};
