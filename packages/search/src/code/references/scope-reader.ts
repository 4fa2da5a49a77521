import type { Node } from 'web-tree-sitter';
import {
  addTo,
  type Declaration,
  declared,
  type Expression,
  either,
  type FileScopes,
  instanceOf,
  NOWHERE,
  newScope,
  parameterOf,
  type Scope,
} from './scopes.ts';

/** Reading recurses, so the names in deeper code are matched by name alone. */
const MAX_DEPTH = 250;
const MAX_RETURNS = 6;

/** It reads all of a node, and gives its value. `expected` is what the place of the node asks for. */
export type ScopeRule = (node: Node, reader: ScopeReader, expected: Expression) => Expression;

type Details = Omit<Partial<Declaration>, 'kind' | 'path'>;
type Child = Node | null | undefined;

interface OpenFunction {
  resultType: Expression;
  results: Expression[];
}

/** Walks one tree by its language's rules, which call these methods to say what they find. */
export class ScopeReader {
  readonly top = newScope();
  readonly file: FileScopes;
  scope = this.top;
  private readonly functions: OpenFunction[] = [];
  private readonly declarations: Declaration[] = [];
  private readonly owners = new Map<Scope, Declaration>();
  private depth = 0;

  constructor(
    readonly path: string,
    private readonly rules: Record<string, ScopeRule>,
  ) {
    this.file = {
      exports: this.top,
      extensions: [],
      declarations: new Map(),
      aliases: [],
      sites: new Map(),
      calls: new Set(),
      imports: [],
      heirs: [],
    };
  }

  get isInFunction(): boolean {
    return this.functions.length > 0;
  }

  /** The type whose body the present scope is. */
  get owner(): Declaration | undefined {
    return this.owners.get(this.scope);
  }

  read(node: Child, expected?: Expression): Expression {
    if (!node || this.depth > MAX_DEPTH) return undefined;
    this.depth++;
    const value = (this.rules[node.type] ?? children)(node, this, expected);
    this.depth--;
    return value;
  }

  field(node: Child, name: string, expected?: Expression): Expression {
    return this.read(node?.childForFieldName(name), expected);
  }

  /** Reads each child, and gives their values. */
  parts(node: Child, expectedAt?: (index: number) => Expression): Expression[] {
    return partsOf(node).map((part, index) => this.read(part, expectedAt?.(index)));
  }

  inScope<Result>(work: () => Result, scope = newScope(this.scope)): Result {
    const outer = this.scope;
    this.scope = scope;
    const result = work();
    this.scope = outer;
    return result;
  }

  inBodyOf(type: Declaration, scope: Scope, work: () => unknown): void {
    this.owners.set(scope, type);
    this.inScope(work, scope);
  }

  /** A name that the code does not spell out here, such as `this`. */
  implicit(name: string, at = Number.POSITIVE_INFINITY): Expression {
    return { op: 'name', name, scope: this.scope, at };
  }

  /** The last declaration of a name so far, in the scopes around. */
  nearest(name: string): Declaration | undefined {
    let scope: Scope | undefined = this.scope;
    while (scope && !scope.names.has(name)) scope = scope.outer;
    return scope?.names.get(name)?.at(-1);
  }

  name(node: Node, wanted?: 'type' | 'callee'): Expression {
    const { text: name, startIndex: at } = node;
    return this.site(at, { op: 'name', name, scope: this.scope, at, wanted });
  }

  /** A name that may come from somewhere unseen, so it is not the language's own if no scope has it. */
  openName(node: Node, wanted?: 'type' | 'callee'): Expression {
    const { text: name, startIndex: at } = node;
    return this.site(at, { op: 'name', name, scope: this.scope, at, wanted, isOpen: true });
  }

  member(of: Expression, node: Child, name = node?.text ?? ''): Expression {
    if (!node) return undefined;
    const at = node.startIndex;
    return this.site(at, { op: 'member', of, name, at });
  }

  module(specifier: string): Expression {
    return { op: 'module', specifier, importer: this.path };
  }

  /** Notes that the file imports this, at that node. */
  imported(node: Node, imported: Expression): Expression {
    this.file.imports.push({ at: node.startIndex, end: node.endIndex, imported });
    return imported;
  }

  /** Reads the arguments too, each as what the function takes there. */
  call(of: Expression, list: Child, typeArgs?: Expression[], taker = of): Expression {
    if (of?.op === 'name' || of?.op === 'member') this.file.calls.add(of.at);
    const args = this.parts(list, (index) => parameterOf(taker, index));
    return of && { op: 'call', of, args, typeArgs };
  }

