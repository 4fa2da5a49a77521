import { describeIssues, type JsonSchema, jsonSchemaOf, schemaAt } from '@repohub/core/schemas';
import { yamlExcess } from '@repohub/core/yaml';
import {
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
import { type Manifest, manifestSchema } from './manifest.ts';
import { faultsOf } from './manifest-rules.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\n|$))/;
const YES = /^(?:true|yes|on|y)$/i;
const NO = /^(?:false|no|off|n)$/i;

const SHAPE = jsonSchemaOf(manifestSchema);

export class ManifestError extends Error {
  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}

/** `text` ends its lines with line feeds. JSON is YAML too, so one parser gives lines for both. */
export function parseManifest(text: string, isMarkdown: boolean): Manifest {
  const reader = new ManifestReader();
  const value = reader.read(isMarkdown ? frontMatterOf(text) : text);
  const parsed = manifestSchema.safeParse(value, { reportInput: true });
  if (!parsed.success) {
    const first = parsed.error.issues[0] as z.core.$ZodIssue;
    const unknownKeys = first.code === 'unrecognized_keys' ? first.keys.slice(0, 1) : [];
    const message = describeIssues(parsed.error, manifestSchema, 'key');
    throw new ManifestError(message, reader.lineOf([...first.path, ...unknownKeys]));
  }
  const [fault] = faultsOf(parsed.data);
  if (fault) throw new ManifestError(fault.message, reader.lineOf(fault.path));
  return parsed.data;
}

/** The opening line stays, so that line numbers are those of the file. */
function frontMatterOf(text: string): string {
  const frontMatter = FRONT_MATTER.exec(text)?.[0];
  if (frontMatter !== undefined) return frontMatter;
  throw new ManifestError('A Markdown manifest starts with YAML between two lines of ---.');
}

class ManifestReader {
  private readonly counter = new LineCounter();
  private readonly lines = new Map<string, number>();

  read(source: string): unknown {
    const excess = yamlExcess(source);
    if (excess) throw new ManifestError(`It ${excess.cause}.`, excess.line);
    const options = { lineCounter: this.counter, prettyErrors: false, uniqueKeys: false };
    const { contents, errors, warnings } = parseDocument(source, options);
    const [problem] = [...errors, ...warnings];
    if (problem) {
      const isSeveral = problem.code === 'MULTIPLE_DOCS';
      const message = isSeveral ? 'A file holds one entry, but this has several' : problem.message;
      throw new ManifestError(`${message}.`, this.counter.linePos(problem.pos[0]).line);
    }
    if (isMap(contents)) return this.valueOf(contents, SHAPE, []);
    throw new ManifestError('A manifest is a mapping with id, revision and summary.');
  }

  /** That of the field, or of the nearest one around it that the file has. */
  lineOf(path: PropertyKey[]): number {
    if (path.length === 0) return 1;
    return this.lines.get(toDotPath(path)) ?? this.lineOf(path.slice(0, -1));
  }

  private valueOf(node: unknown, shape: JsonSchema | undefined, path: PropertyKey[]): unknown {
    if (isAlias(node)) throw new ManifestError('YAML aliases are not read.', this.lineAt(node));
    if (isScalar(node)) return scalarOf(node, shape);
    if (isSeq(node)) {
      return node.items.map((item, index) => this.partOf(item, item, shape, [...path, index]));
    }
    if (!isMap(node)) return null;

    const fields = new Map<string, unknown>();
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? String(key.source) : '';
      if (fields.has(name)) throw new ManifestError(`${name} is there twice.`, this.lineAt(key));
      fields.set(name, this.partOf(key, value, shape, [...path, name]));
    }
    // A known field with no value is one that is not given.
    const isGiven = ([name, value]: [string, unknown]): boolean =>
      !schemaAt(shape, name) || (value !== null && !(value === '' && schemaAt(shape, name)?.enum));
    return Object.fromEntries([...fields].filter(isGiven));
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
      throw new ManifestError(`${field} must be text. Put quotes around a {placeholder}.`, line);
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
