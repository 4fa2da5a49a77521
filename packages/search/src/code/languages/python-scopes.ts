import type { Node } from 'web-tree-sitter';
import {
  anyChild,
  partsOf,
  passing,
  type ScopeReader,
  type ScopeRule,
  sameFor,
} from '../references/scope-reader.ts';
import type { ScopeRules } from '../references/scope-rules.ts';
import {
  builtin,
  type Declaration,
  declared,
  type Expression,
  either,
  indexed,
  instanceOf,
  itemOf,
  memberOf,
  newScope,
  parameterOf,
  resultOf,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';
import { MANIFESTS, pythonModules } from './python-modules.ts';

const SEQUENCE = /^(?:pattern_list|tuple_pattern|list_pattern|tuple|list|expression_list)$/;
const PROPERTY = /^@(?:[\w.]*property|\w+\.(?:setter|deleter))$/;

/** An annotation is an expression, but stands for the values of what it names. */
function readType(node: Node | null | undefined, reader: ScopeReader): Expression {
  if (!node || node.type === 'none') return undefined;
  const parts = partsOf(node);
  const all = (some: Node[]): Expression[] => some.map((each) => readType(each, reader));
  if (/^(?:type|union_type|binary_operator|parenthesized_expression|list)$/.test(node.type))
    return either(...all(parts));
  if (node.type === 'string') return quotedType(node, reader);
  if (node.type === 'member_type')
    return instanceOf(reader.member(withoutInstance(readType(parts[0], reader)), parts[1]));
  if (node.type !== 'subscript' && node.type !== 'generic_type')
    return /\bAny$/.test(node.text) ? void reader.read(node) : namedType(node, reader);

  const [head, ...rest] = parts;
  const given = rest.flatMap((each) => (each.type === 'type_parameter' ? partsOf(each) : each));
  const typeArgs = all(given.filter(({ text }) => text !== '...'));
  const type = reader.read(head);
  const name = head?.text.replace(/.*\./, '');
  if (name === 'Union') return either(...typeArgs);
  if (name === 'type' || name === 'Type') return withoutInstance(typeArgs[0]);
  if (name !== 'Callable') return instanceOf(type, typeArgs);
  return declared(reader.create('function', '', { value: typeArgs[1] }));
}

function namedType(node: Node, reader: ScopeReader): Expression {
  const type = reader.read(node);
  return instanceOf(/(?:^|\.)Self$/.test(node.text) ? reader.implicit('<Self>') : type);
}

function withoutInstance(type: Expression): Expression {
  return type?.op === 'instance' ? type.of : type;
}

/** A forward reference, as far as it is one name that may be `None`. */
function quotedType({ text }: Node, reader: ScopeReader): Expression {
  const [, dotted] =
    /^['"](?:Optional\[)?([\w.]+)(?:\[.*\])?(?:\]| \| None)?['"]$/.exec(text) ?? [];
  const [first, ...rest] = dotted?.split('.') ?? [];
  return first ? instanceOf(rest.reduce(memberOf, reader.implicit(first))) : undefined;
}

function bind(
  target: Node | null | undefined,
  value: Expression,
  reader: ScopeReader,
  visibleFrom?: number,
): void {
  if (!target) return;
  if (target.type === 'identifier') {
    // In a branch, an assignment may leave the earlier value.
    const isKnown = reader.isInFunction && reader.scope.names.has(target.text);
    const earlier = isKnown ? reader.implicit(target.text, target.startIndex) : undefined;
    const details = {
      value: either(value, earlier),
      visibleFrom: isKnown ? visibleFrom : undefined,
    };
    reader.declareHere('value', target, details);
  } else if (SEQUENCE.test(target.type)) {
    for (const [at, part] of partsOf(target).entries())
      bind(part, indexed(value, at), reader, visibleFrom);
  } else if (
    /^(?:as_pattern_target|parenthesized_expression|\w+_splat_pattern)$/.test(target.type)
  ) {
    bind(target.firstNamedChild, value, reader, visibleFrom);
  } else {
    reader.read(target);
    if (field(target, 'object')?.text === 'self')
      addAttribute(reader, field(target, 'attribute'), value);
  }
}

/** The first assignment to `self.name` declares it. */
function addAttribute(reader: ScopeReader, name: Node | null, value: Expression): void {
  const owner = reader.nearest('<Self>')?.owner;
  if (!owner || !name) return;
  const [known] = owner.members?.names.get(name.text) ?? [];
  if (!known) reader.declareMember(owner, 'value', name, { value });
  else if (known.kind === 'value') known.value ??= value;
}

const assignment: ScopeRule = (node, reader) => {
  const [target, right] = [
    field(node, 'left') ?? field(node, 'name'),
    field(node, 'right') ?? field(node, 'value'),
  ];
  if (/(?:^|\.)TypeVar$/.test(field(right, 'function')?.text ?? '')) {
    const bound = partsOf(field(right, 'arguments')).find(
      (each) => field(each, 'name')?.text === 'bound',
    );
    return void reader.declare('typeParameter', target, {
      value: readType(field(bound, 'value'), reader),
    });
  }
  if (/TypeAlias$/.test(field(node, 'type')?.text ?? ''))
    return void reader.declare('alias', target, { value: readType(right, reader) });
  const type = readType(field(node, 'type'), reader);
  const value = reader.read(right);
  bind(target, type ?? value, reader, node.endIndex);
  return value;
};

function readParameters(
  node: Node,
  reader: ScopeReader,
  defaultAt: (index: number) => Expression,
): Expression[] {
  return partsOf(field(node, 'parameters')).map((each, index) => {
    const isPlain = each.type === 'identifier' || each.type.endsWith('splat_pattern');
    const name = isPlain ? each : (field(each, 'name') ?? each.firstNamedChild);
    const stated = readType(field(each, 'type'), reader);
    const given = reader.field(each, 'value');
    const value = name?.type.endsWith('splat_pattern')
      ? builtin('list', stated)
      : (stated ?? defaultAt(index) ?? given);
    bind(name, value, reader);
    return value;
  });
}

function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
  return partsOf(field(node, 'type_parameters')).map((each) => {
    const [name] = each.descendantsOfType('identifier');
    const bound =
      each.firstNamedChild?.type === 'constrained_type'
        ? each.firstNamedChild.lastNamedChild
        : null;
    return declared(reader.declare('typeParameter', name, { value: readType(bound, reader) }));
  });
}

const functionDefinition: ScopeRule = (node, reader) => {
  const decorators =
    node.parent?.type === 'decorated_definition' ? partsOf(node.parent).slice(0, -1) : [];
  const has = (pattern: RegExp): boolean => decorators.some(({ text }) => pattern.test(text));
  const owner = reader.owner;
  const declaration = reader.declareHere(has(PROPERTY) ? 'value' : 'function', field(node, 'name'));
  const receiver = owner && !has(/^@staticmethod/) ? reader.receiverOf(owner) : undefined;
  const first = has(/^@classmethod/) ? withoutInstance(receiver) : receiver;
  const readHead = (): Expression => {
    declaration.typeParameters = readTypeParameters(node, reader);
    const parameters = readParameters(node, reader, (index) => (index === 0 ? first : undefined));
    declaration.parameters = parameters.slice(receiver ? 1 : 0);
    return readType(field(node, 'return_type'), reader);
  };
  // A method does not see the names of its class's body.
  const around = owner ? reader.scope.outer : reader.scope;
  return void reader.inScope(
    () => reader.readFunction(declaration, readHead, field(node, 'body')),
    around,
  );
};

const classDefinition: ScopeRule = (node, reader) => {
  const type = reader.declareHere('type', field(node, 'name'));
  const given = partsOf(field(node, 'superclasses'));
  return reader.inScope(() => {
    const bases = given.map((each) =>
      each.type === 'keyword_argument' ? void reader.read(each) : readType(each, reader),
    );
    const generic = bases.flatMap((base) =>
      base?.op === 'instance' ? base.typeArgs.map(withoutInstance) : [],
    );
    type.typeParameters = [...readTypeParameters(node, reader), ...generic];
    type.isInterface = given.some(({ text }) => /\bProtocol\b/.test(text));
    reader.inherit(type, bases);
    reader.receiverOf(type);
    reader.declare('import', '<Self>', { value: declared(type.self as Declaration), owner: type });
    reader.declare('value', '<super>', { value: either(...bases) });
    type.members = newScope(reader.scope);
    return void reader.inBodyOf(type, type.members, () => reader.parts(field(node, 'body')));
  });
};

const call: ScopeRule = (node, reader) => {
  const [callee, list] = [field(node, 'function'), field(node, 'arguments')];
  if (callee?.text === 'super') return reader.implicit('<super>');
  if (list?.type === 'generator_expression') {
    const called = reader.read(callee);
    reader.call(called, null);
    return resultOf(called, reader.read(list));
  }
  if (!/(?:^|\.)cast$/.test(callee?.text ?? '')) return reader.call(reader.read(callee), list);
  const [type, value] = partsOf(list);
  reader.read(value);
  return readType(type, reader);
};

const comprehension: ScopeRule = (node, reader) =>
  reader.inScope(() => {
    const [body, ...clauses] = partsOf(node);
    for (const clause of clauses) reader.read(clause);
    const item = reader.read(body);
    return builtin(node.type === 'dictionary_comprehension' ? 'dict' : 'list', item);
  });

const loop: ScopeRule = (node, reader) => {
  const source = field(node, 'right');
  bind(field(node, 'left'), itemOf(reader.read(source)), reader, source?.endIndex);
  reader.field(node, 'body');
  return void reader.field(node, 'alternative');
};

/** After `isinstance(name, Type)`, the name may be of that type. */
function noteTypeTest(node: Node, reader: ScopeReader): void {
  const [subject, type] = partsOf(field(node, 'arguments'));
  if (subject?.type !== 'identifier' || !type || !reader.isInFunction) return;
  const types = (type.type === 'tuple' ? partsOf(type) : [type]).map((each) =>
    readType(each, reader),
  );
  const value = either(reader.implicit(subject.text, subject.startIndex), ...types);
  reader.declare('value', subject.text, { value, visibleFrom: node.endIndex });
}

function importedModule(node: Node, reader: ScopeReader): Expression {
  const names = node.descendantsOfType('identifier');
  const lead = /^\.*/.exec(node.text)?.[0] ?? '';
  const specifierTo = (count: number): string =>
    lead +
    names
      .slice(0, count)
      .map(({ text }) => text)
      .join('.');
  for (const [at, name] of names.entries())
    reader.site(name.startIndex, reader.module(specifierTo(at + 1)));
  return reader.module(specifierTo(names.length));
}

const nodes: Record<string, ScopeRule> = {
  identifier: (node, reader) => reader.name(node),
  attribute: (node, reader) =>
    reader.member(reader.field(node, 'object'), field(node, 'attribute')),
  subscript(node, reader) {
    const index = field(node, 'subscript');
    const [holder] = reader.parts(node);
    if (index?.type === 'slice') return holder;
    return indexed(holder, index?.type === 'integer' ? Number(index.text) : undefined);
  },
  call(node, reader, expected) {
    const result = call(node, reader, expected);
    if (field(node, 'function')?.text === 'isinstance') noteTypeTest(node, reader);
    return result;
  },
  keyword_argument: (node, reader) => void reader.field(node, 'value'),
  ...sameFor('assignment named_expression', assignment),
  ...sameFor('await parenthesized_expression', passing(0)),
  boolean_operator: anyChild,
  conditional_expression(node, reader) {
    const [then, test, otherwise] = partsOf(node);
    reader.read(test);
    return either(reader.read(then), reader.read(otherwise));
  },
  ...sameFor('tuple expression_list', (node, reader) => builtin('tuple', ...reader.parts(node))),
  ...sameFor('list set', (node, reader) => builtin('list', either(...reader.parts(node)))),
  dictionary: (node, reader) => builtin('dict', undefined, either(...reader.parts(node))),
  pair: passing(-1),
  string(node, reader) {
    reader.parts(node);
    return builtin('str');
  },
  ...sameFor(
    'list_comprehension set_comprehension dictionary_comprehension generator_expression',
    comprehension,
  ),
  ...sameFor('for_statement for_in_clause', loop),
  as_pattern(node, reader) {
    const [source] = partsOf(node);
    if (node.parent?.type === 'except_clause') {
      const types = source?.type === 'tuple' ? partsOf(source) : [source];
      const value = either(...types.map((each) => readType(each, reader)));
      return void bind(field(node, 'alias'), value, reader, node.endIndex);
    }
    const manager = reader.read(source);
    // A function under `contextmanager` is annotated as an iterator.
    const value = either(resultOf(memberOf(manager, '__enter__')), itemOf(manager));
    return void bind(field(node, 'alias'), value, reader, node.endIndex);
  },
  lambda(node, reader, expected) {
    const readHead = (): undefined =>
      void readParameters(node, reader, (index) => parameterOf(expected, index));
    return reader.readFunction(reader.create('function', ''), readHead, field(node, 'body'));
  },
  function_definition: functionDefinition,
  class_definition: classDefinition,
  type_alias_statement(node, reader) {
    const [name] = field(node, 'left')?.descendantsOfType('identifier') ?? [];
    return void reader.declare('alias', name, { value: readType(field(node, 'right'), reader) });
  },
  return_statement: (node, reader) => reader.returned(partsOf(node)[0]),
  import_statement(node, reader) {
    for (const each of node.childrenForFieldName('name')) {
      const dotted = field(each, 'name') ?? each;
      const module = reader.imported(node, importedModule(dotted, reader));
      const [alias, top] = [field(each, 'alias'), dotted.firstNamedChild];
      reader.declare('import', alias ?? top, {
        value: alias ? module : reader.module(top?.text ?? ''),
      });
    }
    return undefined;
  },
  import_from_statement(node, reader) {
    const module = reader.imported(
      node,
      importedModule(field(node, 'module_name') as Node, reader),
    );
    if (node.lastNamedChild?.type === 'wildcard_import') reader.scope.wildcards.push(module);
    for (const each of node.childrenForFieldName('name')) {
      const name = field(each, 'name') ?? each;
      const value = reader.imported(node, reader.member(module, name));
      reader.declare('import', field(each, 'alias') ?? name, { value });
    }
    return undefined;
  },
};

export const pythonScopes: ScopeRules = {
  nodes,
  manifests: MANIFESTS,
  modules: pythonModules,
  hasPlainModules: true,
};
