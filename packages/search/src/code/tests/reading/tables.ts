/** Finds the lists whose rows are cases. A new row adds a case, but a new item elsewhere is a change. */
import { asserts } from '../syntax/effects.ts';
import { argumentsOf, calleeOf, pathOf } from '../syntax/names.ts';
import { ASSIGNMENTS, BLOCKS, DECLARATIONS, LISTS, LOOPS } from '../syntax/node-types.ts';
import type { Syntax } from '../syntax/syntax.ts';

const TAKES_ROWS = /(?:^|\.)(?:parametrize|each|for|expand|with|ValuesIn)$/;
const LISTS_ROWS = /^(?:(?:testing\.)?Values|GENERATE)$/;
const VISITS_ROWS = /\.(?:forEach|for_each|each\w*|map)$/;
const HOLDS_ROWS = /^@\w+Source\b|^(?:params|ids)\s*=/;
const PROVIDER = /provider|^provide|data$|cases$/i;
const NAMES_PROVIDER = /(?:Source|Provider|MemberData)\W{1,5}(?:nameof\()?(\w+)/g;
const WRAPS_LIST =
  /^(?:composite_literal|expression_list|reference_exp|argument$|.*array_creation)/;
const LISTS_ITEMS = /^(?:enumerate|sorted|Object\.(?:entries|values|keys)|(?:List|Stream)\.of)$/;

/** `nodes` are all of one file's, after its tests were cut out. */
export function markTables(nodes: Syntax[]): void {
  const tableNames = new Set<string>();
  const mentions = nodes[0]?.source.text.matchAll(NAMES_PROVIDER) ?? [];
  const providers = new Set(Array.from(mentions, ([, name]) => name));
  for (const rows of nodes.flatMap((node) => rowsUsedBy(node, providers))) {
    const origin = originOf(rows);
    if (!markList(origin)) tableNames.add(pathOf(origin).replace(/^self\./, ''));
  }
  for (const node of nodes) {
    if (!DECLARATIONS.has(node.type) && !ASSIGNMENTS.has(node.type)) continue;
    const { parts } = node;
    const name = parts.find(({ type }) => type !== 'visibility_modifier')?.text ?? '';
    if (tableNames.has(name.replace(/^(?:self|this)\./, '')))
      markList(originOf(parts.at(-1) as Syntax));
  }
}

function markList(node: Syntax): boolean {
  node.isTable =
    LISTS.has(node.type) || /^(?:template_string|token_tree|argument_list)$/.test(node.type);
  return node.isTable;
}

/** The expressions from which a node takes cases. */
function rowsUsedBy(node: Syntax, providers: Set<string | undefined>): Syntax[] {
  if (LOOPS.has(node.type)) {
    const head = node.childOfType('range_clause') ?? node;
    const rows = head.child('right') ?? head.child('value') ?? head.parts[0];
    return rows && asserts(node) ? [rows] : [];
  }
  if (node.type === 'annotation' || node.type === 'keyword_argument')
    return HOLDS_ROWS.test(node.text) ? firstListIn(node) : [];
  const method = node.type === 'method_declaration' ? node.child('name')?.text : undefined;
  if (method && (PROVIDER.test(method) || providers.has(method)))
    return node.child('body')?.childOfType('return_statement')?.parts ?? [];

  const callee = calleeOf(node);
  const given = node.child('arguments');
  if (callee === '' || node.child('function')?.child('arguments')) return [];
  if (given && LISTS_ROWS.test(callee)) return [given];
  if (TAKES_ROWS.test(callee) && given && !asserts(given))
    return given.type === 'template_string' ? [given] : argumentsOf(node).slice(0, 2).slice(-1);
  const owner = node.child('receiver') ?? node.child('function')?.parts[0];
  return owner && VISITS_ROWS.test(callee) && asserts(node) ? [owner] : [];
}

function firstListIn(node: Syntax): Syntax[] {
  const list = node.all().find(({ type }) => LISTS.has(type));
  return list ? [list] : node.parts.slice(-1);
}

/** The list or the name behind `&rows`, `rows.items()`, `vec![…]` and the like. */
function originOf(node: Syntax): Syntax {
  const last = node.parts.at(-1);
  if (!last || BLOCKS.has(node.type)) return node;
  if (node.type === 'macro_invocation') return last;
  if (WRAPS_LIST.test(node.type) && last.type !== 'array_element_initializer')
    return originOf(last);
  const callee = calleeOf(node);
  const given = argumentsOf(node);
  if (LISTS_ITEMS.test(callee)) return callee.endsWith('.of') ? last : originOf(given[0] ?? last);
  const owner = node.child('function')?.parts[0];
  return callee !== '' && owner && given.length === 0 ? originOf(owner) : node;
}
