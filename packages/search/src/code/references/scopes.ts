/**
 * What a file declares and what its names refer to, in terms that fit every language. It is plain
 * data, and knows no other file, so it is kept for as long as the file's text.
 */

/** How to get a value. A type stands for any value of that type. Undefined is whatever cannot be told. */
export type Expression =
  /** Where only a `type`, which may be a module, or a `callee` can stand, no variable hides it. */
  | {
      op: 'name';
      name: string;
      scope: Scope;
      at: number;
      wanted?: 'type' | 'callee';
      isOpen?: boolean;
    }
  | { op: 'member'; of: Expression; name: string; at: number }
  | { op: 'module'; specifier: string; importer: string }
  | { op: 'declared'; declaration: Declaration }
  | { op: 'call'; of: Expression; args: Expression[]; typeArgs?: Expression[] }
  | { op: 'instance'; of: Expression; typeArgs: Expression[] }
  /** A value of one of the language's own types, such as a list. */
  | { op: 'builtin'; name: string; typeArgs: Expression[] }
  /** What a loop over it gives. */
  | { op: 'item'; of: Expression }
  | { op: 'indexed'; of: Expression; index?: number }
  /** What the function takes there. */
  | { op: 'parameter'; of: Expression; index: number }
  | { op: 'either'; of: Expression[] }
  | undefined;

export interface Scope {
  outer?: Scope;
  names: Map<string, Declaration[]>;
  /** The members of these are in scope too, as after `import *`. */
  wildcards: Expression[];
}

export interface Declaration {
  /** An `extension` gives members to a type from outside its body, as Rust's `impl` does. */
  kind:
    | 'value'
    | 'function'
    | 'type'
    | 'alias'
    | 'typeParameter'
    | 'import'
    | 'namespace'
    | 'extension';
  name: string;
  path: string;
  /** The offset of its name, or `NOWHERE`. */
  at: number;
  /** For a variable that counts only from this offset on, and there hides earlier ones. */
  visibleFrom?: number;
  isLocal?: boolean;
  /** What it holds, returns, stands for or extends. For a type parameter, its bound. */
  value?: Expression;
  parameters?: Expression[];
  /** Its last parameter is a list of all further arguments. */
  hasRest?: boolean;
  typeParameters?: Expression[];
  members?: Scope;
  /** The types whose members it inherits and may override. */
  bases?: Expression[];
  /** The types whose members it offers without being one of them. */
  embedded?: Expression[];
  /** Types that the hub cannot see may have it too. With `byShape`, any type that has its members does. */
  isInterface?: boolean | 'byShape';
  /** The type parameter that stands for the receiver, as `Self` does. */
  self?: Declaration;
  owner?: Declaration;
}

export interface FileScopes {
  exports: Scope;
  extensions: Declaration[];
  /** By the offsets of their names. */
  declarations: Map<number, Declaration>;
  /** The declarations that only give another name to something. */
  aliases: Declaration[];
  /** By the offset of each name that refers to something. */
  sites: Map<number, Expression>;
  /** The offsets of the names that are called. */
  calls: Set<number>;
  imports: { at: number; end: number; imported: Expression }[];
  /** Those that have bases, and may so implement something. */
  heirs: Declaration[];
}

export const NOWHERE = -1;

export function newScope(outer?: Scope): Scope {
  return { outer, names: new Map(), wildcards: [] };
}

export function addTo(scope: Scope, declaration: Declaration, name = declaration.name): void {
  if (!scope.names.get(name)?.push(declaration)) scope.names.set(name, [declaration]);
}

/** Where a method may have the name of a field, as in Rust, the field is kept under this. */
export function fieldKey(name: string): string {
  return `.${name}`;
}

export function declared(declaration: Declaration): Expression {
  return { op: 'declared', declaration };
}

export function memberOf(of: Expression, name: string): Expression {
  return of && { op: 'member', of, name, at: NOWHERE };
}

export function resultOf(of: Expression, ...args: Expression[]): Expression {
  return of && { op: 'call', of, args };
}

export function instanceOf(of: Expression, typeArgs: Expression[] = []): Expression {
  return of && { op: 'instance', of: of.op === 'instance' ? of.of : of, typeArgs };
}

export function builtin(name: string, ...typeArgs: Expression[]): Expression {
  return { op: 'builtin', name, typeArgs };
}

export function itemOf(of: Expression): Expression {
  return of && { op: 'item', of };
}

export function indexed(of: Expression, index?: number): Expression {
  return of && { op: 'indexed', of, index };
}

export function parameterOf(of: Expression, index: number): Expression {
  return of && { op: 'parameter', of, index };
}

export function either(...choices: Expression[]): Expression {
  const known = choices.filter((choice) => choice !== undefined);
  return known.length > 1 ? { op: 'either', of: known } : known[0];
}
