/**
 * Swift's files reach each other without imports, so only its types' names show what a file depends on.
 * Those are resolved here. Other names have no site, and go by their spelling.
 */
import { posix as path } from 'node:path';
import type { Node } from 'web-tree-sitter';
import {
  block,
  partsOf,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { Layout, ModuleFinder, ScopeRules } from '../references/scope-rules.ts';
import {
  addTo,
  type Declaration,
  type Expression,
  instanceOf,
  newScope,
} from '../references/scopes.ts';
import { declarersAmong } from './class-scopes.ts';
import { childOfType, field } from './grammar-rules.ts';

const TYPE_HEAD = /\b(?:class|struct|enum|actor|protocol|typealias)[ \t]+(\w+)/g;
const TYPE_NAME = /^_*[A-Z]/;
const OWN_MODULE = '';

/** The folder of a file's target in a Swift package. Only Xcode knows its own, so any other is the project's. */
export function moduleOf(file: string): string {
  return /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)/.exec(file)?.[0] ?? '.';
}

/** A type is looked for in the module's folder, and else in the whole project. */
function swiftModules(layout: Layout): ModuleFinder {
  let declarers: ((name: string) => string[]) | undefined;
  const isSwift = (file: string): boolean => file.endsWith('.swift');
  return (specifier, importer) => ({
    files: [],
    filesDeclaring(name) {
      declarers ??= declarersAmong(layout.filesBelow('.').filter(isSwift), TYPE_HEAD, layout);
      const all = declarers(name);
      if (specifier !== OWN_MODULE)
        return all.filter((file) => path.dirname(file).split('/').includes(specifier));
      return all.filter((file) => moduleOf(file) === moduleOf(importer));
    },
  });
}

function declareType(node: Node, reader: ScopeReader, kind: Declaration['kind']): Declaration {
  const isInterface = node.type === 'protocol_declaration';
  const type = reader.declareHere(kind, field(node, 'name'), { isInterface });
  const isPrivate = /private/.test(childOfType(node, 'modifiers')?.text ?? '');
  if (!type.owner && !type.isLocal && !isPrivate) addTo(reader.file.exports, type);
  return type;
}

const typeDeclaration: ScopeRule = (node, reader) => {
  const name = field(node, 'name');
  const isExtension = field(node, 'declaration_kind')?.text === 'extension';
  const type = isExtension
    ? reader.extend(reader.read(name), name?.descendantsOfType('type_identifier').at(-1)?.text)
    : declareType(node, reader, 'type');
  const scope = { ...newScope(reader.scope), wildcards: [reader.receiverOf(type)] };
  const parts = partsOf(node).filter(({ id }) => id !== name?.id);
  const isBase = (part: Node): boolean => part.type === 'inheritance_specifier';
  reader.inherit(
    type,
    parts.filter(isBase).flatMap((base) => reader.parts(base)),
  );
  reader.inBodyOf(type, scope, () => {
    for (const part of parts) if (!isBase(part)) reader.read(part);
  });
  return undefined;
};

const nodes: Record<string, ScopeRule> = {
  source_file(node, reader) {
    reader.file.exports = newScope();
    reader.top.wildcards.push(reader.module(OWN_MODULE));
    return void reader.parts(node);
  },
  import_declaration(node, reader) {
    const module = childOfType(node, 'identifier')?.firstNamedChild;
    return void reader.top.wildcards.push(reader.module(module?.text ?? ''));
  },
  ...sameFor('class_declaration protocol_declaration', typeDeclaration),
  ...sameFor('typealias_declaration associatedtype_declaration', (node, reader) => {
    const alias = declareType(node, reader, 'alias');
    const others = partsOf(node).filter(({ startIndex }) => startIndex > alias.at);
    alias.value = reader.inScope(() => others.map((each) => reader.read(each)).at(-1));
    return undefined;
  }),
  type_parameter(node, reader) {
    const [name, bound] = partsOf(node);
    return void reader.declare('typeParameter', name, { value: reader.read(bound) });
  },
  ...sameFor('function_declaration init_declaration subscript_declaration lambda_literal', block),
  user_type: (node, reader) =>
    instanceOf(
      partsOf(node).reduce((of: Expression, part, at) => {
        if (part.type === 'type_identifier')
          return at === 0 ? reader.openName(part, 'type') : reader.member(of, part);
        reader.read(part);
        return of;
      }, undefined),
    ),
  simple_identifier: (node, reader) =>
    TYPE_NAME.test(node.text) && !/^(?:prefix_exp|enum_entry|pattern)/.test(node.parent?.type ?? '')
      ? reader.openName(node, 'type')
      : undefined,
  navigation_expression(node, reader) {
    const holder = reader.field(node, 'target');
    const name = field(field(node, 'suffix'), 'suffix');
    return TYPE_NAME.test(name?.text ?? '') ? reader.member(holder, name) : undefined;
  },
  call_expression(node, reader) {
    const [callee, suffix] = partsOf(node);
    reader.call(reader.read(callee), suffix);
    return undefined;
  },
};

const EXTENSION_HEAD = /\bextension[ \t]+[\w.]+/g;

export const swiftScopes: ScopeRules = {
  nodes,
  manifests: [],
  modules: swiftModules,
  extensions: {
    heads: EXTENSION_HEAD,
    groupOf: (file, layout) => layout.filesBelow(moduleOf(file)),
  },
};