  /** A declaration that is in no scope yet. */
  create(kind: Declaration['kind'], name: Child | string, details: Details = {}): Declaration {
    const [text, at] = typeof name === 'object' && name ? [name.text, name.startIndex] : [name];
    const isLocal = this.isInFunction;
    const { path } = this;
    const declaration = { kind, name: text ?? '', path, at: at ?? NOWHERE, isLocal, ...details };
    if (at !== undefined) this.file.declarations.set(at, declaration);
    if (kind === 'import') this.file.aliases.push(declaration);
    return declaration;
  }

  declare(kind: Declaration['kind'], name: Child | string, details?: Details): Declaration {
    const declaration = this.create(kind, name, details);
    addTo(this.scope, declaration);
    this.declarations.push(declaration);
    return declaration;
  }

  declareMember(
    owner: Declaration,
    kind: Declaration['kind'],
    name: Child | string,
    details?: Details,
  ): Declaration {
    const member = this.create(kind, name, { owner, isLocal: false, ...details });
    owner.members ??= newScope();
    addTo(owner.members, member);
    return member;
  }

  /** It is a member where the present scope is a type's body. */
  declareHere(kind: Declaration['kind'], name: Child, details?: Details): Declaration {
    const { owner } = this;
    return owner
      ? this.declareMember(owner, kind, name, details)
      : this.declare(kind, name, details);
  }

  /** Gives the declarations that `work` adds to the present scope. */
  declaredBy(work: () => unknown): Declaration[] {
    const { scope } = this;
    const first = this.declarations.length;
    work();
    const added = this.declarations.slice(first);
    return added.filter((each) => scope.names.get(each.name)?.includes(each));
  }

  /** Gives a type or an extension its `self`, and says what a method's receiver is. */
  receiverOf(type: Declaration): Expression {
    const value = type.kind === 'extension' ? type.value : instanceOf(declared(type));
    type.self ??= this.create('typeParameter', 'Self', { value, owner: type });
    return instanceOf(declared(type.self));
  }

  inherit(heir: Declaration, bases: Expression[]): void {
    heir.bases = bases.filter((base) => base !== undefined);
    if (heir.bases.length > 0) this.file.heirs.push(heir);
  }

  extend(type: Expression, name = ''): Declaration {
    const extension = this.create('extension', name, { value: type, members: newScope() });
    this.file.extensions.push(extension);
    return extension;
  }

  /** `readHead` declares the parameters, and gives the type of the result. Without one, the body's results count. */
  readFunction(declaration: Declaration, readHead: () => Expression, body: Child): Expression {
    const open: OpenFunction = { resultType: undefined, results: [] };
    this.functions.push(open);
    this.inScope(() => {
      open.resultType = readHead();
      open.results.push(this.read(body, open.resultType));
    });
    this.functions.pop();
    const results = open.results.filter((result) => result !== undefined);
    declaration.value = open.resultType ?? either(...results.slice(0, MAX_RETURNS));
    return declared(declaration);
  }

  returned(node: Child): undefined {
    const open = this.functions.at(-1);
    const result = this.read(node, open?.resultType);
    open?.results.push(result);
  }

  /** Reads something under another name for a variable, as after a test of its type. */
  narrowing(name: string, value: Expression, work: () => Expression): Expression {
    const scope = newScope(this.scope);
    addTo(scope, this.create('value', name, { value, isLocal: true }));
    return this.inScope(work, scope);
  }

  site(at: number, expression: Expression): Expression {
    this.file.sites.set(at, expression);
    return expression;
  }
}

/** The named children, but for comments. */
export function partsOf(node: Child): Node[] {
  return node?.namedChildren.filter(({ isExtra }) => !isExtra) ?? [];
}

export const children: ScopeRule = (node, reader) => void reader.parts(node);

export const block: ScopeRule = (node, reader) => void reader.inScope(() => reader.parts(node));

export const ignored: ScopeRule = () => undefined;

/** For a node that has the value of one of its children: the first, or with -1 the last. */
export function passing(index: number): ScopeRule {
  return (node, reader, expected) => reader.parts(node, () => expected).at(index);
}

export const anyChild: ScopeRule = (node, reader, expected) =>
  either(...reader.parts(node, () => expected));

export function sameFor(types: string, rule: ScopeRule): Record<string, ScopeRule> {
  return Object.fromEntries(types.split(' ').map((type) => [type, rule]));
}
