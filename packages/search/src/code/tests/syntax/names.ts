/** Which names a piece of code reads, declares and changes. A member of `this` is named `self.x`. */
import {
  ASSIGNMENTS,
  BLOCKS,
  CALLS,
  DECLARATIONS,
  INDEXES,
  isFunction,
  MEMBERS,
  NAMED_FUNCTIONS,
  NAMES,
  TYPE_DEFINITIONS,
} from './node-types.ts';
import type { Syntax } from './syntax.ts';

const SELF = /^(?:self|cls|\$?this|static)$/;
const GLOBAL_OBJECT = /^(?:globalThis|global|window|builtins)\.(\w+)/;
const MUTATING_METHOD =
  /\.(?:clear|pop\w*|push\w*|append|extend|insert|remove\w*|delete|discard|update|sort\w*|reverse|splice|shift|unshift|fill|truncate|retain|drain|put|reset\w*|set(?:[A-Z_]\w*|default)?)$/i;
const MUTATING_FUNCTION =
  /^(?:setattr|delattr|delete|clear|copy|Object\.(?:assign|defineProperty)|Reflect\.set)$/;
const LABELLED = new Set(['keyword_argument', 'element_value_pair', 'keyed_element']);

const paths = new WeakMap<Syntax, string>();

/** The two sides of `a.b`, also where a grammar makes them parts of the call. */
function sidesOf(node: Syntax): { owner?: Syntax; member?: Syntax } {
  if (MEMBERS.has(node.type)) {
    const { parts } = node;
    return parts.length > 1 ? { owner: parts[0], member: parts.at(-1) } : {};
  }
  if (!CALLS.has(node.type)) return {};
  const owner = node.child('object') ?? node.child('receiver') ?? node.child('scope');
  return owner ? { owner, member: node.child('name') ?? node.child('method') } : {};
}

/** The names along a chain, without its arguments: `expect.not.toBe` for `expect(a).not.toBe(b)`. */
export function pathOf(node: Syntax | undefined): string {
  if (!node) return '';
  // Each link of a chain asks for the path of those before it.
  const path = paths.get(node) ?? readPath(node);
  if (node.children.length > 0) paths.set(node, path);
  return path;
}

function readPath(node: Syntax): string {
  const { owner, member } = sidesOf(node);
  if (owner) return `${pathOf(owner)}.${member?.text ?? ''}`;
  if (NAMES.has(node.type) || SELF.test(node.value))
    return SELF.test(node.text) ? 'self' : node.text;
  const leadsOn =
    CALLS.has(node.type) ||
    INDEXES.has(node.type) ||
    /^(?:await|generic_function|unary_|reference_exp|pointer_exp|argument$)/.test(node.type);
  return leadsOn ? pathOf(node.parts[0]) : '';
}

/** What a call calls, or nothing for another node. Ruby needs no brackets for a call. */
export function calleeOf(node: Syntax): string {
  const isBareWord = node.type === 'identifier' && BLOCKS.has(node.parent?.type ?? '');
  return CALLS.has(node.type) || isBareWord ? pathOf(node) : '';
}

export function argumentsOf(call: Syntax): Syntax[] {
  if (call.type === 'command') return call.childrenAt('argument');
  return (call.child('arguments') ?? call.childOfType('token_tree'))?.parts ?? [];
}

/** The variable at the start of a path. */
export function rootOf(path: string): string {
  return /^(?:self\.)?[^.]*/.exec(path)?.[0] ?? '';
}

/** The name that this very node mentions, if it is one. */
export function nameAt(node: Syntax): string | undefined {
  const { owner, member } = sidesOf(node);
  if (owner) return member && pathOf(owner) === 'self' ? `self.${member.text}` : undefined;
  const { parent } = node;
  if (!NAMES.has(node.type) || !parent || NAMES.has(parent.type)) return undefined;
  const isLabel = LABELLED.has(parent.type) && parent.children[0] === node;
  const isMember = sidesOf(parent).member === node || node.source.text[node.start - 1] === '.';
  const isSpread = node.source.text[node.start - 2] === '.';
  return isLabel || (isMember && !isSpread) || SELF.test(node.text) ? undefined : node.text;
}

/** The nodes of some code, with those of the tests that were cut out of it. */
export function withCutTests(code: Syntax): Syntax[] {
  const found: Syntax[] = [];
  const visit = (node: Syntax): void => {
    if (node.standsFor) visit(node.standsFor);
    else {
      found.push(node);
      node.children.forEach(visit);
    }
  };
  visit(code);
  return found;
}

export function namesIn(code: Syntax): string[] {
  return withCutTests(code).flatMap((node) => nameAt(node) ?? []);
}

/** The names that some code takes from outside itself. */
export function freeNamesIn(code: Syntax): string[] {
  const nodes = withCutTests(code);
  const locals = new Set(nodes.flatMap((node) => [...declaredBy(node), ...parametersOf(node)]));
  const names = new Set(nodes.flatMap((node) => nameAt(node) ?? []));
  return [...names].filter((name) => !locals.has(name));
}

export function namesInPattern(pattern: Syntax): string[] {
  const binds = ({ type, field }: Syntax): boolean =>
    !MEMBERS.has(type) && !INDEXES.has(type) && !/^(?:type|value|right)$/.test(field ?? '');
  return pattern.all(binds).flatMap((node) => (binds(node) && nameAt(node)) || []);
}

function parametersOf(node: Syntax): string[] {
  const parameters = node.child('parameters');
  return parameters ? namesInPattern(parameters) : [];
}

/** The names that this very node brings into being. */
export function declaredBy(node: Syntax): string[] {
  const field = DECLARATIONS.get(node.type);
  if (field) return node.childrenAt(field).flatMap(namesInPattern);
  if (!NAMED_FUNCTIONS.has(node.type) && !TYPE_DEFINITIONS.has(node.type)) return [];
  const name = node.child('name') ?? node.child('declarator')?.all().find(nameAt);
  return name ? [name.text] : [];
}

/** The names that a statement declares for the statements after it. */
export function declaredAfter(statement: Syntax): string[] {
  if (/^(?:for|if|while|switch|enhanced_for)/.test(statement.type)) return [];
  const enters = (node: Syntax): boolean =>
    !BLOCKS.has(node.type) && !isFunction(node) && declaredBy(node).length === 0;
  return statement.all(enters).flatMap(declaredBy);
}

/** The paths that this very node assigns to or changes in place. */
export function changedBy(node: Syntax): string[] {
  const [first] = node.parts;
  if (ASSIGNMENTS.has(node.type) || (node.type === 'unary_expression' && node.hasToken('delete'))) {
    const isMany = first && /list$|pattern$|^tuple/.test(first.type);
    const paths = (isMany ? first.parts : [first]).map(pathOf);
    return paths.flatMap((path) => [path, GLOBAL_OBJECT.exec(path)?.[1] ?? '']).filter(Boolean);
  }
  const callee = calleeOf(node);
  if (MUTATING_FUNCTION.test(callee)) return [`${pathOf(argumentsOf(node)[0])}.`];
  // What a call returns, as in `request(app).set()`, is not the variable at the chain's start.
  const isOnVariable = MUTATING_METHOD.test(callee) && !headOf(node).includes('(');
  return isOnVariable ? [callee] : [];
}

function headOf(call: Syntax): string {
  return call.source.text.slice(call.start, call.child('arguments')?.start ?? call.end);
}
