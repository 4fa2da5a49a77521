import {
  isWrapperMethod,
  libraryIndexed,
  libraryInstance,
  libraryItem,
  libraryParameter,
  libraryResult,
  type Operations,
} from './library.ts';
import type { Module } from './scope-rules.ts';
import { type Declaration, type Expression, NOWHERE, type Scope } from './scopes.ts';
import type { Sources } from './sources.ts';
import {
  isOwn,
  type Lazy,
  type LibraryValue,
  lazily,
  libraryObject,
  NO_TYPE_ARGUMENTS,
  type OwnValue,
  type TypeArguments,
  type Value,
} from './values.ts';

/** Types can be defined by themselves, so a question about one name gives up after this much. */
const MAX_DEPTH = 120;
const MAX_STEPS = 20_000;
const MAX_VALUES = 8;

type Name = Extract<Expression, { op: 'name' }>;
type Call = Extract<Expression, { op: 'call' }>;

/** Works out what an expression may be, across files. An empty list means that it cannot be told. */
export class Evaluator implements Operations {
  private readonly known = new Map<Expression, Value[]>();
  /** The names that each scope's wildcards are being asked for. Modules may import each other. */
  private readonly asking = new Map<Scope | Declaration, Set<string>>();
  private depth = 0;
  private steps = 0;

  constructor(private readonly sources: Sources) {}

  /** What a name or a member refers to, through any imports. */
  meaningOf(expression: Expression, typeArgs = NO_TYPE_ARGUMENTS): Value[] {
    return this.bounded(() => {
      if (expression?.op === 'name') return this.lookUp(expression, typeArgs);
      if (expression?.op === 'declared') return this.found([expression.declaration], typeArgs);
      if (expression?.op === 'either')
        return expression.of.flatMap((choice) => this.meaningOf(choice, typeArgs));
      if (expression?.op !== 'member') return this.valuesOf(expression, typeArgs);
      const receivers = this.valuesOf(expression.of, typeArgs);
      return receivers.flatMap((receiver) => this.member(receiver, expression.name));
    });
  }

  valuesOf(expression: Expression, typeArgs = NO_TYPE_ARGUMENTS): Value[] {
    const isShared = typeArgs.size === 0;
    const known = isShared ? this.known.get(expression) : undefined;
    if (known) return known;
    if (isShared) this.known.set(expression, []);
    const values = distinct(this.bounded(() => this.evaluate(expression, typeArgs)));
    if (isShared) this.known.set(expression, values);
    return values;
  }

  member(receiver: Value, name: string): Value[] {
    if (receiver.is === 'module') return this.inModule(receiver.module, name);
    const ofLibrary: Value = { is: 'library', name, typeArgs: [], receiver };
    if (receiver.is === 'library') {
      const added = this.inExtensionsOf(receiver, name);
      return added.length > 0 ? added : [ofLibrary];
    }

    const { kind, members } = receiver.declaration;
    if (kind === 'namespace') return members ? this.inScope(members, name, receiver.typeArgs) : [];
    const objects = receiver.is === 'declared' ? this.instantiate(receiver, []) : [receiver];
    const found = objects.flatMap((each) =>
      isOwn(each) ? this.inType(each, name, each) : this.member(each, name),
    );
    return found.length === 0 && isWrapperMethod(name) ? [ofLibrary] : found;
  }

  /** The types that one inherits from, with those that its extensions give it. */
  basesOf(type: OwnValue): Value[] {
    return this.bodiesOf(type).flatMap(({ declaration: { bases = [] }, typeArgs }) =>
      bases.flatMap((base) => this.valuesOf(base, typeArgs)),
    );
  }

  readonly call = (callee: Value, args: Lazy[], given: Lazy[] = []): Value[] =>
    this.bounded(() => {
      if (callee.is === 'module') return [];
      if (callee.is === 'library') return libraryResult(callee, args, this);
      if (callee.is === 'instance') return this.callMethod(callee, '__call__');
      const { declaration } = callee;
      if (declaration.kind !== 'function') return this.instantiate(callee, given);
      const inferred = given.length > 0 ? given : this.inferred(declaration, args);
      return this.valuesOf(declaration.value, this.bound(callee, inferred));
    });

