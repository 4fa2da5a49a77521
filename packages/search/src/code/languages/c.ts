import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';
import { withoutMacros } from './c-preprocessor.ts';
import { skimC } from './c-skimmer.ts';
import { cTests, withSectionsAsConditions } from './c-tests.ts';
import {
  type Definition,
  type DefinitionRule,
  field,
  functionKind,
  type Grammar,
  named,
  packaged,
  type Surroundings,
  unlessLocal,
} from './grammar-rules.ts';
import { type ImportRules, importOf, matchesPath } from './import-rules.ts';
import type { Language } from './language.ts';

const MACRO_NAME = /^[A-Z][A-Z0-9]*_[A-Z0-9_]+$|^[A-Z]{6,}$/;

interface Declared {
  name: Node | null;
  owner: string | undefined;
  isFunction: boolean;
}

/** Goes down through pointers, arrays, parameters and qualifiers to the name. */
function declaredBy(declarator: Node | null): Declared {
  const owners: string[] = [];
  let isFunction = false;
  let node = declarator;
  while (node) {
    const { type } = node;
    if (type === 'qualified_identifier') {
      const scope = field(node, 'scope');
      if (scope) owners.push((field(scope, 'name') ?? scope).text);
      node = field(node, 'name');
    } else if (type === 'template_function' || type === 'template_type') {
      node = field(node, 'name');
    } else if (type.endsWith('_declarator')) {
      // The last of these decides: `int (*handler)(void)` declares a pointer.
      if (type === 'function_declarator') isFunction = true;
      if (type === 'pointer_declarator') isFunction = false;
      node = field(node, 'declarator') ?? node.firstNamedChild;
    } else break;
  }
  return { name: node, owner: owners.join('.') || undefined, isFunction };
}

const functionDefinition: DefinitionRule = (node, surroundings) => {
  // A macro such as `for_each(x) {` parses as a function. One in the first column is real, though:
  // it only seems to be local, because `#if` hid the closing brace before it.
  if (surroundings.isLocal && node.startPosition.column > 0) return undefined;
  const { name, owner, isFunction } = declaredBy(field(node, 'declarator'));
  if (!isFunction) return undefined;
  return { name, owner, kind: owner ? 'Method' : functionKind(surroundings) };
};

function declarations(node: Node, surroundings: Surroundings): Definition[] {
  return node.childrenForFieldName('declarator').flatMap((declarator): Definition[] => {
    const { name, owner, isFunction } = declaredBy(declarator);
    // A declaration with no type is a constructor's, or a macro such as `DISALLOW_COPY(Cart);`.
    if (isFunction && !field(node, 'type') && MACRO_NAME.test(name?.text ?? '')) return [];
    if (isFunction) return [{ name, owner, kind: functionKind(surroundings), isDeclaration: true }];
    if (node.type === 'field_declaration')
      return node.firstChild?.text === 'static' ? [{ name, kind: 'Field' }] : [];
    return [{ name, owner, kind: 'Variable', isDeclaration: node.firstChild?.text === 'extern' }];
  });
}

function withBody(kind: ChunkKind): DefinitionRule {
  return (node) => {
    if (!field(node, 'body')) return undefined;
    const { name, owner } = declaredBy(field(node, 'name'));
    return { name, owner, kind };
  };
}

const BODY_KINDS: Record<string, ChunkKind> = {
  struct_specifier: 'Struct',
  union_specifier: 'Struct',
  enum_specifier: 'Enum',
};

/** `typedef struct { … } name` is how C names a struct. */
const typeDefinition: DefinitionRule = (node) => {
  const type = field(node, 'type');
  const isUnnamedBody = field(type, 'body') !== null && field(type, 'name') === null;
  const { name } = declaredBy(field(node, 'declarator'));
  const kind = isUnnamedBody ? BODY_KINDS[type?.type ?? ''] : undefined;
  if (kind) return { name, kind, body: field(type, 'body') };
  const isSameName = name?.text === field(type, 'name')?.text;
  return [{ name, kind: 'TypeAlias', isDeclaration: isSameName }];
};

const cGrammar: Grammar = {
  wasm: packaged('c'),
  definitions: {
    function_definition: functionDefinition,
    declaration: unlessLocal(declarations),
    struct_specifier: withBody('Struct'),
    union_specifier: withBody('Struct'),
    enum_specifier: withBody('Enum'),
    enumerator: named('Const'),
    type_definition: typeDefinition,
    preproc_def: named('Macro'),
    preproc_function_def: named('Macro'),
  },
  comments: ['comment'],
  strings: ['string_literal', 'raw_string_literal', 'system_lib_string'],
  prepare: withoutMacros,
  skim: (text) => skimC(text, false),
};

const cppGrammar: Grammar = {
  ...cGrammar,
  wasm: packaged('cpp'),
  definitions: {
    ...cGrammar.definitions,
    class_specifier: withBody('Class'),
    field_declaration: unlessLocal(declarations),
    namespace_definition: named('Module'),
    alias_declaration: unlessLocal(named('TypeAlias')),
    concept_definition: named('Trait'),
  },
  closures: ['lambda_expression'],
  preambles: ['template_parameter_list'],
  prepare: (text) => withSectionsAsConditions(withoutMacros(text)),
  skim: (text) => skimC(text, true),
};

const imports: ImportRules = {
  nodes: { preproc_include: (node) => importOf(field(node, 'path'), 'include') },
  moduleOf: (file) => file,
  resolves: (site, { file }) => matchesPath(site, file),
  crossesLanguages: true,
};

export const c: Language = {
  // Other files include a header, and with it what is static there.
  isFileLocal: (path, signature) => path.endsWith('.c') && /^static\b/.test(signature),
  name: 'c',
  endings: ['c', 'h'],
  parser: cGrammar,
  tests: cTests,
  imports,
};

export const cpp: Language = {
  name: 'cpp',
  aliases: ['c++'],
  endings: ['cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx', 'ipp', 'inl'],
  borrowedEndings: ['h'],
  signs:
    /^[ \t]*(?:class \w[^;\n]*$|namespace \w|template ?<|(?:public|private):|#include <[a-z_]+>)|\bstd::\w|\) const ?[{;]/m,
  parser: cppGrammar,
  tests: cTests,
  roles: { test: /_unittest\.\w+$/ },
  imports,
};
