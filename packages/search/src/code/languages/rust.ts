import { posix as path } from 'node:path';
import {
  type DefinitionRule,
  field,
  named,
  namedFunction,
  packaged,
  unlessLocal,
} from './grammar-rules.ts';
import { beside, type ImportSite, type ImportTarget, importOf } from './import-rules.ts';
import type { Language } from './language.ts';
import { rustDoctests } from './rust-doctests.ts';
import { rustTests } from './rust-tests.ts';

/** A macro whose braces hold items. Its name is at least as long as the `mod m_` that replaces it. */
const ITEM_MACRO =
  /^( {0,4})(?!quote)([\w:]{5,80}!)(?= ?\{\s{1,200}(?:#!?\[|\/\/|(?:pub|fn|impl|struct|enum|mod|use|trait|const|static|type|unsafe)\b))/gm;
const STAND_IN = 'm_';
const MAX_USE_TOKENS = 500;

const implementation: DefinitionRule = (node) => {
  const type = field(node, 'type');
  const name = type?.descendantsOfType(['type_identifier', 'primitive_type'])[0] ?? type;
  const trait = field(node, 'trait')?.descendantsOfType('type_identifier')[0];
  const title = trait ? `impl ${trait.text} for ${name?.text}` : `impl ${name?.text}`;
  return { name, kind: 'Impl', title, memberMark: trait?.text };
};

function moduleOf(file: string): string {
  return file.replace(/(?:^|\/)(?:mod|lib)\.rs$|\.rs$/i, '');
}

function resolves({ imported, importer, kind }: ImportSite, { file }: ImportTarget): boolean {
  const treePathOf = (name: string): string => moduleOf(name).replace(/(^|\/)src\/main$/, '$1src');
  const wanted = treePathOf(file);
  const own = treePathOf(importer);
  if (kind === 'mod')
    return [path.join(own, imported), beside(importer, imported)].includes(wanted);

  const sourceFolderOf = (name: string): string => /^(?:.*\/)?src(?=\/)/.exec(name)?.[0] ?? '.';
  const crateName = path.basename(path.dirname(sourceFolderOf(file))).replaceAll('-', '_');
  return usePaths(imported).some(([first = '', ...rest]) => {
    const starts = new Map([
      [crateName, sourceFolderOf(file)],
      ['crate', sourceFolderOf(importer)],
      ['super', path.dirname(own)],
      ['self', own],
    ]);
    let reached = starts.get(first) ?? path.join(own, first);
    // Every path passes through its crate's root, so only one that ends just below it counts.
    if (reached === wanted && (!starts.has(first) || rest.length <= 1)) return true;
    return rest.some((name) => {
      reached = name === 'super' ? path.dirname(reached) : path.join(reached, name);
      return reached === wanted;
    });
  });
}

/** Expands a `use` tree: `a::{b, c::d}` has two paths. */
function usePaths(argument: string): string[][] {
  const paths: string[][] = [];
  const prefixes: string[][] = [[]];
  let current: string[] = [];
  const tokens = argument.replace(/\bas \w+/g, '').match(/\w+|[{},]/g) ?? [];
  for (const token of [...tokens.slice(0, MAX_USE_TOKENS), ',']) {
    const prefix = prefixes.at(-1) ?? [];
    if (token === '{') prefixes.push([...prefix, ...current]);
    else if (token !== ',' && token !== '}') {
      current.push(token);
      continue;
    } else if (current.length > 0) paths.push([...prefix, ...current]);
    if (token === '}') prefixes.pop();
    current = [];
  }
  return paths;
}

export const rust: Language = {
  name: 'rust',
  endings: ['rs'],
  parser: {
    wasm: packaged('rust'),
    definitions: {
      function_item: namedFunction,
      function_signature_item: namedFunction,
      struct_item: named('Struct'),
      union_item: named('Struct'),
      enum_item: named('Enum'),
      enum_variant: named('Const'),
      trait_item: named('Trait'),
      impl_item: implementation,
      // An associated type in an impl only fills in what its trait declares.
      type_item: (node, { inside }) =>
        inside === 'Impl' ? undefined : { name: field(node, 'name'), kind: 'TypeAlias' },
      mod_item: (node) => {
        const name = field(node, 'name');
        const isReal = name?.text !== STAND_IN && field(node, 'body') !== null;
        return isReal ? { name, kind: 'Module' } : undefined;
      },
      const_item: unlessLocal(named('Const')),
      static_item: unlessLocal(named('Variable')),
      macro_definition: named('Macro'),
    },
    comments: ['line_comment', 'block_comment'],
    strings: ['string_literal', 'raw_string_literal'],
    preambles: ['attribute_item'],
    // The grammar sees only tokens in a macro's braces, but items in a module's.
    prepare: (text) =>
      text.replace(
        ITEM_MACRO,
        (_, indent: string, macro: string) => indent + `mod ${STAND_IN}`.padEnd(macro.length),
      ),
  },
  tests: rustTests,
  doctests: rustDoctests,
  imports: {
    nodes: {
      use_declaration: (node) => importOf(field(node, 'argument'), 'use'),
      extern_crate_declaration: (node) => importOf(field(node, 'name'), 'crate'),
      mod_item: (node) => (field(node, 'body') ? [] : importOf(field(node, 'name'), 'mod')),
    },
    moduleOf,
    resolves,
    // A crate is named after the folder that holds its `src`.
    otherNamesOf: ({ module }) =>
      path.basename(module) === 'src'
        ? [path.basename(path.dirname(module)).replaceAll('-', '_')]
        : [],
    namelessImport: 'use (?:super|crate)::',
  },
};
