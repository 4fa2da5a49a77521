/** What a JavaScript module imports and exports. */
import type { Node } from 'web-tree-sitter';
import { partsOf, type ScopeReader, type ScopeRule } from '../references/scope-reader.ts';
import { addTo, type Expression, either, memberOf } from '../references/scopes.ts';
import { field } from './grammar-rules.ts';

export function hasToken(node: Node, ...tokens: string[]): boolean {
  return node.children.some(({ type }) => tokens.includes(type));
}

export function specifierOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'string' ? node.text.slice(1, -1) : undefined;
}

export function exportAs(reader: ScopeReader, name: Node | string | null, value: Expression): void {
  addTo(reader.file.exports, reader.create('import', name, { value }));
}

export const importStatement: ScopeRule = (node, reader) => {
  const required = partsOf(node).find(({ type }) => type === 'import_require_clause');
  const module = reader.module(specifierOf(field(required ?? node, 'source')) ?? '');
  reader.imported(node, module);
  const clause = required ?? partsOf(node).find(({ type }) => type === 'import_clause');
  for (const part of partsOf(clause)) {
    if (part.type === 'namespace_import')
      reader.declare('import', part.firstNamedChild, { value: module });
    if (part.type === 'identifier') {
      const value = reader.imported(node, either(memberOf(module, 'default'), module));
      reader.declare('import', part, { value });
    }
    for (const each of part.type === 'named_imports' ? partsOf(part) : []) {
      const value = reader.imported(node, reader.member(module, field(each, 'name')));
      reader.declare('import', field(each, 'alias') ?? field(each, 'name'), { value });
    }
  }
  return undefined;
};

export const exportStatement: ScopeRule = (node, reader) => {
  const { exports } = reader.file;
  const specifier = specifierOf(field(node, 'source'));
  const module =
    specifier === undefined ? undefined : reader.imported(node, reader.module(specifier));
  const isDefault = hasToken(node, 'default', '=');
  const isAtTop = reader.scope === reader.top;
  if (module && hasToken(node, '*')) exports.wildcards.push(module);
  for (const part of partsOf(node)) {
    if (part.type === 'namespace_export') exportAs(reader, part.firstNamedChild, module);
    else if (part.type === 'export_clause') {
      for (const each of partsOf(part)) {
        const name = field(each, 'name') as Node;
        const value = module
          ? reader.imported(node, reader.member(module, name))
          : reader.name(name);
        exportAs(reader, field(each, 'alias') ?? name, value);
      }
    } else if (part.type !== 'string') {
      let value: Expression;
      const added = reader.declaredBy(() => {
        value = reader.read(part);
      });
      if (!isAtTop || part.type === 'decorator') continue;
      if (isDefault) exportAs(reader, 'default', value);
      else for (const declaration of added) addTo(exports, declaration);
    }
  }
  return undefined;
};
