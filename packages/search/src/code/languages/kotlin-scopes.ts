import type { Node } from 'web-tree-sitter';
import {
  ignored,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { ScopeRules } from '../references/scope-rules.ts';
import {
  builtin,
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
import { qualifiedName, readTypeParameters } from './class-scopes.ts';
import { childOfType, field } from './grammar-rules.ts';
import {
  after,
  anonymousObject,
  anyFunction,
  bind,
  type Child,
  companion,
  declareIn,
  namedType,
  property,
  readBody,
  receive,
} from './kotlin-declarations.ts';
import { kotlinModules } from './kotlin-modules.ts';

/** These give their receiver to a closure: as `this`, or as its parameter. */
const WITH_RECEIVER = /^(?:apply|run)$/;
const WITH_ARGUMENT = /^(?:let|also|use|takeIf|takeUnless)$/;
const WITH_ITEM =
  /^(?:forEach|onEach|map(?:NotNull)?|flatMap|filter(?:Not)?|any|all|none|count|find|(?:first|last|single)(?:OrNull)?|sumOf|(?:sorted|group|associate|distinct)By)$/;
const KEEPS_VALUE =
  /^(?:apply|also|takeIf|takeUnless|filter(?:Not)?|sortedBy|toList|toMutableList)$/;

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
