/** Reads a YAML or JSON file that people write by hand, such as a manifest, in the light of its schema. */
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
} from 'yaml';
import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { describeIssues, type JsonSchema, jsonSchemaOf, schemaAt } from './schemas/index.ts';
import { yamlExcess } from './yaml.ts';

const YES = /^(?:true|yes|on|y)$/i;
const NO = /^(?:false|no|off|n)$/i;

export class DeclarationError extends Error {
  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}

interface Format<Schema> {
  schema: Schema;
  /** What is said of a file that holds no mapping. */
  expectation: string;
  /** How many YAML aliases a file may have. */
  maxAliases: number;
}

interface Declaration<Value> {
  value: Value;
  lineOf(path: PropertyKey[]): number;
}

/** The parser throws `DeclarationError`. JSON is YAML too, so it gives lines for both. */
export function declarationParser<Schema extends z.ZodType>(
  format: Format<Schema>,
): (text: string) => Declaration<z.output<Schema>> {
  const { schema } = format;
  const shape = jsonSchemaOf(schema);
  return (text) => {
    const reader = new Reader(format);
    // The library takes a lone CR for part of a line.
    const given = reader.read(text.replace(/\r\n?/g, '\n'), shape);
    const parsed = schema.safeParse(given, { reportInput: true });
    if (parsed.success) return { value: parsed.data, lineOf: (path) => reader.lineOf(path) };
    const first = parsed.error.issues[0] as z.core.$ZodIssue;
    const unknownKeys = first.code === 'unrecognized_keys' ? first.keys.slice(0, 1) : [];
    const message = describeIssues(parsed.error, schema, 'key');
    throw new DeclarationError(message, reader.lineOf([...first.path, ...unknownKeys]));
  };
}

class Reader {
  private readonly counter = new LineCounter();
  private readonly lines = new Map<string, number>();
  private document!: Document;
  private aliases = 0;

  constructor(private readonly format: Format<unknown>) {}

  read(source: string, shape: JsonSchema): unknown {
    const excess = yamlExcess(source);
    if (excess) throw new DeclarationError(`It ${excess.cause}.`, excess.line);
    const options = { lineCounter: this.counter, prettyErrors: false, uniqueKeys: false };
    this.document = parseDocument(source, options);
    const { contents, errors, warnings } = this.document;
    const [problem] = [...errors, ...warnings];
    if (problem) {
      const isSeveral = problem.code === 'MULTIPLE_DOCS';
      const message = isSeveral ? 'A file holds one entry, but this has several' : problem.message;
      throw new DeclarationError(`${message}.`, this.counter.linePos(problem.pos[0]).line);
    }
    if (isMap(contents)) return this.valueOf(contents, shape, []);
    throw new DeclarationError(this.format.expectation);
  }

  /** That of the field, or of the nearest one around it that the file has. */
  lineOf(path: PropertyKey[]): number {
    if (path.length === 0) return 1;
    return this.lines.get(toDotPath(path)) ?? this.lineOf(path.slice(0, -1));
  }

  private valueOf(node: unknown, shape: JsonSchema | undefined, path: PropertyKey[]): unknown {
    if (isAlias(node)) return this.aliasedBy(node, shape, path);
    if (isScalar(node)) return scalarOf(node, shape);
    if (isSeq(node)) {
      return node.items.map((item, index) => this.partOf(item, item, shape, [...path, index]));
    }
    if (!isMap(node)) return null;

    const fields = new Map<string, unknown>();
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? String(key.source) : '';
      if (fields.has(name)) throw new DeclarationError(`${name} is there twice.`, this.lineAt(key));
      fields.set(name, this.partOf(key, value, shape, [...path, name]));
    }
    // A known field with no value is one that is not given.
    const isGiven = ([name, value]: [string, unknown]): boolean =>
      !schemaAt(shape, name) || (value !== null && !(value === '' && schemaAt(shape, name)?.enum));
    return Object.fromEntries([...fields].filter(isGiven));
  }

  private aliasedBy(alias: Alias, shape: JsonSchema | undefined, path: PropertyKey[]): unknown {
    const { maxAliases } = this.format;
    const line = this.lineAt(alias);
    if (maxAliases === 0) throw new DeclarationError('YAML aliases are not read.', line);
    // The count also ends an alias that holds itself.
    if (++this.aliases > maxAliases) {
      throw new DeclarationError(`It uses YAML aliases over ${maxAliases} times.`, line);
    }
    const target = alias.resolve(this.document);
    if (!target)
      throw new DeclarationError(
        `The alias *${alias.source} has no anchor. Put quotes around a glob.`,
        line,
      );
    // Where the schema has no place for it, it is refused unread.
    return shape ? this.valueOf(target, shape, path) : {};
  }

  private partOf(
    start: unknown,
    node: unknown,
    outer: JsonSchema | undefined,
    path: PropertyKey[],
  ): unknown {
    const shape = schemaAt(outer, path.at(-1) as PropertyKey);
    const line = this.lineAt(start);
    if (shape?.type === 'string' && isMap(node) && node.flow) {
      const field = toDotPath(path);
      throw new DeclarationError(`${field} must be text. Put quotes around a {placeholder}.`, line);
    }
    this.lines.set(toDotPath(path), line);
    return this.valueOf(node, shape, path);
  }

  private lineAt(node: unknown): number {
    return this.counter.linePos((node as Node | null)?.range?.[0] ?? 0).line;
  }
}

/** Where text is meant, `1.10` and `true` stay as they were written. */
function scalarOf({ value, source = '' }: Scalar, shape: JsonSchema | undefined): unknown {
  if (value === null) return null;
  if (shape?.enum) return source.toLowerCase();
  if (shape?.type === 'string') return source;
  if (shape?.type === 'integer' && /^\d+$/.test(source)) return Number(source);
  if (shape?.type === 'boolean' && (YES.test(source) || NO.test(source))) return YES.test(source);
  return value;
}
