import { posix as path } from 'node:path';
import {
  type DefinitionRule,
  field,
  named,
  namedFunction,
  packaged,
  unlessLocal,
} from './grammar-rules.ts';
import { importOf, packageNameOf } from './import-rules.ts';
import type { Language } from './language.ts';
import { rustDoctests } from './rust-doctests.ts';
import { withMacrosAsItems } from './rust-macros.ts';
import { MACRO_STAND_IN } from './rust-paths.ts';
import { rustScopes } from './rust-scopes.ts';
import { rustTests } from './rust-tests.ts';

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
        const isReal = name?.text !== MACRO_STAND_IN && field(node, 'body') !== null;
        return isReal ? { name, kind: 'Module' } : undefined;
      },
      const_item: unlessLocal(named('Const')),
      static_item: unlessLocal(named('Variable')),
      macro_definition: named('Macro'),
    },
    comments: ['line_comment', 'block_comment'],
    strings: ['string_literal', 'raw_string_literal'],
    preambles: ['attribute_item'],
    prepare: withMacrosAsItems,
  },
  scopes: rustScopes,
  tests: rustTests,
  doctests: rustDoctests,
  imports: {
    nodes: {
      use_declaration: (node) => importOf(field(node, 'argument'), 'use'),
      extern_crate_declaration: (node) => importOf(field(node, 'name'), 'crate'),
      mod_item: (node) => (field(node, 'body') ? [] : importOf(field(node, 'name'), 'mod')),
    },
    moduleOf,
    reach: 'imports',
    otherNamesOf: ({ file, module }, root) =>
      path.basename(module) === 'src'
        ? packageNameOf(root, file, 'Cargo.toml', /^name ?= ?"(.+)"/m).map((name) =>
            name.replaceAll('-', '_'),
          )
        : [],
    namelessImport: 'use (?:super|crate)::',
  },
};
