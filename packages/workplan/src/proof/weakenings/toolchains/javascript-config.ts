/** Reads a configuration that is a program: the properties of its objects, and the code around them. */
import { MAX_DEPTH } from '@repohub/core';
import jsTokens from 'js-tokens';
import type { Setting } from '../settings.ts';

const AN_OBJECT = '{…}';
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const STARTS_STATEMENT = /^(?:import|export|const|let|var|function|class|module|if|for|process)$/;
const DECLARES = /^(?:const|let|var|function|class)$/;

/** A token, or brackets with what stands between their commas. */
type Node = string | { opener: string; items: Node[][] };

export interface Statement {
  /** The names that it declares or imports. */
  declared: string[];
  /** Its text, without the content of its objects. */
  code: string;
  /** That content, by the keys that lead to each value. */
  properties: Setting[];
}

export function statementsOf(source: string): Statement[] {
  const statements: Node[][] = [];
  let last: Node = ';';
  for (const node of treeOf(source)) {
    const goesOn = typeof last === 'string' && /^(?:export|default|async|else|[.=]|=>)$/.test(last);
    if (last === ';' || (typeof node === 'string' && STARTS_STATEMENT.test(node) && !goesOn))
      statements.push([]);
    if (node !== ';') statements.at(-1)?.push(node);
    last = node;
  }
  return statements.filter((nodes) => nodes.length > 0).map(statementOf);
}

export function namesIn(code: string): string[] {
  return code.replace(/'[^']*'/g, '').match(/[A-Za-z_$][\w$]*/g) ?? [];
}

function statementOf(nodes: Node[]): Statement {
  const properties: Setting[] = [];
  const code = spell(nodes, '', properties);
  const keyword = nodes.findIndex((node) => typeof node === 'string' && DECLARES.test(node));
  const heading =
    nodes[0] === 'import' ? nodes.slice(1, -2) : nodes.slice(keyword + 1, keyword + 2);
  const declares = nodes[0] === 'import' || keyword >= 0;
  const declared = declares ? heading.flatMap(tokensIn).flatMap(namesIn) : [];
  return { declared, code, properties: nodes[0] === 'import' ? [] : properties };
}

function tokensIn(node: Node): string[] {
  return typeof node === 'string' ? [node] : node.items.flat().flatMap(tokensIn);
}

/** The text of the nodes. The properties of objects among them go to `properties` instead. */
function spell(nodes: Node[], path: string, properties: Setting[]): string {
  const parts = nodes.map((node) => {
    if (typeof node === 'string') return node === ';' ? '' : node;
    const { opener, items } = node;
    if (opener !== '{' || !items.every(isProperty)) {
      const inner = items.map((item) => spell(item, path, properties));
      return `${opener}${inner.join(', ')}${CLOSERS[opener]}`;
    }
    for (const item of items) {
      const key = typeof item[0] === 'string' ? item[0].replaceAll("'", '') : 'computed';
      const name = [path, key === '...' ? '…' : key].filter(Boolean).join('.');
      const value = spell(
        item[1] === ':' && key !== 'computed' ? item.slice(2) : item,
        name,
        properties,
      );
      if (value !== AN_OBJECT) properties.push({ name, value });
    }
    return AN_OBJECT;
  });
  return parts
    .filter(Boolean)
    .join(' ')
    .replace(/ \. /g, '.')
    .replace(/(?<=\w) \(/g, '(');
}

function isProperty(item: Node[]): boolean {
  const [first, second] = item;
  const isMethod = item.length === 3 && typeof second === 'object' && second.opener === '(';
  return item.length === 1 || first === '...' || second === ':' || (isMethod && first !== 'if');
}

/** Comments, the kind of quotes and a comma at the end of a list leave no trace. */
function treeOf(source: string): Node[] {
  const top = { opener: '', items: [[]] as Node[][] };
  const open = [top];
  for (const { type, value } of jsTokens(source)) {
    if (/Comment|WhiteSpace|LineTerminator/.test(type)) continue;
    const group = open.at(-1) ?? top;
    const item = group.items.at(-1) ?? [];
    const sign = type === 'Punctuator' ? value : '';
    if (sign in CLOSERS) {
      const inner = { opener: sign, items: [[]] };
      item.push(inner);
      if (open.push(inner) > MAX_DEPTH) throw new SyntaxError('The code nests too deep.');
    } else if (sign === CLOSERS[group.opener]) {
      if (item.length === 0) group.items.pop();
      open.pop();
    } else if (sign === ',' && group !== top) group.items.push([]);
    else item.push(/^(?:String|NoSubstitution)/.test(type) ? `'${value.slice(1, -1)}'` : value);
  }
  if (open.length > 1) throw new SyntaxError('A bracket is not closed.');
  return top.items.flat();
}
