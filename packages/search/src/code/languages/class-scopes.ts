/** What Java, Kotlin and C# share: code lies in classes, and a class in a namespace. */
import { posix as path } from 'node:path';
import type { Node } from 'web-tree-sitter';
import { partsOf, type ScopeReader, type ScopeRule } from '../references/scope-reader.ts';
import type { Layout, ModuleFinder } from '../references/scope-rules.ts';
import {
  addTo,
  type Declaration,
  declared,
  type Expression,
  instanceOf,
  newScope,
  parameterOf,
} from '../references/scopes.ts';
import { field } from './grammar-rules.ts';

const TYPE_WORDS = ['class', 'interface', 'struct', 'record', 'enum'];
const NAMESPACE = /^\uFEFF?\s*(?:package|namespace)\s+([\w.]+)/m;

/** A type is looked for in the files that have its name, whatever their folder, and beside the importer. */
export function namespaceModules(...endings: string[]): (layout: Layout) => ModuleFinder {
  return (layout) => (namespace, importer) => {
    const isInNamespace = (file: string): boolean =>
      endings.includes(path.extname(file).slice(1)) &&
      namespaceIn(layout.textOf(file)) === namespace;
    const beside = isInNamespace(importer) ? layout.filesIn(path.dirname(importer)) : [];
    return {
      files: [],
      filesDeclaring(name) {
        const heads = TYPE_WORDS.map((word) => `${word} ${name}`);
        const declares = (file: string): boolean =>
          heads.some((head) => layout.textOf(file).includes(head));
        const named = endings
          .flatMap((ending) => layout.filesNamed(`${name}.${ending}`))
          .filter(isInNamespace);
        return named.length > 0 || !/^[A-Z]/.test(name)
          ? named
          : beside.filter(declares).filter(isInNamespace);
      },
    };
  };
}

export function namespaceIn(text: string): string {
  return NAMESPACE.exec(text)?.[1] ?? '';
}

