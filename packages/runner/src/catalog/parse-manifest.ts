import { posix } from 'node:path';
import { jsonBytes, METADATA_FOLDERS, messageOf } from '@repohub/core';
import { Globs } from '@repohub/core/file-sets';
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
import { checkPattern, readValue } from '../checks/command-line.ts';
import {
  type CacheDeclaration,
  type Execution,
  isolatedRootOf,
  type Manifest,
  manifestSchema,
  TEST_ARGUMENTS,
} from './manifest.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\n|$))/;
const YES = /^(?:true|yes|on|y)$/i;
const NO = /^(?:false|no|off|n)$/i;

const SHAPE = jsonSchemaOf(manifestSchema);

const ARGUMENT_NAME = /^[A-Za-z_]\w{0,63}$/;
/** A person has to read it whole. */
const MAX_COMMAND_BYTES = 32_768;

interface Fault {
  path: PropertyKey[];
  message: string;
}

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
  if (!parsed.data.execution?.test_runner) return parsed.data;
  return { ...parsed.data, arguments: { ...TEST_ARGUMENTS, ...parsed.data.arguments } };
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

/** What must hold between the fields of a manifest. */
function* faultsOf(manifest: Manifest): Generator<Fault> {
  if (manifest.execution) yield* executionFaults(manifest.execution);
  if (manifest.execution?.test_runner) yield* testRunnerFaults(manifest, manifest.execution);
  yield* argumentFaults(manifest);
  yield* globFaults(manifest);

  const { cache_policy: policy, cache } = manifest;
  if (policy === 'disabled') {
    if (cache) yield fault(['cache'], 'cache needs cache_policy observe or verified.');
  } else if (cache) {
    yield* cacheFaults(manifest, cache);
  } else {
    yield fault(['cache_policy'], `cache_policy ${policy} needs a cache section.`);
  }
}

function fault(path: PropertyKey[], message: string): Fault {
  return { path, message };
}

function* executionFaults({ preflight, argv_template, env }: Execution): Generator<Fault> {
  const words = [argv_template, env, preflight.map((check) => check.argv)];
  if (jsonBytes(words) > MAX_COMMAND_BYTES) {
    const message = `The command is over ${MAX_COMMAND_BYTES} bytes. Put it in a script.`;
    yield fault(['execution', 'argv_template'], message);
  }
  for (const [index, check] of preflight.entries()) {
    const path = ['execution', 'preflight', index];
    if (preflight.findIndex((other) => other.id === check.id) < index) {
      yield fault(path, `Two preflight checks have the id ${check.id}.`);
    }
    if (check.argv.length > 0 && check.kind !== 'executable') {
      yield fault([...path, 'argv'], 'argv is only for a check of kind executable.');
    }
  }
}

function* testRunnerFaults(manifest: Manifest, { argv_template }: Execution): Generator<Fault> {
  for (const [name, { type }] of Object.entries(TEST_ARGUMENTS)) {
    if (argv_template.some((word) => word.includes(`{${name}}`))) {
      const message = `With test_runner, the hub passes ${name} on. Leave {${name}} out.`;
      yield fault(['execution', 'argv_template'], message);
    }
    if ((manifest.arguments[name]?.type ?? type) !== type) {
      yield fault(['arguments', name], `With test_runner, ${name} must be of type ${type}.`);
    }
  }
}

function* argumentFaults(manifest: Manifest): Generator<Fault> {
  for (const [name, declaration] of Object.entries(manifest.arguments)) {
    if (!ARGUMENT_NAME.test(name)) {
      yield fault(['arguments', name], 'An argument name is letters, digits and underscores.');
    }
    const values = [declaration.default, ...(declaration.enum ?? [])];
    try {
      if (declaration.pattern !== undefined) checkPattern(declaration.pattern);
      for (const value of values) if (value !== undefined) readValue(name, declaration, value);
    } catch (error) {
      yield fault(['arguments', name], messageOf(error));
    }
  }
}

function* globFaults(manifest: Manifest): Generator<Fault> {
  for (const field of ['inputs', 'outputs'] as const) {
    const globs = manifest[field];
    for (const [index, glob] of globs.entries()) {
      try {
        if (/^!?[/\\]/.test(glob)) throw new Error("it must start at the project's top");
        new Globs([glob]);
      } catch (error) {
        yield fault([field, index], `${field}[${index}] cannot be used: ${messageOf(error)}.`);
      }
    }
    if (field === 'outputs' && globs.length > 0 && globs.every((glob) => glob.startsWith('!'))) {
      yield fault([field], 'outputs has only exclusions.');
    }
  }
}

function* cacheFaults(manifest: Manifest, cache: CacheDeclaration): Generator<Fault> {
  const { execution, inputs, outputs } = manifest;
  if (!execution?.trusted_for_run || execution.artifact_mode !== 'capture') {
    yield fault(['cache'], 'cache needs trusted_for_run true and artifact_mode capture.');
  }
  if (inputs.length === 0 || outputs.length === 0) {
    yield fault(['cache'], 'cache needs inputs and outputs.');
  }
  if (manifest.cache_policy === 'verified' && cache.qualification_checks.length === 0) {
    yield fault(['cache'], 'cache_policy verified needs cache.qualification_checks.');
  }
  for (const [index, id] of cache.key_checks.entries()) {
    const check = execution?.preflight.find((candidate) => candidate.id === id);
    if (check?.kind === 'executable' && check.requirement === 'required') continue;
    const message = `${id} is not a required preflight check of kind executable.`;
    yield fault(['cache', 'key_checks', index], message);
  }

  const root = isolatedRootOf(manifest);
  if (root === undefined) return;
  const path = ['cache', 'isolated_root'];
  if (/^\.\.?(\/|$)|[*?{]/.test(root) || root.split('/').some(isMetadata)) {
    yield fault(path, 'isolated_root must be one folder inside the project, with no wildcard.');
  } else if (!outputs.every((glob) => posix.normalize(glob).startsWith(`${root}/`))) {
    yield fault(path, `Every output must be below isolated_root, as in ${root}/**.`);
  }
}

function isMetadata(name: string): boolean {
  return METADATA_FOLDERS.has(name.toLowerCase());
}
