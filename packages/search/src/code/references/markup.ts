/** Resolves the names in a template, which no grammar reads, by the declarations of the file's script. */
import type { SourceText } from '../symbols/source-text.ts';
import type { ScopeReader } from './scope-reader.ts';
import type { Expression } from './scopes.ts';

/** A string, or a chain of names such as `cart?.items.length`. */
const CHAIN = /'[^'\n]*'|"[^"\n]*"|(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$][\w$]*)*/g;
const KEY_OF_OBJECT = /^[{,]\s*[\w$]+\s*:/;
const MAX_KEY_LEAD = 80;

export function readMarkup({ text, embedded }: SourceText, reader: ScopeReader): void {
  const ownNames = new Set(embedded?.ownNames);
  const { top: scope, file } = reader;
  for (const { start, end } of embedded?.expressions ?? []) {
    const expression = text.slice(start, end);
    for (const { 0: chain, index } of expression.matchAll(CHAIN)) {
      const [first = ''] = chain.split(/[?!.]/, 1);
      const lead = expression
        .slice(Math.max(0, index - MAX_KEY_LEAD), index)
        .trimEnd()
        .slice(-1);
      const isKey = KEY_OF_OBJECT.test(lead + expression.substr(index, chain.length + 2));
      if (isKey || ownNames.has(first) || !scope.names.has(first)) continue;

      let of: Expression;
      let at = 0;
      for (const { 0: name, index: offset } of chain.matchAll(/[\w$]+/g)) {
        at = start + index + offset;
        of = reader.site(at, of ? { op: 'member', of, name, at } : { op: 'name', name, scope, at });
      }
      if (expression[index + chain.length] === '(' || text[start - 1] === '<') file.calls.add(at);
    }
  }
  for (const { name, start: at, end } of embedded?.tags ?? []) {
    file.calls.add(at);
    if (scope.names.has(name)) reader.site(at, { op: 'name', name, scope, at });
    else {
      file.sites.delete(at);
      file.imports.push({ at: at - '<'.length, end, imported: reader.module(`<${name}`) });
    }
  }
}
