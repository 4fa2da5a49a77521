import type { Node } from 'web-tree-sitter';
import {
  type Definition,
  type DefinitionRule,
  field,
  type Grammar,
  named,
  packaged,
  unlessLocal,
} from './grammar-rules.ts';
import { type ImportRules, importOf, packageNameOf } from './import-rules.ts';
import { javascriptScopes } from './javascript-scopes.ts';
import { javascriptTests } from './javascript-tests.ts';
import type { Language } from './language.ts';

const FUNCTIONS = ['arrow_function', 'function_expression', 'generator_function'];
const LITERAL_PARTS = ['object', 'pair', 'arguments', 'call_expression'];
const FOLDER_ENTRY = /(?:^|\/)index(?:\.d)?(?:\.[cm]?[jt]sx?|\.vue)?$/;
const ENDING = /(?:\.d)?\.[cm]?[jt]sx?$|\.vue$/i;
/** Without a semicolon, the grammar takes a signature's `<T>` for part of the type on the line before. */
const BEFORE_GENERIC_SIGNATURE =
  /^((?![ \t]*(?:\/\/|\/?\*)).*(?:[\w\]}]|(?<!=)>)\n(?:[ \t]*(?:\/\/.*|\/?\*.*)?\n){0,40}[ \t]*)[ \t](?=<[\nA-Z])/gm;
const MAX_KEYS = 6;
const MAX_KEY_LENGTH = 60;
const EXPORT_OBJECT = /^(?:module\.exports|module|exports|this)(?:\.|$)|\.prototype$/g;

function isFunction(node: Node | null): boolean {
  return node !== null && FUNCTIONS.includes(node.type);
}

