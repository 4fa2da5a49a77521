import type { Module } from './scope-rules.ts';
import type { Declaration } from './scopes.ts';

/** Most type arguments are never needed, so each is worked out on demand. */
export type Lazy = () => Value[];

/** What each type parameter stands for. */
export type TypeArguments = ReadonlyMap<Declaration, Lazy>;

/** A `declared` value is the declaration itself, such as a class, and an `instance` is one of its objects. */
export interface OwnValue {
  is: 'declared' | 'instance';
  declaration: Declaration;
  typeArgs: TypeArguments;
}

/** Something from a library or the language, of which only the name is known. */
export interface LibraryValue {
  is: 'library';
  name: string;
  /** It is an object of the type of that name, and not the type, a function or a module. */
  isInstance?: boolean;
  /** Its type was imported. If that import was only not found, the type is the project's after all. */
  isImported?: boolean;
  /** It is a package, in a language where that cannot be a type or an object. */
  isPackage?: boolean;
  typeArgs: Lazy[];
  /** What it is a member of. */
  receiver?: Value;
}

export type Value = OwnValue | LibraryValue | { is: 'module'; module: Module };

export const NO_TYPE_ARGUMENTS: TypeArguments = new Map();

export function libraryObject(name: string, ...typeArgs: Lazy[]): LibraryValue {
  return { is: 'library', name, isInstance: true, typeArgs };
}

export function lazily(work: Lazy): Lazy {
  let values: Value[] | undefined;
  return () => {
    if (values) return values;
    // A type argument may be defined by itself.
    values = [];
    values = work();
    return values;
  };
}

export function isOwn(value: Value): value is OwnValue {
  return value.is === 'declared' || value.is === 'instance';
}
