import { posix as path } from 'node:path';
import type { Node } from 'web-tree-sitter';
import {
  ignored,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { Layout, ModuleFinder, ScopeRules } from '../references/scope-rules.ts';
import {
  addTo,
  builtin,
  type Declaration,
  declared,
  type Expression,
  either,
  fieldKey,
  indexed,
  instanceOf,
  itemOf,
  memberOf,
  newScope,
  parameterOf,
  resultOf,
} from '../references/scopes.ts';
import { declarersAmong, namespaceIn, qualifiedName, readTypeParameters } from './class-scopes.ts';
import { childOfType, field } from './grammar-rules.ts';

type Child = Node | null | undefined;

const TYPES = [
  'user_type',
  'nullable_type',
  'function_type',
  'parenthesized_type',
  'non_nullable_type',
];
/** The name after a keyword, past any type parameters and receiver. */
const HEAD =
  /\b(?:class|interface|object|enum|record|typealias|(?:fun|va[lr])(?: ?<[^(\n]{1,200}?>(?= ))?(?: [^\n=:{]{1,200}?\.(?=\w+ ?[(:\n]))?) ?(?<=[ .])(\w+)/g;
/** These give their receiver to a closure: as `this`, or as its parameter. */
const WITH_RECEIVER = /^(?:apply|run)$/;
const WITH_ARGUMENT = /^(?:let|also|use|takeIf|takeUnless)$/;
const WITH_ITEM =
  /^(?:forEach|onEach|map(?:NotNull)?|flatMap|filter(?:Not)?|any|all|none|count|find|(?:first|last|single)(?:OrNull)?|sumOf|(?:sorted|group|associate|distinct)By)$/;
const KEEPS_VALUE =
  /^(?:apply|also|takeIf|takeUnless|filter(?:Not)?|sortedBy|toList|toMutableList)$/;

/**
 * A package may lie in any folder. It is looked for in those that end in its last part, in those at the top of
 * a source set, which may stand for the project's root package, and beside the importer.
 */
function kotlinModules(layout: Layout): ModuleFinder {
  const files = layout.filesBelow('.').filter((file) => /\.(?:kt|java)$/.test(file));
  const packages = new Map<string, (name: string) => string[]>();
  const declarersIn = (
    key: string,
    namespace: string,
    isCandidate: (folder: string) => boolean,
  ) => {
    const isOwn = (file: string): boolean =>
      isCandidate(path.dirname(file)) && namespaceIn(layout.textOf(file)) === namespace;
    const declarers = packages.get(key) ?? declarersAmong(files.filter(isOwn), HEAD, layout);
    packages.set(key, declarers);
    return declarers;
  };
  return (namespace, importer) => ({
    files: [],
    filesDeclaring(key) {
      const name = key.replace(/^\./, '');
      const last = namespace.split('.').at(-1);
      const isUsual = (folder: string): boolean =>
        [last, 'kotlin', 'java', 'src', '.'].includes(
          path.basename(folder).split('.').at(-1) || '.',
        );
      const usual = declarersIn(namespace, namespace, isUsual)(name);
      const own = path.dirname(importer);
      if (isUsual(own)) return usual;
      return [
        ...usual,
        ...declarersIn(`${namespace} ${own}`, namespace, (folder) => folder === own)(name),
      ];
    },
  });
}

/** The type before the name of an extension function or property. */
export function receiverIn(node: Node): Node | undefined {
  const name = field(node, 'name') ?? childOfType(node, 'variable_declaration');
  const type = childOfType(node, ...TYPES);
  return name && type && type.startIndex < name.startIndex ? type : undefined;
}

/** The type and the value that follow a name. */
function after(name: Child, node: Node): { type: Child; rest: Node[] } {
  const later = partsOf(node).filter(({ startIndex }) => startIndex > (name?.startIndex ?? -1));
  const type = later.find((each) => TYPES.includes(each.type));
  return { type, rest: later.filter((each) => each !== type) };
}

/** An extension is found as its name is, so it is kept in its scope under a second key, which follows a dot. */
function declareIn(
  node: Node,
  reader: ScopeReader,
  kind: Declaration['kind'],
  name: Child,
): Declaration {
  const declaration = reader.declareHere(kind, name);
  const isPrivate = /\bprivate\b/.test(childOfType(node, 'modifiers')?.lastChild?.text ?? '');
  const scopes = [declaration.owner?.members ?? reader.scope];
  if (reader.scope === reader.top && !isPrivate) {
    addTo(reader.file.exports, declaration);
    scopes.push(reader.file.exports);
  }
  if (receiverIn(node))
    for (const scope of scopes) addTo(scope, declaration, fieldKey(declaration.name));
  reader.read(childOfType(node, 'modifiers'));
  return declaration;
}

/** The members of a receiver need no `this`. */
function receive(receiver: Expression, reader: ScopeReader): void {
  reader.declare('value', 'this', { value: receiver });
  reader.scope.wildcards.push(receiver);
}

function readBases(type: Declaration, node: Node, reader: ScopeReader): void {
  reader.inherit(type, reader.parts(childOfType(node, 'delegation_specifiers')));
}

function readBody(type: Declaration, node: Node, reader: ScopeReader): void {
  const receiver = reader.receiverOf(type);
  type.members ??= newScope();
  reader.inBodyOf(type, newScope(reader.scope), () => {
    receive(receiver, reader);
    reader.declare('value', 'super', { value: either(...(type.bases ?? [])) });
    reader.parts(childOfType(node, 'class_body', 'enum_class_body'));
  });
}

const namedType: ScopeRule = (node, reader) => {
  const type = declareIn(node, reader, 'type', field(node, 'name'));
  type.isInterface = childOfType(node, 'interface') !== undefined;
  return reader.inScope(() => {
    type.typeParameters = readTypeParameters(node, reader);
    const list = childOfType(childOfType(node, 'primary_constructor'), 'class_parameters');
    type.parameters = partsOf(list).map((each) => {
      const name = childOfType(each, 'identifier');
      const { type: stated, rest } = after(name, each);
      const value = reader.read(stated);
      for (const part of [childOfType(each, 'modifiers'), ...rest]) reader.read(part, value);
      if (!childOfType(each, 'val', 'var')) reader.declare('value', name, { value });
      else addTo(reader.scope, reader.declareMember(type, 'value', name, { value }));
      return value;
    });
    readBases(type, node, reader);
    return void readBody(type, node, reader);
  });
};

/** Its members are reached through the class around it. */
const companion: ScopeRule = (node, reader) => {
  const { owner } = reader;
  const type = reader.declareHere('type', field(node, 'name'));
  readBases(type, node, reader);
  readBody(type, node, reader);
  if (!owner?.members) return undefined;
  if (!type.name) addTo(owner.members, type, 'Companion');
  for (const [key, members] of type.members?.names ?? []) {
    for (const member of members) {
      member.owner = owner;
      addTo(owner.members, member, key);
    }
  }
  return undefined;
};

const anonymousObject: ScopeRule = (node, reader) => {
  const type = reader.create('type', '');
  readBases(type, node, reader);
  readBody(type, node, reader);
  return instanceOf(declared(type));
};

const anyFunction: ScopeRule = (node, reader) => {
  const name = field(node, 'name');
  const declaration = name
    ? declareIn(node, reader, 'function', name)
    : reader.create('function', '');
  const list = childOfType(node, 'function_value_parameters');
  const readHead = (): Expression => {
    declaration.typeParameters = readTypeParameters(node, reader);
    const receiver = receiverIn(node);
    if (receiver) receive(reader.read(receiver), reader);
    declaration.parameters = partsOf(list).flatMap((each) => {
      const given = reader.read(each);
      return each.type === 'parameter' ? [given] : [];
    });
    reader.read(childOfType(node, 'constructor_delegation_call'));
    return reader.read(after(list, node).type);
  };
  return reader.readFunction(declaration, readHead, childOfType(node, 'function_body', 'block'));
};

/** Declares `name` or `name: Type`, or each name of `(a, b)`. */
function bind(node: Child, given: Expression, reader: ScopeReader): Expression {
  if (node?.type === 'multi_variable_declaration') {
    for (const each of partsOf(node)) bind(each, undefined, reader);
    return undefined;
  }
  const value = reader.read(childOfType(node, ...TYPES)) ?? given;
  reader.declare('value', childOfType(node, 'identifier'), { value });
  return value;
}

const property: ScopeRule = (node, reader) => {
  const variable = childOfType(node, 'variable_declaration', 'multi_variable_declaration');
  const { rest } = after(variable, node);
  if (variable?.type !== 'variable_declaration') {
    for (const part of rest) reader.read(part);
    return void bind(variable, undefined, reader);
  }
  const declaration = declareIn(node, reader, 'value', childOfType(variable, 'identifier'));
  if (declaration.isLocal) declaration.visibleFrom = node.endIndex;
  return reader.inScope(() => {
    readTypeParameters(node, reader);
    const receiver = receiverIn(node);
    if (receiver) receive(reader.read(receiver), reader);
    const stated = reader.read(childOfType(variable, ...TYPES));
    const [given] = rest.map((part) => reader.read(part, stated));
    declaration.value = stated ?? given;
    return undefined;
  });
};

/** `argument` is what the closure is first given. */
function readClosure(
  node: Child,
  reader: ScopeReader,
  argument: Expression,
  receiver?: Expression,
): Expression {
  const closure = reader.create('function', '');
  let result: Expression;
  const readAll = (): undefined => {
    const parameters = childOfType(node, 'lambda_parameters');
    if (receiver) receive(receiver, reader);
    if (!parameters) reader.declare('value', 'it', { value: argument });
    for (const [at, each] of partsOf(parameters).entries())
      bind(each, at === 0 ? argument : undefined, reader);
    for (const part of partsOf(node)) if (part.id !== parameters?.id) result = reader.read(part);
  };
  reader.readFunction(closure, readAll, undefined);
  closure.value = result;
  return declared(closure);
}

/** A member of the receiver, or else an extension that is in scope. */
function selection(of: Expression, name: Child, reader: ScopeReader): Expression {
  if (!name) return undefined;
  const { text, startIndex: at } = name;
  const extension: Expression = {
    op: 'name',
    name: fieldKey(text),
    scope: reader.scope,
    at,
    isOpen: true,
  };
  return reader.site(at, { op: 'either', of: [{ op: 'member', of, name: text, at }, extension] });
}

const call: ScopeRule = (node, reader) => {
  const closure = childOfType(childOfType(node, 'annotated_lambda'), 'lambda_literal');
  const [first] = partsOf(node);
  // The grammar has `a(b) { c }` as a call of what `a(b)` gives.
  const head = closure && first?.type === 'call_expression' ? first : node;
  const [target] = partsOf(head);
  const isMember = target?.type === 'navigation_expression';
  const name = isMember ? target.lastNamedChild : target;
  const holder = isMember ? reader.read(target.firstNamedChild) : undefined;
  let callee: Expression;
  if (isMember) callee = selection(holder, name, reader);
  else callee = name?.type === 'identifier' ? nameOf(name, reader) : reader.read(name);
  if (name?.type === 'identifier') reader.file.calls.add(name.startIndex);

  const typeArgs = reader.parts(childOfType(head, 'type_arguments'));
  const list = childOfType(head, 'value_arguments');
  const args = partsOf(list).map((each, at) => readArgument(each, callee, at, reader));
  if (head !== node) reader.read(childOfType(head, 'annotated_lambda'));
  const word = name?.text ?? '';
  if (closure) {
    let argument = parameterOf(parameterOf(callee, args.length), 0);
    if (WITH_ARGUMENT.test(word)) argument = holder;
    else if (WITH_ITEM.test(word)) argument = itemOf(holder);
    const receiver = word === 'with' ? args[0] : WITH_RECEIVER.test(word) ? holder : undefined;
    args.push(readClosure(closure, reader, argument, receiver));
    if (/^(?:let|run|use|with|lazy)$/.test(word)) return resultOf(args.at(-1));
  }
  if (holder && KEEPS_VALUE.test(word)) return holder;
  if (/^(?:mutableL|l)istOf$/.test(word)) return builtin('List', typeArgs[0] ?? args[0]);
  return callee && { op: 'call', of: callee, args, typeArgs };
};

/** A constructor's named argument is a use of that property. */
function readArgument(
  node: Node,
  callee: Expression,
  index: number,
  reader: ScopeReader,
): Expression {
  const parts = partsOf(node);
  const label = childOfType(node, '=') ? parts[0] : undefined;
  if (label && callee?.op === 'name' && /^[A-Z]/.test(callee.name)) reader.member(callee, label);
  return reader.read(parts.at(-1), label ? undefined : parameterOf(callee, index));
}

/** A closure may have a receiver that nothing here shows, so a name that no scope has may be anyone's member. */
function nameOf(node: Node, reader: ScopeReader): Expression {
  const isCallee = node.parent?.type === 'call_expression';
  const local = reader.nearest(node.text);
  return reader.openName(node, isCallee && !local?.isLocal ? 'callee' : undefined);
}

/** After `if (a is B)`, `a` is a `B`. */
function narrowed(
  subject: Child,
  type: Expression,
  reader: ScopeReader,
  work: () => Expression,
): Expression {
  const isKnown = subject?.type === 'identifier' && type && reader.nearest(subject.text)?.isLocal;
  return isKnown ? reader.narrowing(subject.text, type, work) : work();
}

const condition: ScopeRule = (node, reader, expected) => {
  const [test, then, otherwise] = partsOf(node);
  reader.read(test);
  const type =
    test?.type === 'is_expression' && childOfType(test, 'is')
      ? reader.field(test, 'right')
      : undefined;
  const first = narrowed(field(test, 'left'), type, reader, () => reader.read(then, expected));
  return either(first, reader.read(otherwise, expected));
};

const choice: ScopeRule = (node, reader, expected) =>
  reader.inScope(() => {
    const subject = childOfType(node, 'when_subject');
    const variable = childOfType(subject, 'variable_declaration');
    const value = reader.read(subject?.lastNamedChild);
    if (variable) bind(variable, value, reader);
    const name = variable?.firstNamedChild ?? subject?.lastNamedChild;
    const entries = partsOf(node).filter(({ type }) => type === 'when_entry');
    return either(
      ...entries.map((entry) => {
        const parts = partsOf(entry);
        const tests = parts.slice(0, -1).map((each) => reader.read(each));
        const type = parts.length === 2 && childOfType(parts[0], 'is') ? tests[0] : undefined;
        return narrowed(name, type, reader, () => reader.read(parts.at(-1), expected));
      }),
    );
  });

const nodes: Record<string, ScopeRule> = {
  source_file(node, reader) {
    reader.file.exports = newScope();
    const clause = childOfType(childOfType(node, 'package_header'), 'qualified_identifier');
    reader.top.wildcards.push(reader.module(clause?.text ?? ''));
    return void reader.parts(node);
  },
  ...sameFor('package_header label', ignored),
  import(node, reader) {
    const [qualified, alias] = partsOf(node);
    if (!qualified) return undefined;
    const names = partsOf(qualified);
    const isWildcard = childOfType(node, '*') !== undefined;
    const hasType = names.some(({ text }) => /^[A-Z]/.test(text));
    const value = qualifiedName(
      qualified,
      reader,
      hasType || isWildcard ? undefined : names.length - 1,
    );
    reader.imported(node, value);
    if (isWildcard) return void reader.top.wildcards.push(value);
    const { name } = reader.declare('import', alias ?? names.at(-1), { value });
    const extension = value?.op === 'member' ? memberOf(value.of, fieldKey(value.name)) : undefined;
    return void reader.declare('import', fieldKey(name), { value: extension });
  },
  identifier: nameOf,
  this_expression: (node, reader) =>
    node.namedChildCount > 0
      ? instanceOf(reader.read(node.firstNamedChild))
      : reader.implicit('this'),
  super_expression: (_node, reader) => reader.implicit('super'),
  navigation_expression: (node, reader) =>
    selection(reader.read(node.firstNamedChild), node.lastNamedChild, reader),
  call_expression: call,
  infix_expression(node, reader) {
    const [left, name, right] = partsOf(node);
    const callee = selection(reader.read(left), name, reader);
    if (name) reader.file.calls.add(name.startIndex);
    return resultOf(callee, reader.read(right));
  },
  constructor_invocation(node, reader) {
    const type = reader.read(node.firstNamedChild);
    reader.call(type?.op === 'instance' ? type.of : type, childOfType(node, 'value_arguments'));
    return type;
  },
  value_argument: (node, reader) => reader.read(node.lastNamedChild),
  index_expression: (node, reader) => indexed(reader.parts(node)[0]),
  ...sameFor(
    'parenthesized_expression unary_expression delegation_specifier explicit_delegation nullable_type non_nullable_type parenthesized_type type_test property_delegate function_body',
    passing(0),
  ),
  ...sameFor('as_expression type_projection callable_reference annotated_expression', passing(-1)),
  binary_expression(node, reader) {
    const sides = reader.parts(node);
    return field(node, 'operator')?.text === '?:' ? either(...sides) : undefined;
  },
  ...sameFor('string_literal multiline_string_literal', (node, reader) => {
    reader.parts(node);
    return builtin('String');
  }),
  if_expression: condition,
  when_expression: choice,
  block: (node, reader) => void reader.inScope(() => reader.parts(node)),
  for_statement: (node, reader) =>
    reader.inScope(() => {
      const variable = childOfType(node, 'variable_declaration', 'multi_variable_declaration');
      const [all, body] = after(variable, node).rest;
      bind(variable, itemOf(reader.read(all)), reader);
      return void reader.read(body);
    }),
  catch_block: (node, reader) =>
    reader.inScope(() => {
      bind(node, undefined, reader);
      return void reader.read(childOfType(node, 'block'));
    }),
  return_expression: (node, reader) =>
    field(node, 'label') ? void reader.read(partsOf(node)[1]) : reader.returned(partsOf(node)[0]),
  ...sameFor('class_declaration object_declaration', namedType),
  companion_object: companion,
  object_literal: anonymousObject,
  enum_entry(node, reader) {
    const value = reader.owner && instanceOf(declared(reader.owner));
    reader.declareHere('value', childOfType(node, 'identifier'), { value });
    reader.read(childOfType(node, 'value_arguments'));
    if (!childOfType(node, 'class_body')) return undefined;
    const type = reader.create('type', '');
    reader.inherit(type, [value]);
    return void readBody(type, node, reader);
  },
  type_alias(node, reader) {
    const alias = declareIn(node, reader, 'alias', field(node, 'type'));
    return reader.inScope(() => {
      alias.typeParameters = readTypeParameters(node, reader);
      alias.value = reader.read(node.lastNamedChild);
      return undefined;
    });
  },
  ...sameFor('function_declaration secondary_constructor anonymous_function', anyFunction),
  ...sameFor('getter setter anonymous_initializer', (node, reader) => {
    const readHead = (): undefined => {
      if (childOfType(node, 'identifier')) bind(node, undefined, reader);
    };
    const body = childOfType(node, 'function_body', 'block');
    return resultOf(reader.readFunction(reader.create('function', ''), readHead, body));
  }),
  lambda_literal: (node, reader, expected) => readClosure(node, reader, parameterOf(expected, 0)),
  parameter: (node, reader) => bind(node, undefined, reader),
  property_declaration: property,
  user_type(node, reader) {
    if (/^[a-z]\w*\./.test(node.text) && !childOfType(node, 'type_arguments'))
      return instanceOf(qualifiedName(node, reader));
    const [first, ...others] = partsOf(node).filter(({ type }) => type === 'identifier');
    const type = others.reduce(
      (of, name) => reader.member(of, name),
      first && reader.name(first, 'type'),
    );
    return instanceOf(type, reader.parts(childOfType(node, 'type_arguments')));
  },
  function_type(node, reader) {
    const list = childOfType(node, 'function_type_parameters');
    const parameters = reader.inScope(() => reader.parts(list));
    const value = partsOf(node)
      .filter(({ id }) => id !== list?.id)
      .map((each) => reader.read(each))
      .at(-1);
    return declared(reader.create('function', '', { parameters, value }));
  },
};

export const kotlinScopes: ScopeRules = {
  nodes,
  manifests: [],
  relatives: 'siblings',
  modules: kotlinModules,
};