/** Gives the files that may declare a name, by a global pattern whose last group is such a name. */
export function declarersAmong(
  files: string[],
  heads: RegExp,
  layout: Layout,
): (name: string) => string[] {
  const byName = new Map<string | undefined, string[]>();
  for (const file of files) {
    const names = Array.from(layout.textOf(file).matchAll(heads), (head) => head.at(-1));
    for (const name of new Set(names)) if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  return (name) => byName.get(name) ?? [];
}

/** Reads `a.b.Type.Inner`, whose namespace ends before the first capital. */
export function qualifiedName(
  node: Node,
  reader: ScopeReader,
  namespaceLength?: number,
): Expression {
  const names = node.descendantsOfType(['identifier', 'type_identifier']);
  const firstType = names.findIndex(({ text }) => /^[A-Z]/.test(text));
  const length = namespaceLength ?? (firstType < 0 ? names.length : firstType);
  const namespace = names
    .slice(0, length)
    .map(({ text }) => text)
    .join('.');
  return names
    .slice(length)
    .reduce((of: Expression, name) => reader.member(of, name), reader.module(namespace));
}

export function readTypeParameters(node: Node, reader: ScopeReader): Expression[] {
  const list = partsOf(node).find(({ type }) => /^type_parameter(?:s|_list)$/.test(type));
  return partsOf(list).map((each) => {
    const parts = partsOf(each);
    const parameter = reader.declare(
      'typeParameter',
      parts.find(({ type }) => type.endsWith('identifier')),
    );
    const bounds = partsOf(parts.find(({ type }) => type === 'type_bound'));
    const stated = [
      ...bounds,
      ...parts.filter(({ type }) => /^(?:user|nullable)_type$/.test(type)),
    ];
    parameter.value = stated.map((bound) => reader.read(bound))[0];
    return declared(parameter);
  });
}

export type TypeReader = (node: Node | null | undefined, reader: ScopeReader) => Expression;

/** Rules for what both languages declare alike. */
export class ClassRules {
  constructor(private readonly readType: TypeReader) {}

  readBody(type: Declaration, body: Node | null | undefined, reader: ScopeReader): void {
    const receiver = reader.receiverOf(type);
    type.members ??= newScope();
    // Inherited members need no `this` either.
    const scope = { ...newScope(reader.scope), wildcards: [receiver] };
    reader.inBodyOf(type, scope, () => {
      reader.declare('value', 'this', { value: receiver });
      reader.declare('value', 'super', { value: type.bases?.[0] });
      reader.parts(body);
    });
  }

  readonly type: ScopeRule = (node, reader) => {
    const isInterface = node.type === 'interface_declaration';
    const type = reader.declareHere('type', field(node, 'name'), { isInterface });
    if (!type.owner) addTo(reader.file.exports, type);
    return reader.inScope(() => {
      type.typeParameters = readTypeParameters(node, reader);
      const lists = partsOf(node).filter((part) => /^(?:super|extends_|base_list)/.test(part.type));
      const bases = lists
        .flatMap(partsOf)
        .flatMap((each) => (each.type === 'type_list' ? partsOf(each) : each));
      reader.inherit(
        type,
        bases.map((base) => this.readType(base, reader)),
      );
      // A record's parameters are its members.
      for (const each of partsOf(
        partsOf(node).find((part) => /^(?:formal_parameters|parameter_list)$/.test(part.type)),
      ))
        reader.declareMember(type, 'value', field(each, 'name'), {
          value: this.readType(field(each, 'type'), reader),
        });
      for (const part of partsOf(node))
        if (/^(?:modifiers|attribute_list)$/.test(part.type)) reader.read(part);
      return void this.readBody(type, field(node, 'body'), reader);
    });
  };

  readonly method: ScopeRule = (node, reader, expected) => {
    const isNamed = /^(?:method|local_function)/.test(node.type);
    const name = field(node, 'name');
    const declaration = isNamed
      ? reader.declareHere('function', name)
      : reader.create('function', name);
    const readHead = (): Expression => {
      declaration.typeParameters = readTypeParameters(node, reader);
      const list = field(node, 'parameters');
      const given =
        list && list.namedChildCount === 0 && /\w/.test(list.text) ? [list] : partsOf(list);
      declaration.parameters = given.map((each, index) => {
        const value = this.readType(field(each, 'type'), reader) ?? parameterOf(expected, index);
        reader.declare(
          'value',
          field(each, 'name') ?? each.descendantsOfType('identifier').at(-1) ?? each,
          { value },
        );
        return value;
      });
      for (const part of partsOf(node))
        if (/^(?:modifiers|attribute_list|throws|constructor_initializer)$/.test(part.type))
          reader.read(part);
      return this.readType(field(node, 'returns') ?? field(node, 'type'), reader);
    };
    return reader.readFunction(declaration, readHead, field(node, 'body'));
  };

  readonly variables: ScopeRule = (node, reader) => {
    const type = this.readType(field(node, 'type'), reader);
    for (const each of partsOf(node).filter((part) => part.type === 'variable_declarator')) {
      const given = reader.read(field(each, 'value') ?? partsOf(each)[1], type);
      reader.declareHere('value', field(each, 'name'), { value: type ?? given });
    }
    return undefined;
  };

  readonly construction: ScopeRule = (node, reader) => {
    const type = this.readType(field(node, 'type'), reader);
    reader.call(type?.op === 'instance' ? type.of : type, field(node, 'arguments'));
    const body = partsOf(node).find((part) => part.type === 'class_body');
    if (body) {
      const anonymous = reader.create('type', '', { value: type });
      reader.inherit(anonymous, [type]);
      this.readBody(anonymous, body, reader);
    }
    for (const each of partsOf(field(node, 'initializer'))) {
      if (each.type === 'assignment_expression')
        reader.field(each, 'right', reader.member(type, field(each, 'left')));
      else reader.read(each);
    }
    return type;
  };

  readonly constant: ScopeRule = (node, reader) => {
    const owner = reader.owner;
    reader.declareHere('value', field(node, 'name'), {
      value: owner && instanceOf(declared(owner)),
    });
    for (const part of partsOf(node).slice(1)) reader.read(part);
    return undefined;
  };
}