const variable: DefinitionRule = (node, { isLocal }) => {
  const value = field(node, 'value');
  const isCallback =
    value?.type === 'call_expression' && /useCallback$/.test(field(value, 'function')?.text ?? '');
  if (isLocal && !isFunction(value) && !isCallback) return undefined;
  const name = field(node, 'name');
  if (name?.type === 'object_pattern' && node.parent?.parent?.type === 'export_statement') {
    const names = name.namedChildren.map((each) => field(each, 'value') ?? each);
    return names
      .filter(({ type }) => type.includes('identifier'))
      .map((each) => ({ name: each, kind: 'Const' }));
  }
  if (name?.type !== 'identifier') return undefined;
  if (isFunction(value)) return { name, kind: 'Function', body: field(value, 'body') };
  if (isCallback) return { name, kind: 'Function' };
  if (value?.type === 'class') return { name, kind: 'Class', body: field(value, 'body') };
  if (/^require\(/.test(value?.text ?? '')) return undefined;
  return { name, kind: node.parent?.firstChild?.type === 'const' ? 'Const' : 'Variable' };
};

/** `Router.prototype.use = function () {}`, also as the first of a chain of assignments. */
const assignment: DefinitionRule = (node) => {
  let value = field(node, 'right');
  if (value?.type === 'assignment_expression') value = field(value, 'right');
  const target = field(node, 'left');
  if (!isFunction(value) || target?.type !== 'member_expression') return undefined;

  const body = field(value, 'body');
  if (target.text === 'module.exports') {
    return { name: field(value, 'name') ?? field(target, 'property'), kind: 'Function', body };
  }
  const owner = field(target, 'object')?.text.replace(EXPORT_OBJECT, '') ?? '';
  const name = field(target, 'property');
  return /^[\w$.]+$/.test(owner)
    ? { name, kind: 'Method', owner, body }
    : { name, kind: 'Function', body };
};

function member(name: Node | null, value: Node | null): Definition {
  return isFunction(value)
    ? { name, kind: 'Method', body: field(value, 'body') }
    : { name, kind: 'Field' };
}

const property: DefinitionRule = (node) => {
  const value = field(node, 'value');
  const key = isFunction(value) ? field(node, 'key') : null;
  return key?.type === 'property_identifier'
    ? { ...member(key, value), owner: keysAround(node) }
    : undefined;
};

/** `users` for a member of `{ users: { … } }`, also where a call wraps the inner object. */
function keysAround(node: Node): string | undefined {
  const keys: string[] = [];
  for (let outer = node.parent; outer && LITERAL_PARTS.includes(outer.type); outer = outer.parent) {
    const key = outer.type === 'pair' ? field(outer, 'key')?.text.replace(/['"]/g, '') : undefined;
    if (key && keys.unshift(key.slice(0, MAX_KEY_LENGTH)) === MAX_KEYS) break;
  }
  return keys.join('.') || undefined;
}

const unnamedDefault: DefinitionRule = (node) => {
  const value = field(node, 'value');
  // As in `export default memo(function Card() {})`.
  const wrapped = field(value, 'arguments')?.firstNamedChild ?? null;
  if (isFunction(wrapped))
    return { name: field(wrapped, 'name'), kind: 'Function', body: field(wrapped, 'body') };
  if (!isFunction(value) && value?.type !== 'class') return undefined;
  const name = node.children.find((child) => child.type === 'default');
  return { name, kind: isFunction(value) ? 'Function' : 'Class', body: field(value, 'body') };
};

/** TypeScript and TSX use the same rules, with grammars of their own. */
const grammar: Grammar = {
  wasm: packaged('javascript'),
  definitions: {
    function_declaration: named('Function'),
    generator_function_declaration: named('Function'),
    function_signature: (node) => ({
      name: field(node, 'name'),
      kind: 'Function',
      isDeclaration: true,
    }),
    class_declaration: named('Class'),
    abstract_class_declaration: named('Class'),
    method_definition: (node) => ({
      name: field(node, 'name'),
      kind: 'Method',
      owner: keysAround(node),
    }),
    abstract_method_signature: named('Method'),
    method_signature: unlessLocal((node, { inside }) => ({
      name: field(node, 'name'),
      kind: 'Method',
      isDeclaration: inside === 'Class',
    })),
    property_signature: unlessLocal((node, { inside }) => {
      const isMethod = field(node, 'type')?.firstNamedChild?.type === 'function_type';
      const isMember = inside === 'Interface' || inside === 'TypeAlias';
      return isMethod && isMember ? [{ name: field(node, 'name'), kind: 'Method' }] : undefined;
    }),
    field_definition: (node) => member(field(node, 'property'), field(node, 'value')),
    public_field_definition: (node) => member(field(node, 'name'), field(node, 'value')),
    interface_declaration: named('Interface'),
    type_alias_declaration: named('TypeAlias'),
    enum_declaration: named('Enum'),
    enum_body: (node) =>
      node.namedChildren
        .filter(({ type }) => type !== 'comment')
        .map((each) => ({ name: field(each, 'name') ?? each, kind: 'Const', node: each })),
    internal_module: named('Module'),
    variable_declarator: variable,
    assignment_expression: assignment,
    pair: property,
    export_statement: unnamedDefault,
  },
  comments: ['comment'],
  strings: ['string_fragment', 'regex_pattern', 'jsx_text'],
  closures: FUNCTIONS,
  preambles: ['decorator'],
};

function moduleOf(file: string): string {
  return file.replace(FOLDER_ENTRY.test(file) ? FOLDER_ENTRY : ENDING, '');
}

/** `$close` is not `close`. */
function isPartOfLongerName(text: string, start: number, end: number): boolean {
  return text[start - 1] === '$' || (text[end] === '$' && text[end + 1] !== '{');
}

const imports: ImportRules = {
  nodes: {
    import_statement: (node) => importOf(field(node, 'source'), 'import'),
    export_statement: (node) => importOf(field(node, 'source'), 'export'),
  },
  calls: /\b(require|import)\(\s{0,80}(?:\/\*[^*]{0,200}\*\/\s{0,80})?['"]([^'"\n]{1,400})['"]/g,
  moduleOf,
  reach: 'imports',
  otherNamesOf: ({ file }, root) => packageNameOf(root, file, 'package.json', /"name": ?"(.+?)"/),
  namelessImport: `['"][./]+(?:index[.a-z]*)?['"]`,
};

export const javascript: Language = {
  name: 'javascript',
  endings: ['js', 'jsx', 'mjs', 'cjs'],
  shebang: /^#!.*\bnode\b/,
  parser: grammar,
  scopes: javascriptScopes,
  tests: javascriptTests,
  isPartOfLongerName,
  imports,
};

export const typescript: Language = {
  name: 'typescript',
  endings: ['ts', 'mts', 'cts'],
  borrowedEndings: ['tsx'],
  parser: {
    ...grammar,
    wasm: packaged('typescript'),
    prepare: (text) => text.replace(BEFORE_GENERIC_SIGNATURE, '$1;'),
  },
  scopes: javascriptScopes,
  tests: javascriptTests,
  isPartOfLongerName,
  imports,
  roles: { declarations: /\.d\.[cm]?ts$/ },
};

export const tsx: Language = {
  name: 'tsx',
  endings: ['tsx'],
  parser: { ...grammar, wasm: packaged('tsx') },
  scopes: javascriptScopes,
  tests: javascriptTests,
  isPartOfLongerName,
  imports,
};