  readonly item = (value: Value): Value[] =>
    this.bounded(() => {
      if (!isOwn(value)) return value.is === 'library' ? libraryItem(value) : [];
      const iterators = this.callMethod(value, '__iter__').filter(({ is }) => is === 'library');
      return [...iterators, ...this.partsOf(value)].flatMap(this.item);
    });

  private evaluate(expression: Expression, typeArgs: TypeArguments): Value[] {
    if (!expression) return [];
    const later = (each: Expression): Lazy => lazily(() => this.valuesOf(each, typeArgs));
    const from = (of: Expression, step: (value: Value) => Value[]): Value[] =>
      this.valuesOf(of, typeArgs).flatMap(step);
    switch (expression.op) {
      case 'name':
      case 'member':
      case 'declared':
        return this.meaningOf(expression, typeArgs).flatMap((each) => this.contentOf(each));
      case 'module': {
        const module = this.sources.moduleOf(expression.specifier, expression.importer);
        const name = expression.specifier;
        if (module) return [{ is: 'module', module }];
        const isPackage = this.sources.languageAt(expression.importer)?.scopes?.hasPlainModules;
        return [{ is: 'library', name, typeArgs: [], isPackage }];
      }
      case 'call':
        return from(expression.of, (callee) => this.result(callee, expression, later));
      case 'instance':
        return from(expression.of, (type) =>
          this.instantiate(type, expression.typeArgs.map(later)),
        );
      case 'builtin':
        return [libraryObject(expression.name, ...expression.typeArgs.map(later))];
      case 'item':
        return from(expression.of, this.item);
      case 'indexed':
        return from(expression.of, (value) => this.indexed(value, expression.index));
      case 'parameter':
        return from(expression.of, (callee) => this.parameter(callee, expression.index));
      case 'either':
        return expression.of.flatMap((choice) => this.valuesOf(choice, typeArgs));
    }
  }

  private result(callee: Value, call: Call, later: (each: Expression) => Lazy): Value[] {
    const given = call.typeArgs?.map(later) ?? [];
    const isConstructor = callee.is === 'library' && /^[A-Z]/.test(callee.name);
    return isConstructor && given.length > 0
      ? this.instantiate(callee, given)
      : this.call(callee, call.args.map(later), given);
  }

  private bounded(work: () => Value[]): Value[] {
    if (this.depth === 0) this.steps = 0;
    if (this.depth > MAX_DEPTH || ++this.steps > MAX_STEPS) return [];
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }

