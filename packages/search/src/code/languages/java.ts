import { field, named, packaged, unlessLocal, valueKind } from './grammar-rules.ts';
import {
  endsWith,
  folderNameOf,
  type ImportRules,
  importOf,
  matchesName,
  partsOf,
  qualifiedPathOf,
} from './import-rules.ts';
import { javaScopes } from './java-scopes.ts';
import { javaTests } from './java-tests.ts';
import type { Language } from './language.ts';

const fields = unlessLocal((node, surroundings) =>
  node.childrenForFieldName('declarator').flatMap((declarator) => {
    const name = field(declarator, 'name');
    return name ? [{ name, kind: valueKind(name, surroundings) }] : [];
  }),
);

/** Java and Kotlin import each other's classes. */
export const jvmImports: ImportRules = {
  moduleOf: (file) => file.replace(/\.(?:java|kts?)$/i, ''),
  resolves(site, target) {
    if (!/^(?:java|kotlin)$/.test(target.language ?? '') || site.importer === target.file)
      return false;
    const parts = partsOf(site);
    if (matchesName(parts, target)) return true;
    // The last part may be a static member or a nested class.
    return parts.length > 2 && endsWith(qualifiedPathOf(target), parts.slice(0, -1).join('/'));
  },
  otherNamesOf: folderNameOf,
  crossesLanguages: true,
  reach: 'folder',
};

export const java: Language = {
  name: 'java',
  endings: ['java'],
  parser: {
    wasm: packaged('java'),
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
    comments: ['line_comment', 'block_comment'],
    strings: ['string_literal'],
  },
  scopes: javaScopes,
  tests: javaTests,
  imports: {
    ...jvmImports,
    nodes: { import_declaration: (node) => importOf(node.firstNamedChild, 'import') },
  },
};