  /** A name that no scope has is taken for the language's own. */
  private lookUp(
    { name, scope: innermost, at, wanted, isOpen }: Name,
    typeArgs: TypeArguments,
  ): Value[] {
    for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
      const visible = (scope.names.get(name) ?? []).filter(
        ({ kind, visibleFrom = NOWHERE }) =>
          visibleFrom <= at &&
          !(wanted && kind === 'value') &&
          !(wanted === 'type' && kind === 'function'),
      );
      const latest = visible.findLast(({ visibleFrom }) => visibleFrom !== undefined);
      if (visible.length > 0) return this.found(latest ? [latest] : visible, typeArgs);
      const inherited = this.inWildcards(scope, name, typeArgs);
      if (inherited.length > 0) return inherited;
    }
    return isOpen ? [] : [{ is: 'library', name, typeArgs: [] }];
  }

  private found(declarations: Declaration[], typeArgs: TypeArguments): Value[] {
    return declarations.flatMap((declaration): Value[] => {
      const { kind, isLocal, owner, value } = declaration;
      // What stands at the top depends on no type argument, and so is worked out only once.
      const own = isLocal || owner || kind === 'typeParameter' ? typeArgs : NO_TYPE_ARGUMENTS;
      return kind === 'import'
        ? this.once(declaration, '', () => this.meaningOf(value, own))
        : [{ is: 'declared', declaration, typeArgs: own }];
    });
  }

  private contentOf(value: Value): Value[] {
    return value.is === 'declared' && value.declaration.kind === 'value'
      ? this.valuesOf(value.declaration.value, value.typeArgs)
      : [value];
  }

  private inScope(scope: Scope, name: string, typeArgs: TypeArguments): Value[] {
    const own = this.found(scope.names.get(name) ?? [], typeArgs);
    return own.length > 0 ? own : this.inWildcards(scope, name, typeArgs);
  }

  /** A library's wildcard may hold any name, and so tells nothing. */
  private inWildcards(scope: Scope, name: string, typeArgs: TypeArguments): Value[] {
    if (scope.wildcards.length === 0) return [];
    return this.once(scope, name, () => {
      for (const wildcard of scope.wildcards) {
        const holders = this.valuesOf(wildcard, typeArgs).filter(({ is }) => is !== 'library');
        const members = holders.flatMap((holder) => this.member(holder, name));
        const own = members.filter((each) => each.is !== 'library' || !each.receiver);
        if (own.length > 0) return own;
      }
      return [];
    });
  }

  private inModule(module: Module, name: string): Value[] {
    const files = module.filesDeclaring?.(name) ?? module.files;
    const own = files.flatMap((path) => {
      const exports = this.sources.scopesOf(path)?.exports;
      return exports ? this.inScope(exports, name, NO_TYPE_ARGUMENTS) : [];
    });
    const child = own.length === 0 && module.child?.(name);
    return child ? [{ is: 'module', module: child }] : own;
  }

  /** `receiver` is what `Self` and `this` then stand for. */
  private inType(type: OwnValue, name: string, receiver: Value): Value[] {
    return this.once(type.declaration, name, () => {
      const bodies = this.bodiesOf(type);
      // An inherent method wins over a trait's.
      for (const isOfTrait of [false, true]) {
        const own = bodies.flatMap(({ declaration: { kind, bases, members, self }, typeArgs }) => {
          if (!members || isOfTrait !== (kind === 'extension' && !!bases?.length)) return [];
          const withSelf = self ? new Map(typeArgs).set(self, () => [receiver]) : typeArgs;
          return this.found(members.names.get(name) ?? [], withSelf);
        });
        if (own.length > 0) return own;
      }
      const inherited = (base: Value, self: Value): Value[] =>
        isOwn(base) && base.is === 'instance' ? this.inType(base, name, self) : [];
      for (const base of this.basesOf(type)) {
        const found = inherited(base, receiver);
        if (found.length > 0) return found;
      }
      return this.partsOf(type).flatMap((part) => inherited(part, part));
    });
  }

  /** A project may give methods to a library's type. A constant is taken to be of the type that holds it. */
  private inExtensionsOf(value: LibraryValue, name: string): Value[] {
    const { receiver } = value;
    const isConstant = receiver?.is === 'library' && /^[A-Z_]+$/.test(value.name);
    const typeName = isConstant ? receiver.name : value.name;
    return this.sources.extensionsWith(name).flatMap(({ name: own, value: type, members }) => {
      const fits = own === typeName && this.valuesOf(type).some(({ is }) => is === 'library');
      return fits ? this.found(members?.names.get(name) ?? [], NO_TYPE_ARGUMENTS) : [];
    });
  }

  /** A type's own body and its extensions, each with its type parameters filled in. */
  private bodiesOf(type: OwnValue): OwnValue[] {
    const given = (): Lazy[] =>
      this.typeParametersOf(type.declaration).map((each) => type.typeArgs.get(each) ?? (() => []));
    const extensions = this.sources
      .extensionsNaming(type.declaration)
      .filter((extension) =>
        this.valuesOf(extension.value).some(
          (extended) => isOwn(extended) && extended.declaration === type.declaration,
        ),
      );
    return [
      type,
      ...extensions.map((declaration): OwnValue => {
        const body: OwnValue = { is: 'declared', declaration, typeArgs: NO_TYPE_ARGUMENTS };
        return { ...body, typeArgs: this.bound(body, given()) };
      }),
    ];
  }

  /** What it embeds, and the library's types that it inherits from. */
  private partsOf(type: OwnValue): Value[] {
    const embedded = this.bodiesOf(type).flatMap(({ declaration: { embedded = [] }, typeArgs }) =>
      embedded.flatMap((part) => this.valuesOf(part, typeArgs)),
    );
    const bases = type.declaration.bases?.flatMap((base) => this.valuesOf(base, type.typeArgs));
    return [...embedded, ...(bases ?? []).filter(({ is }) => is === 'library')];
  }

  private instantiate(type: Value, given: Lazy[]): Value[] {
    if (type.is === 'module') return [];
    if (type.is === 'instance' || (type.is === 'library' && type.isInstance)) return [type];
    if (type.is === 'library') return libraryInstance(type, given, this.call);
    const { declaration } = type;
    const { kind, value } = declaration;
    if (kind === 'alias') return this.valuesOf(value, this.bound(type, given));
    if (kind === 'typeParameter') {
      const argument = type.typeArgs.get(declaration)?.() ?? [];
      return argument.length > 0 ? argument : this.valuesOf(value, type.typeArgs);
    }
    return [{ is: 'instance', declaration, typeArgs: this.bound(type, given) }];
  }

  private bound({ declaration, typeArgs }: OwnValue, given: Lazy[]): TypeArguments {
    if (given.length === 0) return typeArgs;
    const all = new Map(typeArgs);
    for (const [at, parameter] of this.typeParametersOf(declaration).entries()) {
      const argument = given[at];
      if (argument) all.set(parameter, argument);
    }
    return all;
  }

  private typeParametersOf({ typeParameters = [] }: Declaration): Declaration[] {
    return typeParameters
      .flatMap((each) => this.valuesOf(each).filter(isOwn).slice(0, 1))
      .map(({ declaration }) => declaration);
  }

  /** Only a parameter whose type is the very type parameter, or a function that returns that, shows it. */
  private inferred(callee: Declaration, args: Lazy[]): Lazy[] {
    const isJust = (type: Expression, wanted: Declaration): boolean =>
      type?.op === 'instance' && type.of?.op === 'name' && type.of.name === wanted.name;
    return this.typeParametersOf(callee).map((wanted) =>
      lazily(() =>
        (callee.parameters ?? []).flatMap((type, at) => {
          const isMaker = type?.op === 'declared' && isJust(type.declaration.value, wanted);
          if (isMaker) return args[at]?.().flatMap((each) => this.call(each, [])) ?? [];
          return isJust(type, wanted) ? (args[at]?.() ?? []) : [];
        }),
      ),
    );
  }

  private indexed(value: Value, index: number | undefined): Value[] {
    if (!isOwn(value)) return value.is === 'library' ? libraryIndexed(value, index) : [];
    const own = this.callMethod(value, '__getitem__');
    if (own.length > 0) return own;
    return this.bounded(() => this.partsOf(value).flatMap((part) => this.indexed(part, index)));
  }

  private parameter(callee: Value, index: number): Value[] {
    if (!isOwn(callee)) return callee.is === 'library' ? libraryParameter(callee, index) : [];
    if (callee.is === 'instance')
      return this.member(callee, '__call__').flatMap((each) => this.parameter(each, index));
    const { parameters = [], hasRest } = callee.declaration;
    const last = parameters.length - 1;
    if (!hasRest || index < last) return this.valuesOf(parameters[index], callee.typeArgs);
    const lists = this.valuesOf(parameters[last], callee.typeArgs);
    return lists.flatMap((list) => this.indexed(list, index - last));
  }

  private callMethod(receiver: OwnValue, name: string): Value[] {
    return this.member(receiver, name).flatMap((method) => this.call(method, []));
  }

  private once(place: Scope | Declaration, name: string, work: () => Value[]): Value[] {
    const names = this.asking.get(place) ?? new Set();
    if (names.has(name)) return [];
    this.asking.set(place, names.add(name));
    try {
      return work();
    } finally {
      names.delete(name);
    }
  }
}

/** Overloads and unions give one type many times, and its first type arguments will do. */
function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  const seen = new Set<unknown>();
  const keyOf = (value: Value): unknown => {
    if (isOwn(value))
      return value.is === 'instance'
        ? value.declaration
        : (value.declaration.members ?? value.declaration);
    return value.is === 'library' && value.typeArgs.length === 0 && !value.receiver
      ? value.name
      : value;
  };
  return values.filter((value) => seen.size < seen.add(keyOf(value)).size).slice(0, MAX_VALUES);
}
